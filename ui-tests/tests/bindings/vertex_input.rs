hlsl::hlsl!(mod lit, vertex_formats(colour = unorm8x4, COLOR = uint8x4, position = float32x5), {
    float4 main(float4 position : POSITION, float4 color : COLOR) : SV_Position { return position * color; }
});

hlsl::hlsl!(mod skinned, permutations(SKINNED), {
    float4 main(
        #ifdef SKINNED
        float4 weights : WEIGHTS,
        #endif
        float4 position : POSITION
    ) : SV_Position { return position; }
});

fn main() {}
