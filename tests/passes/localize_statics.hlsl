// flags: -T cs_6_0
// The static becomes a local.
RWStructuredBuffer<uint> data;
static uint total = 4;

[numthreads(1, 1, 1)]
void main() { data[0] = ++total; }
