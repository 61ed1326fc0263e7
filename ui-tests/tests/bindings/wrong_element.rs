hlsl::hlsl!(mod blur, bindings = auto, {
    struct Tap { float2 offset; float weight; };
    Texture2D image : register(t0);
    SamplerState bilinear : register(s0);
    StructuredBuffer<Tap> taps : register(t1);
    float4 main() : SV_Target { return image.Sample(bilinear, taps[0].offset) * taps[0].weight; }
});

fn replace<B: hlsl::Backend>(set: &mut blur::Set0<B>, weights: hlsl::StorageBuffer<B, [f32]>) {
    set.taps = weights;
}

fn main() {}
