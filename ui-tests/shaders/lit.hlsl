// What the examples in docs/migrating.md compile.

Texture2D albedo : register(t0);
SamplerState bilinear : register(s0);

float4 PSMain(float2 uv : TEXCOORD0) : SV_Target {
    return albedo.Sample(bilinear, uv) * LIGHTS;
}
