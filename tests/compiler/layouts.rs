//! Byte layouts under each rule.

use hlsl_core::reflect::{Contents, DataKind, Reflection};
use hlsl_tests::{Run, compile, expect_error, reflect};

const MAIN: &str = "[numthreads(1, 1, 1)] void main() {}";

/// The offset of each member of the first binding's struct, and last its size or stride.
fn offsets(flags: &str, declarations: &str) -> Vec<u32> {
    let source = format!("{declarations} {MAIN}");
    compile(&format!("{flags} -fspv-preserve-bindings"), &source);
    let Reflection { descriptors, structs, .. } = reflect(flags, &source);
    let (data, size) = match &descriptors[0].resources[0].contents {
        Contents::Single(data) => (data, data.size),
        Contents::Elements { element, stride, .. } => (element, *stride),
        other => panic!("{other:?} is no buffer"),
    };
    let DataKind::Struct(index) = data.kind else { panic!("{data:?} is no struct") };
    structs[index].members.iter().map(|member| member.offset).chain([size]).collect()
}

#[test]
fn each_rule_places_members_in_its_own_way() {
    let types = "struct Inner { float2 v; };
        struct Outer { half a; float3 b; float c[2]; float d; float2x2 e; Inner f; float g; double h; };";
    for (flags, uniform, storage) in [
        ("", [0, 4, 16, 48, 64, 96, 112, 120, 128], [0, 4, 16, 24, 32, 48, 56, 64, 80]),
        ("-fvk-use-gl-layout", [0, 16, 32, 64, 80, 112, 128, 136, 144], [0, 16, 28, 36, 40, 56, 64, 72, 80]),
        ("-fvk-use-dx-layout", [0, 4, 16, 36, 48, 80, 88, 96, 104], [0, 4, 16, 24, 28, 44, 52, 56, 64]),
        ("-fvk-use-scalar-layout", [0, 4, 16, 24, 28, 44, 52, 56, 64], [0, 4, 16, 24, 28, 44, 52, 56, 64]),
    ] {
        assert_eq!(offsets(flags, &format!("{types} ConstantBuffer<Outer> it;")), uniform, "{flags}");
        assert_eq!(offsets(flags, &format!("{types} StructuredBuffer<Outer> it;")), storage, "{flags}");
    }
}

#[test]
fn a_vector_moves_on_rather_than_straddle_a_register() {
    assert_eq!(offsets("", "cbuffer It { float2 a; float3 b; float c; float d; float2 e; };"), [0, 16, 28, 32, 36, 48]);
    assert_eq!(
        offsets("-enable-16bit-types", "cbuffer It { float3 a; half b; half2 c; half d; };"),
        [0, 12, 16, 20, 32]
    );
}

#[test]
fn only_direct3d_spreads_one_row_over_registers() {
    let block = "cbuffer It { float a; float1x3 b; float c; };";
    assert_eq!(offsets("", block), [0, 4, 16, 32]);
    assert_eq!(offsets("-fvk-use-dx-layout", block), [0, 16, 52, 56]);
}

#[test]
fn loose_globals_follow_the_last_register() {
    assert_eq!(offsets("", "float a : register(c3); float2 b; float c : register(c1);"), [48, 52, 16, 64]);
}

#[test]
fn stated_offsets_must_be_possible() {
    let error = |members: &str, words| expect_error("", &format!("cbuffer It {{ {members} }}; {MAIN}"), words).marked;
    assert!(
        error("float4 a : packoffset(c0); float b : packoffset(c0.z);", "`b` at byte 8 overlaps `a`").contains("c0.z")
    );
    assert!(
        error("[[vk::offset(8)]] float3 a;", "cannot lie at byte 8 of this buffer; the next place is 16").contains('8')
    );
    error("[[vk::offset(4294967280)]] float a[2];", "larger than the limit");
}

#[test]
fn direct3d_packs_into_the_last_row_of_a_matrix() {
    let source = "
        struct Last { row_major float2x2 m; };
        cbuffer It : register(b1) { row_major float2x3 a; float b; row_major float2x2 list[2]; float c; Last last; float d; };
        RWStructuredBuffer<float4> results : register(u0);
        [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
            results[0] = float4(mul(a, float3(0, 0, 1)), a[zero + 1][zero], b);
            results[1] = float4(list[zero + 1][1], c, determinant(last.m) + d);
        }";
    let words: Vec<_> = (0..32).map(|index| index as f32).collect();
    Run::compute("-fvk-use-dx-layout", source)
        .buffer(0, &[0.0_f32; 8])
        .uniform(1, &words)
        .expect(0, &[2.0_f32, 6.0, 4.0, 7.0, 20.0, 21.0, 22.0, 26.0]);
}

#[test]
fn an_array_of_matrices_is_copied_through_a_device_address() {
    let source = "struct It { float2x3 list[2]; };
        [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
            vk::BufferPointer<It>(uint64_t(id)).Get().list = vk::BufferPointer<It>(uint64_t(id * 64)).Get().list;
        }";
    compile("", source).assert_has("OpStore");
}

#[test]
fn an_empty_struct_fills_a_register_for_wgpu() {
    let block = "struct Empty {}; cbuffer It { Empty list[2]; float after; };";
    let source = format!("{block} float main() : SV_Target {{ return after; }}");
    compile("-T ps_6_0 -fspv-target-env=wgpu", &source).assert_has("Offset 32");
}

#[test]
fn an_empty_struct_cannot_lie_within_another_member() {
    let source = |offset| {
        format!(
            "struct Empty {{}};
            cbuffer C {{ float a; [[vk::offset({offset})]] Empty nothing; float b; }};
            float main() : SV_Target {{ return a + b; }}"
        )
    };
    expect_error("-T ps_6_0", &source(2), "`nothing` at byte 2 overlaps `a`");
    compile("-T ps_6_0", &source(16));
}
