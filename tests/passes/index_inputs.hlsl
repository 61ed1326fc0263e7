// flags: -T gs_6_0
struct Vertex { float4 position : SV_Position; float size : SIZE; };

[maxvertexcount(1)]
void main(line Vertex ends[2], uint id : SV_PrimitiveID, inout PointStream<Vertex> points) {
    points.Append(ends[id & 1]);
}
