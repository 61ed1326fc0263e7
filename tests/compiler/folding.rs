//! What the compiler folds has the same bits as what the device computes, for every operator, conversion and type.
//!
//! Each expression is written twice in one shader: on literals, and on the same values read from a buffer.

use hlsl_tests::*;

#[derive(Clone, Copy)]
struct Scalar {
    name: &'static str,
    class: Class,
    /// Its edge values, as bits.
    values: &'static [u64],
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Signed(u32),
    Unsigned(u32),
    Float(u32),
}

const SHORTS: &[u64] = &[0, 1, 15, 17, 0x0803, 0x7fff, 0x8000, 0xffff];
const WORDS: &[u64] = &[0, 1, 33, 0x0803, 0x0100_0001, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff];
/// The fourth and fifth lie just past a tie between two floats, which is lost on the way through a double.
const LONGS: &[u64] = &[0, 1, 65, 0x4000_0040_0000_0001, 0x8000_0080_0000_0001, i64::MAX as u64, 1 << 63, u64::MAX];
const HALVES: &[u64] = &[0, 0x8000, 0x3c00, 0x3c01, 0xbe00, 0x4100, 0x7bff, 0x7c00];
/// The third lies just past a tie between two halves, and the fourth on one.
const FLOATS: &[u64] = &[0, 0x8000_0000, 0x3f80_1001, 0x3f80_1000, 0xbfc0_0000, 0x4020_0000, 0x4b80_0001, 0x7f80_0000];
const DOUBLES: &[u64] = &[
    0,
    1 << 63,
    0x3ff0_0000_1000_0001,
    0x3ff0_0000_1000_0000,
    0xbff8_0000_0000_0000,
    0x4004_0000_0000_0000,
    0x4340_0000_0000_0001,
    0x7ff0_0000_0000_0000,
];

const SCALARS: [Scalar; 9] = [
    Scalar { name: "int16_t", class: Class::Signed(16), values: SHORTS },
    Scalar { name: "uint16_t", class: Class::Unsigned(16), values: SHORTS },
    Scalar { name: "int", class: Class::Signed(32), values: WORDS },
    Scalar { name: "uint", class: Class::Unsigned(32), values: WORDS },
    Scalar { name: "int64_t", class: Class::Signed(64), values: LONGS },
    Scalar { name: "uint64_t", class: Class::Unsigned(64), values: LONGS },
    Scalar { name: "half", class: Class::Float(16), values: HALVES },
    Scalar { name: "float", class: Class::Float(32), values: FLOATS },
    Scalar { name: "double", class: Class::Float(64), values: DOUBLES },
];

const PRELUDE: &str = "
    RWStructuredBuffer<uint64_t> results : register(u0);
    StructuredBuffer<uint64_t> inputs : register(t1);
    // A NaN has no fixed bits.
    uint64_t bits(half x) { return isnan(x) ? 1 : asuint16(x); }
    uint64_t bits(float x) { return isnan(x) ? 1 : asuint(x); }
    uint64_t bits(double x) { uint low, high; asuint(x, low, high); return x == x ? uint64_t(high) << 32 | low : 1; }
    template <class T> uint64_t bits(T x) { return uint64_t(x); }
";

impl Scalar {
    /// The value whose bits are the `uint64_t` expression `bits`.
    fn with_bits(self, bits: &str) -> String {
        match self.class {
            Class::Float(16) => format!("asfloat16(uint16_t({bits}))"),
            Class::Float(32) => format!("asfloat(uint({bits}))"),
            Class::Float(_) => format!("asdouble(uint({bits}), uint({bits} >> 32))"),
            _ => format!("{}({bits})", self.name),
        }
    }

    fn is_float(self) -> bool {
        matches!(self.class, Class::Float(_))
    }

    /// Whether the float with these bits is small and not negative, so that every integer type can hold it.
    fn fits_integers(self, bits: u64) -> bool {
        let Class::Float(width) = self.class else { return true };
        bits >> (width - 8) <= 0x41
    }
}

/// Checks `expression` of `x` and `y`, for each pair of `scalar`'s edge values that `is_defined` lets through.
fn compare(scalar: Scalar, expressions: &[String], is_defined: impl Fn(&str, u64, u64) -> bool) {
    let (count, mut folded, mut computed, mut labels) = (scalar.values.len(), String::new(), String::new(), Vec::new());
    for (index, expression) in expressions.iter().enumerate() {
        let mut defined_pairs = 0_u64;
        for (pair, (&x, &y)) in scalar.values.iter().flat_map(|x| scalar.values.iter().map(move |y| (x, y))).enumerate()
        {
            if is_defined(expression, x, y) && (expression.contains('y') || pair % count == 0) {
                defined_pairs |= 1 << pair;
                let slot = index * count * count + pair;
                let [x, y] = [x, y].map(|bits| scalar.with_bits(&format!("{bits:#x}ull")));
                let name = scalar.name;
                folded +=
                    &format!("{{ const {name} x = {x}, y = {y}; results[{}] = bits({expression}); }}\n", 2 * slot);
                labels.push((slot, format!("{expression} with x = {x}, y = {y}")));
            }
        }
        let result = format!("results[2 * ({index} * {count} * {count} + pair) + 1]");
        computed += &format!("if ({defined_pairs:#x}ull >> pair & 1) {result} = bits({expression});\n");
    }
    let [x, y] = [format!("inputs[pair / {count}]"), format!("inputs[pair % {count}]")].map(|it| scalar.with_bits(&it));
    let name = scalar.name;
    let source = format!(
        "{PRELUDE} [numthreads({count} * {count}, 1, 1)] void main(uint pair : SV_GroupIndex) {{
            if (pair == 0) {{ {folded} }}
            {name} x = {x}, y = {y};
            {computed}
        }}"
    );
    let run = Run::compute("-T cs_6_6 -enable-16bit-types -fspv-target-env=vulkan1.2", &source);
    let run = run.buffer(0, &vec![0_u64; 2 * expressions.len() * count * count]).buffer(1, scalar.values);
    let results = run.run_with("-Od").buffer::<[u64; 2]>(0);
    let differs = |(slot, label): &(usize, String)| {
        let [folded, computed] = results[*slot];
        (folded != computed).then(|| format!("{label}: folded {folded:#x}, computed {computed:#x}\n"))
    };
    let differences: String = labels.iter().filter_map(differs).collect();
    assert!(!labels.is_empty() && differences.is_empty(), "{differences}");
}

#[test]
fn conversions() {
    for from in SCALARS {
        let mut expressions: Vec<_> = SCALARS.iter().map(|to| format!("{}(x)", to.name)).collect();
        expressions.push("bool(x)".into());
        compare(from, &expressions, |expression, x, _| !expression.contains("int") || from.fits_integers(x));
    }
}

#[test]
fn operators() {
    for scalar in SCALARS {
        let shared = ["-x", "x + y", "x - y", "x * y", "x < y", "x <= y", "x == y", "x != y", "x > y", "x >= y"];
        let own: &[&str] = match scalar.is_float() {
            true => &["x / y", "floor(x)", "ceil(x)", "trunc(x)", "round(x)", "abs(x)"],
            false => &["x / y", "x % y", "~x", "x & y", "x | y", "x ^ y", "x << y", "x >> y", "min(x, y)", "max(x, y)"],
        };
        let expressions: Vec<_> = shared.iter().chain(own).map(|&it| it.to_owned()).collect();
        // An integer division is undefined by zero, and where it overflows. A float's need not be correctly rounded.
        compare(scalar, &expressions, |expression, x, y| match (expression.contains(['/', '%']), scalar.class) {
            // Without AVX-512, lavapipe gets these two wrong for a negative double. The next test has them.
            (false, Class::Float(64)) if matches!(expression, "trunc(x)" | "round(x)") => x >> 63 == 0,
            (false, _) => true,
            (_, Class::Float(width)) => y.trailing_zeros() >= width - 6,
            (_, Class::Signed(width)) => y != 0 && (x, y) != (1 << (width - 1), u64::MAX >> (64 - width)),
            (_, Class::Unsigned(_)) => y != 0,
        });
    }
}

#[test]
fn a_negative_double_is_rounded_to_even_and_keeps_its_sign() {
    let source = "
        RWStructuredBuffer<double> results;
        [numthreads(1, 1, 1)] void main() {
            results[0] = round(-1.5L); results[1] = round(-2.5L); results[2] = round(-0.25L);
            results[3] = trunc(-1.5L); results[4] = trunc(-0.25L);
        }";
    Run::compute("", source).expect(0, &[-2.0, -2.0, -0.0, -1.0, -0.0].map(f64::to_bits));
}

#[test]
fn a_wide_literal_reaches_every_member_whole() {
    let source = "
        RWStructuredBuffer<uint64_t> results;
        struct Mixed { uint low; uint64_t wide; float rough; };
        struct Exact { double value; };
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
            Mixed mixed = (Mixed)0x200000001;
            uint64_t pair[2] = (uint64_t[2])(i == 0 ? 0x300000002 : 1);
            results[0] = mixed.low; results[1] = mixed.wide; results[2] = mixed.rough; results[3] = pair[1];
            results[4] = ((Exact)16777217.0).value;
        }";
    Run::compute("", source).expect(0, &[1_u64, 0x2_0000_0001, 0x2_0000_0000, 0x3_0000_0002, 16_777_217]);
}
