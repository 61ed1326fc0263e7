// flags: -T cs_6_0 -fspv-preserve-bindings
// The buffer is kept, so it too must hold words.
StructuredBuffer<bool> flags;

[numthreads(1, 1, 1)]
void main() {}
