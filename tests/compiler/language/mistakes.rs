//! Each mistake is one message, at its own token, that says what to type.

use hlsl_tests::{diagnose, expect_error, expect_warning};

const SCENE: &str = "
    struct Light { float3 direction; float power; };
    cbuffer Frame { Light sun; uint count; };
    Texture2D albedo; SamplerState smooth; StructuredBuffer<Light> lights; RWByteAddressBuffer bytes;
    float shade(Light light, float3 normal) { return light.power; }
    void split(float x, out float low) { low = x; }";

fn in_main(declarations: &str, body: &str) -> String {
    format!(
        "{SCENE}\n{declarations}\nfloat4 main(float2 uv : UV) : SV_Target {{ float4 color = uv.xyxy; {body} return color; }}"
    )
}

/// Rows are the code, what is underlined, and words of the message.
#[track_caller]
fn statements_fail(table: &[[&str; 3]]) {
    for [body, marked, words] in table {
        assert_eq!(expect_error("-T ps_6_6", &in_main("", body), words).marked, *marked, "in `{body}`");
    }
}

/// As [`statements_fail`], with declarations and then a statement.
#[track_caller]
fn declarations_fail(table: &[[&str; 4]]) {
    for [declarations, body, marked, words] in table {
        assert_eq!(
            expect_error("-T ps_6_6", &in_main(declarations, body), words).marked,
            *marked,
            "in `{declarations}`"
        );
    }
}

#[test]
fn names_get_suggestions() {
    statements_fail(&[
        ["color *= colour;", "colour", "did you mean `color`"],
        ["color = normalise(color);", "normalise", "did you mean `normalize`"],
        ["flaot3 n = 0; color.rgb = n;", "flaot3", "did you mean `float3`"],
        ["color *= sun.powr;", "powr", "did you mean `power`"],
        ["color = albedo.Smaple(smooth, uv);", "Smaple", "did you mean `Sample`"],
        ["vec3 n = 0;", "vec3", "write `float3`"],
        ["color = mix(color, 1, 0.5);", "mix", "write `lerp`"],
        ["color *= lights.power;", "power", "buffer[index].member"],
        ["color *= shade;", "shade", "call it"],
        ["float4 color = 0;", "color", "already defined"],
    ]);
}

#[test]
fn types_must_fit() {
    statements_fail(&[
        ["color = uv;", "uv", "float4(value, 0, 0)"],
        ["color = float4(uv, uv, 1);", "float4(uv, uv, 1)", "takes 4 values, and this has 5"],
        ["float a[2] = { 1, 2, 3 };", "{ 1, 2, 3 }", "too many values"],
        ["if (uv) discard;", "uv", "`any(...)` or `all(...)`"],
        ["color = color << 1;", "<<", "asuint"],
        ["Light both = sun + sun;", "+", "operator+"],
        ["Light next = sun; next++;", "next++", "cannot overload"],
        ["color.r = uv.z;", "z", "has no component `z`"],
        ["color.r = uv[2];", "2", "from 0 to 1"],
        ["color = (float4)albedo;", "(float4)albedo", "cannot cast"],
        ["color = count ? sun : color;", "count ? sun : color", "cannot choose"],
        ["float list[count];", "count", "known at compile time"],
        ["int16_t small = 0;", "int16_t", "-enable-16bit-types"],
        ["color.r = bytes[0];", "bytes[0]", "Load(offset)"],
    ]);
}

#[test]
fn only_variables_can_be_written() {
    statements_fail(&[
        ["const float gain = 2; gain = 3;", "gain", "which is `const`"],
        ["count++;", "count", "constant buffer"],
        ["lights[0].power = 1;", "lights[0].power", "starts with `RW`"],
        ["color.xx = uv;", "color.xx", "twice"],
        ["split(1, 2);", "2", "not a variable"],
        ["static uint own; InterlockedAdd(own, 1);", "own", "`groupshared`"],
    ]);
}

#[test]
fn calls_say_why_they_fail() {
    statements_fail(&[
        ["color *= shade(sun);", "shade", "takes 2 arguments, but 1 was given"],
        ["color *= shade(uv, color.rgb);", "uv", "expected `Light`, found `float2`"],
        ["color = lerp(color, 1);", "lerp", "lerp(value, value, value)"],
        ["color = albedo.Sample(uv);", "Sample", "Sample(SamplerState, float2[, int2, float, out uint])"],
        ["color = albedo.Sample(uv, smooth);", "uv", "expected `SamplerState`"],
        ["color = abs(sun);", "sun", "must be a scalar, vector or matrix"],
        ["abort();", "abort()", "not supported"],
        ["IgnoreHit();", "IgnoreHit()", "only in anyhit shaders"],
    ]);
    declarations_fail(&[
        ["int f(int a, float b) { return 0; } int f(float a, int b) { return 1; }", "f(1.0f, 1.0f);", "f", "ambiguous"],
        ["int f(Light a) { return 0; } int f(float3 a) { return 1; }", "f(uv);", "f", "argument 1 is a `float3`"],
        ["template <class T> T same(T a, T b) { return a; }", "same(uv, count);", "same", "both `float2` and `uint`"],
        ["template <class T> float x(T a) { return a.red; }", "x(sun);", "red", "in `x<Light>`"],
        ["float later(float x);", "later(1);", "later(1)", "never defined"],
        ["int again(int n) { return again(n); }", "again(1);", "again(n)", "calls itself"],
    ]);
}

#[test]
fn statements_and_declarations_are_checked_even_if_never_run() {
    declarations_fail(&[
        ["float pick(float x) { if (x > 0) return 1; }", "", "}", "without returning"],
        ["void none() { return 1; }", "", "return 1;", "cannot return a value"],
        ["void stray() { break; }", "", "break;", "outside a loop"],
        ["void stray() { case 1: break; }", "", "case 1:", "directly in a `switch`"],
        ["void twice(int x) { switch (x) { case 1: break; case 1: break; } }", "", "case 1:", "already has a `case 1`"],
        ["struct Pair { float a; int a; };", "", "a", "already defined"],
        ["struct Self { Self inner; };", "", "inner", "not defined yet"],
        ["struct Wide { uint bits : 33; };", "", "33", "from 1 to 32"],
        ["Texture2D<Frame> bad;", "", "Frame", "cannot find type"],
        [
            "static_assert(sizeof(Light) == 12, \"three floats\");",
            "",
            "static_assert(sizeof(Light) == 12, \"three floats\")",
            "three floats",
        ],
    ]);
}

#[test]
fn a_declaration_that_gives_no_value_is_reported() {
    declarations_fail(&[["string title;", "color = title;", "title", "give it a text"]]);
    statements_fail(&[["string title; printf(title);", "title", "give it a text"]]);
    let member = "struct A { static const int x; }; template <class T> const int A::x = 1;";
    declarations_fail(&[[member, "", "x", "no template `x` like this one"]]);
}

#[test]
fn sizes_and_depths_have_limits() {
    let doubling: String = (1..=40).map(|level| format!("struct S{level} {{ S{0} a; S{0} b; }};", level - 1)).collect();
    for (declarations, body, words) in [
        ("", "float huge[2000000000];", "too large"),
        ("", "color = ((float[16000000])uv.x)[count];", "too large"),
        (&format!("struct S0 {{ float x; }}; {doubling}"), "", "too large"),
        (
            "template <int N> struct Up { static const int value = Up<N + 1>::value; };",
            "color = Up<0>::value;",
            "nest too deeply",
        ),
        ("template <int N> int up() { return up<N + 1>(); }", "color = up<0>();", "nest too deeply"),
    ] {
        expect_error("-T ps_6_6", &in_main(declarations, body), words);
    }
}

#[test]
fn a_bad_specialization_constant_is_reported_once() {
    declarations_fail(&[[
        "[[vk::constant_id(0)]] const float2 gain = 1;",
        "color.xy *= gain;",
        "gain",
        "must be a scalar",
    ]]);
}

#[test]
fn an_assignment_gives_an_array_no_length() {
    declarations_fail(&[["Texture2D pair[2];", "Texture2D list[]; list = pair;", "pair", "[2]"]]);
}

#[test]
fn doubtful_code_is_warned_of() {
    for [declarations, body, marked, words] in [
        ["", "float2 part = color;", "color", "truncation of `float4` to `float2`"],
        ["", "float gain; color *= gain;", "gain", "read before"],
        ["void forget(out float x) {}", "", "x", "never written"],
        ["[[vk::global_cbuffer_binding(5)]] float gain;", "", "vk::global_cbuffer_binding(5)", "is ignored"],
        ["[[vk::location(0)]] Texture2D mask;", "", "vk::location(0)", "write `vk::binding`"],
        ["", "[unrol] for (int i = 0; i < 2; i++) color *= 2;", "unrol", "did you mean `unroll`"],
    ] {
        assert_eq!(expect_warning("-T ps_6_6", &in_main(declarations, body), words).marked, marked);
    }
}

#[test]
fn sound_code_is_not_warned_of() {
    let body = "
        float last; for (uint i = 0; i < count; i++) { if (i > 0) color *= last; last = i; }
        float low; split(1, low); float2 parts; parts.x = low; uint width, height; albedo.GetDimensions(width, height); color.xy = parts * width;";
    let declarations = "int pick(int x) { switch (x) { case 0: return 1; default: return 2; } } int spin() { while (true) { if (count) return 1; } }";
    assert!(diagnose("-T ps_6_6", &in_main(declarations, body)).is_empty());
}

#[test]
fn what_never_runs_may_be_beyond_vulkan_undefined_or_out_of_range() {
    let declarations = "
        float elsewhere(float x);
        uint for_direct3d() { uint status; abort(); return bytes.Load(0, status) + GetRenderTargetSampleCount(); }
        template <int N> float third(vector<float, N> v) { if (N > 2) return v[2] + elsewhere(1); return N > 3 ? v[3] : 0; }";
    assert!(diagnose("-T ps_6_6", &in_main(declarations, "color *= third(uv);")).is_empty());
}
