// flags: -T cs_6_6
// A square group forms its quads from squares.
RWStructuredBuffer<float> data;

[numthreads(2, 2, 1)]
void main(uint id : SV_GroupIndex) { data[id] = ddx(data[id]); }
