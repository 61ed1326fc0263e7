// flags: -T cs_6_6 -wgsl -enable-16bit-types
// The sum still wraps at 16 bits.
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() { data[1] = uint16_t(data[0]) + uint16_t(7); }
