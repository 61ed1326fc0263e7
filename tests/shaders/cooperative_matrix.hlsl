#include <vk/khr/cooperative_matrix.h>

StructuredBuffer<half> inputs;
globallycoherent RWStructuredBuffer<float> outputs;
groupshared float tile[256];

using A = vk::khr::CooperativeMatrixA<half, vk::ScopeSubgroup, 16, 16>;
using B = vk::khr::CooperativeMatrixB<half, vk::ScopeSubgroup, 16, 16>;
using Sum = vk::khr::CooperativeMatrixAccumulator<float, vk::ScopeSubgroup, 16, 16>;
static const vk::CooperativeMatrixLayout ROWS = vk::CooperativeMatrixLayoutRowMajorKHR;

[numthreads(32, 1, 1)]
void main(uint3 group : SV_GroupID) {
    Sum sum = Sum::Splat(0);
    for (uint step = 0; step < group.x; step++) {
        sum = vk::khr::cooperativeMatrixMultiplyAdd(A::Load<ROWS>(inputs, 256 * step, 16), B::Load<ROWS>(inputs, 0, 16), sum);
    }
    for (uint index = 0; index < Sum::GetLength(); index++) {
        sum.Set(max(sum.Get(index), 0), index);
    }
    if (group.y > 0) {
        sum = sum.negate() * 2 + sum.cast<half>().cast<float>();
    }
    sum.Store<ROWS>(vk::GetGroupSharedAddress(tile[0]), 16);
    GroupMemoryBarrierWithGroupSync();
    outputs[256] = tile[1];
    Sum::Load<ROWS>(vk::GetGroupSharedAddress(tile[0]), 16).CoherentStore<ROWS>(outputs, 0, 16);
}
