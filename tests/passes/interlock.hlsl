// flags: -T ps_6_0
// The uses of the view go into a critical section.
RasterizerOrderedStructuredBuffer<uint> layers;

void main() { layers[0] += 1; }
