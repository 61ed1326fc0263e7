// Names that are unknown, or declared twice.

use hlsl::hlsl;

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        float4 color = 1;
        return colour;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        flaot4 color = 1;
        return color;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return normalise(uv).xyxy;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        vec3 color = 1;
        return color.x;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return mix(uv.x, uv.y, 0.5);
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    struct Light { float intensity; };
    float4 main(float2 uv : UV) : SV_Target {
        Light sun = { 1 };
        return sun.intensty;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    Texture2D albedo;
    SamplerState bilinear;
    float4 main(float2 uv : UV) : SV_Target {
        return albedo.Smaple(bilinear, uv);
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return uv.xyzw;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return uv.xg.x;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        float gain = 1;
        float gain = 2;
        return gain;
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    struct Pair { float a; float a; };
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    void reset() {}
    void reset() {}
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float fog(float depth);
    float4 main(float2 uv : UV) : SV_Target {
        return fog(uv.x);
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    #define GAIN (exposure * 2)
    float4 main(float2 uv : UV) : SV_Target {
        return GAIN;
    }
});

fn main() {}
