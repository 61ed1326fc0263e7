//! What only glslang accepts.

use hlsl_tests::{compile, expect_warning};

use super::puts;

#[test]
fn a_short_initializer_is_filled_with_zeroes() {
    let declarations = "struct Record { int id; float2 uv; bool flag; }; static const int NOTHING;";
    let body = "
        Record record = { 3 * one }; float4 v = { 1, 2 }; float2 pairs[3] = { { 5 }, { 6, 7 } }; int none = {};
        put(record.id); put2(record.uv); put(record.flag); put4(v); put2(pairs[0]); put2(pairs[1]); put2(pairs[2]); put(none + NOTHING);";
    puts(declarations, body, &[3.0, 0.0, 0.0, 0.0, 1.0, 2.0, 0.0, 0.0, 5.0, 0.0, 6.0, 7.0, 0.0, 0.0, 0.0]);
}

#[test]
fn vectors_work_in_logic_and_constructors_splat() {
    let body = "bool2 b = bool2(one, 0); put2(b || b.yx); put2(b ? 5 : float2(6, 7)); put3(float3(one)); S s = S(4, 5); put(s.y);";
    puts("struct S { int x, y; };", body, &[1.0, 1.0, 5.0, 7.0, 1.0, 1.0, 1.0, 5.0]);
}

#[test]
fn what_can_hide_a_mistake_is_warned_of() {
    for (source, words) in [
        ("float4 main() : SV_Position { float4 v = { 1, 2 }; return v; }", "the rest are zero"),
        ("float4 main() : SV_Position { const float4 v; return v; }", "has no value"),
        ("float4 main(float4 v : V) : SV_Position { return v && v; }", "write `and(a, b)`"),
        ("float4 main(float4 v : V) : SV_Position { return v ? 1 : 2; }", "write `select("),
        ("Texture2D t; SamplerState s; float4 main() : SV_Position { return t.Sample(s, 0); }", "samples level 0"),
        (
            "const int N = 2; float4 main() : SV_Position { float4 a[N] = { 1.xxxx, 2.xxxx }; return a[1]; }",
            "`static const`",
        ),
    ] {
        expect_warning("-T vs_6_0", source, words);
    }
}

#[test]
fn direct3d_9_samplers_are_what_their_use_says() {
    let function = "sampler2D s; float4 main(float4 uv : UV) : SV_Target { return tex2D(s, uv.xy) + tex2Dlod(s, uv) + tex2Dproj(s, uv); }";
    compile("-T ps_6_0", function).assert_has("OpTypeSampledImage").assert_lacks("OpTypeSampler");
    let method = "sampler2D s; Texture2D t; float4 main(float2 uv : UV) : SV_Target { return t.Sample(s, uv); }";
    compile("-T ps_6_0", method).assert_has("OpTypeSampler");
}

#[test]
fn layout_qualifiers_bind() {
    let source = "layout(set = 2, binding = 5) Texture2D t; float4 main() : SV_Target { return t[int2(0, 0)]; }";
    compile("-T ps_6_0", source).assert_has("DescriptorSet 2").assert_has("Binding 5");
}
