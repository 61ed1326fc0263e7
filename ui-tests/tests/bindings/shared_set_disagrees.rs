hlsl::hlsl!(mod frame, header = "${UI_SHADERS}/frame.hlsli");

hlsl::hlsl!(mod stale, shared(frame::Set0), {
    struct Light { float3 direction; };
    cbuffer Frame : register(b0) { Light sun; float time; };
    float4 main() : SV_Target { return time; }
});

hlsl::hlsl!(mod greedy, shared(frame::Set0), {
    Texture2D sky : register(t1);
    float4 main() : SV_Target { return sky.Load(0); }
});

hlsl::hlsl!(mod lamps, shared(frame::Light), {
    struct Light { float power; float3 direction; };
    StructuredBuffer<Light> lights;
    float4 main() : SV_Target { return lights[0].power; }
});

fn main() {}
