hlsl::hlsl!(mod lit, entries(vertex = "VS", fragment = "PS"), {
    cbuffer Camera : register(b0) { float4x4 view; };
    cbuffer Material : register(b0) { float4 color; };
    float4 VS(float4 position : POSITION) : SV_Position { return mul(view, position); }
    float4 PS() : SV_Target { return color; }
});

fn main() {}
