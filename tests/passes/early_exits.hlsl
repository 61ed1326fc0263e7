// flags: -T cs_6_0
// Returns become the arms of an `if`.
RWStructuredBuffer<uint> data;

uint classify(uint x) {
    if (x < 10) return 1;
    if (x < 100) return 2;
    return 3;
}

[numthreads(1, 1, 1)]
void main() { data[1] = classify(data[0]); }
