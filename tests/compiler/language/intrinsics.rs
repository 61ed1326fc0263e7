//! The functions that compute from their arguments alone.

use std::f64::consts::PI;

use super::{evaluates, puts};

#[test]
fn functions_of_floats() {
    let x = 0.375f64;
    evaluates(
        "",
        "float x = 0.375 * one, whole, sine, cosine, exponent;",
        &[
            ("acos(x)", x.acos()),
            ("asin(x)", x.asin()),
            ("atan(x)", x.atan()),
            ("atan2(x, -1)", x.atan2(-1.0)),
            ("sin(x) + 2 * cos(x) + 4 * tan(x)", x.sin() + 2.0 * x.cos() + 4.0 * x.tan()),
            ("sinh(x) + 2 * cosh(x) + 4 * tanh(x)", x.sinh() + 2.0 * x.cosh() + 4.0 * x.tanh()),
            ("(sincos(x, sine, cosine), sine - cosine)", x.sin() - x.cos()),
            ("exp(x) + 2 * exp2(x)", x.exp() + 2.0 * x.exp2()),
            ("log(x) + 2 * log2(x) + 4 * log10(x)", x.ln() + 2.0 * x.log2() + 4.0 * x.log10()),
            ("pow(x, 3) + sqrt(x) + rsqrt(x) + rcp(x)", x.powi(3) + x.sqrt() + 1.0 / x.sqrt() + 1.0 / x),
            ("degrees(x) + radians(180)", x.to_degrees() + PI),
            ("ceil(-x) + 2 * floor(-x) + 4 * trunc(-x - 1) + frac(-x)", -5.375),
            ("round(2.5 * one) + round(3.5 * one)", 6.0),
            ("fmod(-x, 0.25)", -0.125),
            ("modf(-x - 2, whole) * 8 + whole * 10", -23.0),
            ("frexp(x, exponent) + exponent", -0.25),
            ("ldexp(x, 3)", 3.0),
            ("lerp(8, 16, x) + mad(x, 8, 1) + fma(x, 8.0L, 1)", 19.0),
            ("step(x, 0.375) + smoothstep(0, 0.75, x)", 1.5),
            ("saturate(x * 8) + clamp(x, 2, 3) + min(x, 0) + max(x, 4) + abs(-x)", 7.375),
            ("sign(-x) / 2", 0.0),
        ],
    );
}

#[test]
fn classes_of_floats() {
    evaluates(
        "",
        "float infinite = asfloat(0x7F800000 * one), nan = asfloat(0x7FC00000 * one), tiny = asfloat(one);",
        &[
            ("isinf(infinite) + 2 * isinf(nan)", 1.0),
            ("isnan(nan) + 2 * isnan(infinite)", 1.0),
            ("isfinite(tiny) + 2 * isfinite(nan) + 4 * isfinite(infinite)", 1.0),
            ("isnormal(1.0 * one) + 2 * isnormal(tiny) + 4 * isnormal(infinite) + 8 * isnormal(2.0L * one)", 9.0),
            ("min(nan, 2) + max(3, nan)", 5.0),
        ],
    );
}

#[test]
fn functions_of_bits_in_every_width() {
    evaluates(
        "-enable-16bit-types",
        "uint word = 0x50 * one, low, high; uint64_t wide = (uint64_t)word << 32; uint16_t small = word;",
        &[
            ("countbits(word) + 10 * countbits(wide + 1) + 100 * countbits(int16_t(-one))", 1632.0),
            ("firstbithigh(word) + 100 * firstbithigh(wide)", 3806.0),
            ("firstbithigh(-(int)word) + 100 * firstbithigh(-(int64_t)wide)", 3806.0),
            ("firstbitlow(small) + 100 * firstbitlow(wide)", 3604.0),
            ("(int)firstbitlow(wide * 0) + (int)firstbithigh(wide * 0)", -2.0),
            (
                "(reversebits(word) >> 24) + 100 * (reversebits(small) >> 8) + 10000 * (reversebits(wide) >> 24)",
                101_010.0,
            ),
            ("f16tof32(f32tof16(1.5 * one) | 0x8000)", -1.5),
            ("(asuint(2.0L * one, low, high), asdouble(low, high + 0x100000))", 4.0),
            ("asfloat16(asuint16(half(one)) + uint16_t(0x400))", 2.0),
            ("sign(word) + abs(-3 * one) + clamp(-one, 0, 5) + mad(word, 2, 1)", 165.0),
        ],
    );
}

#[test]
fn packed_bytes() {
    let body = "
        int4 v = int4(-200, -1, 5, 300) * one;
        put4(unpack_s8s32(pack_s8(v))); put4(unpack_s8s32(pack_clamp_s8(v))); put4(unpack_u8u32(pack_clamp_u8(v)));
        put(dot4add_u8packed(0x01FF * one, 0x0302, 1)); put(dot4add_i8packed(0x01FF * one, 0x0302, 1));
        put4(msad4(0x0500 * one, uint2(0x04030201, 0x08070605), 10)); put2(AddUint64(uint2(~0u, one), uint2(2, 3)));
        put4(D3DCOLORtoUBYTE4(float4(1, 0.5, 0, 0.2) * one));";
    #[rustfmt::skip]
    puts("", body, &[
        56.0, -1.0, 5.0, 44.0, -128.0, -1.0, 5.0, 127.0, 0.0, 0.0, 5.0, 255.0, 514.0, 2.0,
        13.0, 12.0, 11.0, 10.0, 1.0, 5.0, 0.0, 127.0, 255.0, 51.0,
    ]);
}

#[test]
fn geometry() {
    let body = "
        float3 x = float3(one, 0, 0), y = float3(0, 1, 0), slope = float3(3, -4, 0) * one;
        put3(cross(x, y)); put(length(slope) + distance(x, -x) + dot(slope, 2) + dot(int2(2, 3), one)); put2(normalize(slope).xy);
        put2(reflect(slope, y).xy); put2(refract(-y, y, 0.5).xy); put(faceforward(y, y, y).y);
        put4(lit(0.5 * one, 0.5, 3)); put4(dst(float4(9, 2, 3, 9) * one, float4(9, 4, 9, 5))); put(dot2add(half2(1, 2), half2(3, 4), one));";
    #[rustfmt::skip]
    puts("", body, &[
        0.0, 0.0, 1.0, 10.0, 0.6, -0.8, 3.0, 4.0, 0.0, -1.0, -1.0, 1.0, 0.5, 0.125, 1.0, 1.0, 8.0, 3.0, 5.0, 12.0,
    ]);
}

/// Element `(row, column)` of the matrices below.
fn cell(row: usize, column: usize) -> f64 {
    (row * 3 + column * 2 + 1) as f64
}

#[test]
fn mul_is_the_matrix_product_for_every_shape() {
    for scalar in ["float", "int"] {
        let (mut body, mut expected) = (String::new(), Vec::new());
        for [rows, inner, columns] in (0..8).map(|bits| [1 + (bits & 1), 1 + (bits & 2), 1 + (bits >> 2) * 3]) {
            let matrix = |rows: usize, columns: usize| {
                let cells: Vec<_> =
                    (0..rows * columns).map(|index| cell(index / columns, index % columns).to_string()).collect();
                format!("({scalar}{rows}x{columns}({}) * one)", cells.join(", "))
            };
            let (left, right) = (matrix(rows, inner), matrix(inner, columns));
            let (row, column) = (rows - 1, columns - 1);
            body += &format!("put(mul({left}, {right})[{row}][{column}]); put(mul({left}[{row}], {right})[{column}]);");
            body += &format!("put(mul({left}, transpose({right})[{column}])[{row}]);");
            expected.extend([(0..inner).map(|step| cell(row, step) * cell(step, column)).sum::<f64>(); 3]);
        }
        puts("", &body, &expected);
    }
}

#[test]
fn lanewise_functions_take_matrices() {
    let body = "
        float2x2 m = float2x2(-1.5, 2, 3, -4) * one, whole;
        put4((float4)abs(m)); put2(modf(m, whole)[0]); put2(whole[0]); put2(select(m > 0, m, 9)[1]);
        put(determinant(m + 1)); put(any(m > 2) + 2 * all(m)); put(all(or(m > 0, m < -2)));";
    puts("", body, &[1.5, 2.0, 3.0, 4.0, -0.5, 0.0, -1.0, 2.0, 3.0, 9.0, -10.5, 3.0, 0.0]);
}
