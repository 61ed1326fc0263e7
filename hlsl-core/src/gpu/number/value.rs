//! One scalar, as the GPU holds it.

use std::fmt;

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum NumberKind {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl NumberKind {
    pub const ALL: [Self; 10] = {
        use NumberKind::*;
        [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64]
    };

    /// The width in memory, where a `bool` is a `uint`.
    pub const fn bits(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    pub const fn bytes(self) -> u32 {
        self.bits() / 8
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U16 | Self::U32 | Self::U64)
    }

    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// The unsigned integer of the same width.
    pub const fn unsigned(self) -> Self {
        match self.bits() {
            16 => Self::U16,
            32 => Self::U32,
            _ => Self::U64,
        }
    }
}

impl fmt::Display for NumberKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Equality is of bits: `0.0` differs from `-0.0`, and a NaN equals itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Number {
    pub kind: NumberKind,
    /// The bits above the kind's width are zero.
    pub bits: u64,
}

impl Number {
    pub const fn from_bits(kind: NumberKind, bits: u64) -> Self {
        Self { kind, bits: bits & (u64::MAX >> (64 - kind.bits())) }
    }

    pub const fn zero(kind: NumberKind) -> Self {
        Self { kind, bits: 0 }
    }

    pub const fn bool(value: bool) -> Self {
        Self { kind: NumberKind::Bool, bits: value as u64 }
    }

    pub const fn u32(value: u32) -> Self {
        Self { kind: NumberKind::U32, bits: value as u64 }
    }

    /// `value` as any kind. It wraps where it does not fit.
    pub fn int(kind: NumberKind, value: i64) -> Self {
        match kind {
            NumberKind::Bool => Self::bool(value != 0),
            NumberKind::F32 => Self::float(kind, f64::from(value as f32)),
            NumberKind::F16 | NumberKind::F64 => Self::float(kind, value as f64),
            _ => Self::from_bits(kind, value as u64),
        }
    }

    /// `value` as any kind. Out of an integer's range it saturates, as GPUs do.
    pub fn float(kind: NumberKind, value: f64) -> Self {
        let bits = match kind {
            NumberKind::Bool => u64::from(value != 0.0 && !value.is_nan()),
            NumberKind::I16 => value as i16 as u64,
            NumberKind::U16 => u64::from(value as u16),
            NumberKind::I32 => value as i32 as u64,
            NumberKind::U32 => u64::from(value as u32),
            NumberKind::I64 => value as i64 as u64,
            NumberKind::U64 => value as u64,
            NumberKind::F16 => u64::from(nearest_half(value).to_bits()),
            NumberKind::F32 => u64::from((value as f32).to_bits()),
            NumberKind::F64 => value.to_bits(),
        };
        Self::from_bits(kind, bits)
    }

    pub fn as_bool(self) -> bool {
        self.convert(NumberKind::Bool).bits != 0
    }

    /// A `u64` above `i64::MAX` wraps.
    pub fn as_i64(self) -> i64 {
        match self.kind {
            NumberKind::I16 => i64::from(self.bits as i16),
            NumberKind::I32 => i64::from(self.bits as i32),
            kind if kind.is_float() => self.as_f64() as i64,
            _ => self.bits as i64,
        }
    }

    pub fn as_f64(self) -> f64 {
        match self.kind {
            NumberKind::F16 => f16::from_bits(self.bits as u16).to_f64(),
            NumberKind::F32 => f64::from(f32::from_bits(self.bits as u32)),
            NumberKind::F64 => f64::from_bits(self.bits),
            NumberKind::U64 => self.bits as f64,
            _ => self.as_i64() as f64,
        }
    }

    pub fn convert(self, kind: NumberKind) -> Self {
        if self.kind == kind {
            self
        } else if (self.kind, kind) == (NumberKind::U64, NumberKind::F32) {
            // By way of a double it would be rounded twice.
            Self::float(kind, f64::from(self.bits as f32))
        } else if self.kind.is_float() || (self.kind == NumberKind::U64 && kind.is_float()) {
            Self::float(kind, self.as_f64())
        } else {
            Self::int(kind, self.as_i64())
        }
    }
}

/// Rounds once. `f16::from_f64` drops the low 32 bits first, which can turn a value just past a tie into a tie.
fn nearest_half(value: f64) -> f16 {
    let low_bits = u64::from(u32::MAX);
    let sticky_bit = u64::from(value.to_bits() & low_bits != 0) << 32;
    f16::from_f64(f64::from_bits(value.to_bits() | sticky_bit))
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            NumberKind::Bool => write!(f, "{}", self.bits != 0),
            NumberKind::F64 => write!(f, "{:?}", self.as_f64()),
            kind if kind.is_float() => write!(f, "{:?}", self.as_f64() as f32),
            kind if kind.is_signed() => write!(f, "{}", self.as_i64()),
            _ => write!(f, "{}", self.bits),
        }
    }
}
