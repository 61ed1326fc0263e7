// flags: -T cs_6_0
// Only the member that the loop changes becomes its parameter.
RWStructuredBuffer<uint> data;

struct State { uint sum; uint step; };
void advance(inout State state) { state.sum += state.step; }

[numthreads(1, 1, 1)]
void main() {
    State state = { 0, data[0] };
    while (state.sum < 100) advance(state);
    data[1] = state.sum;
}
