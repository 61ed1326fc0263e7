// Appends a draw for each object that is near enough and in view.
#include "world.hlsli"

// As Vulkan's VkDrawIndirectCommand.
struct Draw {
    uint vertex_count, instance_count, first_vertex, first_instance;
};
RWStructuredBuffer<Draw> draws : register(u0, space2);
RWStructuredBuffer<uint> draw_count : register(u1, space2);

bool is_in_view(float3 center, float radius) {
    for (uint side = 0; side < 4; side++) {
        float4 plane = view_projection[3] + (side % 2 ? 1 : -1) * view_projection[side / 2];
        if (dot(plane, float4(center, 1)) < -radius * length(plane.xyz)) return false;
    }
    return true;
}

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    uint count, stride;
    objects.GetDimensions(count, stride);
    if (index >= count) return;

    Object object = objects[index];
    float3 center = object.transform._14_24_34;
    float radius = object.mesh.Get().radius * length(object.transform._11_21_31);
    if (length(center) > DRAW_DISTANCE || !is_in_view(center, radius)) return;

    uint slot;
    InterlockedAdd(draw_count[0], 1, slot);
    Draw draw = { object.mesh.Get().vertex_count, 1, 0, index };
    draws[slot] = draw;
}
