// flags: -T cs_6_0
// The call becomes a copy of its callee.
RWStructuredBuffer<uint> data;

uint twice(uint x) { return x + x; }

[numthreads(1, 1, 1)]
void main() { data[1] = twice(data[0]); }
