// The rays of ray_query.hlsl, through all six stages.

RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float4> results : register(u1);

struct Record {
    uint group;
};

[[vk::shader_record_ext]] ConstantBuffer<Record> record;

struct Payload {
    float3 value;
    uint candidates;
};

struct BoxHit {
    float depth;
};

struct Scaled {
    float value;
};

static const float2 ORIGINS[4] = { 0.25, 0.5, 2.5, 0.5, 5, 5, 0.75, 0.125 };

RayDesc RayFrom(float2 origin) {
    RayDesc ray = { float3(origin, 0), 0, float3(0, 0, 1), 100 };
    return ray;
}

[shader("raygeneration")]
void Generate() {
    uint index = DispatchRaysIndex().x;
    Payload payload = (Payload)0;
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, RayFrom(ORIGINS[index]), payload);
    results[index] = float4(payload.value, payload.candidates);
}

[shader("miss")]
void Miss(inout Payload payload) {
    payload.value = float3(WorldRayOrigin().xy, record.group);
}

[shader("anyhit")]
void Filter(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.candidates++;
    if (hit.barycentrics.x >= 0.5) {
        IgnoreHit();
    }
}

[shader("closesthit")]
void HitTriangle(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    Scaled distance = { RayTCurrent() };
    CallShader(0, distance);
    payload.value = float3(hit.barycentrics, distance.value);
}

[shader("callable")]
void Scale(inout Scaled data) {
    data.value *= 10;
}

[shader("intersection")]
void Intersect() {
    BoxHit hit = { ObjectRayOrigin().x };
    ReportHit(3.5, 0, hit);
}

// It passes its own payload on to a ray that misses.
[shader("closesthit")]
void HitBox(inout Payload payload, BoxHit hit) {
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, RayFrom(float2(8, hit.depth)), payload);
    payload.value.z += InstanceID() * record.group;
}
