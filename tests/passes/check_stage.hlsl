// flags: -T cs_6_0
// Only a pixel can be discarded.
[numthreads(1, 1, 1)]
void main() { discard; }
