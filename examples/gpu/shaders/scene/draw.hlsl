// Draws one object for each instance, with no vertex buffer.
#include "world.hlsli"

struct Surface {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
    nointerpolation uint material : MATERIAL;
};

[shader("vertex")]
Surface VSMain(uint index : SV_VertexID, uint instance : SV_InstanceID) {
    Object object = objects[instance];
    Vertex vertex = object.mesh.Get().vertices[index];
    float3 position = mul(object.transform, float4(vertex.position, 1));
    float3 normal = mul((float3x3)object.transform, vertex.normal);
    Surface surface = { mul(view_projection, float4(position, 1)), position, normal, vertex.uv, object.material };
    return surface;
}

[shader("pixel")]
float4 PSMain(Surface surface) : SV_Target {
    Material material = material_at(surface.material);
    float3 normal = normalize(surface.normal);
    float3 color = material.tint * textures[NonUniformResourceIndex(material.texture_slot)].Sample(bilinear, surface.uv).rgb;
    if (material.finish != Finish::Glowing) color *= diffuse_light(normal);
    if (material.finish == Finish::Glossy) {
        float3 halfway = normalize(sun.direction + normalize(eye - surface.position));
        color += sun.color * pow(saturate(dot(normal, halfway)), 64);
    }
    return to_display(color);
}
