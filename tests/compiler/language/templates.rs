//! Templates.

use hlsl_tests::Run;

use super::puts;

#[test]
fn arguments_are_deduced_from_shapes_arrays_and_instances() {
    let declarations = "
        template <typename T, int N> T last(vector<T, N> v) { return v[N - 1]; }
        template <typename T, int R, int C> int last(matrix<T, R, C> m) { return R * 10 + C; }
        template <typename T, uint N> T last(T list[N]) { return list[N - 1]; }
        template <typename T> struct Box { T item; };
        template <typename T> T last(Box<T> box) { return box.item; }
        template <typename T> T larger(T a, T b) { return a > b ? a : b; }";
    let body = "
        int list[3] = { 1, 2, 3 }; Box<float> box = { 0.5 };
        put(last(float2(1, 2.5) * one)); put(last((int2x3)0)); put(last(list)); put(last(box)); put(larger(1.5f * one, 2));";
    puts(declarations, body, &[2.5, 23.0, 3.0, 0.5, 2.0]);
}

#[test]
fn the_most_specific_specialization_wins() {
    let declarations = "
        template <typename A, typename B = A> struct Rank { static const int value = 0; };
        template <typename A> struct Rank<A, A> { static const int value = 1; };
        template <typename A, int N> struct Rank<vector<A, N>, vector<A, N> > { static const int value = 2; };
        template <> struct Rank<int2, int2> { static const int value = 3; };
        template <typename T> int size() { return sizeof(T); }
        template <> int size<bool>() { return 1; }
        template <uint N> struct Sum { static const uint value = N + Sum<N - 1>::value; };
        template <> struct Sum<0> { static const uint value = 0; };";
    let body = "put4(float4(Rank<int, uint>::value, Rank<int>::value, Rank<float3>::value, Rank<int2>::value)); put(size<bool>() + size<int2>()); put(Sum<10>::value);";
    puts(declarations, body, &[0.0, 1.0, 2.0, 3.0, 9.0, 55.0]);
}

#[test]
fn a_full_specialization_takes_the_default_arguments() {
    let declarations = "
        template <typename A, int N = 1> struct Rank { static const int value = 0; };
        template <> struct Rank<float> { static const int value = 1; };";
    puts(
        declarations,
        "put(Rank<float>::value); put(Rank<float, 1>::value); put(Rank<float, 2>::value);",
        &[1.0, 1.0, 0.0],
    );
}

#[test]
fn the_type_of_an_expression_can_be_named_without_running_it() {
    let declarations = "
        template <typename T> T never_defined();
        template <typename A, typename B> struct Sum { using type = __decltype(never_defined<A>() + never_defined<B>()); };
        static const float2 K = 0.5; __decltype(K) twice(__decltype(K) v) { return v * 2; }";
    let body = "
        int count = 1; __decltype(count++) whole = 2.5 * one; put(whole); put(count);
        put(sizeof(Sum<int, float3>::type)); put((__decltype(count))twice(1.25).y); put(sizeof(__decltype(K.xyx)));";
    puts(declarations, body, &[2.0, 1.0, 12.0, 2.0, 12.0]);
}

#[test]
fn a_failed_substitution_is_no_error() {
    let declarations = "
        template <bool B, typename T> struct enable_if {};
        template <typename T> struct enable_if<true, T> { using type = T; };
        template <typename T> typename enable_if<sizeof(T) == 4, int>::type words(T) { return 1; }
        template <typename T> typename enable_if<sizeof(T) != 4, int>::type words(T) { return sizeof(T) / 4; }";
    puts(declarations, "put(words(one)); put(words(float3(1, 2, 3)));", &[1.0, 3.0]);
}

#[test]
fn members_may_be_defined_later_and_are_checked_only_if_used() {
    let declarations = "
        template <typename T> struct Pair { T a, b; static const T SCALE[2]; T sum(); T bad() { return a.missing; } Pair swapped() { Pair p = { b, a }; return p; } };
        template <typename T> T twice(T x);
        template <typename U> U Pair<U>::sum() { return twice(a) * SCALE[1] + b; }
        template <typename U> const U Pair<U>::SCALE[2] = { 1, 10 };
        template <typename V> V twice(V x) { return x + x; }
        template <typename T> using Two = Pair<T>;
        template <typename T> static const T HALF = 0.5;";
    puts(declarations, "Two<int> p = { 3, one }; put(p.swapped().sum()); put(HALF<float> + HALF<int>);", &[23.0, 0.5]);
}

#[test]
fn methods_and_member_templates_can_be_specialized() {
    let declarations = "
        template <typename T> struct S { int id(); template <typename U> int of(U u); static int shared; };
        template <> int S<float>::id() { return 2; }
        template <typename T> int S<T>::id() { return 1; }
        template <typename T> template <typename U> int S<T>::of(U u) { return sizeof(T) + sizeof(U); }
        template <> template <typename U> int S<uint>::of(U u) { return 3; }
        template <> template <> int S<float>::of(int u) { return 4; }
        template <typename T> int S<T>::shared = sizeof(T);
        template <typename T> struct S<T[2]> { int id(); };
        template <typename E> int S<E[2]>::id() { return 5; }";
    let body = "
        S<int> i; S<uint> u; S<float> f; S<int[2]> a; S<int2>::shared += one;
        put(i.id()); put(f.id()); put(a.id()); put(i.of(int2(1, 2))); put(u.of(1)); put(f.of(1)); put(f.of(1u));
        put(S<int2>::shared); put(S<int>::shared);";
    puts(declarations, body, &[1.0, 2.0, 5.0, 12.0, 3.0, 4.0, 8.0, 9.0, 4.0]);
}

#[test]
fn a_specialization_belongs_to_the_most_specialized_template() {
    let declarations = "
        template <typename T> int f(T x) { return 1; }
        template <typename T> int f(vector<T, 2> x) { return 2; }
        template <> int f(int2 x) { return 3; }
        template <typename T> int later(T x) { return f(x); }
        template <> int f(uint x) { return 4; }";
    let body = "int2 v = one; put(f(v)); put(f<int2>(v)); put(f((float2)v)); put(later(1u));";
    puts(declarations, body, &[3.0, 1.0, 2.0, 4.0]);
}

#[test]
fn a_static_in_a_template_is_initialized_before_a_global_that_needs_it() {
    let declarations = "
        int five() { return 5; }
        template <typename T> static const int K = five();
        template <typename T> int next() { static int count = 10; return K<T> + count++; }
        static int first = next<int>();";
    puts(declarations, "put(first); put(next<int>());", &[15.0, 16.0]);
}

#[test]
fn a_part_of_a_vector_can_be_passed_by_reference() {
    let declarations = "
        template <typename T> void twice([[vk::ext_reference]] inout T x) { x *= 2; }
        groupshared float2 shared_pair;";
    let body = "
        float3 v = float3(1, 2, 3) * one; twice(v.z); twice(v.yx); put3(v);
        shared_pair = v.xy; twice(shared_pair.y); put2(shared_pair);";
    puts(declarations, body, &[2.0, 4.0, 6.0, 2.0, 8.0]);
}

#[test]
fn whole_shaders_of_templates_compute_their_values() {
    Run::compute("-T cs_6_6", include_str!("../../shaders/template_traits.hlsl")).expect(0, &[4f32, 33.0, 16.0]);
    Run::compute("-T cs_6_6", include_str!("../../shaders/template_members.hlsl")).expect(0, &[112f32, 17.0, 11.0]);
}
