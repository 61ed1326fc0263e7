//! What the errors of templates say, and that runaway templates end quickly.

use super::fails;

#[test]
fn an_error_names_the_chain_of_instantiations() {
    let source = "
        template <class T> struct Inner { typename T::missing x; };
        template <class T> struct Outer { static void make() { Inner<const T> inner; } };
        template <class T> void start(T x) { Outer<T>::make(); }
        struct S {}; void f(S s) { start(s); }";
    let text = fails(source, "missing", "cannot find `missing` in `S`");
    let steps = ["in `Inner<const S>`", "in `Outer<S>::make`", "in `start<S>`"].map(|step| text.find(step));
    assert!(steps[0].is_some() && steps.is_sorted(), "{text}");
}

#[test]
fn a_long_chain_keeps_both_ends() {
    let source = "template <int V> struct S : S<V - 1> { }; template <> struct S<0>; static S<20> s;";
    let text = fails(source, "S<V - 1>", "`S<0>` is not defined");
    assert!(["in `S<1>`", "through 12 more", "in `S<20>`"].iter().all(|words| text.contains(words)), "{text}");
}

#[test]
fn a_candidate_says_why_it_is_ruled_out() {
    let source = "template <class T> typename If<sizeof(T) == 8>::type f(T x); void g() { f(1); }";
    fails(source, "f", "ruled out: cannot find `type` in `If<0, void>`");
    fails("template <class T> void f(T a, T b); void g() { f(1); }", "f", "takes 2 arguments");
    fails("template <class T> T f(); void g() { f(); }", "f", "do not say what `T` is");
}

#[test]
fn types_of_one_name_are_told_apart() {
    let both = "namespace a { struct S {}; } namespace b { struct S {}; } template <class T> struct Box {};";
    fails(&format!("{both} a::S f(b::S s) {{ return s; }}"), "s", "expected `a::S`, found `b::S`");
    let boxes = "expected `Box<S>` with `a::S`, found `Box<S>` with `b::S`";
    fails(&format!("{both} Box<a::S> f(Box<b::S> s) {{ return s; }}"), "s", boxes);
    let members = "template <class T> struct O { struct S {}; }; O<int>::S f(O<uint>::S s) { return s; }";
    fails(members, "s", "expected `O<int>::S`, found `O<uint>::S`");
    fails(
        "struct S {}; void f(S s) {\n struct S {}; S t = s; }",
        "s",
        "expected `S` of test.hlsl:10, found `S` of test.hlsl:9",
    );
}

#[test]
fn runaway_templates_meet_a_limit() {
    let (deep, wide) = ("nest too deeply", "too many template instances");
    fails("template <class T> struct S : S<S<T> > {}; static S<int> s;", "S", deep);
    fails("template <int V> static const int K = K<V + 1>; int a[K<0>];", "K", deep);
    let tree = "template <int D, int V> struct T : N<T<D - 1, 2 * V>::value + T<D - 1, 2 * V + 1>::value> {};
        template <int V> struct T<0, V> : N<0> {}; int a[T<30, 1>::value];";
    let error = hlsl_tests::expect_error(super::FLAGS, &format!("{}{tree}", super::PRELUDE), wide);
    assert!(error.text.contains("in `T<30, 1>`"), "{}", error.text);
    let body = "x += x * 3;".repeat(1000);
    let calls = format!(
        "template <int V> int f(int x) {{ {body} return f<2 * V>(x) + f<2 * V + 1>(x); }} int g() {{ return f<1>(1); }}"
    );
    hlsl_tests::expect_error(super::FLAGS, &calls, "expressions and declarations");
    let aliases: String =
        (0..40).map(|n| format!("template <class T> using A{} = Same<A{n}<T>, A{n}<T[1]> >;", n + 1)).collect();
    let source = format!("{}template <class T> using A0 = T; {aliases}", super::PRELUDE);
    hlsl_tests::expect_error(super::FLAGS, &source, "more than 16384 parts");
}
