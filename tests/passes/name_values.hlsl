// flags: -T cs_6_0 -fspv-debug=vulkan-with-source
// A variable that is assigned once is named by its value.
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() {
    uint first = data[0];
    data[1] = first;
}
