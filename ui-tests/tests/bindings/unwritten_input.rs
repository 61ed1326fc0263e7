hlsl::hlsl!(mod lit, entries(vertex = "VS", fragment = "PS"), {
    float4 VS(float4 position : POSITION, out float2 uv : TEXCOORD0) : SV_Position { uv = 0; return position; }
    float4 PS(float2 uv : TEXCOORD0, float3 normal : NORMAL) : SV_Target { return float4(normal, uv.x); }
});

fn main() {
    let _ = (lit::SHADERS, lit::VertexInput::default());
}
