// flags: -T cs_6_0
// The return crosses two loops, so each passes on a flag.
RWStructuredBuffer<uint> data;

uint find() {
    for (uint row = 0; row < 8; row++)
        for (uint column = 0; column < 8; column++)
            if (data[row * 8 + column] == 0) return row;
    return 99;
}

[numthreads(1, 1, 1)]
void main() { data[64] = find(); }
