const FRAG: &[u32] = hlsl::hlsl!({
    cbuffer Tint : register(b0) { float4 tint; };
    Texture2D image : register(t0);
    float4 main() : SV_Target { return tint * image.Load(0); }
});

fn main() {
    println!("{}", FRAG.len());
}
