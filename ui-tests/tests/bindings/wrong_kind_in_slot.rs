hlsl::hlsl!(mod draw, {
    Texture2D textures[];
    float4 main(uint slot : SLOT) : SV_Target { return textures[NonUniformResourceIndex(slot)][uint2(0, 0)]; }
});

fn fill(target: hlsl::StorageTexture<hlsl::NoBackend>, sky: hlsl::Texture<hlsl::NoBackend, hlsl::dimension::Cube>) {
    draw::Set0::textures_at(0, target);
    draw::Set0::textures_at(1, sky);
}

fn main() {}
