//! What each instruction does to one scalar, at each width.
//!
//! Floats are computed in 64 bits and then rounded. For the basic operations that gives exactly the narrower result,
//! and for the others it is more accurate than any GPU must be.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use crate::program::number::{float, from_float, ones};
use crate::program::{Function, Guard};

#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub function: Function,
    pub guard: Guard,
}

pub(super) const SELECT: Operation =
    Operation { function: |condition, yes, no| if condition != 0 { yes } else { no }, guard: Guard::Selects };

/// An operation that reads floats of `$bits` bits, and whose expression gives the bits of its result.
macro_rules! of_floats {
    ($bits:expr, |$($x:ident),+| $result:expr) => {{
        let function = match $bits {
            16 => of_floats!(@ 16, $($x),+; $result),
            32 => of_floats!(@ 32, $($x),+; $result),
            _ => of_floats!(@ 64, $($x),+; $result),
        };
        Operation { function, guard: Guard::None }
    }};
    (@ $bits:literal, $($x:ident),+; $result:expr) => {
        (|a, b, c| {
            const BITS: u32 = $bits;
            let ($($x),+, ..) = (a, b, c);
            $(let $x = float($x, BITS);)+
            $result
        }) as Function
    };
}

/// An operation from floats to a float of the same width.
macro_rules! floats {
    ($bits:expr, |$($x:ident),+| $result:expr) => {
        Operation { guard: Guard::Float($bits), ..of_floats!($bits, |$($x),+| from_float($result, BITS)) }
    };
}

/// An operation that reads integers of `$bits` bits as the type `$read`. Its expression may name `U` and `S`, the
/// unsigned and signed types of that width, and its value is cut to the type `$write`.
macro_rules! integers {
    ($bits:expr, $read:ident -> $write:ident, |$($x:ident),+| $result:expr) => {{
        let function = match $bits {
            8 => integers!(@ u8 i8, $read $write, $($x),+; $result),
            16 => integers!(@ u16 i16, $read $write, $($x),+; $result),
            32 => integers!(@ u32 i32, $read $write, $($x),+; $result),
            _ => integers!(@ u64 i64, $read $write, $($x),+; $result),
        };
        Operation { function, guard: Guard::None }
    }};
    ($bits:expr, $read:ident, |$($x:ident),+| $result:expr) => {
        integers!($bits, $read -> U, |$($x),+| $result)
    };
    (@ $unsigned:ident $signed:ident, $read:ident $write:ident, $($x:ident),+; $result:expr) => {
        (|a, b, c| {
            #[allow(dead_code)]
            type U = $unsigned;
            #[allow(dead_code)]
            type S = $signed;
            let ($($x),+, ..) = (a, b, c);
            $(let $x = $x as $read;)+
            let result = $result;
            result as $write as u64
        }) as Function
    };
}

fn plain(function: Function) -> Operation {
    Operation { function, guard: Guard::None }
}

impl Operation {
    fn guarded(self, guard: Guard) -> Self {
        Self { guard, ..self }
    }
}

/// A core instruction that works on each component alone. `bits` is the width of its first operand.
pub(super) fn core(op: Op, bits: u32) -> Option<Operation> {
    on_integers(op, bits).or_else(|| on_floats(op, bits))
}

/// As [`core`], for an instruction that is known to be there.
pub(super) fn basic(op: Op, bits: u32) -> Operation {
    core(op, bits).expect("an operation on scalars")
}

fn on_integers(op: Op, bits: u32) -> Option<Operation> {
    let divides = |operation: Operation| operation.guarded(Guard::Divides);
    Some(match op {
        Op::Select => SELECT,
        Op::LogicalNot => plain(|a, _, _| a ^ 1),
        Op::LogicalAnd | Op::BitwiseAnd => plain(|a, b, _| a & b).guarded(Guard::Absorbs(0)),
        Op::LogicalOr | Op::BitwiseOr => plain(|a, b, _| a | b).guarded(Guard::Absorbs(ones(bits))),
        Op::BitwiseXor => plain(|a, b, _| a ^ b),
        Op::LogicalEqual | Op::IEqual => plain(|a, b, _| (a == b) as u64),
        Op::LogicalNotEqual | Op::INotEqual => plain(|a, b, _| (a != b) as u64),
        Op::ULessThan => plain(|a, b, _| (a < b) as u64),
        Op::ULessThanEqual => plain(|a, b, _| (a <= b) as u64),
        Op::UGreaterThan => plain(|a, b, _| (a > b) as u64),
        Op::UGreaterThanEqual => plain(|a, b, _| (a >= b) as u64),
        Op::SLessThan => integers!(bits, S, |a, b| a < b),
        Op::SLessThanEqual => integers!(bits, S, |a, b| a <= b),
        Op::SGreaterThan => integers!(bits, S, |a, b| a > b),
        Op::SGreaterThanEqual => integers!(bits, S, |a, b| a >= b),
        Op::Not => integers!(bits, U, |a| !a),
        Op::SNegate => integers!(bits, U, |a| a.wrapping_neg()),
        Op::IAdd => integers!(bits, U, |a, b| a.wrapping_add(b)),
        Op::ISub => integers!(bits, U, |a, b| a.wrapping_sub(b)),
        Op::IMul => integers!(bits, U, |a, b| a.wrapping_mul(b)).guarded(Guard::Absorbs(0)),
        Op::UDiv => divides(integers!(bits, U, |a, b| a.checked_div(b).unwrap_or(U::MAX))),
        Op::UMod => divides(integers!(bits, U, |a, b| a.checked_rem(b).unwrap_or(U::MAX))),
        Op::SDiv => divides(integers!(bits, S, |a, b| if b == 0 { -1 } else { a.wrapping_div(b) })),
        Op::SRem => divides(integers!(bits, S, |a, b| if b == 0 { -1 } else { a.wrapping_rem(b) })),
        Op::SMod => divides(integers!(bits, S, |a, b| match if b == 0 { -1 } else { a.wrapping_rem(b) } {
            rest if rest != 0 && (rest < 0) != (b < 0) => rest + b,
            rest => rest,
        })),
        Op::ShiftLeftLogical => integers!(bits, U, |a, b| a.wrapping_shl(b as u32)),
        Op::ShiftRightLogical => integers!(bits, U, |a, b| a.wrapping_shr(b as u32)),
        Op::ShiftRightArithmetic => integers!(bits, S, |a, b| a.wrapping_shr(b as u32)),
        Op::BitCount => plain(|a, _, _| a.count_ones().into()),
        Op::BitReverse => integers!(bits, U, |a| a.reverse_bits()),
        Op::BitFieldUExtract => plain(|a, offset, count| a.wrapping_shr(offset as u32) & ones(count as u32)),
        Op::BitFieldSExtract => integers!(bits, u64, |a, offset, count| match count {
            1..=64 => crate::program::number::signed(a.wrapping_shr(offset as u32), count as u32),
            _ => 0,
        }),
        _ => return None,
    })
}

fn on_floats(op: Op, bits: u32) -> Option<Operation> {
    Some(match op {
        Op::FNegate => integers!(bits, U, |a| a ^ S::MIN as U),
        Op::FAdd => floats!(bits, |a, b| a + b),
        Op::FSub => floats!(bits, |a, b| a - b),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => floats!(bits, |a, b| a * b),
        Op::FDiv => floats!(bits, |a, b| a / b),
        Op::FRem => floats!(bits, |a, b| a % b),
        Op::FMod => floats!(bits, |a, b| a - b * (a / b).floor()),
        Op::QuantizeToF16 => floats!(bits, |a| float(from_float(a, 16), 16)),
        Op::IsNan => of_floats!(bits, |a| a.is_nan() as u64),
        Op::IsInf => of_floats!(bits, |a| a.is_infinite() as u64),
        Op::FOrdEqual => of_floats!(bits, |a, b| (a == b) as u64),
        Op::FOrdNotEqual => of_floats!(bits, |a, b| a.partial_cmp(&b).is_some_and(|it| it.is_ne()) as u64),
        Op::FOrdLessThan => of_floats!(bits, |a, b| (a < b) as u64),
        Op::FOrdLessThanEqual => of_floats!(bits, |a, b| (a <= b) as u64),
        Op::FOrdGreaterThan => of_floats!(bits, |a, b| (a > b) as u64),
        Op::FOrdGreaterThanEqual => of_floats!(bits, |a, b| (a >= b) as u64),
        Op::FUnordEqual => of_floats!(bits, |a, b| a.partial_cmp(&b).is_none_or(|it| it.is_eq()) as u64),
        Op::FUnordNotEqual => of_floats!(bits, |a, b| (a != b) as u64),
        Op::FUnordLessThan => of_floats!(bits, |a, b| (a >= b) as u64 ^ 1),
        Op::FUnordLessThanEqual => of_floats!(bits, |a, b| (a > b) as u64 ^ 1),
        Op::FUnordGreaterThan => of_floats!(bits, |a, b| (a <= b) as u64 ^ 1),
        Op::FUnordGreaterThanEqual => of_floats!(bits, |a, b| (a < b) as u64 ^ 1),
        _ => return None,
    })
}

/// An instruction of GLSL.std.450 that works on each component alone.
pub(super) fn extended(op: Glsl, bits: u32) -> Option<Operation> {
    Some(match op {
        Glsl::SAbs => integers!(bits, S, |a| a.wrapping_abs()),
        Glsl::SSign => integers!(bits, S, |a| a.signum()),
        Glsl::UMin => plain(|a, b, _| a.min(b)),
        Glsl::UMax => plain(|a, b, _| a.max(b)),
        Glsl::UClamp => plain(|a, low, high| a.max(low).min(high)),
        Glsl::SMin => integers!(bits, S, |a, b| a.min(b)),
        Glsl::SMax => integers!(bits, S, |a, b| a.max(b)),
        Glsl::SClamp => integers!(bits, S, |a, low, high| a.max(low).min(high)),
        Glsl::FindILsb => integers!(bits, U, |a| if a == 0 { U::MAX } else { a.trailing_zeros() as U }),
        Glsl::FindUMsb => integers!(bits, U, |a| a.checked_ilog2().map_or(U::MAX, |bit| bit as U)),
        Glsl::FindSMsb => integers!(bits, S, |a| a.max(!a).checked_ilog2().map_or(U::MAX, |bit| bit as U)),
        Glsl::FAbs => integers!(bits, U, |a| a & S::MAX as U),
        Glsl::FSign => floats!(bits, |a| f64::from(i8::from(a > 0.0) - i8::from(a < 0.0))),
        Glsl::Round | Glsl::RoundEven => floats!(bits, |a| a.round_ties_even()),
        Glsl::Trunc => floats!(bits, |a| a.trunc()),
        Glsl::Floor => floats!(bits, |a| a.floor()),
        Glsl::Ceil => floats!(bits, |a| a.ceil()),
        Glsl::Fract => floats!(bits, |a| a - a.floor()),
        Glsl::Radians => floats!(bits, |a| a.to_radians()),
        Glsl::Degrees => floats!(bits, |a| a.to_degrees()),
        Glsl::Sin => floats!(bits, |a| a.sin()),
        Glsl::Cos => floats!(bits, |a| a.cos()),
        Glsl::Tan => floats!(bits, |a| a.tan()),
        Glsl::Asin => floats!(bits, |a| a.asin()),
        Glsl::Acos => floats!(bits, |a| a.acos()),
        Glsl::Atan => floats!(bits, |a| a.atan()),
        Glsl::Sinh => floats!(bits, |a| a.sinh()),
        Glsl::Cosh => floats!(bits, |a| a.cosh()),
        Glsl::Tanh => floats!(bits, |a| a.tanh()),
        Glsl::Asinh => floats!(bits, |a| a.asinh()),
        Glsl::Acosh => floats!(bits, |a| a.acosh()),
        Glsl::Atanh => floats!(bits, |a| a.atanh()),
        Glsl::Atan2 => floats!(bits, |y, x| y.atan2(x)),
        // A GPU computes `exp2(b * log2(a))`, so a negative base gives a NaN even where C gives a number.
        Glsl::Pow => floats!(bits, |a, b| if a < 0.0 { f64::NAN } else { a.abs().powf(b) }),
        Glsl::Exp => floats!(bits, |a| a.exp()),
        Glsl::Exp2 => floats!(bits, |a| a.exp2()),
        Glsl::Log => floats!(bits, |a| a.ln()),
        Glsl::Log2 => floats!(bits, |a| a.log2()),
        Glsl::Sqrt => floats!(bits, |a| a.sqrt()),
        Glsl::InverseSqrt => floats!(bits, |a| 1.0 / a.sqrt()),
        Glsl::FMin | Glsl::NMin => floats!(bits, |a, b| least(a, b)),
        Glsl::FMax | Glsl::NMax => floats!(bits, |a, b| greatest(a, b)),
        Glsl::FClamp | Glsl::NClamp => floats!(bits, |a, low, high| least(greatest(a, low), high)),
        Glsl::FMix => floats!(bits, |a, b, t| a * (1.0 - t) + b * t),
        Glsl::Step => floats!(bits, |edge, a| if a < edge { 0.0 } else { 1.0 }),
        Glsl::SmoothStep => floats!(bits, |low, high, a| {
            let t = least(greatest((a - low) / (high - low), 0.0), 1.0);
            t * t * (3.0 - 2.0 * t)
        }),
        Glsl::Fma => floats!(bits, |a, b, c| a.mul_add(b, c)),
        _ => return None,
    })
}

// Unlike `f64::min` and `f64::max`, these two choose between zeroes in the same way on every machine.
fn least(a: f64, b: f64) -> f64 {
    if b < a || a.is_nan() { b } else { a }
}

fn greatest(a: f64, b: f64) -> f64 {
    if b > a || a.is_nan() { b } else { a }
}

/// The two halves of `modf` or `frexp`.
pub(super) fn split(op: Glsl, bits: u32) -> [Operation; 2] {
    fn exponent(a: f64) -> i32 {
        match a.abs() {
            size if size == 0.0 || !size.is_finite() => 0,
            size if size < f64::MIN_POSITIVE => exponent(size * 2f64.powi(64)) - 64,
            size => (size.to_bits() >> 52) as i32 - 1022,
        }
    }
    match op {
        Glsl::ModfStruct => [
            floats!(bits, |a| if a.is_infinite() { 0.0 } else { a - a.trunc() }.copysign(a)),
            floats!(bits, |a| a.trunc()),
        ],
        _ => [floats!(bits, |a| scale(a, -exponent(a))), of_floats!(bits, |a| exponent(a) as u32 as u64)],
    }
}

/// Multiplies by a power of two, in two steps because the power itself may be out of range.
fn scale(a: f64, exponent: i32) -> f64 {
    a * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

/// Takes a 64-bit float and a 32-bit exponent.
pub(super) fn ldexp() -> Operation {
    plain(|a, exponent, _| scale(f64::from_bits(a), exponent as i32).to_bits())
}

pub(super) fn widen_float(bits: u32) -> Operation {
    of_floats!(bits, |a| a.to_bits())
}

pub(super) fn narrow_float(bits: u32) -> Operation {
    integers!(bits, u64, |a| from_float(f64::from_bits(a), U::BITS))
}

pub(super) fn widen_signed(bits: u32) -> Operation {
    integers!(bits, S -> i64, |a| a)
}

/// A conversion, as a step to 64 bits and a step from there. A float that is out of range saturates, as in Direct3D.
pub(super) fn conversion(op: Op, from: u32, to: u32) -> Option<(Option<Operation>, Operation)> {
    let cut = integers!(to, U, |a| a);
    Some(match op {
        Op::UConvert => (None, cut),
        Op::SConvert => (Some(widen_signed(from)), cut),
        Op::FConvert => (Some(widen_float(from)), narrow_float(to)),
        Op::ConvertFToU => (Some(widen_float(from)), integers!(to, u64, |a| f64::from_bits(a) as U)),
        Op::ConvertFToS => (Some(widen_float(from)), integers!(to, u64, |a| f64::from_bits(a) as S)),
        // Going through `f64` would round a 64-bit integer twice.
        Op::ConvertUToF if to == 32 => (None, plain(|a, _, _| (a as f32).to_bits() as u64)),
        Op::ConvertSToF if to == 32 => (Some(widen_signed(from)), plain(|a, _, _| (a as i64 as f32).to_bits() as u64)),
        Op::ConvertUToF => (None, integers!(to, u64, |a| from_float(a as f64, U::BITS))),
        Op::ConvertSToF => (Some(widen_signed(from)), integers!(to, i64, |a| from_float(a as f64, U::BITS))),
        _ => return None,
    })
}

/// The high half of an instruction that gives a result in two.
pub(super) fn high_half(op: Op, bits: u32) -> Option<(Op, Operation)> {
    Some(match op {
        Op::IAddCarry => (Op::IAdd, integers!(bits, U, |a, b| a.overflowing_add(b).1)),
        Op::ISubBorrow => (Op::ISub, integers!(bits, U, |a, b| a < b)),
        Op::UMulExtended => (Op::IMul, integers!(bits, U, |a, b| (a as u128 * b as u128) >> U::BITS)),
        Op::SMulExtended => (Op::IMul, integers!(bits, S, |a, b| (a as i128 * b as i128) >> U::BITS)),
        _ => return None,
    })
}

/// How one 32-bit float is packed into a field of a word, and how wide the field is.
pub(super) fn packing(op: Glsl) -> Option<(Operation, u32)> {
    Some(match op {
        Glsl::PackHalf2x16 => (plain(|a, _, _| from_float(float(a, 32), 16)), 16),
        Glsl::PackUnorm4x8 => (plain(|a, _, _| (float(a, 32) * 255.0).round() as u8 as u64), 8),
        Glsl::PackUnorm2x16 => (plain(|a, _, _| (float(a, 32) * 65535.0).round() as u16 as u64), 16),
        Glsl::PackSnorm4x8 => (plain(|a, _, _| (float(a, 32).clamp(-1.0, 1.0) * 127.0).round() as i8 as u8 as u64), 8),
        Glsl::PackSnorm2x16 => {
            (plain(|a, _, _| (float(a, 32).clamp(-1.0, 1.0) * 32767.0).round() as i16 as u16 as u64), 16)
        }
        _ => return None,
    })
}

/// The reverse of [`packing`].
pub(super) fn unpacking(op: Glsl) -> Option<(Operation, u32)> {
    Some(match op {
        Glsl::UnpackHalf2x16 => (plain(|a, _, _| from_float(float(a, 16), 32)), 16),
        Glsl::UnpackUnorm4x8 => (plain(|a, _, _| from_float(a as f64 / 255.0, 32)), 8),
        Glsl::UnpackUnorm2x16 => (plain(|a, _, _| from_float(a as f64 / 65535.0, 32)), 16),
        Glsl::UnpackSnorm4x8 => (plain(|a, _, _| from_float((a as i8 as f64 / 127.0).max(-1.0), 32)), 8),
        Glsl::UnpackSnorm2x16 => (plain(|a, _, _| from_float((a as i16 as f64 / 32767.0).max(-1.0), 32)), 16),
        _ => return None,
    })
}
