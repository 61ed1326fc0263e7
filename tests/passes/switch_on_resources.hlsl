// flags: -T cs_6_0
// Each buffer of the list gets its own case.
RWStructuredBuffer<uint> left, right;

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    RWStructuredBuffer<uint> both[2] = { left, right };
    both[id][0] = 1;
}
