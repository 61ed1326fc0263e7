// Traces balls on a floor, with shadows and reflections.
#include "frame.hlsli"

RaytracingAccelerationStructure scene : register(t0, space1);
RWTexture2D<unorm float4> picture : register(u0, space1);

struct Lens {
    float4x4 clip_to_world;
};
[[vk::push_constant]] Lens lens;

// Each instance has its own, in its record of the shader binding table.
struct Paint {
    float3 color;
    float mirror;
};
[[vk::shader_record_ext]] ConstantBuffer<Paint> paint;

struct Bounce {
    float3 light;
    float mirror;
    RayDesc next;
};
struct Shadow {
    bool is_lit;
};
struct OnBall {
    float3 normal;
};

// The indices of the miss shaders, which are numbered in the order in which they stand here.
enum Miss { SKY, SUN };

[shader("miss")]
void sky(inout Bounce bounce) {
    bounce.light = lerp(float3(0.7, 0.8, 0.95), float3(0.1, 0.25, 0.7), saturate(3 * WorldRayDirection().y));
    bounce.mirror = 0;
}

[shader("miss")]
void sunlight(inout Shadow shadow) {
    shadow.is_lit = true;
}

[shader("raygeneration")]
void camera() {
    float2 clip = (DispatchRaysIndex().xy + 0.5) / DispatchRaysDimensions().xy * 2 - 1;
    float4 target = mul(lens.clip_to_world, float4(clip, 0.5, 1));
    Bounce bounce = { 0, 0, 0, 0, { eye, 0, normalize(target.xyz / target.w - eye), 1000 } };
    float3 color = 0;
    float weight = 1;
    for (uint count = 0; count < 4 && weight > 0; count++) {
        TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, SKY, bounce.next, bounce);
        color += weight * (1 - bounce.mirror) * bounce.light;
        weight *= bounce.mirror;
    }
    picture[DispatchRaysIndex().xy] = to_display(color);
}

float3 hit_position() {
    return WorldRayOrigin() + RayTCurrent() * WorldRayDirection();
}

Bounce shade(float3 color, float3 normal) {
    Shadow shadow = { false };
    RayDesc to_sun = { hit_position(), 0.01, sun.direction, 1000 };
    TraceRay(scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH | RAY_FLAG_SKIP_CLOSEST_HIT_SHADER, 0xff, 0, 0, SUN, to_sun, shadow);
    RayDesc next = { hit_position(), 0.01, reflect(WorldRayDirection(), normal), 1000 };
    Bounce bounce = { color * (shadow.is_lit ? diffuse_light(normal) : ambient), paint.mirror, next };
    return bounce;
}

[shader("closesthit")]
void tiles(inout Bounce bounce, BuiltInTriangleIntersectionAttributes corners) {
    int2 tile = floor(hit_position().xz);
    bounce = shade(paint.color * ((tile.x + tile.y) & 1 ? 1 : 0.4), float3(0, 1, 0));
}

[shader("intersection")]
void unit_sphere() {
    float3 origin = ObjectRayOrigin(), direction = ObjectRayDirection();
    float a = dot(direction, direction), b = dot(origin, direction);
    float discriminant = b * b - a * (dot(origin, origin) - 1);
    if (discriminant < 0) return;
    float t = (-b - sqrt(discriminant)) / a;
    OnBall on_ball = { origin + t * direction };
    ReportHit(t, 0, on_ball);
}

[shader("closesthit")]
void polished(inout Bounce bounce, OnBall on_ball) {
    bounce = shade(paint.color, normalize(on_ball.normal));
}
