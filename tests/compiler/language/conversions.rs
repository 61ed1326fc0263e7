//! Operators, literals, casts, swizzles and initializers.

use hlsl_tests::Run;

use super::{evaluates, puts};

#[test]
fn operators_follow_their_operands_types() {
    evaluates(
        "",
        "int seven = 7 * one; uint three = 3 * one; bool yes = one;",
        &[
            ("-seven / 2", -3.0),
            ("-seven % 3", -1.0),
            ("-7.5 * one % 2", -1.5),
            ("-seven < three", 0.0),
            ("-seven >> 1", -4.0),
            ("three << (32 + one)", 6.0),
            ("(1 << (30u + one)) >> 31", 1.0),
            ("yes + yes", 2.0),
            ("(yes & yes) + (yes ^ yes)", 1.0),
            ("~seven", -8.0),
            ("!seven + !0.0", 1.0),
            ("seven / 2 * 1.0", 3.0),
        ],
    );
}

#[test]
fn literals_adapt_to_their_context() {
    evaluates(
        "",
        "uint64_t wide = one ? 1 << 40 : 0; uint high = (one ? 0x80000000 : 0) >> 31; double tenth = one ? 0.1 : 0.2;",
        &[
            ("wide >> 38", 4.0),
            ("high", 1.0),
            ("tenth == 0.1L", 1.0),
            ("1 / 2 + 1 / 2.0", 0.5),
            ("(one ? 3 : 4) / 2", 1.0),
            ("(uint)max(one ? -3 : 4, 2) + (uint)abs(-1)", 3.0),
            ("-one * (1 << one)", -2.0),
        ],
    );
}

#[test]
fn compound_assignment_computes_in_the_common_type() {
    let body = "int k = 7 * one; k *= 1.5; put(k); put(k++); put(--k); float2 v = one; v.yx += float2(1, 2); put2(v); (++k) += 5; put(k);";
    puts("", body, &[10.0, 10.0, 10.0, 3.0, 2.0, 16.0]);
}

#[test]
fn assignment_evaluates_its_right_side_first() {
    puts("", "int i = 0; float a[2] = { 5, 5 }; a[i] = (i += one); put(a[0]); put(a[1]);", &[5.0, 1.0]);
}

#[test]
fn shapes_splat_truncate_and_regroup() {
    let body = "
        float3x3 m = float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9) * one;
        put4((float4)(float2x2)m); put2(((float2x2)float4(1, 2, 3, one))[1]); put3((float3)(float3x1)m);
        put2(float2(10, 20) + m[1]); put2(((int2x2)2.7)[one]);";
    puts("", body, &[1.0, 2.0, 4.0, 5.0, 3.0, 1.0, 1.0, 4.0, 7.0, 14.0, 25.0, 2.0, 2.0]);
}

#[test]
fn swizzles_read_write_and_nest() {
    let body = "
        float4 v = float4(1, 2, 3, 4) * one; v.wx = v.xy; v.zyx.yx = 7; v.xy[one] = 8; put4(v);
        float2x3 m = 0; m._m01_m12 = v.xw; m[one].x = 5; put3(m._12_21_23); put2(one.xx); float1x2 row = v.xy; put(row[0][1]);";
    puts("", body, &[2.0, 8.0, 7.0, 1.0, 2.0, 5.0, 1.0, 1.0, 1.0, 8.0]);
}

#[test]
fn initializer_lists_ignore_their_braces() {
    let declarations = "struct Mixed { int i; float2 v; bool flags[2]; };";
    let body = "
        Mixed a = { 2.5 * one, { 3, 4, 0 }, 9 }; float all[] = { a, 6 }; int2 pairs[3] = { all };
        put(a.i); put(a.flags[1]); put2(pairs[one]); put(sizeof(all));";
    puts(declarations, body, &[2.0, 1.0, 4.0, 0.0, 24.0]);
}

#[test]
fn casts_of_aggregates_splat_or_flatten() {
    let declarations = "struct Three { float x; int2 rest; }; struct Two { int first; float second; };";
    let body = "Three t = (Three)(1.5 * one); t.rest.x = 4; Two two = (Two)t; put(two.first); put(two.second); put3((float3)t);";
    puts(declarations, body, &[1.0, 4.0, 1.5, 4.0, 1.0]);
}

#[test]
fn constants_of_any_shape_size_arrays() {
    let declarations = "
        struct Limits { uint2 size; }; static const Limits LIMITS[2] = { 1, 2, 3, 4 };
        static const uint COUNT = max(LIMITS[1].size.y, 2) + (uint)float2x2(1, 2, 3, 4)._21;";
    puts(declarations, "float list[COUNT]; put(sizeof(list) / 4); put2(LIMITS[one].size);", &[7.0, 3.0, 4.0]);
}

#[test]
fn sixteen_bit_types_wrap_and_round() {
    evaluates(
        "-enable-16bit-types",
        "uint16_t small = 65535 * one; half h = 2048 * one;",
        &[("small + uint16_t(2)", 1.0), ("small + 2u", 65537.0), ("h + 1", 2048.0), ("sizeof(min16float3)", 6.0)],
    );
}

#[test]
fn the_corner_of_a_matrix_can_be_assigned_to() {
    let source = "
        RWStructuredBuffer<int> results : register(u0);
        void twice(inout int2x2 m) { m *= 2; }
        [numthreads(1, 1, 1)] void main() {
            int3x3 m = { 1, 2, 3, 4, 5, 6, 7, 8, 9 };
            (int2x3)m += 10;
            twice((int2x2)m);
            ((int3x2)m)[results[0]] = int2(-1, -2);
            for (int i = 0; i < 9; i++) results[i] = m[i / 3][i % 3];
        }";
    Run::compute("-T cs_6_0", source).buffer(0, &[2; 9]).expect(0, &[22, 24, 13, 28, 30, 16, -1, -2, 9]);
}
