use std::path::Path;

use super::{CheckedFunctions, Pruner};
use crate::base::diagnostic::Reports;
use crate::base::source::{Disk, Sources};
use crate::base::symbol::Symbols;
use crate::front::preprocess::preprocess;
use crate::front::{check, syntax};
use crate::options::Options;

/// The names of the functions that are left out of the last program, after each has been checked in turn.
fn left_out(programs: &[&str]) -> String {
    let (checked, options, mut names) = (CheckedFunctions::default(), Options::new(), Vec::new());
    for &text in programs {
        let (mut sources, mut symbols, mut reports) = (Sources::default(), Symbols::new(), Reports::default());
        let path = Path::new("a.hlsl");
        let tokens = preprocess(path, text.into(), &options, &Disk, &mut sources, &mut symbols, &mut reports).tokens;
        let pruner = Pruner::new(&tokens, &checked, &symbols, &options);
        let unnamed = pruner.unnamed(symbols.get("main").as_slice());
        let functions = pruner.known.iter().filter(|function| unnamed.contains(&function.tokens));
        names = functions.map(|function| symbols.text(function.name).to_owned()).collect();
        let declarations = syntax::parse(&tokens, &options, &sources, &symbols, &mut reports);
        check::check(&declarations, &tokens.list, &options, &sources, &symbols, &mut reports);
        assert!(!reports.has_errors(), "{text}");
        pruner.remember(&sources, &reports);
    }
    names.join(" ")
}

fn left_out_the_second_time(text: &str) -> String {
    left_out(&[text, text])
}

#[test]
fn leaves_out_what_is_checked_and_not_named() {
    let text = "float a() { return 1; } float b() { return a(); } float c() { return a(); } float d() { return c(); }
        namespace n { struct S { float x; float e() const { return x; } float f() { return x; } }; }
        template <typename T> T g(T x) { return x; } float h() { return g(1.5); }
        float main() { n::S s; s.x = b(); return s.f(); }";
    assert_eq!(left_out(&[text]), "");
    assert_eq!(left_out_the_second_time(text), "c d e g h");
}

#[test]
fn all_overloads_of_a_name_stay_together() {
    let overloads = "float f(int x) { return 1; } float f(float x) { return 2; }";
    assert_eq!(left_out_the_second_time(overloads), "f f");
    assert_eq!(left_out(&[overloads, &format!("{overloads} static float x = f(1);")]), "");
}

#[test]
fn a_function_is_known_again_only_where_its_names_mean_the_same() {
    let (a, b) = ("struct A { float x; }; float a(A v) { return v.x; }", "static float k; float b() { return k; }");
    let c = "A make() { return (A)0; } float c() { return make().x; }";
    let first = format!("{a} {b} {c}");
    assert_eq!(left_out(&[&first, &format!("{b} {a} {c}")]), "b a make c");
    assert_eq!(left_out(&[&first, &first.replace("float x;", "int x;")]), "b");
    assert_eq!(left_out(&[&first, &first.replace("float k", "int k")]), "a make c");
    assert_eq!(left_out(&[&first, &format!("namespace n {{}} using namespace n; {first}")]), "");
    assert_eq!(left_out(&[b, &format!("namespace n {{ {b} }}")]), "");
}

#[test]
fn a_function_that_draws_a_warning_stays() {
    assert_eq!(left_out_the_second_time("float f(float2 v) { return v; } void g(out float x) {} void h() {}"), "h");
    let in_template = "template <typename T> float first(T v) { return v; } float f(float2 v) { return first(v); }";
    assert_eq!(left_out_the_second_time(in_template), "");
}

#[test]
fn a_function_stays_if_it_could_matter_without_being_named() {
    for text in [
        "[numthreads(1, 1, 1)] void f() {}",
        "float4 f() : SV_Target { return 0; }",
        "export float f() { return 0; }",
        "void f() { struct Local { int x; }; }",
        "struct S { float operator+(float x) { return x; } };",
        "template <typename T> struct S { T get() { return 0; } }; void f() { S<int> s; }",
        "template <typename T> T count() { static T n; return n++; } int f() { return count<int>(); }",
        "#define MAKE(name) void name() {}\nMAKE(f)",
    ] {
        assert_eq!(left_out_the_second_time(text), "", "{text}");
    }
}
