//! What would otherwise be accepted in silence: each attribute, annotation and modifier takes effect or draws a warning.

use hlsl_tests::*;

const MAIN: &str = "float4 main() : SV_Target { return 0; }";

/// Each place where a declaration stands, with `@` for what goes before it and `$` for what follows its name.
const PLACES: &[(&str, &str)] = &[
    ("local", "void f() { @ float4 x $; }"),
    ("parameter", "void f(@ float4 x $) {}"),
    ("input", "void f(@ float4 x : X $) {}"),
    ("function", "@ float4 f() $ { return 0; }"),
    ("field", "struct S { @ float4 x $; };"),
    ("member", "cbuffer C { @ float4 x $; };"),
    ("loose", "@ float4 x $;"),
    ("static", "@ static float4 x $;"),
    ("texture", "@ Texture2D x $;"),
    ("buffer", "@ RWStructuredBuffer<float4> x $;"),
    ("block", "@ cbuffer C $ { float4 x; };"),
    ("typedef", "@ typedef float4 x $;"),
];

/// What is written, and the only places where it passes without a message.
const WRITTEN: &[(&str, &str)] = &[
    ("[[vk::location(1)]]", "parameter input function field"),
    ("[[vk::index(1)]]", "input function field"),
    ("[[vk::builtin(\"PointSize\")]]", "parameter input function field"),
    ("[[vk::offset(16)]]", "field member"),
    ("[[vk::binding(1)]]", "texture buffer block"),
    ("[[vk::counter_binding(1)]]", "buffer"),
    ("[[vk::nonwritable]]", "buffer"),
    ("[[spv::nonreadable]]", "buffer"),
    ("[[vk::input_attachment_index(1)]]", ""),
    ("[[vk::ext_literal]]", "parameter input"),
    ("[[vk::ext_decorate(0)]]", "input field member loose static texture buffer block"),
    ("[[vk::push_constant]]", "block"),
    ("[unroll]", ""),
    ("[numthreads(1, 1, 1)]", "function"),
    ("nointerpolation", "parameter input function field"),
    ("triangle", "parameter input"),
    ("uniform", "parameter input member loose static texture buffer block"),
    ("export", "function"),
    ("volatile", "local"),
    ("unorm", "typedef"),
    ("out", "parameter input"),
    (": packoffset(c1)", "field member"),
    (": register(space1)", "texture buffer block"),
];

#[test]
fn what_has_no_effect_draws_a_message() {
    for (written, expected) in WRITTEN {
        let (before, after) = if written.starts_with(':') { ("", *written) } else { (*written, "") };
        let is_silent = |declaration: &str| {
            let source = declaration.replace('@', before).replace('$', after) + MAIN;
            diagnose("-T ps_6_0 -E main -Wno-parameter-usage", &source).is_empty()
        };
        let silent: Vec<_> = PLACES.iter().filter(|place| is_silent(place.1)).map(|place| place.0).collect();
        assert_eq!(silent.join(" "), *expected, "{written}");
    }
}

#[test]
fn what_is_said_to_be_ignored_changes_nothing() {
    let source = "@ RWBuffer<float4> texels; @ AppendStructuredBuffer<float4> list; @ static float4 kept;
        @ float4 loose; cbuffer C { @ float4 member; };
        float4 main() : SV_Target {
            @ float4 local = loose + member + kept++;
            list.Append(local);
            return texels[0];
        }";
    let places = source.matches('@').count();
    let plain = compile("-T ps_6_0", &source.replace('@', ""));
    let mut ignored = 0;
    for (written, _) in WRITTEN.iter().filter(|(written, _)| written.starts_with("[[")) {
        for place in 0..places {
            let marked = source.replacen('@', "", place).replacen('@', written, 1).replace('@', "");
            let is_ignored =
                |message: &Message| message.text.contains("is ignored on") && !message.text.contains("`static` is");
            if diagnose("-T ps_6_0", &marked).iter().any(is_ignored) {
                assert_eq!(compile("-T ps_6_0", &marked).words, plain.words, "{marked}");
                ignored += 1;
            }
        }
    }
    assert!(ignored > 40, "only {ignored} were ignored");
}

#[test]
fn a_location_places_a_parameter_that_has_no_semantic() {
    let source = "float4 main([[vk::location(3)]] float4 color) : SV_Target { return color; }";
    compile("-T ps_6_0 -WX -Wno-glslang-dialect", source).assert_has("Location 3");
}

#[test]
fn attributes_of_statements_types_and_stages_are_checked() {
    for (source, words) in [
        ("void main() { [branch] for (int i = 0; i < 2; i++); }", "not an attribute of a loop"),
        ("void main() { [unroll] if (true); }", "not an attribute of an `if`"),
        ("void main() { [flatten] return; }", "not an attribute of this statement"),
        ("struct [[vk::push_constant]] S { int x; }; void main() {}", "not an attribute of a struct"),
        ("[[vk::push_constant]] struct S { int x; }; void main() {}", "no variable is declared"),
        ("[maxvertexcount(3)] void main() {}", "have no `maxvertexcount`"),
    ] {
        expect_warning("-T ps_6_0", source, words);
    }
}

#[test]
fn a_wave_size_is_reflected() {
    let source = "[WaveSize(16, 64, 32)] [numthreads(64, 1, 1)] void main() {}";
    expect_warning("-T cs_6_8", source, "Vulkan sets it on the pipeline");
    let size = try_compile("-T cs_6_8", source).value.unwrap().entry_points[0].wave_size.unwrap();
    assert_eq!((size.min, size.max, size.preferred), (16, 64, Some(32)));
}

#[test]
fn only_a_flat_input_can_be_read_at_a_vertex() {
    let source = "float4 main(@ float4 color : COLOR) : SV_Target { return GetAttributeAtVertex(color, 1); }";
    expect_error("-T ps_6_1", &source.replace('@', ""), "needs an input that is `nointerpolation`");
    compile("-T ps_6_1", &source.replace('@', "nointerpolation")).assert_has("PerVertexKHR").assert_has("Flat");
    let source = "struct S { float4 color : COLOR; };
        float4 main(nointerpolation S s) : SV_Target { return GetAttributeAtVertex(s.color, 1); }";
    compile("-T ps_6_1", source).assert_has("PerVertexKHR").assert_lacks("Flat");
    let source = "float main(nointerpolation bool2x2 m : M) : SV_Target { return GetAttributeAtVertex(m, 1)._21; }";
    compile("-T ps_6_1", source).assert_has("PerVertexKHR");
}

#[test]
fn a_comment_that_takes_in_a_line_of_code_draws_a_warning() {
    expect_warning("-T ps_6_0", "// see D:\\notes\\\r\nint x;\nvoid main() {}", "a part of the comment");
    for harmless in ["// /\\\n// \\/\n", "// a\\\n\n", "#if 0\n// a\\\nb\n#endif\n"] {
        compile("-T ps_6_0 -WX", &format!("{harmless}void main() {{}}"));
    }
}

#[test]
fn a_promise_about_access_is_passed_on_only_if_it_is_kept() {
    let shader = |declaration: &str, body: &str| {
        format!("{declaration}; RWBuffer<uint> other; [numthreads(1, 1, 1)] void main() {{ uint n; {body}; }}")
    };
    let (never_written, never_read) = (("nonwritable", "NonWritable"), ("nonreadable", "NonReadable"));
    for ((attribute, decoration), resource, kept, broken) in [
        (never_written, "RWTexture1D<uint> it", "other[0] = it[0]", "it[0] = 1"),
        (never_written, "RWBuffer<uint> it[2]", "other[0] = it[1][0]", "InterlockedAdd(it[1][0], 1)"),
        (never_written, "RWByteAddressBuffer it", "other[0] = it.Load(0)", "it.InterlockedAdd64(0, 1)"),
        (never_written, "RWStructuredBuffer<uint> it", "other[0] = it[it.IncrementCounter()]", "it[0] = 1"),
        (never_read, "RWTexture1D<uint> it", "it.GetDimensions(n); it[0] = n", "other[0] = it[0]"),
        (never_read, "RWStructuredBuffer<uint2> it", "it[0].x = 1", "it[0].x++"),
    ] {
        let declaration = format!("[[spv::{attribute}]] {resource}");
        compile("-T cs_6_6 -WX", &shader(&declaration, kept)).assert_has(decoration);
        expect_warning("-T cs_6_6", &shader(&declaration, broken), "is ignored, since `it` is");
        compile("-T cs_6_6", &shader(&declaration, broken)).assert_lacks(decoration);
    }
}

#[test]
fn a_broken_promise_is_reported_when_a_debug_build_must_drop_illegal_code() {
    let source = "[[vk::nonwritable]] RWStructuredBuffer<float> it;
        float4 main() : SV_Position { float unused = ddx(it[1]); it[0] = 1; return 0; }";
    expect_warning("-T vs_6_0 -Od -fspv-debug=vulkan", source, "is ignored, since `it` is written");
}

#[test]
fn maximal_reconvergence_is_dropped_with_a_warning_beside_a_call_of_another_shader() {
    const MODE: &str = "MaximallyReconvergesKHR";
    for (stage, call) in [
        ("raygeneration", "TraceRay(scene, 0, 255, 0, 0, 0, (RayDesc)0, data)"),
        ("raygeneration", "CallShader(0, data)"),
        ("intersection", "ReportHit(1, 0, data)"),
    ] {
        for (flag, attribute) in [("-fspv-enable-maximal-reconvergence", ""), ("", "[WaveOpsIncludeHelperLanes]")] {
            let flags = format!("-T lib_6_7 -fspv-target-env=vulkan1.2 -Wno-noinline {flag}");
            let shader = |inlining: &str, call: &str| {
                format!(
                    "RaytracingAccelerationStructure scene; struct Data {{ float2 x; }};
                    {inlining} void work() {{ Data data = (Data)0; {call}; }}
                    {attribute} [shader(\"{stage}\")] void calls() {{ work(); }}
                    {attribute} [shader(\"raygeneration\")] void other() {{}}"
                )
            };
            assert_eq!(compile(&flags, &shader("", "")).count(MODE), 2);
            for source in [shader("", call), shader("[noinline]", call)] {
                assert_eq!(compile(&flags, &source).count(MODE), 1, "{source}");
                expect_warning(&flags, &source, "`calls` does not get maximal reconvergence");
            }
        }
    }
}

#[test]
fn a_promise_about_access_reaches_nothing_but_a_resource() {
    let source = "struct Data { [[vk::nonwritable]] float4 color : COLOR; };
        [[vk::nonreadable]] static float gain;
        [[vk::nonwritable]] Texture1D ramp;
        [[vk::nonreadable]] Data main([[vk::nonwritable]] Data data) { data.color *= ramp[0] * ++gain; return data; }";
    compile("-T vs_6_0 -Od", source).assert_lacks("NonWritable").assert_lacks("NonReadable");
}
