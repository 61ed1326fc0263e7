//! The two phases of lookup.

use super::{fails, holds};

#[test]
fn a_name_means_what_it_meant_at_the_definition() {
    let declarations = "
        N<1> which(float x); static const int k = 1; template <class T> struct Box {};
        namespace n {
            N<1> inner(float x);
            template <class T> struct S {
                static const int call = CALLS(which(make<T>())), qualified = CALLS(n::inner(make<T>())), value = k;
            };
            N<2> inner(uint x); static const int k = 2;
            template <class T> using Box = Box<T[2]>;
        }
        N<2> which(uint x);";
    let conditions = ["n::S<uint>::call == 1 && n::S<uint>::qualified == 1", "n::S<uint>::value == 1"];
    holds(declarations, &[conditions[0], conditions[1], "Same<n::Box<int>, Box<int[2]> >::value"]);
    let late =
        "template <class T> int f(T x) { return late(x); } int late(int x) { return x; } int g() { return f(1); }";
    fails(late, "late", "after the template");
}

#[test]
fn dependent_arguments_bring_in_later_functions() {
    let declarations = "
        template <class T> struct Box {};
        namespace n { struct Base {}; enum E { e }; N<1> which(Base b); }
        template <class T> struct Dependent : N<CALLS(which(make<T>()))> {};
        struct Derived : n::Base {};
        template <class T> struct Settled : N<CALLS(which(make<Derived>()))> {};
        N<2> which(Derived d); N<5> which(float3 v);
        namespace n { N<3> which(E e); N<4> which(Box<Base> b); }";
    holds(
        declarations,
        &[
            "Dependent<n::Base>::value == 1 && Dependent<Derived>::value == 2 && Dependent<n::E>::value == 3",
            "Dependent<Box<n::Base> >::value == 4 && Dependent<float3>::value == 5 && Settled<int>::value == 1",
        ],
    );
}

#[test]
fn a_dependent_base_is_searched_only_for_qualified_names() {
    let declarations = "
        static const int k = 1;
        template <class T> struct Base { static const int k = 2; typedef T type; T field; };
        template <class T> struct Dependent : Base<T> { static const int plain = k, qualified = Dependent::k; };
        template <class T> struct Fixed : Base<int> { static const int plain = k; };
        template <class T> struct Using : Base<T> { using Base<T>::k; using typename Base<T>::type; type x[k]; };
        struct Leaf : Dependent<int> { static const int own = k + Base::k; };";
    let conditions = ["Dependent<int>::plain == 1 && Dependent<int>::qualified == 2", "Fixed<int>::plain == 2"];
    holds(declarations, &[conditions[0], conditions[1], "sizeof(Using<int>) == 12 && Leaf::own == 4"]);
    let reader = "template <class T> struct R : Base<T> { T get() { return field; } };";
    fails(&format!("{declarations}{reader}"), "field", "`this.field`");
    fails(&format!("{declarations}{reader} int f(R<int> r) {{ return r.get(); }}"), "field", "`this.field`");
}

#[test]
fn a_template_that_nobody_instantiates_has_its_names_checked() {
    fails("template <class T> T f(T x) { float scale = 2; return x * scael; }", "scael", "did you mean `scale`");
    fails("template <class T> struct S { flaot x; };", "flaot", "did you mean `float`");
    fails("template <class T> T f(T x) { return x * sqirt(2.0); }", "sqirt", "did you mean `sqrt`");
    fails("namespace n { int one; } template <class T> T f() { return n::ones; }", "ones", "did you mean `one`");
    fails(
        "template <class T> struct S { T f(); int a; }; template <class T> T S<T>::f() { return a + b; }",
        "b",
        "`b`",
    );
    fails("template <class T> T f() { { int a; } return a; }", "a", "cannot find `a`");
    let known = "struct Light { float power; static const int max = 1; }; cbuffer C { Light sun; }";
    for body in ["light.powr", "sun.powr", "Light::powr"] {
        fails(&format!("{known} template <class T> T f(Light light) {{ return {body}; }}"), "powr", "mean `power`");
    }
    let valid = "
        struct Plain { int inherited; template <class T> int f(T x) { return later + method(1); } int later; int method(int); };
        namespace n { static const int used = 1; struct Tag {}; int found(Tag t); }
        template <class T> struct S : Plain {
            int f(T x) { using namespace n; for (int i = 0; i < used; i++) unknown(x, i); return inherited + last + red; }
            int g(n::Tag tag) { return found(tag) + T::anything + this.whatever; }
            enum { red }; int last;
        };";
    holds(valid, &[]);
}

#[test]
fn a_used_namespace_counts_from_the_namespace_around_both() {
    let declarations = "
        namespace used { struct S {}; static const int k = 1; N<1> f(S s); N<2> max(S a, S b); }
        N<3> f(int x);
        namespace outer {
            static const int k = 2;
            namespace inner {
                using namespace used;
                static const int value = k, both = CALLS(f(make<S>())) + CALLS(f(1)), intrinsic = max(4, 5);
            }
        }";
    holds(declarations, &["outer::inner::value == 2 && outer::inner::both == 4 && outer::inner::intrinsic == 5"]);
}

#[test]
fn a_method_of_a_nested_struct_sees_later_members_of_the_outer_one() {
    holds(
        "struct Outer { struct Inner { int f() { return k + g(); } }; static const int k = 1; static int g() { return 2; } };",
        &[],
    );
}
