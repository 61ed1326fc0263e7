//! The public description of a buffer's contents: types with their sizes, offsets and strides.
//!
//! These types hold no handle into the compiler. A struct is an index into [`Reflection::structs`].

use super::{Memory, Reflection};
use crate::gpu::number::{Number, NumberKind};

/// A type as it lies in memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Data {
    /// Its size in bytes. Under Direct3D's rules that ends with the last scalar, and another member may follow at once.
    pub size: u32,
    /// What it is.
    pub kind: DataKind,
    /// For a scalar that HLSL declares as an enum, an index into [`Reflection::enums`].
    pub enumeration: Option<usize>,
    /// For an address, an index into [`Reflection::pointees`]. It is `None` if the pointee is too large for any buffer.
    pub pointee: Option<usize>,
}

impl Data {
    pub(super) fn new(size: u32, kind: DataKind) -> Self {
        Self { size, kind, enumeration: None, pointee: None }
    }

    /// The type of its scalars, unless it holds a struct, an address or plain bytes.
    pub fn scalar(&self) -> Option<Scalar> {
        match self.innermost().kind {
            DataKind::Scalar(scalar) | DataKind::Vector(scalar, _) | DataKind::Matrix { scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    /// The type without its array dimensions.
    pub fn innermost(&self) -> &Self {
        if let DataKind::Array { element, .. } = &self.kind { element.innermost() } else { self }
    }
}

/// What a `vk::BufferPointer` points to. Pointees may lead back to themselves, as in a linked list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pointee {
    /// Its type.
    pub data: Data,
    /// A hash of its names and layout, and those of the types that it leads to.
    #[doc(hidden)]
    pub signature: u64,
}

/// A struct that lies in memory though no descriptor names it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unbound {
    /// Where it lies, which decides its layout.
    pub memory: Memory,
    /// Its type, which is always a struct.
    pub data: Data,
}

/// The shape of a [`Data`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DataKind {
    /// A scalar or an enum.
    Scalar(Scalar),
    /// A vector of this many components, with nothing between them.
    Vector(Scalar, u8),
    /// A matrix, with rows and columns as HLSL counts them.
    #[non_exhaustive]
    Matrix {
        /// The type of its components.
        scalar: Scalar,
        /// Its rows.
        rows: u8,
        /// Its columns.
        columns: u8,
        /// Whether it is stored a row at a time, not a column.
        row_major: bool,
        /// The bytes from one row or column to the next.
        stride: u32,
    },
    /// An array.
    #[non_exhaustive]
    Array {
        /// The type of its elements.
        element: Box<Data>,
        /// How many there are.
        length: u32,
        /// The bytes from one to the next.
        stride: u32,
    },
    /// An index into [`Reflection::structs`].
    Struct(usize),
    /// A `vk::BufferPointer`: a 64-bit device address.
    Address,
    /// A type of inline SPIR-V, of which only the size is known.
    Bytes,
}

/// How a scalar is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// A `bool`, which takes four bytes. Any value but zero is true.
    Bool,
    /// `int16_t`.
    I16,
    /// `uint16_t`.
    U16,
    /// `int`.
    I32,
    /// `uint`.
    U32,
    /// `int64_t`.
    I64,
    /// `uint64_t`.
    U64,
    /// `float16_t`.
    F16,
    /// `float`.
    F32,
    /// `double`.
    F64,
}

impl Scalar {
    /// Its size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Its name in HLSL.
    pub fn name(self) -> &'static str {
        ["bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "float16_t", "float", "double"]
            [self as usize]
    }

    /// The value that has these bits, in the fewest digits that read back as it.
    pub fn spell(self, bits: u64) -> String {
        Number::from_bits(NumberKind::ALL[self as usize], bits).to_string()
    }

    pub(super) fn of(kind: NumberKind) -> Self {
        use Scalar::*;
        [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64][kind as usize]
    }
}

/// A struct, or the members of a `cbuffer`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Struct {
    /// Its name in HLSL. An anonymous struct is named after the first variable that has it.
    pub name: String,
    /// Its comment.
    pub documentation: Option<String>,
    /// Its size in bytes.
    pub size: u32,
    /// Its members in the order of their declarations, which need not be the order of their offsets.
    pub members: Vec<Member>,
}

/// A member of a [`Struct`]. A base struct is a member too, named after its type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Its name in HLSL.
    pub name: String,
    /// Its comment.
    pub documentation: Option<String>,
    /// Its offset in bytes from the start of the struct.
    pub offset: u32,
    /// Its type.
    pub data: Data,
    /// The bit-fields that share this integer, if it holds any. It is then named after the first.
    pub bit_fields: Vec<BitField>,
}

/// A bit-field, which takes some of the bits of a [`Member`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BitField {
    /// Its name in HLSL.
    pub name: String,
    /// Its lowest bit.
    pub offset: u8,
    /// How many bits it has.
    pub width: u8,
}

impl Reflection {
    /// The type as HLSL would spell it: `row_major float3x4[2]`.
    pub fn type_name(&self, data: &Data) -> String {
        let (mut innermost, mut dimensions) = (data, String::new());
        while let DataKind::Array { element, length, .. } = &innermost.kind {
            dimensions += &format!("[{length}]");
            innermost = element;
        }
        let name = match innermost.kind {
            DataKind::Scalar(scalar) => scalar.name().into(),
            DataKind::Vector(scalar, length) => format!("{}{length}", scalar.name()),
            DataKind::Matrix { scalar, rows, columns, row_major, .. } => {
                let order = if row_major && rows > 1 && columns > 1 { "row_major " } else { "" };
                format!("{order}{}{rows}x{columns}", scalar.name())
            }
            DataKind::Struct(index) => self.structs[index].name.clone(),
            DataKind::Bytes => "vk::SpirvType".into(),
            DataKind::Array { .. } | DataKind::Address => match innermost.pointee {
                Some(index) => format!("vk::BufferPointer<{}>", self.type_name(&self.pointees[index].data)),
                None => "vk::BufferPointer".into(),
            },
        };
        name + &dimensions
    }
}
