//! What the passes must make legal, or refuse, at every `-O` level.

use hlsl_tests::*;

const LEVELS: [&str; 3] = ["-O3", "-Od", "-Od -fspv-debug=vulkan"];

fn pixel(declarations: &str, body: &str) -> String {
    format!(
        "Texture2D a, b, many[8]; SamplerState s;\n{declarations}\nfloat4 main(float2 uv : UV, nointerpolation uint n : N) : SV_Target {{\n{body}\n}}"
    )
}

#[track_caller]
fn accepts(flags: &str, source: &str) -> Module {
    let [optimized, ..] = LEVELS.map(|level| compile(&format!("{flags} {level}"), source));
    optimized
}

#[track_caller]
fn refuses(flags: &str, source: &str, words: &str) -> Message {
    let [optimized, ..] = LEVELS.map(|level| expect_error(&format!("{flags} {level}"), source, words));
    optimized
}

#[test]
fn a_choice_between_two_globals_shows_both() {
    let error = refuses(
        "-T ps_6_0",
        &pixel("", "Texture2D t = a; if (n > 0) t = b;\nreturn t.Sample(s, uv);"),
        "it may be `a`",
    );
    assert!(error.text.contains("it may be `b`") && error.line == 5, "{error:?}");
    refuses("-T ps_6_0", &pixel("", "Texture2D t; return t.Sample(s, uv);"), "before it is assigned");
}

#[test]
fn a_choice_that_folds_is_no_choice() {
    let pick = "Texture2D pick(int i) { if (i == 0) return a; return b; }";
    let body = "float4 sum = 0; [unroll] for (int i = 0; i < 2; i++) sum += pick(i).Sample(s, uv); return sum;";
    assert_eq!(accepts("-T ps_6_0", &pixel(pick, body)).count("OpImageSampleImplicitLod"), 2);
}

#[test]
fn handles_of_one_array_are_chosen_by_index() {
    let source = "RWStructuredBuffer<uint> results : register(u0); StructuredBuffer<uint> inputs[2][2] : register(t1);
        struct Source { StructuredBuffer<uint> buffer; uint scale; };
        [numthreads(1, 1, 1)] void main(uint3 id : SV_GroupID) {
            StructuredBuffer<uint> last = inputs[0][0], shuffled[2];
            for (uint i = 0; i < id.x; i++) last = inputs[i][1];
            shuffled[id.x % 2] = inputs[1][0];
            shuffled[1 - id.x % 2] = inputs[0][1];
            Source sources[2] = { inputs[1][1], 10, inputs[0][0], 100 };
            results[id.x] = last[0] + shuffled[0][0] * 10 + sources[id.x % 2].buffer[0] * sources[id.x % 2].scale * 10;
        }";
    let run = (1..=4u32).fold(Run::compute("", source), |run, value| run.buffer(1, &[value]));
    run.groups([3, 1, 1]).expect(0, &[431u32, 1022, 434]);
}

#[test]
fn non_uniform_reaches_the_sampled_image_and_the_last_pointer() {
    let body = "uint i = NonUniformResourceIndex(n) + 1; return many[i].Sample(s, uv) + buffers[i][3];";
    let module = accepts("-T ps_6_0", &pixel("StructuredBuffer<float4> buffers[];", body));
    module.assert_has("SampledImageArrayNonUniformIndexing").assert_has("StorageBufferArrayNonUniformIndexing");
    // The image's pointer, the image, the sampled image, and the element's pointer.
    assert_eq!(module.count("NonUniform"), 4);
}

#[test]
fn offsets_are_constant_after_folding() {
    let body = "float4 sum = 0; [unroll] for (int i = 1; i < 3; i++) sum += a.Sample(s, uv, int2(i, 0)); return sum;";
    assert_eq!(accepts("-T ps_6_0", &pixel("", body)).count("ConstOffset"), 2);
    refuses("-T ps_6_0", &pixel("", "return a.Sample(s, uv, int2(n, 0));"), "must be a constant");
    assert_eq!(
        accepts("-T ps_6_0", &pixel("", "return a.GatherRed(s, uv, int2(n, 0), 1, 2, 3);")).count("OpImageGather"),
        4
    );
    accepts("-T ps_6_0", &pixel("", "return a.GatherRed(s, uv, 0, 1, 2, 3);")).assert_has("ConstOffsets");
}

#[test]
fn an_attribute_is_traced_to_its_input() {
    let through_call = "float2 at_centre(float2 x) { return EvaluateAttributeCentroid(x.yx); }";
    accepts("-T ps_6_0", &pixel(through_call, "return at_centre(uv).xyxy;")).assert_has("InterpolateAtCentroid");
    refuses("-T ps_6_0", &pixel(through_call, "return at_centre(uv * 2).xyxy;"), "only an input");
}

#[test]
fn only_code_that_survives_must_suit_the_stage() {
    let source = |used| {
        format!("Texture2D t; SamplerState s; float4 fetch(bool smooth) {{ if (smooth) return ddx(t.SampleLevel(s, 0, 0)); return t.Load(0); }}
            float4 main() : SV_Position {{ float4 unused = fetch(true); return fetch({used}); }}")
    };
    accepts("-T vs_6_0", &source(false));
    refuses("-T vs_6_0", &source(true), "vertex shader");
}

#[test]
fn derivatives_in_a_compute_shader_choose_a_grouping() {
    let source =
        |threads| format!("RWStructuredBuffer<float> o; [numthreads({threads})] void main() {{ o[0] = ddx(o[1]); }}");
    accepts("-T cs_6_6", &source("2, 2, 1")).assert_has("DerivativeGroupQuadsKHR");
    accepts("-T cs_6_6", &source("8, 1, 1")).assert_has("DerivativeGroupLinearKHR");
    refuses("-T cs_6_6", &source("3, 1, 1"), "quads of threads");
}

#[test]
fn ordered_views_share_one_critical_section() {
    let body = "if (n > 0) view[uint2(uv)] += 1; if (n > 5) return 0; view[uint2(0, 0)] = 2; return 1;";
    let module = accepts("-T ps_6_0", &pixel("RasterizerOrderedTexture2D<float> view;", body));
    module.assert_has("PixelInterlockOrderedEXT");
    assert_eq!([module.count("OpBeginInvocationInterlockEXT"), module.count("OpEndInvocationInterlockEXT")], [1, 1]);
}

#[test]
fn a_loop_that_cannot_be_unrolled_says_so() {
    let body = "float4 sum = 0;\n[unroll] for (uint i = 0; i < n; i++) sum += i; return sum;";
    assert_eq!(expect_warning("-T ps_6_0", &pixel("", body), "stays a loop").line, 5);
}

#[test]
fn precise_arithmetic_is_neither_fused_nor_folded() {
    let source = |modifier| pixel("", &format!("{modifier} float x = uv.x * 0 + uv.y; return x;"));
    assert_eq!(compile("-T ps_6_0", &source("precise")).count("NoContraction"), 2);
    assert_eq!(compile("-T ps_6_0 -Gis", &source("")).count("NoContraction"), 2);
    compile("-T ps_6_0", &source("")).assert_lacks("OpFMul");
}

#[test]
fn wave_operations_stay_where_they_are() {
    let source = "RWStructuredBuffer<uint> o; [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
        uint all = WaveActiveSum(1), some = 0;
        if (i < 3) some = WaveActiveSum(1);
        o[i] = all * 10 + some;
    }";
    Run::compute("", source).expect(0, &[43u32, 43, 43, 40]);
}

#[test]
fn a_list_of_different_resources_is_indexed_by_a_switch() {
    let source = "RWStructuredBuffer<uint> results, first, second;
        [numthreads(1, 1, 1)] void main(uint3 id : SV_GroupID) {
            RWStructuredBuffer<uint> both[2] = { first, second };
            both[id.x][1] = 5;
            results[id.x] = both[id.x][0] + both[id.x][1];
        }";
    Run::compute("", source).buffer(1, &[10u32, 0]).buffer(2, &[20u32, 0]).groups([3, 1, 1]).expect(0, &[15u32, 25, 0]);
}
