// flags: -T cs_6_0
// A buffer holds a `bool` as a word, and a matrix of integers as its columns.
struct Cell { bool is_set; uint2x2 corners; };
RWStructuredBuffer<Cell> cells;

[numthreads(1, 1, 1)]
void main() { cells[0].is_set = all(cells[1].corners[1]); }
