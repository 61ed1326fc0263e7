// flags: -T cs_6_6 -wgsl
// The lane is counted where the group has two dimensions.
RWStructuredBuffer<uint> data;

[numthreads(8, 8, 1)]
void main() { data[0] = WaveGetLaneIndex(); }
