//! Textures.

use hlsl_tests::{Run, compile, vk};

use super::running;

const DECLARATIONS: &str = "
    Texture2D<float2> image : register(t2); SamplerState nearest : register(s3);
    Texture2D<float> depth : register(t4); SamplerComparisonState less : register(s5);";

/// Texel `(x, y)` of `image` is `(10 y + x, -that)`, and of `depth` a sixteenth of its index.
fn with_textures(body: &str) -> Run {
    let texels: Vec<_> =
        (0..16).map(|index| (index / 4 * 10 + index % 4) as f32).map(|value| [value, -value]).collect();
    let depths: Vec<_> = (0..16).map(|index| index as f32 / 16.0).collect();
    running("", DECLARATIONS, body)
        .texture(2, vk::Format::R32G32_SFLOAT, [4, 4], &texels)
        .sampler(3, vk::Filter::NEAREST, None)
        .texture(4, vk::Format::D32_SFLOAT, [4, 4], &depths)
        .sampler(5, vk::Filter::NEAREST, Some(vk::CompareOp::LESS))
}

#[test]
fn loads_and_samples_reach_the_named_texel() {
    let body = "
        float2 uv = float2(1.5, 2.5) / 4 * one;
        put2(image[uint2(3, one)]); put(image.mips[0][int2(1, 3)].x); put(image.Load(int3(1, 1, 0), int2(one, -1)).x);
        put(image.SampleLevel(nearest, uv, 0).x); put(image.SampleGrad(nearest, uv, 0, 0, int2(1, 1)).x);
        put(depth.SampleCmpLevelZero(less, uv, 0.5)); put(depth.SampleCmpLevel(less, uv, 0.5, 0, int2(0, -1)));
        float width; uint height, levels; image.GetDimensions(0, width, height, levels); put(width + height + levels);";
    with_textures(body).expect(0, &[13.0f32, -13.0, 31.0, 2.0, 21.0, 32.0, 1.0, 0.0, 9.0]);
}

#[test]
fn gathers_take_one_offset_or_four() {
    let body = "
        float2 uv = 0.25 * one;
        put4(image.Gather(nearest, uv)); put4(image.GatherGreen(nearest, uv, int2(one, 0)));
        put4(image.GatherRed(nearest, uv, int2(0, 0), int2(1, 0), int2(2, one), int2(0, 2))); put4(depth.GatherCmp(less, uv, 0.1));";
    #[rustfmt::skip]
    with_textures(body).expect(0, &[
        10.0f32, 11.0, 1.0, 0.0, -11.0, -12.0, -2.0, -1.0, 10.0, 12.0, 13.0, 20.0, 1.0, 1.0, 0.0, 0.0,
    ]);
}

#[test]
fn a_part_of_a_texel_can_be_written() {
    let body = "texels[0].zx = float2(5, 6); texels[0][one] += 10; put4(texels[0]);";
    running("", "RWBuffer<float4> texels : register(u2);", body)
        .texel_buffer(
            2,
            vk::DescriptorType::STORAGE_TEXEL_BUFFER,
            vk::Format::R32G32B32A32_SFLOAT,
            &[1f32, 2.0, 3.0, 4.0],
        )
        .expect(0, &[6.0f32, 12.0, 5.0, 4.0]);
}

#[test]
fn each_sampling_form_takes_its_offset_clamp_and_status() {
    for (call, instruction) in [
        ("Sample(s, uv, 1, 2.0, status).x", "OpImageSparseSampleImplicitLod"),
        ("SampleBias(s, uv, 1, 1, 2.0, status).x", "Bias|ConstOffset|MinLod"),
        ("SampleGrad(s, uv, uv.xy, uv.yx, 1, 2.0, status).x", "Grad|ConstOffset|MinLod"),
        ("SampleCmp(c, uv, 0.5, 1, 2.0, status)", "OpImageSparseSampleDrefImplicitLod"),
        ("SampleCmpBias(c, uv, 0.5, 1, 1, 2.0, status)", "Bias|ConstOffset|MinLod"),
        ("SampleCmpGrad(c, uv, 0.5, uv.xy, uv.yx, 1, 2.0, status)", "OpImageSparseSampleDrefExplicitLod"),
        ("GatherAlpha(s, uv, 0, 1, 2, 3, status).x", "ConstOffsets"),
        ("Load(int4(uv, 0), 1, status).x", "OpImageSparseFetch"),
        ("CalculateLevelOfDetailUnclamped(s, uv.xy)", "OpImageQueryLod"),
    ] {
        let source = format!(
            "Texture2DArray t; SamplerState s; SamplerComparisonState c;
             float main(float3 uv : UV) : SV_Target {{ uint status = 0; float x = t.{call}; return x + CheckAccessFullyMapped(status); }}"
        );
        compile("-T ps_6_8", &source).assert_has(instruction);
    }
}
