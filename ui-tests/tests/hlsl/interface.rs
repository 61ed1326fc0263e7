// Entry points and resources that no pipeline can take.

use hlsl::hlsl;

const _: &[u32] = hlsl!(stage = vertex, {
    float4 main() : SV_Positon { return 0; }
});

const _: &[u32] = hlsl!(stage = vertex, {
    float3 main() : SV_Position { return 0; }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(uint3 id : SV_DispatchThreadID) : SV_Target { return id.x; }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : TEXCOORD0, float3 normal : TEXCOORD0) : SV_Target { return uv.x; }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(64, 1, 1)] void main(uint id : THREAD) {}
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(64, 0, 1)] void main() {}
});

const _: &[u32] = hlsl!(stage = fragment, entry = "PsMain", {
    float4 PSMain() : SV_Target { return 0; }
});

const _: &[u32] = hlsl!(stage = geometry, {
    void main(point float size[1] : SIZE, inout PointStream<float> sizes : SIZE) {}
});

const _: &[u32] = hlsl!(stage = fragment, {
    Texture2D albedo : register(u0);
    float4 main(float2 uv : UV) : SV_Target {
        return albedo[uv];
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    cbuffer Frame { float4 tint : packoffset(c0); float gain : packoffset(c0.y); };
    float4 main(float2 uv : UV) : SV_Target {
        return tint * gain;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    Texture2D albedo : register(t0);
    cbuffer Frame : register(b0) { float4 tint; };
    float4 main(float2 uv : UV) : SV_Target {
        return albedo[uv] * tint;
    }
});

fn main() {}
