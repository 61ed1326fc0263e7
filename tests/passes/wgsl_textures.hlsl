// flags: -T cs_6_6 -wgsl
// The texel buffer becomes a storage buffer.
RWBuffer<uint> texels;

[numthreads(1, 1, 1)]
void main() { texels[1] = texels[0]; }
