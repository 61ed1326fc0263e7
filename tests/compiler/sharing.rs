//! A compilation that shares the work on headers with earlier ones gives exactly what it gives alone.

use hlsl_core::{CheckedFunctions, Compiler, Source};
use hlsl_tests::options;

/// Compiles each shader in turn, alone and sharing, and returns the messages of the last.
#[track_caller]
fn same_as_alone(flags: &str, shaders: &[&str]) -> String {
    let (checked, options, mut messages) = (CheckedFunctions::default(), options(flags), String::new());
    for &text in shaders {
        let sources = [Source::text("test.hlsl", text)];
        let alone = Compiler::new(&options).pipeline(&sources);
        let sharing = Compiler::new(&options).sharing(&checked).pipeline(&sources);
        assert_eq!(format!("{sharing:?}"), format!("{alone:?}"), "{text}");
        messages = sharing.diagnostics.iter().map(ToString::to_string).collect();
    }
    messages
}

const MAIN: &str = "float4 main() : SV_Target { return 0; }";

#[test]
fn a_later_shader_may_call_what_an_earlier_one_did_not() {
    let header = "float4 tint; float4 inner(int x) { return x; } float4 inner(float x) { return tint * x; }
        float4 outer() { return inner(0.5); }";
    let calling = format!("{header} float4 main() : SV_Target {{ return outer(); }}");
    assert_eq!(same_as_alone("", &[&format!("{header} {MAIN}"), &calling]), "");
}

#[test]
fn a_missing_semicolon_after_a_struct_with_methods_is_reported() {
    let shader = format!("struct S {{ float f() {{ return 1; }} }} {MAIN}");
    assert!(same_as_alone("", &[&shader]).contains("expected `;`"));
}

#[test]
fn a_mistake_in_an_uncalled_function_is_found_when_what_it_uses_changes() {
    let shader = |field| {
        format!("struct S {{ float {field}; }}; S make() {{ return (S)0; }} float f() {{ return make().x; }} {MAIN}")
    };
    assert!(same_as_alone("", &[&shader("x"), &shader("y")]).contains("has no member `x`"));
    let twice = format!("void f() {{}} void f() {{}} {MAIN}");
    assert!(same_as_alone("", &[&format!("void f() {{}} {MAIN}"), &twice]).contains("already defined"));
}

#[test]
fn a_warning_in_an_uncalled_function_is_given_each_time() {
    let shader = format!("float f(float2 v) {{ return v; }} {MAIN}");
    assert!(same_as_alone("", &[&shader, &shader]).contains("truncation"));
}

#[test]
fn a_function_is_checked_again_in_each_version_of_the_language() {
    let text = format!("float2 f(bool2 c) {{ return c ? 1 : 0; }} {MAIN}");
    let (checked, source) = (CheckedFunctions::default(), Source::text("test.hlsl", text));
    for (version, warnings) in [(2018, 0), (2021, 1)] {
        for more in ["", "-enable-16bit-types"] {
            let options = options(&format!("-T ps_6_2 -HV {version} {more}"));
            assert_eq!(Compiler::new(&options).sharing(&checked).compile(&source).diagnostics.len(), warnings);
        }
    }
}

#[test]
fn an_error_suggests_a_function_that_nothing_names() {
    let header = "float4 lighting() { return 0; }";
    let misspelled = format!("{header} float4 main() : SV_Target {{ return lihgting(); }}");
    assert!(same_as_alone("", &[&format!("{header} {MAIN}"), &misspelled]).contains("did you mean `lighting`"));
}

#[test]
fn functions_that_only_a_flag_or_a_string_names_are_kept() {
    let shader = r#"struct Point { float4 p : SV_Position; };
        struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
        Point pass(Point v) { return v; }
        Factors factors() { return (Factors)1; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("factors")] Point hull(InputPatch<Point, 3> patch) { return patch[0]; }"#;
    assert_eq!(same_as_alone("-T vs_6_0 -E pass", &[shader, shader]), "");
    assert_eq!(same_as_alone("-T hs_6_0 -E hull", &[shader, shader]), "");
}

#[test]
fn a_matrix_order_applies_from_where_it_stands() {
    let shader = "void f() { int a, b, c, d, e, f, g; } cbuffer A { float4x4 a; };
        void g() {\n#pragma pack_matrix(row_major)\n} cbuffer B { float4x4 b; };
        void h() {}\n#pragma pack_matrix(column_major)\ncbuffer C { float4x4 c; };
        float4 main() : SV_Target { return a[0] + b[0] + c[0]; }";
    assert_eq!(same_as_alone("", &[shader, shader]), "");
}
