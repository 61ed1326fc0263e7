hlsl::hlsl!(mod cull, {
    enum class Mode : uint { Flat, Lit };
    float4 main() : SV_Target { return (uint)Mode::Lit; }
});

hlsl::hlsl!(mod draw, shared(cull::Mode), {
    enum class Mode : uint { Lit, Flat };
    float4 main() : SV_Target { return (uint)Mode::Lit; }
});

fn main() {}
