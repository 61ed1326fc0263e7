namespace paint { enum Finish { Matte, Glossy = GLOSSY }; }

struct Fog { float DENSITY; };
struct Frame { Fog fog; float time; };
struct Coat { paint::Finish finish; };
struct Grid { static const uint CELLS = CELL_COUNT; uint seed; };

struct Node;
struct Link { vk::BufferPointer<Node> node; };
struct Node { Link next; float WEIGHT; };

struct PUSH_CONSTANTS { float gain; };
[[vk::push_constant]] PUSH_CONSTANTS push;

StructuredBuffer<Frame> frames;
StructuredBuffer<Coat> coats;
StructuredBuffer<Grid> grids;
StructuredBuffer<Link> links;
RWStructuredBuffer<float> sums;

[numthreads(1, 1, 1)]
void main() {
    sums[0] = push.gain * frames[0].time + coats[0].finish + grids[0].seed + links[0].node.Get().WEIGHT;
}
