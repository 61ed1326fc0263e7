// flags: -T cs_6_0 -fspv-target-env=wgpu
// naga cannot negate an unsigned integer.
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() { data[1] = -data[0]; }
