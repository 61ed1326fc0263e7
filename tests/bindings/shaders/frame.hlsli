#pragma once

struct Light {
    float3 direction;
    float power;
};

cbuffer Frame : register(b0) {
    Light sun;
    float time;
};
Texture2D sky : register(t1);
