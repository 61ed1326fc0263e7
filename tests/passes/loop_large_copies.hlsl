// flags: -T cs_6_0
// The array is copied in a loop.
struct Row { uint cells[100]; };
RWStructuredBuffer<Row> rows;

[numthreads(1, 1, 1)]
void main() { rows[1] = rows[0]; }
