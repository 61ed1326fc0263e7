// flags: -T cs_6_0 -Od -fspv-debug=vulkan-with-source
// The debugger reads a copy, which each store updates.
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() {
    uint count = data[0];
    data[1] = ++count;
}
