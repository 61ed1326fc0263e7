//! Explicit and partial specializations, and when an instance is made.

use super::{fails, holds};

#[test]
fn naming_an_instance_does_not_instantiate_it() {
    let declarations = "
        template <class T> struct S : N<1> {};
        typedef S<int> Early; void takes(S<int> s);
        template <> struct S<int> : N<2> {};
        template <class T> struct Broken { typename T::missing x; };
        template <class T> struct Outer : N<3> { struct Inner { T x; }; };
        template <class T> struct Later; typedef Later<int> Named; template <class T> struct Later { T x; };";
    holds(
        declarations,
        &["Early::value == 2 && S<Broken<int> >::value == 1", "Outer<void>::value + sizeof(Named) == 7"],
    );
}

#[test]
fn a_specialization_after_a_use_is_an_error() {
    let late = "specialized after it has been used";
    fails("template <class T> struct S {}; static S<int> s; template <> struct S<int> {};", "S", late);
    fails("template <class T> void f(T) {} void g() { f(1); } template <> void f(int) {}", "f", late);
    fails(
        "template <class T> static const int V = 1; int a[V<int>]; template <> static const int V<int> = 2;",
        "V",
        late,
    );
    let method = "template <class T> struct S { static void f() {} }; void g() { S<int>::f(); }";
    fails(&format!("{method} template <> void S<int>::f() {{}}"), "f", late);
    holds(
        "template <class T> void f(T); template <> void f(int); export void g() { f(1); } template <> void f(int) {}",
        &[],
    );
}

#[test]
fn an_ambiguous_specialization_names_the_candidates() {
    let declarations = "
        template <class A, class B> struct S : N<0> {};
        template <class A> struct S<A, int> : N<1> {};
        template <class B> struct S<int, B> : N<2> {};";
    let text = fails(&format!("{declarations} int a[S<int, int>::value];"), "S", "`S<int, int>` is ambiguous");
    assert_eq!(text.matches("this one fits").count(), 2, "{text}");
    holds(&format!("{declarations} template <> struct S<int, int> : N<3> {{}};"), &["S<int, int>::value == 3"]);
}

#[test]
fn a_condition_is_worked_out_to_order_specializations() {
    let declarations = "
        template <class A, class B, class = void> struct S : N<0> {};
        template <class A, class B> struct S<A, B, typename If<sizeof(A) == 4>::type> : N<1> {};
        template <class B> struct S<int, B> : N<2> {};";
    holds(declarations, &["S<float, int>::value == 1 && S<int, int>::value == 2 && S<int2, int>::value == 0"]);
}

#[test]
fn a_specialization_is_declared_once_and_may_be_qualified() {
    let declarations = "
        namespace n { template <class T> struct S : N<1> {}; struct Own {}; }
        struct Own {};
        template <> struct n::S<Own>; template <> struct ::n::S<Own> : N<2> {};
        template <class T> struct n::S<T[1]>; template <class U> struct n::S<U[1]> : N<3> {};";
    holds(declarations, &["n::S<n::Own>::value == 1 && n::S<Own>::value == 2 && n::S<int[1]>::value == 3"]);
    fails(&format!("{declarations} template <class V> struct n::S<V[1]> {{}};"), "S", "already defined");
    fails(&format!("{declarations} template <> struct n::S<Own> {{}};"), "S", "already defined");
    fails("template <class T> struct S; template <class U> struct S<U> {};", "S", "fits every instance");
    fails("template <class T> struct S; struct S<int> {};", "S", "needs `template <>`");
    fails("template <class T> void f(T); template <class T> void f<T[2]>(T x[2]) {}", "f", "makes it an overload");
}

#[test]
fn variables_can_be_specialized() {
    let declarations = "
        template <class A, class B> static const bool same = false;
        template <class A> static const bool same<A, A> = true;
        template <> static const bool same<int, uint> = true;
        struct S { template <class T> static const T K = 2; template <class T> static const T J; };
        template <class T> const T S::J = 3; template <> const int S::K<int> = 5;";
    let members = "S::K<int> == 5 && S::K<uint> == 2 && S::J<int> == 3";
    holds(declarations, &["same<int, int> && !same<int, float> && same<int, uint>", members]);
}

#[test]
fn members_can_be_specialized() {
    let declarations = "
        template <class T> struct S {
            static const int k; struct Inner; struct Pad { int a; };
            template <class U> struct Of : N<1> {};
            template <class U> struct Of<U[1]> : N<2> {};
        };
        template <class T> const int S<T>::k = T::value;
        template <> const int S<int>::k = 5;
        template <class T> struct S<T>::Inner { T x[3]; };
        template <> struct S<int>::Pad { int a, b; };
        template <class T> template <class U> struct S<T>::Of<U[2]> : N<sizeof(T)> {};
        template <> template <> struct S<int>::Of<float> : N<7> {};
        template <> template <class U> struct S<uint>::Of : N<8> {};";
    holds(
        declarations,
        &[
            "S<int>::k == 5 && S<N<6> >::k == 6 && sizeof(S<int>::Inner) == 12",
            "sizeof(S<int>::Pad) == 8 && sizeof(S<float>::Pad) == 4",
            "S<int>::Of<int>::value == 1 && S<int>::Of<int[1]>::value == 2 && S<int3>::Of<int[2]>::value == 12",
            "S<int>::Of<float>::value == 7 && S<uint>::Of<float>::value == 8",
        ],
    );
}

#[test]
fn a_member_is_a_type_in_one_specialization_and_a_value_in_another() {
    let declarations =
        "template <class T> struct S { static const int m = 1; }; template <> struct S<int> { typedef int m; };";
    holds(declarations, &["N<S<float>::m + 1>::value == 2 && Same<S<int>::m, int>::value"]);
}
