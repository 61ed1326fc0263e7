// flags: -T cs_6_0 -wgsl
// The table has 2,049 elements, which is two too many.
#define FOUR(x) x, x, x, x
#define MANY FOUR(FOUR(FOUR(FOUR(FOUR(0)))))
static const uint table[] = { MANY, MANY, 1 };
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() { data[1] = table[data[0]]; }
