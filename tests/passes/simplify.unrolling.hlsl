// flags: -T cs_6_0
// Unrolling makes the indices constant, so the array becomes values.
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() {
    uint x = data[0], powers[3];
    [unroll] for (uint i = 0; i < 3; i++) powers[i] = x << i;
    data[1] = powers[0] + powers[2];
}
