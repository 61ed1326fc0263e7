// flags: -T cs_6_6 -wgsl
// The first lane is the one whose index everybody is sent.
RWStructuredBuffer<uint> data;

[numthreads(64, 1, 1)]
void main() { data[0] = WaveIsFirstLane(); }
