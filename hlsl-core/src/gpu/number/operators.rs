//! The operators, and their value on constants. The operands' kind decides between signed, unsigned and float.

use std::cmp::Ordering;

use super::{Number, NumberKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UnaryOp {
    Negate,
    /// Logical on `bool`, bitwise on integers.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Takes the dividend's sign.
    Remainder,
    /// `And`, `Or` and `Xor` are logical on `bool`, bitwise on integers.
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    /// Every comparison of floats is ordered: with a NaN even `NotEqual` is false.
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
    }

    /// The comparison that holds where this one does not, as long as no operand is a NaN.
    pub fn opposite(self) -> Option<Self> {
        use BinaryOp::*;
        let pairs = [(Equal, NotEqual), (Less, GreaterEqual), (Greater, LessEqual)];
        pairs.into_iter().find_map(|(a, b)| if self == a { Some(b) } else { (self == b).then_some(a) })
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }

    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
        }
    }
}

pub(crate) fn unary(op: UnaryOp, operand: Number) -> Number {
    let kind = operand.kind;
    match op {
        UnaryOp::Negate if kind.is_float() => Number::from_bits(kind, operand.bits ^ (1 << (kind.bits() - 1))),
        UnaryOp::Negate => Number::int(kind, operand.as_i64().wrapping_neg()),
        UnaryOp::Not if kind == NumberKind::Bool => Number::bool(operand.bits == 0),
        UnaryOp::Not => Number::from_bits(kind, !operand.bits),
    }
}

/// `None` where the result is undefined: an integer divided by zero.
pub(crate) fn binary(op: BinaryOp, left: Number, right: Number) -> Option<Number> {
    if op.is_comparison() {
        Some(Number::bool(compare(op, left, right)))
    } else if left.kind.is_float() {
        float_arithmetic(op, left.as_f64(), right.as_f64()).map(|value| Number::float(left.kind, value))
    } else {
        integer_arithmetic(op, left, right).map(|bits| Number::from_bits(left.kind, bits))
    }
}

fn compare(op: BinaryOp, left: Number, right: Number) -> bool {
    let order = match left.kind {
        kind if kind.is_float() => left.as_f64().partial_cmp(&right.as_f64()),
        kind if kind.is_signed() => Some(left.as_i64().cmp(&right.as_i64())),
        _ => Some(left.bits.cmp(&right.bits)),
    };
    use BinaryOp::*;
    match order {
        Some(Ordering::Less) => matches!(op, NotEqual | Less | LessEqual),
        Some(Ordering::Equal) => matches!(op, Equal | LessEqual | GreaterEqual),
        Some(Ordering::Greater) => matches!(op, NotEqual | Greater | GreaterEqual),
        None => false,
    }
}

// A double has more than twice a float's digits, so rounding twice gives what rounding once would.
fn float_arithmetic(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    let value = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        BinaryOp::Remainder => left % right,
        _ => return None,
    };
    // The sign of a new NaN depends on the processor, and our output must not.
    Some(if value.is_nan() { f64::NAN } else { value })
}

fn integer_arithmetic(op: BinaryOp, left: Number, right: Number) -> Option<u64> {
    let signed = left.kind.is_signed();
    let count = right.bits as u32 & (left.kind.bits() - 1);
    Some(match op {
        BinaryOp::Add => left.bits.wrapping_add(right.bits),
        BinaryOp::Subtract => left.bits.wrapping_sub(right.bits),
        BinaryOp::Multiply => left.bits.wrapping_mul(right.bits),
        BinaryOp::Divide | BinaryOp::Remainder if right.bits == 0 => return None,
        BinaryOp::Divide if signed => left.as_i64().wrapping_div(right.as_i64()) as u64,
        BinaryOp::Divide => left.bits / right.bits,
        BinaryOp::Remainder if signed => left.as_i64().wrapping_rem(right.as_i64()) as u64,
        BinaryOp::Remainder => left.bits % right.bits,
        BinaryOp::And => left.bits & right.bits,
        BinaryOp::Or => left.bits | right.bits,
        BinaryOp::Xor => left.bits ^ right.bits,
        BinaryOp::ShiftLeft => left.bits << count,
        BinaryOp::ShiftRight if signed => (left.as_i64() >> count) as u64,
        BinaryOp::ShiftRight => left.bits >> count,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn int(value: i64) -> Number {
        Number::int(NumberKind::I32, value)
    }

    #[test]
    fn integers_wrap_mask_and_keep_the_dividends_sign() {
        assert_eq!(binary(BinaryOp::Add, int(i32::MAX.into()), int(1)), Some(int(i32::MIN.into())));
        assert_eq!(binary(BinaryOp::Remainder, int(-7), int(3)), Some(int(-1)));
        assert_eq!(binary(BinaryOp::ShiftRight, int(-8), int(33)), Some(int(-4)));
        assert_eq!(binary(BinaryOp::Divide, int(1), int(0)), None);
    }

    #[test]
    fn a_nan_is_not_even_unequal() {
        let nan = Number::float(NumberKind::F32, f64::NAN);
        assert_eq!(binary(BinaryOp::NotEqual, nan, nan), Some(Number::bool(false)));
    }
}
