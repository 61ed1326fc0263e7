// Type traits, concepts by failed substitution, and partial ordering. The fuzzer mutates this file too.
template <class T, T V> struct constant { static const T value = V; };
template <class A, class B> struct is_same : constant<bool, false> {};
template <class A> struct is_same<A, A> : constant<bool, true> {};
template <class A, class B> static const bool is_same_v = is_same<A, B>::value;
template <bool B, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <class T> T declval() {}

template <class T> struct rank : constant<uint, 0> {};
template <class T> struct rank<const T> : rank<T> {};
template <class T, int N> struct rank<vector<T, N> > : constant<uint, 1> {};
template <class T, uint N> struct rank<T[N]> : constant<uint, 1 + rank<T>::value> {};
template <template <class> class Trait, class T> struct of_element : Trait<T> {};
template <template <class> class Trait, class T, uint N> struct of_element<Trait, T[N]> : Trait<T> {};

template <class T> static const uint bits = 8 * sizeof(T);
template <class T, int N> static const uint bits<vector<T, N> > = bits<T>;
template <> static const uint bits<bool> = 1;

template <class T, class = void> struct has_area : constant<bool, false> {};
template <class T> struct has_area<T, enable_if_t<is_same_v<__decltype(declval<T>().area()), float> > > : constant<bool, true> {};
struct Square { float side; float area() { return side * side; } };

template <class T, enable_if_t<has_area<T>::value, bool> = true> float measure(T x) { return x.area(); }
template <class T> enable_if_t<!has_area<T>::value, float> measure(T x) { return x; }
template <class T, int N> float measure(vector<T, N> v) { return v[N - 1]; }

RWStructuredBuffer<float> results;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    Square square = { 3 };
    results[0] = rank<float2[3][4]>::value + of_element<rank, int3[2]>::value;
    results[1] = bits<uint2> + bits<bool3>;
    results[2] = measure(square) + measure(2.f) + measure(uint2(4, 5));
}
