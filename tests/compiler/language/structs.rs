//! Methods, inheritance, operators and bit-fields.

use super::{puts, puts_with};

#[test]
fn methods_change_their_object_but_not_a_constant() {
    let declarations = "
        struct Counter { int count; static const int STEP = 2; static int made; int next(); static int twice(int x) { return 2 * x; } };
        int Counter::next() { return count += STEP; }
        int Counter::made = 40;
        static const Counter FIXED = { 10 };";
    let body = "Counter c = { one }; c.next(); put(c.next()); put(FIXED.next()); put(FIXED.count); put(c.twice(++Counter::made));";
    puts(declarations, body, &[5.0, 12.0, 10.0, 82.0]);
}

#[test]
fn a_derived_struct_has_its_bases_members() {
    let declarations = "
        interface Named { int id(); };
        struct Base { int x; int id() { return x; } void grow() { x *= 2; } };
        class Derived : Base, Named { int y; int id() { return Base::id() + y; } };
        void reset(out Base base) { base.x = 3; }";
    let body = "Derived d = { one, 10 }; d.grow(); put(d.id()); put(d.Base::id()); reset(d); put(((Base)d).x + d.y);";
    puts(declarations, body, &[12.0, 2.0, 13.0]);
}

#[test]
fn operators_can_be_overloaded() {
    let declarations = "
        struct Complex {
            float2 parts;
            Complex operator*(Complex b) { Complex c = { parts.x * b.parts.x - parts.y * b.parts.y, dot(parts, b.parts.yx) }; return c; }
            Complex operator-() { Complex c = { -parts }; return c; }
            bool operator<(float limit) { return length(parts) < limit; }
            float operator[](int part) { return parts[part]; }
            float operator()(float scale) { return parts.x * scale; }
        };";
    puts(
        declarations,
        "Complex z = { one, 2 }; Complex w = -(z * z); put(w[0]); put(w[one]); put(w < 6); put(w(2));",
        &[3.0, -4.0, 1.0, 6.0],
    );
}

#[test]
fn bit_fields_share_words_and_keep_their_signs() {
    let declarations =
        "struct Packed { uint low : 4; uint high : 28; int small : 3; uint64_t wide : 40; uint64_t top : 8; };";
    let body = "
        Packed p = { 17 * one, 2, 5, 1, 255 }; put(p.low); put(p.small); put(p.low = 19); p.top += 3; p.wide <<= 39;
        put(p.high); put(p.top); put(p.wide >> 38); put(sizeof(Packed));";
    puts(declarations, body, &[1.0, -3.0, 3.0, 2.0, 2.0, 2.0, 16.0]);
}

#[test]
fn a_local_struct_sees_its_functions_constants() {
    let body = "const int N = 2; struct Local { int values[N]; int last() { return values[N - 1]; } } local = { 4, 5 * one }; put(local.last());";
    puts("", body, &[5.0]);
}

#[test]
fn alike_structs_convert_before_hlsl_2021() {
    puts_with(
        "-HV 2018",
        "struct A { float2 v; }; struct B { float x, y; };",
        "A a = { 3, one }; B b = a; put(b.y);",
        &[1.0],
    );
}

#[test]
fn a_struct_may_be_named_before_it_is_complete() {
    let declarations = "
        struct Angle; float radians_of(Angle angle);
        struct Angle { float turns; static const Angle HALF; };
        const Angle Angle::HALF = { 0.5 };
        float radians_of(Angle angle) { return angle.turns * 6; }";
    puts(declarations, "put(radians_of(Angle::HALF));", &[3.0]);
}
