#include "../types.hlsli"
StructuredBuffer<Light> lights;
float4 main(float2 uv : UV) : SV_Target { return lights[uv.x].weights[0]; }
