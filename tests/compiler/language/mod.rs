//! What the language computes, on lavapipe, against values worked out here.

mod buffers;
mod calls;
mod control_flow;
mod conversions;
mod dialects;
mod grammar;
mod intrinsics;
mod mistakes;
mod structs;
mod templates;
mod textures;
mod waves;

use hlsl_tests::Run;

const PRELUDE: &str = "
    RWStructuredBuffer<float> results : register(u0);
    StructuredBuffer<int> ones : register(t1);
    static uint cursor;
    void put(float x) { results[cursor++] = x; }
    void put2(float2 v) { put(v.x); put(v.y); }
    void put3(float3 v) { put2(v.xy); put(v.z); }
    void put4(float4 v) { put2(v.xy); put2(v.zw); }
";

/// One invocation that runs `body` after `declarations`. It has `put` to `put4`, and an `int one` from `first`.
fn shader(flags: &str, declarations: &str, body: &str, first: &str) -> Run {
    let source = format!("{PRELUDE}{declarations}\n[numthreads(1, 1, 1)] void main() {{ int one = {first};\n{body} }}");
    Run::compute(&format!("-T cs_6_6 {flags}"), &source).buffer(1, &[1i32])
}

/// As [`shader`], with a `one` that the compiler cannot know.
fn running(flags: &str, declarations: &str, body: &str) -> Run {
    shader(flags, declarations, body, "ones[0]")
}

/// Asserts what `body` puts, both where the GPU computes it and where the compiler can fold it.
#[track_caller]
fn puts_with(flags: &str, declarations: &str, body: &str, expected: &[f64]) {
    let expected: Vec<f32> = expected.iter().map(|&value| value as f32).collect();
    running(flags, declarations, body).expect(0, &expected);
    shader(flags, declarations, body, "1").expect(0, &expected);
}

#[track_caller]
fn puts(declarations: &str, body: &str, expected: &[f64]) {
    puts_with("", declarations, body, expected);
}

/// Asserts the value of each scalar expression, after `setup`.
#[track_caller]
fn evaluates(flags: &str, setup: &str, table: &[(&str, f64)]) {
    let body: String = table.iter().map(|(expression, _)| format!("put({expression});\n")).collect();
    let expected: Vec<_> = table.iter().map(|&(_, value)| value).collect();
    puts_with(flags, "", &format!("{setup}\n{body}"), &expected);
}
