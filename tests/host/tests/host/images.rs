//! The formats of storage images.

use ash::vk;
use hlsl_core::{Compiler, Source};
use shaders::ash_0_38::ImageView;
use shaders::{Component, Format, StorageTexture, hlsl};

use crate::devices::{Device, OnAsh};

hlsl!(mod tone, image_formats(target = rgba8unorm), {
    RWTexture2D<unorm float4> target;
    [numthreads(1, 1, 1)] void main() { target[(uint2)0] = float4(1, 0.2, 0, 2); }
});

fn draw_to(format: vk::Format) -> Vec<[u8; 4]> {
    let gpu = OnAsh::new();
    let image = gpu.gpu.image(format, [1, 1]).unwrap();
    let set = tone::Set0 { target: StorageTexture::new(ImageView::with_format(image.view, format)) };
    gpu.dispatch(&tone::LAYOUT, &tone::SHADER, &set);
    gpu.gpu.read_image(image).unwrap()
}

#[test]
fn a_stated_format_reaches_the_module_and_the_binding() {
    assert_eq!(tone::Set0::TARGET.image.unwrap().format, Some(Format::new(Component::Unorm8, 4)));
    assert_eq!(draw_to(vk::Format::R8G8B8A8_UNORM), [[255, 51, 0, 255]]);
}

#[test]
#[should_panic = "declares `target` as R8G8B8A8_UNORM, but the view is R8G8B8A8_SNORM"]
fn a_view_of_another_format_is_refused() {
    draw_to(vk::Format::R8G8B8A8_SNORM);
}

#[test]
fn both_spellings_of_a_format_are_taken() {
    let source = "struct S { RWTexture2D<float4> a; }; S s; RWBuffer<uint> b; [numthreads(1, 1, 1)] void main() { s.a[(uint2)0] = b[0]; }";
    for (first, second, expected) in [
        ("rgba16float", "r8uint", ["Rgba16f", "R8ui"]),
        ("rg11b10ufloat", "rgb10a2uint", ["R11fG11fB10f", "Rgb10a2ui"]),
        ("rgba8snorm", "r16ui", ["Rgba8Snorm", "R16ui"]),
        ("rgb10a2unorm", "unknown", ["Rgb10A2", "Unknown"]),
    ] {
        let module = hlsl_tests::compile(&format!("--image-format=s.a={first} --image-format=b={second}"), source);
        module.assert_has(expected[0]).assert_has(expected[1]);
    }
    hlsl_tests::expect_error("--image-format=b=rgba8", source, "this format holds `float`");
    hlsl_tests::expect_error("--image-format=s.b=rgba8", source, "there is no storage image `s.b`");
}

#[test]
fn a_guess_that_cannot_be_right_is_warned_of_once() {
    let warnings = |flags: &str, declaration: &str| {
        let text = format!(
            "{declaration} [shader(\"compute\"), numthreads(1, 1, 1)] void a() {{ o[(uint2)0] = 1; }}
            [shader(\"compute\"), numthreads(1, 1, 1)] void b() {{ o[(uint2)0] = 2; }}"
        );
        let output = Compiler::new(&hlsl_tests::options(flags)).pipeline(&[Source::text("a.hlsl", text)]);
        output.value.map(|_| output.diagnostics.iter().filter(|it| it.message.contains("normalized texels")).count())
    };
    for (flags, declaration, expected) in [
        ("", "RWTexture2D<unorm float4> o;", 1),
        ("", "typedef snorm float2 Texel; typedef RWTexture2D<Texel> Image; Image o;", 1),
        ("", "RWTexture2D<float4> o;", 0),
        ("", "RWTexture2D<unorm float3> o;", 0),
        ("", "[[vk::image_format(\"rgba8\")]] RWTexture2D<unorm float4> o;", 0),
        ("--image-format=o=rgba16", "RWTexture2D<unorm float4> o;", 0),
        ("-Wno-image-format", "RWTexture2D<unorm float4> o;", 0),
    ] {
        assert_eq!(warnings(flags, declaration), Some(expected), "{flags} {declaration}");
    }
}
