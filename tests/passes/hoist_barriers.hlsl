// flags: -T cs_6_6 -wgsl
// The invocations that have returned still come to the barrier.
RWStructuredBuffer<uint> data;

[numthreads(64, 1, 1)]
void main(uint id : SV_GroupIndex) {
    if (id >= 10) return;
    GroupMemoryBarrierWithGroupSync();
    data[id] = 1;
}
