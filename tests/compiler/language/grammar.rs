//! The rarer forms of the grammar: literals, declarators and conversions that few shaders use.

use hlsl_tests::{compile, expect_error, reflect};

use super::{evaluates, puts};

#[test]
fn hexadecimal_floats_are_exact() {
    let table = [
        ("0x1.8p1", 3.0),
        ("0X.8P+2f", 2.0),
        ("0xAp-2h", 2.5),
        ("0x1.p4l", 16.0),
        ("asuint(0x1.fffffep-1f) == 0x3f7fffff", 1.0),
        ("asuint(0x1p-149f)", 1.0),
        ("0x1.00000000000008000001p0l > 1.0l", 1.0),
        ("0x1.00000000000008p0l > 1.0l", 0.0),
    ];
    evaluates("", "", &table);
    for literal in ["0x1.8", "0x1p", "0x.p1"] {
        expect_error("-T ps_6_0", &format!("float main() : SV_Target {{ return {literal}; }}"), "hexadecimal float");
    }
}

#[test]
fn unnamed_bit_fields_are_padding() {
    let declarations = "
        struct Packed { uint : 1; uint a : 3; uint : 4, b : 8; uint : 0; uint c : 2; uint : 32; };";
    let body = "
        Packed p = { one, 2, 3 }; put(p.a); put(p.b); put(p.c); put(sizeof(Packed));
        Packed full = { 0, 4, 0, 5, 0, one, 0 }; put(full.a); put(full.b); put(full.c);";
    puts(declarations, body, &[1.0, 2.0, 3.0, 12.0, 4.0, 5.0, 1.0]);
    let source = format!("{declarations} StructuredBuffer<Packed> b; uint main() : SV_Target {{ return b[0].b; }}");
    let reflection = reflect("-T ps_6_0", &source);
    let fields = reflection.structs[0].members.iter().flat_map(|member| &member.bit_fields);
    let fields: Vec<_> = fields.map(|field| (field.name.as_str(), field.offset, field.width)).collect();
    assert_eq!(fields, [("a", 1, 3), ("b", 8, 8), ("c", 0, 2)]);
}

#[test]
fn a_prototype_in_a_function_declares_one_of_the_namespace() {
    let declarations = "
        int later(int x) { return -1; }
        namespace inner {
            int outer(int later) { { typedef int T; T later(T x); return later(2); } }
            int later(int x) { return x + 40; }
        }";
    puts(declarations, "put(inner::outer(one));", &[42.0]);
}

#[test]
fn only_the_types_of_cpp_are_keywords() {
    puts("", "float float4 = 2, uint = 3; put(float4 * uint);", &[6.0]);
    for source in ["void main() { float float = 1; }", "void f(int bool) {}", "struct S { float int; };"] {
        expect_error("-T vs_6_0", source, "cannot be a name");
    }
}

#[test]
fn aggregates_of_the_same_scalars_convert() {
    let body = "
        float2 pairs[2] = { one, 2, 3, 4 }; Four four = pairs; float flat[4] = four; Four again[1] = flat;
        struct { int x; } a = { 5 }; struct { int y; } b = a;
        put(four.b.x); put(flat[3]); put(again[0].a); put(b.y);";
    puts("struct Four { float a; float3 b; };", body, &[2.0, 4.0, 1.0, 5.0]);
}

#[test]
fn the_entry_point_is_the_function_outside_any_namespace() {
    let source = "namespace n { float main() { return 1; } } float main() : SV_Target { return n::main() + 1; }";
    compile("-T ps_6_0", source).assert_has("OpConstant %float 2");
}

#[test]
fn rare_declarators_and_suffixes_are_read() {
    let declarations = "
        #define twice(x) -1
        export { float (twice)(float x) { return 2 * x; } }
        typedef float (Pair)[2];
        struct Last final { Pair pair; };";
    let body = "Last last = { 1.5f32, 2.5f64 }; put((twice)(last.pair[one])); put(0.5f16); put(sizeof(1.0f64));";
    puts(declarations, body, &[5.0, 0.5, 8.0]);
    expect_error("-T ps_6_0", "constexpr float x = 1;", "HLSL has no `constexpr`");
}

#[test]
fn an_array_has_a_length_only_in_2016() {
    let source = "float a[3]; _Static_assert(a.Length == 3); void main() {}";
    compile("-T ps_6_0 -HV 2016", source);
    expect_error("-T ps_6_0", source, "has no member `Length`");
}

#[test]
fn a_cast_can_be_written_back_through() {
    let declarations = "
        struct Pair { int a, b; };
        void grow(inout float2 v) { v += float2(10, 20); }";
    let body = "
        float list[2] = { one, 2 }; grow((float2)list); put(list[0]); put(list[1]);
        Pair pair = { 3, one }; grow((float2)pair); put(pair.a); put(pair.b);";
    puts(declarations, body, &[11.0, 22.0, 13.0, 21.0]);
    let source = "groupshared float g; [numthreads(1, 1, 1)] void main() { InterlockedAdd((uint)g, 1); }";
    expect_error("-T cs_6_0", source, "cannot write back");
}

#[test]
fn an_unused_macro_does_not_change_what_a_sampler_is() {
    let source = "
        #define OLD(s, uv) tex2D(s, uv)
        Texture2D image; sampler2D state;
        float4 main(float2 uv : UV) : SV_Target { return image.Sample(state, uv); }";
    compile("-T ps_6_0", source).assert_has("OpTypeSampler");
}

#[test]
fn an_offset_may_come_from_loops_that_are_not_marked() {
    let source = "
        Texture2D image; SamplerState state;
        static const int steps[3] = { -2, 0, 2 };
        float4 main(float2 uv : UV, int count : COUNT) : SV_Target {
            float4 sum = 0;
            for (int pass = 0; pass < count; pass++)
                for (int y = -1; y <= 1; y++)
                    for (int x = 0; x < 3; x++) sum += image.SampleLevel(state, uv, pass, int2(steps[x], y));
            return sum;
        }";
    for flags in ["-T ps_6_0 -WX", "-T ps_6_0 -WX -Od"] {
        let module = compile(flags, source);
        assert_eq!((module.count("OpImageSampleExplicitLod"), module.count("OpLoopMerge")), (9, 1));
    }
    expect_error("-T ps_6_0", &source.replace("x < 3", "x < count"), "must be a constant");
}

#[test]
fn a_struct_of_resources_makes_every_array_take_a_number_for_each_element() {
    let source = "
        Texture2D many[3]; Texture2D after; @
        float4 main() : SV_Target { return many[1][uint2(0, 0)] + after[uint2(0, 0)]; }";
    compile("-T ps_6_0", &source.replace('@', "")).assert_has("%after Binding 1");
    compile("-T ps_6_0", &source.replace('@', "struct S { Texture2D t; } s;")).assert_has("%after Binding 3");
}

#[test]
fn alignments_are_those_of_c() {
    let declarations = "
        struct Mixed { float3 a; double b; };
        template <typename T> struct Alignment { static const uint value = _Alignof(T); };";
    puts(declarations, "put(_Alignof(float3)); put(Alignment<Mixed>::value);", &[4.0, 8.0]);
}

#[test]
fn a_patch_has_a_length() {
    let source = "
        struct Point { float4 p : P; };
        [domain(\"tri\")] float4 main(const OutputPatch<Point, 3> patch) : SV_Position {
            _Static_assert(patch.Length == 3);
            return patch[patch.Length - 1].p;
        }";
    compile("-T ds_6_0", source);
}

#[test]
fn a_buffer_pointer_is_true_unless_it_is_null() {
    let declarations = "typedef vk::BufferPointer<float> Pointer;";
    let body = "
        Pointer null = Pointer(one - 1), high = Pointer(uint64_t(one) << 32);
        put(null ? 1 : 0); put(!null); if (high) put(5); put(high && !null);";
    puts(declarations, body, &[0.0, 1.0, 5.0, 1.0]);
}

#[test]
fn one_shader_reports_one_type_of_attributes() {
    let source = "
        struct A { float x; }; struct B { int x; };
        [shader(\"intersection\")] void main() { ReportHit(1, 0, (A)0); ReportHit(1, 0, (B)0); }";
    expect_error("-T lib_6_3", source, "only one type of attributes");
}

#[test]
fn the_textures_of_an_effect_file_are_passed_over() {
    compile("-T ps_6_0 -WX -Wno-effects-syntax", "texture2D a; textureCUBE b : ENVIRONMENT; void main() {}");
}
