// Members of templates: inherited, nested, specialized and defined outside. The fuzzer mutates this file too.
namespace shapes {
    template <class T> struct Base { T size; typedef T scalar; T twice() { return size + size; } };
    template <class T, int N = 2> struct Box : Base<T> {
        using typename Base<T>::scalar;
        enum { corners = 1 << N };
        struct Corner { vector<T, N> at; };
        template <class U> struct Tag { static const int value = 1; };
        static const int weight;
        scalar volume();
        template <class U> U as(U unit);
        Box operator+(Box other) { Box sum; sum.size = this.size + other.size; return sum; }
    };
    template <class T> float describe(Base<T> base) { return base.twice(); }
}

template <class T, int N> const int shapes::Box<T, N>::weight = N * sizeof(T);
template <class T, int N> typename shapes::Box<T, N>::scalar shapes::Box<T, N>::volume() { return this.size * corners; }
template <class T, int N> template <class U> U shapes::Box<T, N>::as(U unit) { return unit * Base<T>::twice(); }
template <> int shapes::Box<int, 3>::volume() { return 100; }
template <> template <> struct shapes::Box<int, 3>::Tag<float> { static const int value = 7; };

template <class T> float through_its_namespace(T x) { static int calls = 0; return describe(x) + ++calls; }

RWStructuredBuffer<float> results;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    shapes::Box<float> flat = { 1.5 };
    shapes::Box<int, 3> solid = { 2 };
    __decltype(solid)::Corner corner = { 1, 2, 3 };
    results[0] = (flat + flat).volume() + solid.volume();
    results[1] = solid.as<float>(0.5) + shapes::Box<int, 3>::weight + corner.at.z;
    results[2] = shapes::Box<int, 3>::Tag<float>::value + through_its_namespace(flat);
}
