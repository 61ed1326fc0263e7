// flags: -T cs_6_0
// What reaches a `precise` variable is marked, through calls, and keeps its `+ 0`.
RWStructuredBuffer<float> data;

float scaled(float x) { return x * 3 + 0; }

[numthreads(1, 1, 1)]
void main() {
    precise float exact = scaled(data[0]);
    data[2] = scaled(data[1]);
    data[3] = exact;
}
