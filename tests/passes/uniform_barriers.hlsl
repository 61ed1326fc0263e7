// flags: -T cs_6_6 -wgsl
// The barrier depends on a load, which WGSL must be told is uniform.
groupshared uint rounds;

[numthreads(64, 1, 1)]
void main() { if (rounds > 0) GroupMemoryBarrierWithGroupSync(); }
