#include "frame.hlsli"
[numthreads(1, 1, 1)] void main() { InterlockedAdd(statistics[0], frame_index * STEP); }
