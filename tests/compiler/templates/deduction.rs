//! Deduction, substitution and the ordering of function templates.

use super::{fails, holds};

#[test]
fn const_is_part_of_an_argument() {
    let declarations = "
        template <class T> struct Kind : N<0> {};
        template <class T> struct Kind<const T> : N<1> {};
        template <class T> struct Kind<const T[2]> : N<2> {};
        template <class T> struct Kind<volatile T> : N<3> {};
        template <class T> struct Element;
        template <class T, int L> struct Element<T[L]> { using type = T; };
        typedef const int Fixed;
        template <class T> Same<T, int> by_value(const T x);
        static const int k = 1;";
    holds(
        declarations,
        &[
            "Kind<int>::value == 0 && Kind<Fixed>::value == 1 && Kind<const Fixed>::value == 1",
            "Kind<int[2]>::value == 0 && Kind<Fixed[2]>::value == 2 && Kind<Fixed[3]>::value == 1",
            "Same<Element<Fixed[3]>::type, const int>::value && CALLS(by_value(k))",
        ],
    );
}

#[test]
fn decltype_gives_const_and_references() {
    let declarations = "
        static const int k = 1; static int list[2]; enum E { one }; struct S { float x; typedef int type; };
        template <class T, class = void> struct IsReference : N<1> {};
        template <class T> struct IsReference<T, typename If<sizeof(T[1]) != 0>::type> : N<0> {};
        static S s; __decltype(s)::type member;";
    holds(
        declarations,
        &[
            "Same<__decltype(k), const int>::value && Same<__decltype(k + 1), int>::value",
            "Same<__decltype(one), E>::value && Same<__decltype(S::x), float>::value",
            "IsReference<__decltype(list[0])>::value && !IsReference<__decltype(s.x)>::value",
        ],
    );
}

#[test]
fn built_in_templates_give_their_arguments_back() {
    let declarations = "
        template <class T> N<sizeof(T)> f(Texture2D<T> t);
        template <class T> N<sizeof(T) + 100> f(RWTexture2D<T> t);
        template <class T> N<sizeof(T) + 200> f(StructuredBuffer<T> t);
        template <class T> N<300> f(Texture2DMS<T> t);
        template <class T, uint A> N<A> f(vk::BufferPointer<T, A> p);
        template <uint C, class T> N<C> f(vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, C> >, T> p);
        globallycoherent RWTexture2D<float> coherent; struct S { int x; };
        using Pointer = vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, 7> >, float>;";
    holds(
        declarations,
        &[
            "CALLS(f(make<Texture2D>())) == 16 && CALLS(f(coherent)) == 104",
            "CALLS(f(make<StructuredBuffer<int2> >())) == 208 && CALLS(f(make<Texture2DMS<float, 4> >())) == 300",
            "CALLS(f(make<vk::BufferPointer<S, 8> >())) == 8 && CALLS(f(make<Pointer>())) == 7",
        ],
    );
}

#[test]
fn a_template_can_be_an_argument() {
    let declarations = "
        template <class T> struct One { T x; };
        template <class T> using Two = T[2];
        struct Outer { template <class T> struct Three { T x[3]; }; };
        template <class T, template <class> class W = One> struct Size : N<sizeof(W<T>)> {};
        template <class O> struct Inside : Size<int, O::template Three> {};
        template <class T> struct Length : N<0> {};
        template <template <class, int> class W, class T, int L> struct Length<W<T, L> > : N<L> {};
        template <template <class> class W> struct Holder { W<float> x; }; Holder<Texture2D> holder;";
    let conditions = ["Size<int>::value == 4 && Size<int, Two>::value == 8", "Inside<Outer>::value == 12"];
    holds(declarations, &[conditions[0], conditions[1], "Length<float3>::value == 3 && Length<float>::value == 0"]);
    fails(&format!("{declarations} Size<int, int> a;"), "int", "the name of a template");
    fails(&format!("{declarations} Size<int, Same> a;"), "template <class> class W = One", "`Same` does not fit");
}

#[test]
fn a_value_is_converted_to_its_parameter() {
    let declarations = "
        template <class T, uint V> struct Top : N<0> {};
        template <class T> struct Top<T, -1> : N<1> {};
        template <class T, T V> struct Zero : N<0> {};
        template <class T> struct Zero<T, 0> : N<1> {};
        template <class T> struct Flag : N<0> {};
        template <bool B> struct Flag<N<B> > : N<1> {};";
    holds(
        declarations,
        &[
            "Top<int, 0xffffffff>::value && Zero<bool, false>::value && !Zero<int, 2>::value",
            "Flag<N<1> >::value && !Flag<N<2> >::value",
        ],
    );
}

#[test]
fn a_parameter_with_nothing_to_deduce_converts_its_argument() {
    let declarations = "
        template <class T> Same<T, float> f(T a, typename If<true, T>::type b);
        template <class T, class U> Same<U, uint> g(T a, U b);
        template <class T> Same<T, uint> both(T a, T b);
        template <class T> N<1> three(vector<T, 3> v);";
    holds(declarations, &["CALLS(f(1.f, 2u)) && CALLS(g<float3>(1u, 2u))", "CALLS(both(1, 2u))"]);
    fails(&format!("{declarations} void h(float4 v) {{ three(v); }}"), "three", "that `float4` does not fit");
}

#[test]
fn the_more_specialized_function_template_is_called() {
    let declarations = "
        template <class T> N<1> f(T x);
        template <class T, int L> N<2> f(vector<T, L> x);
        template <class T> N<3> f(vector<T, 3> x);
        N<4> f(uint3 x);
        template <class T> N<1> g(T a, int b);
        template <class T> N<2> g(int a, T b);";
    let conditions = ["CALLS(f(1.f)) == 1 && CALLS(f(make<int2>())) == 2", "CALLS(f(make<int3>())) == 3"];
    holds(declarations, &[conditions[0], conditions[1], "CALLS(f(make<uint3>())) == 4"]);
    fails(&format!("{declarations} void h(int x) {{ g(x, x); }}"), "g", "ambiguous");
}

#[test]
fn a_call_that_never_runs_takes_any_value_for_an_output() {
    let declarations = "
        template <class T> T undefined() {}
        N<1> update(inout float x, [[vk::ext_reference]] inout float y);";
    holds(declarations, &["CALLS(update(undefined<float>(), undefined<float>()))", "sizeof(undefined<int>()) == 4"]);
}

#[test]
fn an_error_inside_an_instance_is_no_failed_substitution() {
    let source = "
        template <class T> struct Hard { typename T::missing x; using type = int; };
        template <class T> typename Hard<T>::type f(T x); int f(float x);
        struct S {}; void g(S s) { f(s); }";
    fails(source, "missing", "in `Hard<S>`");
}

#[test]
fn declarations_are_compared_by_their_patterns() {
    let declarations = "
        template <class T> using Three = vector<T, 3>; typedef uint Word;
        template <class T, int L> N<L + 1> f(vector<T, 3> a, uint b, N<L> c);
        template <typename U, int M> N<M+1> f(const Three<U> x, Word y, N<M>) { N<M + 1> r; return r; }
        template <class T> typename If<sizeof(T) == 4, N<1> >::type g(T x) { N<1> r; return r; }
        template <class T> typename If<sizeof(T) != 4, N<2> >::type g(T x) { N<2> r; return r; }
        template <class T, class U = T> struct S; template <class A = int, class B> struct S { B x; };
        export void use(float3 v) { N<1> one; f(v, 1, one); }";
    holds(declarations, &["CALLS(g(1)) == 1 && CALLS(g(make<int2>())) == 2", "sizeof(S<>) == 4"]);
    fails("template <class T> void f(T x) {} template <class U> void f(const U y) {}", "f", "already defined");
    fails("template <class T> struct S; template <int V> struct S {};", "S", "other template parameters");
}

#[test]
fn a_large_set_of_overloads_chooses_as_a_small_one_does() {
    let others: String = (0..20).map(|n| format!("struct Other{n} {{ int a; }}; N<0> f(Other{n} s);")).collect();
    let declarations = format!(
        "{others} struct Base {{ float a; }}; struct Derived : Base {{}};
        N<1> f(Base s); N<2> f(int a[3]); N<3> f(float x); N<4> f(int x, Base s = (Base)0);
        template <class T> N<5> f(T x, T y); N<6> f(uint x, uint y); N<7> f(bool x); N<8> f(bool x, bool y = true);"
    );
    holds(
        &declarations,
        &[
            "CALLS(f(make<Derived>())) == 1 && CALLS(f(make<ConstantBuffer<Base> >())) == 1",
            "CALLS(f(1.5)) == 3 && CALLS(f(make<half>())) == 3 && CALLS(f(1)) == 4",
            "CALLS(f(1, 2)) == 5 && CALLS(f(1u, 2u)) == 6 && CALLS(f<uint>(1u, 2u)) == 5",
        ],
    );
    holds(&format!("{declarations} static int three[3];"), &["CALLS(f(three)) == 2"]);
    fails(&format!("{declarations} void g() {{ f(true); }}"), "f", "ambiguous");
}

#[test]
fn a_buffer_of_matrices_is_deduced_under_a_pragma() {
    let declarations = "
        #pragma pack_matrix(row_major)
        template <class T> N<sizeof(T)> f(StructuredBuffer<T> buffer);
        template <class T> struct Element : N<0> {};
        template <class T> struct Element<StructuredBuffer<T> > : N<sizeof(T)> {};
        StructuredBuffer<float2x2> matrices;";
    holds(declarations, &["CALLS(f(matrices)) == 16 && Element<__decltype(matrices)>::value == 16"]);
}
