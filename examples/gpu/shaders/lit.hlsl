#include "frame.hlsli"

cbuffer Material : register(b0, space1) {
    float3 base_color;
    float shininess;
};
Texture2D albedo : register(t0, space1);
SamplerState bilinear : register(s0, space1);

struct Object {
    float4x4 model;
};
[[vk::push_constant]] Object object;

struct Surface {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

[shader("vertex")]
Surface VSMain(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
    float4 world = mul(object.model, float4(position, 1));
    Surface surface = { mul(view_projection, world), world.xyz, mul((float3x3)object.model, normal), uv };
    return surface;
}

// Its inputs are found by their semantics, so they may come in any order.
[shader("pixel")]
float4 PSMain(float2 uv : TEXCOORD, float3 normal : NORMAL, float3 position : POSITION) : SV_Target {
    normal = normalize(normal);
    float3 color = base_color * diffuse_light(normal);
#ifdef TEXTURED
    color *= albedo.Sample(bilinear, uv).rgb;
#endif
#ifdef GLOSSY
    float3 halfway = normalize(sun.direction + normalize(eye - position));
    color += sun.color * pow(saturate(dot(normal, halfway)), shininess);
#endif
    return to_display(color);
}
