RWStructuredBuffer<uint> values;
groupshared uint tile[64];

[numthreads(64, 1, 1)]
void main(uint id : SV_GroupIndex) {
    tile[id] = values[id];
    values[id] = tile[(id + 32) % 64];
}
