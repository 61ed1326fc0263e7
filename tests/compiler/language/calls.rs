//! Overloads, parameters and names.

use super::puts;

#[test]
fn the_cheapest_conversion_chooses_the_overload() {
    let declarations = "
        int kind(int) { return 1; } int kind(uint) { return 2; } int kind(float) { return 3; } int kind(double) { return 4; }
        int shape(float2) { return 2; } int shape(int) { return 1; }";
    let body = "put(kind(1)); put(kind(1u)); put(kind(1.0)); put(kind((half)one)); put(kind(1.0L)); put(shape(1.0f)); put(shape(float3(1, 2, 3)));";
    puts(declarations, body, &[1.0, 2.0, 3.0, 3.0, 4.0, 2.0, 2.0]);
}

#[test]
fn a_function_overloads_the_intrinsic_of_its_name() {
    let declarations =
        "struct Light { float power; }; float abs(Light light) { return 7; } float sqrt(float x) { return -x; }";
    puts(
        declarations,
        "put(abs((Light)0)); put(abs(-2.0 * one)); put(sqrt(4.0f * one)); put2(sqrt(float2(4, 9)));",
        &[7.0, 2.0, -4.0, 2.0, 3.0],
    );
}

#[test]
fn out_arguments_are_copied_and_converted() {
    let declarations = "
        static float total = 1;
        void produce(out float x) { x = 2.75; }
        void bump(inout float x) { x += 1; total += 10; }
        void both(inout float a, inout float b) { a += 1; b += 2; }";
    let body = "
        int whole; produce(whole); put(whole); bump(total); put(total);
        float x = one; both(x, x); put(x); float2 v = 0; both(v.y, v[0]); put2(v);";
    puts(declarations, body, &[2.0, 2.0, 3.0, 2.0, 1.0]);
}

#[test]
fn shared_memory_is_passed_where_it_lies() {
    let declarations = "groupshared uint count; void tally(inout uint counter) { InterlockedAdd(counter, 2); }";
    puts(declarations, "count = one; tally(count); put(count);", &[3.0]);
}

#[test]
fn defaults_are_evaluated_at_each_call() {
    let declarations = "static int next = 0; int take(int step = ++next); int take(int step) { return step; }";
    puts(declarations, "put(take()); put(take(9)); put(take());", &[1.0, 9.0, 2.0]);
}

#[test]
fn a_static_local_is_initialized_once() {
    let declarations = "int count(int start) { static int calls = start; static int zero; return calls++ + zero; }";
    puts(declarations, "put(count(5 * one)); put(count(100));", &[5.0, 6.0]);
}

#[test]
fn names_are_found_through_namespaces_and_arguments() {
    let declarations = "
        static const int value = 1;
        namespace outer { static const int value = 2; struct Tag {}; int of(Tag) { return value; } namespace inner { int get() { return value + ::value; } } }
        namespace other { using outer::inner::get; enum class Mode : uint { Slow = 4, Fast }; }";
    let body = "
        outer::Tag tag; put(of(tag)); put(other::get());
        { using namespace other; switch ((Mode)(4 + one)) { case Mode::Fast: put((int)Mode::Fast); } }";
    puts(declarations, body, &[2.0, 3.0, 5.0]);
}

#[test]
fn a_variable_may_share_its_types_or_an_intrinsics_name() {
    let body = "Light Light = { 3 * one }; struct Light copy = Light; float length = length(float2(3, 4)); put(copy.power); put(length);";
    puts("struct Light { float power; };", body, &[3.0, 5.0]);
}

#[test]
fn mixed_signs_choose_the_unsigned_overload() {
    let declarations =
        "int of(int, int) { return 1; } int of(uint, uint) { return 2; } int of(float, float) { return 3; }";
    puts(declarations, "put(of(one, 1u)); put(of(true, false)); put(of(one, 0.5));", &[2.0, 1.0, 3.0]);
}

#[test]
fn shared_memory_stays_shared_through_parameters_and_this() {
    let declarations = "
        void count(inout uint a, inout uint b) { InterlockedAdd(a, 1); InterlockedAdd(b, 2); }
        struct Tally { uint a, b; void both() { count(a, b); } void same() { count(a, a); } };
        void forward(inout Tally tally) { tally.both(); count(tally.b, tally.b); }
        groupshared Tally tallies[2];";
    let body =
        "tallies[one] = (Tally)0; forward(tallies[one]); tallies[one].same(); put(tallies[1].a); put(tallies[1].b);";
    puts(declarations, body, &[4.0, 5.0]);
}

#[test]
fn a_static_is_copied_even_when_it_comes_through_this() {
    let declarations = "
        struct Cell { int value; void grow(); };
        static Cell cell = { 1 };
        void add_twice(inout int x) { x += cell.value; x += cell.value; }
        void Cell::grow() { add_twice(value); }";
    puts(declarations, "cell.value = one; cell.grow(); put(cell.value);", &[3.0]);
}

#[test]
fn an_unwritten_out_argument_keeps_its_value() {
    let declarations = "
        struct Hit { int t, id; int low : 4; };
        groupshared int4 lanes;
        void maybe(out int a, out float b, bool sets) { if (sets) { a = 8; b = 9; } }
        void maybe2(out int2 a, bool sets) { if (sets) a = 7; }";
    let body = "
        Hit hit = { 3, 4, 5 }; maybe(hit.t, hit.id, one == 0); maybe(hit.low, hit.t, one == 0);
        lanes = 6; maybe2(lanes.zx, one == 0);
        put(hit.t); put(hit.id); put(hit.low); put2(lanes.xz);";
    puts(declarations, body, &[3.0, 4.0, 5.0, 6.0, 6.0]);
}

#[test]
fn an_unused_static_still_runs_an_initializer_that_has_an_effect() {
    let declarations = "
        static int serial = ones[0];
        int next() { return ++serial; }
        int indirect() { return next(); }
        static int first = indirect(), second = serial *= 10;
        Texture2D unbound;
        float harmless() { return unbound[uint2(0, 0)].x; }
        static float never_read = harmless();";
    puts(declarations, "put(serial);", &[20.0]);
}

#[test]
fn a_call_chooses_the_same_among_many_overloads_as_among_few() {
    let declarations = "struct S { int a; }; enum E { e }; enum F { g }; RWBuffer<int> o; static S s; static int i;
        static E held; ConstantBuffer<S> block; StructuredBuffer<S> list; globallycoherent RWBuffer<int> coherent;";
    let parameters = ["S", "E", "out E", "F", "int", "ConstantBuffer<S>", "StructuredBuffer<S>", "RWBuffer<int>"];
    let arguments = ["s", "e", "held", "g", "i", "1.5", "block", "list", "coherent", "ResourceDescriptorHeap[0]"];
    let others: String = (0..20).map(|n| format!("struct O{n} {{}}; void f(O{n} a, O{n} b, O{n} c) {{}}")).collect();
    let mut accepted = 0;
    for parameter in parameters {
        for argument in arguments {
            let compile = |others: &str| {
                let source = format!(
                    "{declarations} {others} void f({parameter} x, float y) {{ o[0] = y; }}
                    [numthreads(1, 1, 1)] void main() {{ f({argument}, 2); }}"
                );
                hlsl_tests::Tree::new("a.hlsl", source).compile("-T cs_6_6").value.map(|shader| shader.words)
            };
            let among_few = compile("");
            assert_eq!(compile(&others), among_few, "`{argument}` for `{parameter}`");
            accepted += usize::from(among_few.is_some());
        }
    }
    assert!(accepted > 2 * parameters.len(), "{accepted}");
}
