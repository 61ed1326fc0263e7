// What every draw of a frame shares.
#pragma once

struct Light {
    float3 direction; // Towards the light.
    float3 color;
};

cbuffer Frame : register(b0, space0) {
    float4x4 view_projection;
    float3 eye;
    Light sun;
    float3 ambient;
};

float3 diffuse_light(float3 normal) {
    return ambient + sun.color * saturate(dot(normal, sun.direction));
}

float4 to_display(float3 color) {
    return float4(pow(saturate(color), 1 / 2.2), 1);
}
