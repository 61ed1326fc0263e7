// flags: -T cs_6_0
// A loop and an array go when nothing depends on them.
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() {
    uint unread[4];
    for (uint i = 0; i < data[0]; i++) unread[i] = i;
    data[1] = 1;
}
