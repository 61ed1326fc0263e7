// Values of the wrong type or shape.

use hlsl::hlsl;

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        float3 normal = uv;
        return normal.x;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return float4(uv, uv, 1);
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        float weights[2] = { 1, 2, 3 };
        return weights[0];
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        float weights[2] = { 1, 2 };
        return weights[2];
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        float weights[id];
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        const uint limit = 4;
        limit = id;
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    StructuredBuffer<uint> counts;
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        counts[id] = 1;
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    cbuffer Frame { uint tick; };
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        tick++;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        uv.xx = 1;
        return uv.x;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return uv.x << 1;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    struct Light { float power; };
    float4 main(float2 uv : UV) : SV_Target {
        Light sun = { 1 };
        return sun * 2;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4x4 view;
    float4 main(float2 uv : UV) : SV_Target {
        return mul(view, Texture2D);
    }
});

fn main() {}
