#include "frame.hlsli"

cbuffer Terrain : register(b0, space1) {
    float height;      // Of the highest peak.
    float water_level; // As a fraction of that.
    float detail;      // The tessellation factor of an edge that is one unit away.
};
Texture2D<float> heights : register(t0, space1);
SamplerState bilinear : register(s0, space1);

struct Corner {
    float2 ground : GROUND; // From -1 to 1.
};

struct Factors {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
};

float elevation(float2 ground) {
    return heights.SampleLevel(bilinear, ground * 0.49 + 0.5, 0);
}

float3 surface_at(float2 ground) {
    return float3(ground.x, height * max(elevation(ground), water_level), ground.y);
}

// Two patches agree on the edge between them, because only its ends count.
float edge_factor(Corner a, Corner b) {
    return clamp(detail / distance(eye, surface_at((a.ground + b.ground) / 2)), 1, 64);
}

Factors choose_factors(InputPatch<Corner, 4> patch) {
    Factors factors;
    factors.edges[0] = edge_factor(patch[0], patch[2]);
    factors.edges[1] = edge_factor(patch[0], patch[1]);
    factors.edges[2] = edge_factor(patch[1], patch[3]);
    factors.edges[3] = edge_factor(patch[2], patch[3]);
    factors.inside[0] = max(factors.edges[1], factors.edges[3]);
    factors.inside[1] = max(factors.edges[0], factors.edges[2]);
    return factors;
}

[shader("vertex")]
Corner VSMain(Corner corner) {
    return corner;
}

[shader("hull")]
[domain("quad"), partitioning("fractional_odd"), outputtopology("triangle_cw")]
[outputcontrolpoints(4), patchconstantfunc("choose_factors")]
Corner HSMain(InputPatch<Corner, 4> patch, uint index : SV_OutputControlPointID) {
    return patch[index];
}

[shader("domain")]
[domain("quad")]
float4 DSMain(Factors factors, float2 uv : SV_DomainLocation, OutputPatch<Corner, 4> patch, out float2 ground : GROUND)
    : SV_Position {
    ground = lerp(lerp(patch[0].ground, patch[1].ground, uv.x), lerp(patch[2].ground, patch[3].ground, uv.x), uv.y);
    return mul(view_projection, float4(surface_at(ground), 1));
}

[shader("pixel")]
float4 PSMain(float2 ground : GROUND) : SV_Target {
    const float2 nudge = float2(0.01, 0);
    float3 here = surface_at(ground);
    float3 normal = normalize(cross(surface_at(ground + nudge.yx) - here, surface_at(ground + nudge.xy) - here));
    float level = elevation(ground);

    float3 color = lerp(float3(0.25, 0.2, 0.15), float3(0.1, 0.3, 0.05), smoothstep(0.6, 0.8, normal.y));
    color = lerp(color, 0.9, smoothstep(0.65, 0.72, level));
    color = level < water_level ? float3(0.02, 0.12, 0.4) : color;
    return to_display(color * diffuse_light(normal));
}
