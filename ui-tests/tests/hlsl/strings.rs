// In a string the literal is underlined, and the message shows the HLSL.

use hlsl::hlsl;

const _: &[u32] = hlsl!(source = "float4 main(float2 uv : UV) : SV_Target {
    float4 color = uv.xyxy;
    return colour * gian;
}");

const _: &[u32] = hlsl!(source = "float4 main() : SV_Target { return\u{a0}1; }");

fn main() {}
