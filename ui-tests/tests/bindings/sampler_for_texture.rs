hlsl::hlsl!(mod blur, bindings = auto, {
    struct Tap { float2 offset; float weight; };
    Texture2D image : register(t0);
    SamplerState bilinear : register(s0);
    StructuredBuffer<Tap> taps : register(t1);
    float4 main() : SV_Target { return image.Sample(bilinear, taps[0].offset) * taps[0].weight; }
});

fn set<B: hlsl::Backend>(bilinear: hlsl::Sampler<B>, taps: hlsl::StorageBuffer<B, [blur::Tap]>) -> blur::Set0<B> {
    blur::Set0 { image: bilinear.clone(), bilinear, taps }
}

fn main() {}
