//! Input that is far too large for the preprocessor, the parser or an interface ends in an error that names the limit.

use hlsl_core::Dump;
use hlsl_tests::*;

const MANY: usize = 100_000;

#[track_caller]
fn check(source: &str, words: &str) {
    let error = Tree::new("a.hlsl", source).compile("-T vs_6_0").into_result().unwrap_err();
    assert!(error.diagnostics.len() == 1 && error.to_string().contains(words), "{error}");
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

/// `first`, and then 40 lines, in each of which `{n}` is its number and `{m}` that of the line before.
fn doubling(first: &str, line: &str) -> String {
    let lines = (1..=40).map(|n| line.replace("{n}", &n.to_string()).replace("{m}", &(n - 1).to_string()) + "\n");
    format!("{first}\n{}", lines.collect::<String>())
}

#[test]
fn nested_expressions() {
    let shapes =
        [("(", ")"), ("- ", ""), ("(int)", ""), ("f(", ")"), ("a[", "]"), ("a = ", ""), ("a ? 1 : ", ""), ("{", "}")];
    for (open, close) in shapes.into_iter().chain([("", ".x"), ("", "[0]"), ("sizeof ", "")]) {
        check(&format!("int a = {};", nested(open, "a", close, MANY)), "nested more than 512");
    }
    // Each level is within the limit by itself.
    check(&format!("int a = {};", nested("(", "a", &format!("){}", ".x".repeat(200)), 200)), "nested more than 512");
}

#[test]
fn nested_statements_and_declarations() {
    for (open, close) in [("{", "}"), ("if (a) ", ""), ("for (;;) ", ""), ("do ", " while (a);"), ("switch (a) ", "")] {
        check(&format!("void f() {{ {} }}", nested(open, ";", close, MANY)), "nested more than 512");
    }
    for (open, close) in [("struct S {", "};"), ("namespace n {", "}"), ("cbuffer c {", "}"), ("template <> ", "")] {
        check(&nested(open, "int a;", close, MANY), "nested more than 512");
    }
    check(&format!("{} a;", nested("vector<", "int", ">", MANY)), "nested more than 512");
    check(&format!("int a{};", "[1]".repeat(MANY)), "more than 512 dimensions");
}

#[test]
fn long_flat_code_is_not_nested() {
    let sum = format!("int a = {}1;", "1 + ".repeat(MANY));
    let branches = format!("void f() {{ {} ; }}", "if (a) b; else ".repeat(20_000));
    let cases = format!("void f() {{ switch (a) {{ {} }} }}", "case 1: ".repeat(20_000));
    let structs = (0..20_000).map(|n| format!("struct S{n} {{ typedef int T; T half; }};")).collect();
    for source in [sum, branches, cases, structs, nested("#if 1\n", "", "#endif\n", MANY)] {
        assert!(Tree::new("a.hlsl", source).dump("", Dump::Ast).value.is_some());
    }
}

#[test]
fn a_program_of_millions_of_tokens() {
    check(&";".repeat(5_000_000), "longer than 4194304 tokens");
}

#[test]
fn macros_that_double() {
    check(&(doubling("#define A0 x", "#define A{n} A{m} A{m}") + "A40"), "tokens");
    check(&(doubling("#define F0(x) x x", "#define F{n}(x) F{m}(x x)") + "F40(1)"), "macros expand to more than");
    check(&(doubling("#define F0(x) x", "#define F{n}(x) F{m}(x##x)") + "F40(a)"), "macros expand to more than");
}

#[test]
fn nested_macros_and_conditions() {
    check(&format!("#define f(x) x\n{}", nested("f(", "1", ")", 1100)), "macros are nested more than");
    check(&format!("#define f(x) x\n{}", nested("f(", "1", ")", MANY)), "macros expand to more than");
    check(&format!("#if {}\n#endif", nested("(", "1", ")", MANY)), "nested more than 512");
}

#[test]
fn a_file_that_includes_itself() {
    check("#include \"a.hlsl\"\n#include \"a.hlsl\"", "needs `#pragma once`");
    let mut tree = Tree::new("a.hlsl", "#include \"40.h\"").with("0.h", "");
    for n in 1..=40 {
        tree = tree.with(&format!("{n}.h"), format!("#include \"{}.h\"\n", n - 1).repeat(2));
    }
    assert!(tree.compile("").into_result().unwrap_err().to_string().contains("more than 50000 includes"));
}

#[test]
fn interfaces() {
    let structs = doubling("struct S0 {};", "struct S{n} { S{m} a, b; };");
    check(&structs, "too large");
    let structs: String = structs.lines().take(17).collect();
    check(&format!("{structs} void main(S16 s : A) {{}}"), "more than 4096 parts");
    check("struct S { float a; }; void main(S s[100000] : A) {}", "more than 4096 parts");
    check("void main(bool a[100000] : A) {}", "at most 4096");
}
