// Warnings, which are errors here only so that their text is compared.

#![deny(deprecated)]

use hlsl::hlsl;

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        float gain = uv;
        return gain;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        float gain;
        return gain;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    void split(float x, out float low) {}
    float4 main(float2 uv : UV) : SV_Target {
        split(uv.x, uv.y);
        return uv.x;
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    RWBuffer<uint> counts;
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        [unroll] for (uint i = 0; i < id; i++) counts[i] = 0;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return any(uv > 0 && uv < 1);
    }
});

const _: &[u32] = hlsl!(stage = vertex, {
    Texture2D height;
    SamplerState bilinear;
    float4 main(float2 uv : UV) : SV_Position { return height.Sample(bilinear, uv); }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        [unrol] for (uint i = 0; i < 4; i++) {}
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv) : SV_Target { return uv.x; }
});

fn main() {}
