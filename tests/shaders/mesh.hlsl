// One task starts two meshes: the top and bottom halves of the target.

struct Payload {
    float shades[2];
};

struct Vertex {
    float4 position : SV_Position;
    float2 color : COLOR;
};

struct Primitive {
    uint id : SV_PrimitiveID;
};

groupshared Payload shared_payload;

[shader("amplification")]
[numthreads(2, 1, 1)]
void Task(uint thread : SV_GroupIndex) {
    shared_payload.shades[thread] = 0.25 + thread;
    DispatchMesh(2, 1, 1, shared_payload);
}

void Place(out Vertex vertex, float2 at, float shade) {
    vertex.position = float4(at, 0, 1);
    vertex.color = shade;
}

[shader("mesh")]
[numthreads(4, 1, 1)]
[outputtopology("triangle")]
void Mesh(
    uint thread : SV_GroupIndex,
    uint3 group : SV_GroupID,
    in payload Payload task,
    out vertices Vertex corners[4],
    out indices uint3 triangles[2],
    out primitives Primitive primitives[2]
) {
    SetMeshOutputCounts(4, 2);
    Place(corners[thread], float2((thread & 1) * 2.0 - 1, group.x + (thread >> 1) - 1.0), task.shades[group.x]);
    corners[thread].color.y = 7;
    corners[thread].position.zw = float2(0.5, 1);
    if (thread < 2) {
        triangles[thread] = thread + uint3(0, 1, 2);
        primitives[thread].id = 10 + thread;
    }
}

[shader("pixel")]
float4 Pixel(Vertex vertex, uint id : SV_PrimitiveID) : SV_Target {
    return float4(vertex.color, id, vertex.position.z);
}
