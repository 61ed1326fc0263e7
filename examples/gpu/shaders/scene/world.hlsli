// The scene's data, which the host fills in and both passes read.
#pragma once
#include "../frame.hlsli"

static const uint MAX_VERTICES = 2400;
static const uint TEXTURE_SLOTS = 256;
static const float DRAW_DISTANCE = 9.5; // From the middle of the world.

enum class Finish : uint { Matte, Glossy, Glowing };

struct Vertex {
    float3 position;
    float3 normal;
    float2 uv;
};

struct Mesh {
    uint vertex_count;
    float radius;
    Vertex vertices[MAX_VERTICES];
};

struct Material {
    float3 tint;
    uint texture_slot;
    Finish finish;
};

struct Object {
    float3x4 transform;
    vk::BufferPointer<Mesh> mesh;
    uint material;
};

StructuredBuffer<Object> objects : register(t0, space1);
ByteAddressBuffer materials : register(t1, space1);
SamplerState bilinear : register(s0, space1);
Texture2D textures[] : register(t2, space1);

Material material_at(uint index) {
    return materials.Load<Material>(index * sizeof(Material));
}
