// flags: -T cs_6_6
// A second variable sees the buffer as 64-bit words.
RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main() { bytes.InterlockedAdd64(8, 1); }
