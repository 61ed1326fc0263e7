// flags: -T cs_6_0 -fspv-target-env=wgpu
// wgpu has no texel buffers.
RWBuffer<uint> texels;

[numthreads(1, 1, 1)]
void main() { texels[0] = 1; }
