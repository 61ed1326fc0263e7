//! The value of GLSL.std.450's functions on constants, one component at a time.

use spirv::GlslStd450Op as Glsl;

use super::{BinaryOp, Number, binary};

/// `None` for a function that is not folded, or whose result here is undefined or not finite.
pub(crate) fn math(op: Glsl, operands: &[Number]) -> Option<Number> {
    let kind = operands.first()?.kind;
    if !kind.is_float() {
        return integer_math(op, operands);
    }
    let operand = |index: usize| operands.get(index).map(|number| number.as_f64());
    let x = operand(0)?;
    let value = match op {
        Glsl::FAbs => x.abs(),
        Glsl::FSign if x == 0.0 => 0.0,
        Glsl::FSign => x.signum(),
        Glsl::Floor => x.floor(),
        Glsl::Ceil => x.ceil(),
        Glsl::Trunc => x.trunc(),
        Glsl::RoundEven => x.round_ties_even(),
        Glsl::Fract => x - x.floor(),
        Glsl::Sqrt => x.sqrt(),
        Glsl::InverseSqrt => x.sqrt().recip(),
        Glsl::Radians => x.to_radians(),
        Glsl::Degrees => x.to_degrees(),
        Glsl::FMin | Glsl::NMin => x.min(operand(1)?),
        Glsl::FMax | Glsl::NMax => x.max(operand(1)?),
        Glsl::FClamp | Glsl::NClamp => x.max(operand(1)?).min(operand(2)?),
        Glsl::Step => f64::from(operand(1)? >= x),
        Glsl::FMix => x * (1.0 - operand(2)?) + operand(1)? * operand(2)?,
        Glsl::Fma => x.mul_add(operand(1)?, operand(2)?),
        // These come from the host's library, whose last bit varies. Rounding to a float hides that bit.
        _ if kind.bits() == 64 => return None,
        Glsl::Sin => x.sin(),
        Glsl::Cos => x.cos(),
        Glsl::Tan => x.tan(),
        Glsl::Asin => x.asin(),
        Glsl::Acos => x.acos(),
        Glsl::Atan => x.atan(),
        Glsl::Atan2 => x.atan2(operand(1)?),
        Glsl::Exp => x.exp(),
        Glsl::Exp2 => x.exp2(),
        Glsl::Log => x.ln(),
        Glsl::Log2 => x.log2(),
        Glsl::Pow if x > 0.0 => x.powf(operand(1)?),
        _ => return None,
    };
    value.is_finite().then(|| Number::float(kind, value))
}

fn integer_math(op: Glsl, operands: &[Number]) -> Option<Number> {
    let x = *operands.first()?;
    let pick =
        |comparison, a: Number, b: Number| binary(comparison, a, b).map(|holds| if holds.as_bool() { a } else { b });
    let highest_bit = |bits: u64| Number::int(x.kind, 63 - i64::from(bits.leading_zeros()));
    match op {
        Glsl::SAbs => Some(Number::int(x.kind, x.as_i64().wrapping_abs())),
        Glsl::SSign => Some(Number::int(x.kind, x.as_i64().signum())),
        Glsl::SMin | Glsl::UMin => pick(BinaryOp::Less, x, *operands.get(1)?),
        Glsl::SMax | Glsl::UMax => pick(BinaryOp::Greater, x, *operands.get(1)?),
        Glsl::SClamp | Glsl::UClamp => {
            pick(BinaryOp::Less, pick(BinaryOp::Greater, x, *operands.get(1)?)?, *operands.get(2)?)
        }
        Glsl::FindUMsb => Some(highest_bit(x.bits)),
        Glsl::FindILsb => Some(highest_bit(x.bits & x.bits.wrapping_neg())),
        _ => None,
    }
}
