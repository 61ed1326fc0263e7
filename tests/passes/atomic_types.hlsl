// flags: -T cs_6_6 -wgsl
// Only the member that is counted becomes atomic.
struct Bin { uint count, colour; };
RWStructuredBuffer<Bin> bins;

[numthreads(1, 1, 1)]
void main() {
    InterlockedAdd(bins[0].count, 1);
    bins[1] = bins[2];
}
