// One point becomes two quads, the left and right halves of the target, each from an instance of its own.

struct Seed {
    float4 color : COLOR;
    bool isLit : LIT;
};

struct Corner {
    float4 position : SV_Position;
    float4 color : COLOR;
    float clip : SV_ClipDistance;
};

[shader("vertex")]
Seed Vertex(uint id : SV_VertexID) {
    Seed seed = { float4(0.25, 0.5, 0.75, 1), id == 0 };
    return seed;
}

void EmitCorner(float2 at, float4 color, inout TriangleStream<Corner> stream) {
    Corner corner;
    corner.position = float4(at, 0, 1);
    corner.color = color;
    corner.clip = 0.5 - at.y;
    stream.Append(corner);
}

[shader("geometry")]
[maxvertexcount(4)]
[instance(2)]
void Geometry(point Seed seeds[1], uint side : SV_GSInstanceID, inout TriangleStream<Corner> stream) {
    float4 color = seeds[0].isLit ? seeds[0].color * (side + 1) : 0;
    for (uint i = 0; i < 4; i++) {
        EmitCorner(float2(side + (i & 1) - 1.0, (i & 2) - 1.0), color, stream);
    }
    stream.RestartStrip();
}

[shader("pixel")]
float4 Pixel(Corner corner) : SV_Target {
    return corner.color;
}
