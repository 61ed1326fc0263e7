// flags: -T cs_6_0
// Adding zero would turn -0 into +0, so `simplify` has left it.
RWStructuredBuffer<float> data;

[numthreads(1, 1, 1)]
void main() { data[1] = data[0] + 0; }
