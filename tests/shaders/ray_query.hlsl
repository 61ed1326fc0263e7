// Four rays along z: through the triangle, through the box, past both, and through a hole in the triangle.

RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float4> results : register(u1);

static const float2 ORIGINS[4] = { 0.25, 0.5, 2.5, 0.5, 5, 5, 0.75, 0.125 };

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    RayDesc ray = { float3(ORIGINS[thread], 0), 0, float3(0, 0, 1), 100 };
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE) {
            query.CommitProceduralPrimitiveHit(3.5);
        } else if (query.CandidateTriangleBarycentrics().x < 0.5) {
            query.CommitNonOpaqueTriangleHit();
        }
    }
    float4 result = -1;
    switch (query.CommittedStatus()) {
    case COMMITTED_TRIANGLE_HIT:
        result = float4(query.CommittedTriangleBarycentrics(), query.CommittedRayT(), query.CommittedInstanceID());
        break;
    case COMMITTED_PROCEDURAL_PRIMITIVE_HIT:
        result = float4(query.CommittedInstanceIndex(), 0, query.CommittedRayT(), query.CommittedInstanceID());
        break;
    }
    results[thread] = result;
}
