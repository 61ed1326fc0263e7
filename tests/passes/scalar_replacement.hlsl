// flags: -T cs_6_0
// The array stays in memory, and its neighbour does not.
RWStructuredBuffer<uint> data;

struct Stack { uint top; uint items[4]; };

[numthreads(1, 1, 1)]
void main() {
    Stack stack;
    stack.top = data[0];
    stack.items[stack.top] = 7;
    data[1] = stack.items[data[2]] + stack.top;
}
