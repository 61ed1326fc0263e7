//! Shorter ways to compute the same: each is taken where it is right, and gives the values that the long way gives.

use hlsl_tests::*;

fn compute(declarations: &str, body: &str) -> String {
    format!("{declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}")
}

fn on_words(body: &str) -> String {
    compute("RWStructuredBuffer<uint> o;", body)
}

fn on_vectors(body: &str) -> String {
    compute("RWStructuredBuffer<float4> o;", &format!("float4 a = o[0], b = o[1]; {body}"))
}

/// Compiles [`on_vectors`], and checks what it leaves in the first element.
#[track_caller]
fn vectors(body: &str, expected: [f32; 4]) -> Module {
    let (source, b) = (on_vectors(body), [10.0, 20.0, 30.0, 40.0]);
    Run::compute("", &source).buffer(0, &[[1.0_f32, 2.0, 3.0, 4.0], b]).expect(0, &[expected, b]);
    compile("-T cs_6_0", &source)
}

#[test]
fn lanes_are_computed_together() {
    let module = vectors("o[0] = float4(a.y * 3 - b.x, a.x * 5 - b.y, a.w * 7 - b.z, 1);", [-4.0, -15.0, -2.0, 1.0]);
    assert_eq!((module.count("OpFMul"), module.count("OpFSub")), (1, 1));
    let shared = vectors("float x = a.x * 3; o[0] = float4(x, a.y * 5, x + b.x, 0);", [3.0, 10.0, 13.0, 0.0]);
    assert_eq!(shared.count("OpFMul"), 2);
}

#[test]
fn lanes_that_are_thrown_away_are_not_computed() {
    vectors("o[0].xy = (a * float4(3, 5, 7, 9)).wy;", [36.0, 10.0, 3.0, 4.0]);
    vectors("o[0].x = floor(float4(a.x / 3, b.y / 3, 7, 9)).y;", [6.0, 2.0, 3.0, 4.0])
        .assert_lacks("OpCompositeConstruct");
    vectors("o[0].zw = (float4(a.wz + b.xy, b.z * 3, a.x * 3) * 3).xy;", [1.0, 2.0, 42.0, 69.0]);
    vectors("o[0] = (a.x * b.y).xxxx + 1;", [21.0; 4]).assert_has("OpFAdd %float");
    vectors("o[0] = float4(a.xy, b.x * a.y, a.w);", [1.0, 2.0, 20.0, 4.0]).assert_has("OpCompositeInsert");
}

#[test]
fn a_lane_with_an_effect_stays() {
    let source = on_words("uint old; InterlockedAdd(o[1], 5, old); o[0] = (uint2(o[0], old) + uint2(3, 4)).x;");
    Run::compute("", &source).buffer(0, &[1_u32, 2]).expect(0, &[4_u32, 7]);
}

#[test]
fn only_a_product_that_is_not_rounded_is_fused() {
    vectors("o[0] = a * 2 - 1;", [1.0, 3.0, 5.0, 7.0]).assert_has("Fma");
    vectors("o[0] = b - a * float4(0.5, -4, 2, 8);", [9.5, 28.0, 24.0, 8.0]).assert_has("Fma");
    vectors("o[0] = a * float4(2, 2, 2, 3) + b;", [12.0, 24.0, 36.0, 52.0]).assert_lacks("Fma");
    vectors("precise float4 c = a * 2 + b; o[0] = c;", [12.0, 24.0, 36.0, 48.0]).assert_lacks("Fma");
}

#[test]
fn a_negation_joins_its_user() {
    vectors("o[0] = (-a * 3 + -b) - -a;", [-12.0, -24.0, -36.0, -48.0]).assert_lacks("OpFNegate");
    vectors("o[0] = -a + 5;", [4.0, 3.0, 2.0, 1.0]).assert_lacks("OpFNegate");
}

#[test]
fn shifts_and_masks_become_bit_fields() {
    let x = 0x89ab_cdef_u32;
    let cases = [
        ("x >> 8 & 255", x >> 8 & 255, "OpBitFieldUExtract"),
        ("(x & 0xff0) >> 6", (x & 0xff0) >> 6, "OpBitFieldUExtract"),
        ("x << 4 >> 20", x << 4 >> 20, "OpBitFieldUExtract"),
        ("int(x) << 16 >> 24", ((x as i32) << 16 >> 24) as u32, "OpBitFieldSExtract"),
        ("x >> 8 & 0xf5", x >> 8 & 0xf5, "OpBitwiseAnd"),
        ("int(x) >> 28 & 255", ((x as i32) >> 28 & 255) as u32, "OpBitwiseAnd"),
        ("x << 8 >> 4", x << 8 >> 4, "OpShiftLeftLogical"),
        ("x >> 28 & 255", x >> 28, "OpShiftRightLogical"),
        ("x * 4 >> 2", x << 2 >> 2, "OpBitwiseAnd"),
    ];
    for (expression, expected, opcode) in cases {
        let source = on_words(&format!("uint x = o[0]; o[0] = {expression};"));
        compile("-T cs_6_0", &source).assert_has(opcode);
        Run::compute("", &source).buffer(0, &[x]).expect(0, &[expected]);
    }
}

#[test]
fn a_load_outlives_stores_to_other_members_only() {
    let source = on_words("uint i = o[3]; o[0] = i + 5; o[1] = 6; o[2] = o[0]; o[i] = 9; o[3] = o[0];");
    assert_eq!(compile("-T cs_6_0", &source).count("OpLoad"), 2);
    Run::compute("", &source).buffer(0, &[0_u32; 4]).expect(0, &[9_u32, 6, 5, 9]);
}

#[test]
fn a_constant_level_is_seen_through_arithmetic() {
    let source = "Texture2D t; float4 main(uint2 p : P) : SV_Target { return t.Load(uint3(p, 0) + uint3(1, 2, 3)); }";
    compile("-T ps_6_0", source).assert_has("Lod %int_3");
}

#[test]
fn an_image_is_joined_with_its_sampler_once_in_a_block() {
    let source = "Texture2D t; SamplerState s, r; float4 main(float2 p : P) : SV_Target {
        float4 sum = t.Sample(s, p) + t.Sample(s, p.yx) + t.Sample(r, p);
        if (p.x > 0) sum += t.SampleLevel(r, p, 1);
        return sum; }";
    assert_eq!(compile("-T ps_6_0", source).count("OpSampledImage"), 3);
}

#[test]
fn a_vertex_is_read_from_the_inputs_with_no_copy() {
    let source = "struct V { float4 p : SV_Position; float3 n : N; };
        [maxvertexcount(3)] void main(triangle V v[3], inout TriangleStream<V> o) {
            for (int i = 0; i < 3; i++) o.Append(v[i]);
        }";
    let module = compile("-T gs_6_0", source);
    assert_eq!((module.count("Function"), module.count("OpLoad")), (0, 2));
    let unused = source.replace("o.Append(v[i]);", "{ V copy = { v[i].p, 0, 0, 0 }; o.Append(copy); }");
    compile("-T gs_6_0", &unused).assert_has("%in_var_N");
}

#[test]
fn a_payload_is_stored_whole_unless_it_is_read_between() {
    let stores = |body| {
        let source = format!("struct P {{ float a, b; }}; [shader(\"miss\")] void main(inout P p) {{ {body} }}");
        compile("-T lib_6_3", &source).count("OpStore")
    };
    assert_eq!(stores("p.b = 1; p.a = RayTMin();"), 1);
    assert_eq!(stores("p.a = 1; if (RayTMin() > 0) p.b = 2;"), 2);
    assert_eq!(stores("p.a = 1; p.b += 2;"), 2);
}
