//! What mutated shaders have shown.

use hlsl_tests::*;

#[test]
fn no_vector_straddles_a_register_inside_a_nested_struct() {
    let source = "struct Inner { int a; int2 b; };
        struct Long { int a; int2 b; int2 c; };
        struct Outer { int x; Inner inner; Long list[2]; int2 fits; };
        RWStructuredBuffer<Outer> o;
        [numthreads(1, 1, 1)] void main() { o[0].inner.b = 1; o[0].list[1].b = 2; o[0].fits = 3; }";
    let mut expected = [0; 26];
    for (word, value) in [(5, 1), (17, 2), (24, 3)] {
        expected[word..word + 2].fill(value);
    }
    Run::compute("", source).expect::<i32>(0, &expected);
}

#[test]
fn an_atomic_needs_a_texel_that_vulkan_can_change() {
    let source = "RWTexture2D<double> t;
        [numthreads(1, 1, 1)] void main() { double old; InterlockedExchange(t[uint2(0, 0)], 1.0, old); }";
    expect_error("", source, "texels of 32 bits");
}

#[test]
fn the_vertex_and_pixel_shaders_of_a_library_share_no_flat_input() {
    let source = r#"
        [shader("pixel")] float p(uint view : SV_ViewID) : SV_Target { return view + WaveGetLaneIndex(); }
        [shader("vertex")] float4 v(uint view : SV_ViewID) : SV_Position { return view + WaveGetLaneIndex(); }"#;
    for flags in ["-T lib_6_6", "-T lib_6_6 -fspv-preserve-interface"] {
        let module = compile(flags, source);
        assert_eq!((module.count("BuiltIn ViewIndex"), module.count("Flat")), (2, 2));
    }
}

#[test]
fn a_specialized_number_of_threads_has_32_bits() {
    let source = "[[vk::constant_id(0)]] const int64_t n = 4; [numthreads(n, 1, 1)] void main() {}";
    expect_error("-T cs_6_0", source, "must have 32 bits");
}
