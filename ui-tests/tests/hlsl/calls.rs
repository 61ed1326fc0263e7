// Calls that fit no function.

use hlsl::hlsl;

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return lerp(uv.x, uv.y);
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return cross(uv, uv).x;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float shade(float3 normal, float3 light) { return dot(normal, light); }
    float4 main(float2 uv : UV) : SV_Target {
        return shade(uv.xyx);
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    void put(uint a, float b) {}
    void put(float a, uint b) {}
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        put(id, id);
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    void split(float x, out float low) { low = frac(x); }
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        split(id, 1.0);
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    Texture2D albedo;
    float4 main(float2 uv : UV) : SV_Target {
        return albedo.Sample(uv);
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    uint factorial(uint n) { return n == 0 ? 1 : n * factorial(n - 1); }
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        factorial(id);
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    struct Light { float power; };
    template <typename T> T twice(T x) { return x + x; }
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        Light sun = { 1 };
        twice(sun);
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    template <typename T> T zero() { return (T)0; }
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        zero();
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    RWBuffer<uint> counts;
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        uint total = 0;
        InterlockedAdd(total, id);
        counts[0] = total;
    }
});

fn main() {}
