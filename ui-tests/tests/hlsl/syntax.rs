// Mistakes in the preprocessor's and the parser's grammar.

use hlsl::hlsl;

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        float gain = 2.0
        return gain;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    struct Light { float3 color; }
    float4 main() : SV_Target { return 0; }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return uv.x * ;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        float3 color(1, 0, 0);
        return color.x;
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    void halve(float &x) { x /= 2; }
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        float[4] weights;
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        if (id > 0); { id = 1; } else { id = 2; }
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        int in = 1;
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    Texture2D albedo : register(0);
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    #define SQUARE(x) ((x) * (x))
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        id = SQUARE(id, 2);
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    #ifndef QUALITY
    #error QUALITY must be defined
    #endif
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    #ifdef FAST
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    #version 450
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        float gain = 1.5q;
    }
});

fn main() {}
