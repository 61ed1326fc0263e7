//! HLSL's scalar types, and the vectors and matrices made of them.

use std::fmt;

use crate::gpu::number::NumberKind;

/// With `-enable-16bit-types`, the names `half` and `min16*` mean the true 16-bit types instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Bool,
    /// An unsuffixed literal, which adapts to its context.
    LiteralInt,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    LiteralFloat,
    Min16Float,
    Float16,
    /// `half` while it has 32 bits. Overloading tells it from `float`.
    Half,
    Float,
    Double,
}

impl Scalar {
    pub const ALL: [Self; 16] = {
        use Scalar::*;
        [
            Bool,
            LiteralInt,
            Min16Int,
            Min16Uint,
            Int16,
            Uint16,
            Int,
            Uint,
            Int64,
            Uint64,
            LiteralFloat,
            Min16Float,
            Float16,
            Half,
            Float,
            Double,
        ]
    };

    /// How the GPU holds it.
    pub const fn kind(self) -> NumberKind {
        match self {
            Self::Bool => NumberKind::Bool,
            Self::Int16 => NumberKind::I16,
            Self::Uint16 => NumberKind::U16,
            Self::LiteralInt | Self::Min16Int | Self::Int => NumberKind::I32,
            Self::Min16Uint | Self::Uint => NumberKind::U32,
            Self::Int64 => NumberKind::I64,
            Self::Uint64 => NumberKind::U64,
            Self::Float16 => NumberKind::F16,
            Self::LiteralFloat | Self::Min16Float | Self::Half | Self::Float => NumberKind::F32,
            Self::Double => NumberKind::F64,
        }
    }

    pub const fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    pub const fn is_min_precision(self) -> bool {
        matches!(self, Self::Min16Int | Self::Min16Uint | Self::Min16Float)
    }

    pub const fn is_float(self) -> bool {
        self.kind().is_float()
    }

    pub const fn is_integer(self) -> bool {
        self.kind().is_integer()
    }

    /// What a literal becomes where nothing asks for another type.
    pub const fn concrete(self) -> Self {
        match self {
            Self::LiteralInt => Self::Int,
            Self::LiteralFloat => Self::Float,
            other => other,
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Min16Int => "min16int",
            Self::Min16Uint => "min16uint",
            Self::Int16 => "int16_t",
            Self::Uint16 => "uint16_t",
            Self::LiteralInt | Self::Int => "int",
            Self::Uint => "uint",
            Self::Int64 => "int64_t",
            Self::Uint64 => "uint64_t",
            Self::Min16Float => "min16float",
            Self::Float16 => "float16_t",
            Self::Half => "half",
            Self::LiteralFloat | Self::Float => "float",
            Self::Double => "double",
        }
    }
}

/// Every count is from 1 to 4. `float`, `float1` and `float1x1` are three types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Scalar,
    Vector(u8),
    Matrix { rows: u8, columns: u8 },
}

impl Shape {
    pub(super) const COUNT: u32 = 21;

    pub const fn components(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Vector(length) => length as u32,
            Self::Matrix { rows, columns } => (rows * columns) as u32,
        }
    }

    /// A scalar for one component, else a vector.
    pub const fn of_length(length: u8) -> Self {
        if length == 1 { Self::Scalar } else { Self::Vector(length) }
    }

    /// Whether it is a matrix to SPIR-V too, where 1xN and Nx1 are vectors.
    pub const fn is_true_matrix(self) -> bool {
        matches!(self, Self::Matrix { rows: 2.., columns: 2.. })
    }

    pub(super) const fn ordinal(self) -> u32 {
        match self {
            Self::Scalar => 0,
            Self::Vector(length) => length as u32,
            Self::Matrix { rows, columns } => (rows * 4 + columns) as u32,
        }
    }

    pub(super) const fn from_ordinal(ordinal: u32) -> Self {
        match ordinal as u8 {
            0 => Self::Scalar,
            length @ 1..=4 => Self::Vector(length),
            other => Self::Matrix { rows: (other - 1) / 4, columns: (other - 1) % 4 + 1 },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Numeric {
    pub scalar: Scalar,
    pub shape: Shape,
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.scalar.name();
        match self.shape {
            Shape::Scalar => f.write_str(name),
            Shape::Vector(length) => write!(f, "{name}{length}"),
            Shape::Matrix { rows, columns } => write!(f, "{name}{rows}x{columns}"),
        }
    }
}
