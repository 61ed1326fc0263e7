// flags: -T cs_6_0
// A constant array becomes a table, and a computed one is stored once.
RWStructuredBuffer<uint> data;
static const uint PRIMES[4] = { 2, 3, 5, 7 };

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint pair[2] = { id, PRIMES[id] };
    data[0] = pair[id] + pair[data[1]];
}
