// flags: -T cs_6_0
// The number of iterations is not known.
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() { [unroll] for (uint i = 1; i < data[0]; i++) data[i] = 0; }
