// flags: -T cs_6_0 -fspv-target-env=wgpu
// WGSL cannot state a stride, so each element is padded to it.
cbuffer Weights { float weights[4]; };
RWStructuredBuffer<float> data;

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) { data[0] = weights[id]; }
