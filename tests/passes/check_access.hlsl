// flags: -T cs_6_0
// The first promise is kept, and the second broken.
[[spv::nonwritable]] RWTexture2D<float> source;
[[spv::nonreadable]] RWStructuredBuffer<float> sums;

[numthreads(1, 1, 1)]
void main() { sums[0] += source[uint2(0, 0)]; }
