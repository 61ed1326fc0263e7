#include "offset.hlsli"

RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void first() { result[0] = OFFSET + VALUE; }

[numthreads(1, 1, 1)]
void second() { result[0] = 2; }
