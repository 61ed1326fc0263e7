//! The parser: what it makes of ambiguous code, and what it says of faulty code.

use hlsl_core::Dump;
use hlsl_tests::*;

#[track_caller]
fn printed(source: &str) -> String {
    Tree::new("a.hlsl", source).dump("", Dump::Ast).into_result().unwrap()
}

/// Asserts how `statement` is read after `declarations`.
#[track_caller]
fn check(declarations: &str, statement: &str, expected: &str) {
    let text = printed(&format!("{declarations} void f() {{ {statement} }}"));
    let body = text.rsplit_once("void f() {").unwrap().1.trim_end().trim_end_matches('}');
    assert_eq!(body.split_whitespace().collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn operators_bind_as_in_c() {
    check("", "a = b += c ? d : e = f, g;", "((a = (b += (c ? d : (e = f)))), g);");
    check(
        "",
        "a || b && c | d ^ e & f == g < h << i + j * k;",
        "(a || (b && (c | (d ^ (e & (f == (g < (h << (i + (j * k))))))))));",
    );
    check("", "a * b - c - d >> e > f;", "(((((a * b) - c) - d) >> e) > f);");
    check("", "-a.b[c]++ + (int)!d(e);", "((-a.b[c]++) + ((int)(!d(e))));");
}

#[test]
fn a_name_is_a_type_only_where_it_is_in_scope() {
    check("struct T {};", "(T)-x; { int T; (T)-x; } (T)-x;", "((T)(-x)); { int T; (T - x); } ((T)(-x));");
    check("", "float half = 1; (half)-x;", "float half = 1; (half - x);");
    check(
        "namespace n { typedef int T; }",
        "(T)-x; (n::T)-x; using namespace n; (T)-x;",
        "(T - x); ((n::T)(-x)); using namespace n; ((T)(-x));",
    );
    check(
        "struct B { typedef int T; static int v; }; struct D : B {};",
        "(D::T)-x; (D::v)-x;",
        "((D::T)(-x)); (D::v - x);",
    );
    check("template <typename T> struct S {};", "(T)-x;", "(T - x);");
    assert!(printed("struct S { typedef int T; int f(); }; int S::f() { return (T)-1; }").contains("((T)(-1))"));
}

#[test]
fn angle_brackets_open_arguments_only_after_templates() {
    check("", "a < b > (c);", "((a < b) > c);");
    check("template <int N> int a(int c);", "a < b > (c); a<(1 > 2)>(c);", "a<b>(c); a<(1 > 2)>(c);");
    check(
        "",
        "Buffer<vector<int, 2>> b; s.Load<float2>(0) >> 1;",
        "Buffer<vector<int, 2>> b; (s.Load<float2>(0) >> 1);",
    );
    check("", "s.x < float(1) || s.y > (2);", "((s.x < float(1)) || (s.y > 2));");
    check("struct S { template <int N> int get(); };", "s.get<2>(); s.template at<3>();", "s.get<2>(); s.at<3>();");
    check("", "vk::RawBufferLoad<uint>(p); static_cast<int>(p);", "vk::RawBufferLoad<uint>(p); ((int)p);");
}

#[test]
fn an_explicit_instantiation_is_dropped() {
    let template = "template <typename T> T g(T x);\n";
    assert_eq!(printed(&format!("{template}template int g<int>(int x);")), template);
}

#[test]
fn a_namespace_alias_reaches_the_types_and_functions_of_its_target() {
    let source = "RWStructuredBuffer<int> o;
        namespace a { namespace b { typedef int T; T seven() { return 7; } } }
        namespace c = a::b;
        namespace d = c;
        [numthreads(1, 1, 1)] void main() { o[0] = (c::T)-d::seven(); }";
    Run::compute("", source).expect(0, &[-7]);
}

#[test]
fn contextual_keywords_are_names_too() {
    check(
        "",
        "float sample = line + point; sample *= linear; payload.x = vertices[center];",
        "float sample = (line + point); (sample *= linear); (payload.x = vertices[center]);",
    );
    assert_eq!(printed("void g(line sample float line[2] : A);"), "void g(sample line float line[2] : A);\n");
}

#[test]
fn literals() {
    check(
        "",
        "1.f, .5h, 1e-3, 2.L, 1.#INF, 017, 0x1Fu, 3ull, 'a', '\\n';",
        "(1.0f, 0.5h, 0.001, 2.0l, 1.#INF, 0xf, 0x1fu, 3ull, 97, 10);",
    );
    check("", "1.xxx, 1.5.rr, 2.f.x, 0xE+1, \"a\" \"\\x62\";", "(1.xxx, 1.5.rr, 2.0f.x, (0xe + 1), \"ab\");");
}

const DECLARATIONS: &str = r#"
    [[vk::binding(1, 2)]] layout(set = 3) Texture2D<unorm float4> t[2][] : register(ps_5_0, T3[2], space1);
    cbuffer C : register(b0) { row_major float2x2 m : packoffset(c1.y); }
    typedef const unsigned U, Us[2];
    enum class E : uint { A = 1, B, };
    struct [raypayload] S : public Base {
        public: uint bits : 3, tag : TAG; float4 c : read(caller) : write(miss);
        S operator>>(int n) const;
        operator float() { return 1; }
    };
    template <typename T, int N = 2> using V = vector<T, N>;
    template <> float2 twice<float2>(inout float2 x, float y = 1) : SV_Target {
        [unroll] for (int i = 0, j; i < 2; ++i) if (bool b = i) continue; else [branch] if (j) break; else discard;
        switch (i) { case E::A: default: do ; while (0); }
    }
    namespace a::b { static_assert(sizeof(int) == 4, "size"); }
"#;

#[test]
fn declarations_print_as_they_were_read() {
    let expected = r#"[[vk::binding(1, 2)]] [[layout::set(3)]] Texture2D<unorm float4> t[2][] : register(t5, space1);
cbuffer C : register(b0) {
  row_major float2x2 m : packoffset(c1.y);
}
typedef const unsigned int U, Us[2];
enum class E : uint {
  A = 1,
  B,
};
struct S : Base {
  uint bits : 3, tag : TAG;
  float4 c;
  S operator>>(int n) const;
  operator float() {
    return 1;
  }
};
template <typename T, int N = 2> using V = vector<T, N>;
template <> float2 twice<float2>(in out float2 x, float y = 1) : SV_Target {
  [[unroll]] for (int i = 0, j; (i < 2); (++i)) if (bool b = i) continue; else [[branch]] if (j) break; else discard;
  switch (i) {
    case E::A:
    default:
    do ; while (0);
  }
}
namespace a {
  namespace b {
    static_assert((sizeof(int) == 4), "size");
  }
}
"#;
    assert_eq!(printed(DECLARATIONS), expected);
    assert_eq!(printed(expected), expected);
}

#[test]
fn what_is_left_of_effect_files_is_passed_over_with_warnings() {
    let source = "float a <string n = \"x\"; int m = 1 > 2;> = 1; SamplerState s { Filter = LINEAR; };
        sampler t = sampler_state { Texture = <u>; }; technique10 T { pass P { SetPixelShader(f()); } }
        BlendState b { BlendEnable[0] = TRUE; }; texture u <string n = \"y\";>; TriangleHitGroup g = { \"\", \"f\" };";
    let output = Tree::new("a.hlsl", source).dump("", Dump::Ast);
    assert_eq!(output.value.unwrap(), "float a = 1;\nSamplerState s;\nsampler t;\n");
    assert_eq!(output.diagnostics.len(), 8);
}

#[test]
fn each_mistake_gets_one_message() {
    let cases = [
        ("void f() { int a = 1\n int b = 2; }", "expected `;` after `1`", "1"),
        ("struct S { int a; }\nfloat4 f() { return 0; }", "expected `;` after `}`", "}"),
        ("void f() { g(1, 2; h(); }", "expected `,` or `)`", ";"),
        ("void f() { for (int i = 0; i < ; i++) { g(); } }", "expected an expression", ";"),
        ("void f() { if (a 1) { g(); } else { h(); } }", "expected `)`", "1"),
        ("void f() { int a[] = { 1, , 2 }; }", "expected an expression", ","),
        ("void f() { if (a) {\n}", "this `{` is not closed", "}"),
        ("void f() { if (a) {\n}\nvoid g() {}\nvoid h() {}", "is a `}` missing", "g"),
        ("void f() {} }", "closes nothing", "}"),
        ("void f(float &x) {}", "`inout`", "&"),
        ("void f() { float3 v(1, 2, 3); }", "write `v = float3(...)`", "("),
        ("void f() { float[2] v; }", "follows its name", "["),
        ("void f() { this->x = 1; }", "use `.`", "this"),
        ("float in;", "is a keyword", "in"),
        ("struct S { S(int a) {} };", "no constructors", "S"),
        ("int a = 09;", "octal", "09"),
        ("int a = 99999999999999999999;", "64 bits", "99999999999999999999"),
        ("Texture2D t : register(0);", "such as `t0`", "0"),
    ];
    for (source, words, marked) in cases {
        let message = expect_error("", source, words);
        assert_eq!(message.marked, marked, "{source}\n{}", message.text);
    }
    expect_error("-HV 2018", "template <typename T> T f(T x) { return x; }", "-HV 2021");
}

#[test]
fn parsing_goes_on_after_a_mistake() {
    let source = "int a = ;\nvoid f() {\n  b = (1;\n  c = 2;\n  d = *;\n}\nstruct S { int e f; };\nint g;";
    let lines: Vec<_> = diagnose("", source).iter().map(|message| message.line).collect();
    assert_eq!(lines, [1, 3, 5, 7]);
}

#[test]
fn the_checked_program_shows_what_was_implicit() {
    let source = "struct S { float2 a; }; static const int N = 2; RWBuffer<uint> b;
        template <typename T> T twice(T x) { return x * N; }
        void f(S s, out float3 o) {
            float2x2 m = { s.a, 1, 2 };
            for (int i = 0; i < N && b[i]; i++) { o = twice(i); }
            switch (N) { case 1: default: o.yx += abs(m._m10); }
        }";
    let expected = "uniform RWBuffer<uint> b;
void f(S s, out float3 o) {
  float2x2 m = float2x2{s.a, 1.0:float, 2.0:float};
  {
    int i = 0:int;
    loop while ((i < N) && bool(texel(b, i))) step (i then += 1:int) {
      (o = float3(twice(i)));
    }
  }
  {
    switch N {
    case 1: default:
      (o.yx += float2(abs(m._m10)));
    }
  }
}
int twice(int x) {
  return (x * N);
}
";
    assert_eq!(Tree::new("a.hlsl", source).dump("", Dump::Typed).into_result().unwrap(), expected);
}
