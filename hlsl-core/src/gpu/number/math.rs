//! The value of a [`Math`] function on constants, one component at a time.

use super::{BinaryOp, Number, binary};
use crate::gpu::operation::Math;

/// Gives `None` for a function that is not folded, and where the result is undefined or not finite.
pub(crate) fn math(op: Math, operands: &[Number]) -> Option<Number> {
    let kind = operands.first()?.kind;
    if !kind.is_float() {
        return integer_math(op, operands);
    }
    let operand = |index: usize| operands.get(index).map(|number| number.as_f64());
    let x = operand(0)?;
    let value = match op {
        Math::IsNan => return Some(Number::bool(x.is_nan())),
        Math::IsInf => return Some(Number::bool(x.is_infinite())),
        Math::Abs => x.abs(),
        Math::Sign if x == 0.0 => 0.0,
        Math::Sign => x.signum(),
        Math::Floor => x.floor(),
        Math::Ceil => x.ceil(),
        Math::Trunc => x.trunc(),
        Math::RoundEven => x.round_ties_even(),
        Math::Fract => x - x.floor(),
        Math::Sqrt => x.sqrt(),
        Math::InverseSqrt => x.sqrt().recip(),
        Math::Radians => x.to_radians(),
        Math::Degrees => x.to_degrees(),
        Math::Min | Math::MinIgnoringNan => x.min(operand(1)?),
        Math::Max | Math::MaxIgnoringNan => x.max(operand(1)?),
        Math::Clamp | Math::ClampIgnoringNan => x.max(operand(1)?).min(operand(2)?),
        Math::Step => f64::from(operand(1)? >= x),
        Math::Lerp => x * (1.0 - operand(2)?) + operand(1)? * operand(2)?,
        Math::Fma if kind.bits() == 32 => f64::from((x as f32).mul_add(operand(1)? as f32, operand(2)? as f32)),
        Math::Fma => x.mul_add(operand(1)?, operand(2)?),
        // The rest come from the host's library, whose last bit varies. Rounding to a float hides that bit.
        _ if kind.bits() == 64 => return None,
        Math::Sin => x.sin(),
        Math::Cos => x.cos(),
        Math::Tan => x.tan(),
        Math::Asin => x.asin(),
        Math::Acos => x.acos(),
        Math::Atan => x.atan(),
        Math::Atan2 => x.atan2(operand(1)?),
        Math::Exp => x.exp(),
        Math::Exp2 => x.exp2(),
        Math::Log => x.ln(),
        Math::Log2 => x.log2(),
        Math::Pow if x > 0.0 => x.powf(operand(1)?),
        _ => return None,
    };
    value.is_finite().then(|| Number::float(kind, value))
}

fn integer_math(op: Math, operands: &[Number]) -> Option<Number> {
    let x = *operands.first()?;
    let pick =
        |comparison, a: Number, b: Number| binary(comparison, a, b).map(|holds| if holds.as_bool() { a } else { b });
    let highest_bit = |bits: u64| Number::int(x.kind, 63 - i64::from(bits.leading_zeros()));
    match op {
        Math::Abs if x.kind.is_unsigned() => Some(x),
        Math::Abs => Some(Number::int(x.kind, x.as_i64().wrapping_abs())),
        Math::Sign => Some(Number::int(x.kind, x.as_i64().signum())),
        Math::Min | Math::MinIgnoringNan => pick(BinaryOp::Less, x, *operands.get(1)?),
        Math::Max | Math::MaxIgnoringNan => pick(BinaryOp::Greater, x, *operands.get(1)?),
        Math::Clamp | Math::ClampIgnoringNan => {
            pick(BinaryOp::Less, pick(BinaryOp::Greater, x, *operands.get(1)?)?, *operands.get(2)?)
        }
        Math::CountBits => Some(Number::int(x.kind, x.bits.count_ones().into())),
        Math::ReverseBits => Some(Number::from_bits(x.kind, x.bits.reverse_bits() >> (64 - x.kind.bits()))),
        Math::FirstBitHigh if x.kind.is_unsigned() => Some(highest_bit(x.bits)),
        Math::FirstBitLow => Some(highest_bit(x.bits & x.bits.wrapping_neg())),
        _ => None,
    }
}
