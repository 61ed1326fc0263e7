// flags: -T cs_6_0
// A choice between elements of one array becomes a choice between their indices.
RWStructuredBuffer<uint> buffers[4];

struct Target { RWStructuredBuffer<uint> buffer; uint slot; };

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Target target = { buffers[1], 5 };
    if (id > 0) target.buffer = buffers[id];
    target.buffer[target.slot] = 1;
}
