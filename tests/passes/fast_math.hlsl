// flags: -T cs_6_0
// The product of zero and an infinity is no zero, so `simplify` has left it.
RWStructuredBuffer<float> data;

[numthreads(1, 1, 1)]
void main() { data[1] = data[0] * 0; }
