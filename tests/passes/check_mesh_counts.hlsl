// flags: -T ms_6_5
// The array holds one vertex.
struct Vertex { float4 position : SV_Position; float shade : SHADE; };

[outputtopology("line")]
[numthreads(1, 1, 1)]
void main(out vertices Vertex points[1], out indices uint2 lines[1]) {
    SetMeshOutputCounts(2, 0);
    points[0].shade = 0.5;
}
