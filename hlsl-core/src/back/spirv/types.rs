//! Declares SPIR-V's types and constants for the IR's values, which have no layout. Each is declared once, at its first
//! use.

use rspirv::dr::Operand;
use spirv::{Capability, Dim, ImageFormat, Op, StorageClass, Word};

use super::layouts::Layouts;
use super::narrow::KnownWidths;
use super::raw::RawTypes;
use super::requirements::Requirements;
use super::source_map::Provenance;
use super::tables;
use super::writer::{Writer, ids};
use crate::gpu::number::{Number, NumberKind};
use crate::gpu::resource::{Access, Dimension, TextureKind};
use crate::ir::{self, ConstantId, ConstantKind, Type, TypeKind};

/// SPIR-V's own limits.
const MOST_MEMBERS: usize = 16_383;
const DEEPEST_STRUCT: u32 = 255;

/// The writer, with what declaring a type needs.
pub(super) struct Declarations<'m> {
    pub ir: &'m ir::Module,
    pub writer: Writer,
    pub requirements: Requirements,
    pub layouts: Layouts,
    pub widths: KnownWidths,
    pub raw: RawTypes,
    pub provenance: Provenance,
    /// The id of each, which is 0 until it is declared.
    types: Vec<Word>,
    constants: Vec<Word>,
    small_numbers: [Word; 16],
    /// For the id of each declared struct, how many structs deep it is.
    depths: rustc_hash::FxHashMap<Word, u32>,
    pub has_too_large_struct: bool,
}

impl<'m> Declarations<'m> {
    pub fn new(ir: &'m ir::Module, requirements: Requirements) -> Self {
        Self {
            ir,
            writer: Writer::new(),
            requirements,
            layouts: Layouts::default(),
            widths: KnownWidths::default(),
            raw: RawTypes::default(),
            provenance: Provenance::default(),
            types: vec![0; ir.types.len()],
            constants: vec![0; ir.constants.list.len()],
            small_numbers: [0; 16],
            depths: Default::default(),
            has_too_large_struct: false,
        }
    }

    pub fn ty(&mut self, ty: Type) -> Word {
        if self.types.as_slice()[ty.0 as usize] == 0 {
            self.types[ty.0 as usize] = self.declare_type(ty);
        }
        self.types.as_slice()[ty.0 as usize]
    }

    fn declare_type(&mut self, ty: Type) -> Word {
        match self.ir.types.kind(ty) {
            TypeKind::Void => self.writer.intern(Op::TypeVoid, None, &[]),
            TypeKind::Scalar(kind) => self.scalar(kind),
            TypeKind::Vector(kind, count) => {
                let lane = self.ty(Type::scalar(kind));
                self.writer.intern(Op::TypeVector, None, &[lane, count.into()])
            }
            TypeKind::Matrix { row, rows } => self.matrix(row, rows),
            TypeKind::Array { element, length } => {
                let element = self.ty(element);
                self.array(element, length.or(Some(1)), None)
            }
            TypeKind::Struct(id) => {
                let definition = &self.ir.types.structs[id];
                let members: Vec<_> = definition.members.iter().map(|member| self.ty(member.ty)).collect();
                let structure = self.structure(&definition.name, &members);
                for (member, index) in definition.members.iter().zip(0..) {
                    self.writer.name_member(structure, index, &member.name);
                }
                structure
            }
            TypeKind::Raw(id) => self.raw_type(id),
            // After legalization, a handle can only be an unused member, so any type will do.
            TypeKind::Handle(_) | TypeKind::Pointer(_) => self.ty(Type::U32),
        }
    }

    fn scalar(&mut self, kind: NumberKind) -> Word {
        match kind {
            NumberKind::I16 | NumberKind::U16 => self.requirements.capability(Capability::Int16),
            NumberKind::I64 | NumberKind::U64 => self.requirements.capability(Capability::Int64),
            NumberKind::F16 => self.requirements.capability(Capability::Float16),
            NumberKind::F64 => self.requirements.capability(Capability::Float64),
            _ => {}
        }
        match kind {
            NumberKind::Bool => self.writer.intern(Op::TypeBool, None, &[]),
            _ if kind.is_float() => self.writer.intern(Op::TypeFloat, None, &[kind.bits()]),
            _ => self.writer.intern(Op::TypeInt, None, &[kind.bits(), kind.is_signed().into()]),
        }
    }

    pub fn matrix(&mut self, row: Type, rows: u8) -> Word {
        let row = self.ty(row);
        self.writer.intern(Op::TypeMatrix, None, &[row, rows.into()])
    }

    pub fn array(&mut self, element: Word, length: Option<u32>, stride: Option<u32>) -> Word {
        let array = match length {
            Some(length) => {
                let length = self.u32(length.max(1));
                self.writer.intern_with_stride(Op::TypeArray, None, &[element, length], stride)
            }
            None => self.writer.intern_with_stride(Op::TypeRuntimeArray, None, &[element], stride),
        };
        if let Some(&depth) = self.depths.get(&element) {
            self.depths.insert(array, depth);
        }
        array
    }

    /// Declares a new struct type at each call.
    pub fn structure(&mut self, name: &str, members: &[Word]) -> Word {
        let depth = 1 + members.iter().filter_map(|member| self.depths.get(member)).max().unwrap_or(&0);
        self.has_too_large_struct |= members.len() > MOST_MEMBERS || depth > DEEPEST_STRUCT;
        let structure = self.writer.declare(Op::TypeStruct, None, ids(members));
        self.writer.name(structure, name);
        self.depths.insert(structure, depth);
        structure
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.writer.intern(Op::TypePointer, None, &[class as Word, pointee])
    }

    /// `is_depth` is 0 for no, 1 for yes and 2 for unknown.
    pub fn image(&mut self, kind: TextureKind, texel: NumberKind, format: ImageFormat, is_depth: u32) -> Word {
        use Capability::*;
        let is_storage = kind.access != Access::Read;
        let pick = |sampled, storage| if is_storage { storage } else { sampled };
        let (dimension, capability) = match kind.dimension {
            Dimension::D1 => (Dim::Dim1D, pick(Sampled1D, Image1D)),
            Dimension::D2 if kind.multisampled => (Dim::Dim2D, pick(Shader, StorageImageMultisample)),
            Dimension::D2 => (Dim::Dim2D, Shader),
            Dimension::D3 => (Dim::Dim3D, Shader),
            Dimension::Cube if kind.arrayed => (Dim::DimCube, pick(SampledCubeArray, ImageCubeArray)),
            Dimension::Cube => (Dim::DimCube, Shader),
            Dimension::Buffer => (Dim::DimBuffer, pick(SampledBuffer, ImageBuffer)),
            Dimension::Subpass => (Dim::DimSubpassData, InputAttachment),
        };
        self.requirements.capability(capability);
        self.requirements.capabilities(tables::capabilities_of_format(format));
        if is_storage && kind.multisampled && kind.arrayed {
            self.requirements.capability(ImageMSArray);
        }
        if texel.bits() == 64 {
            self.requirements.capability(Int64ImageEXT);
        }
        let sampled = if is_storage || kind.dimension == Dimension::Subpass { 2 } else { 1 };
        let texel = self.ty(Type::scalar(texel));
        let operands = [
            texel,
            dimension as Word,
            is_depth,
            kind.arrayed.into(),
            kind.multisampled.into(),
            sampled,
            format as Word,
        ];
        self.writer.intern(Op::TypeImage, None, &operands)
    }

    /// An undefined constant is written as zero, unless its type is one of inline SPIR-V, which may have no zero.
    pub fn constant(&mut self, constant: ConstantId) -> Word {
        if self.constants.as_slice()[constant.0 as usize] == 0 {
            self.constants[constant.0 as usize] = self.declare_constant(constant);
        }
        self.constants.as_slice()[constant.0 as usize]
    }

    fn declare_constant(&mut self, constant: ConstantId) -> Word {
        let ir::Constant { ty, kind } = &self.ir.constants.list[constant];
        match kind {
            ConstantKind::Number(number) => self.number(*number),
            ConstantKind::Composite(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.constant(*part)).collect();
                let ty = self.ty(*ty);
                self.writer.intern(Op::ConstantComposite, Some(ty), &parts)
            }
            ConstantKind::Zero | ConstantKind::Undefined if ty.has_lanes() => {
                self.filled(*ty, Number::zero(ty.lane_kind()))
            }
            ConstantKind::Undefined if matches!(self.ir.types.kind(*ty), TypeKind::Raw(_)) => {
                let ty = self.ty(*ty);
                self.writer.intern(Op::Undef, Some(ty), &[])
            }
            ConstantKind::Zero | ConstantKind::Undefined => {
                let ty = self.ty(*ty);
                self.writer.intern(Op::ConstantNull, Some(ty), &[])
            }
        }
    }

    pub fn number(&mut self, number: Number) -> Word {
        let ty = Some(self.ty(Type::scalar(number.kind)));
        match number.kind {
            NumberKind::Bool => {
                self.writer.intern(if number.bits != 0 { Op::ConstantTrue } else { Op::ConstantFalse }, ty, &[])
            }
            _ => self.writer.intern(Op::Constant, ty, &literal_words(number)),
        }
    }

    pub fn specialization(&mut self, default: Number) -> Word {
        let ty = Some(self.ty(Type::scalar(default.kind)));
        match default.kind {
            NumberKind::Bool if default.bits != 0 => self.writer.declare(Op::SpecConstantTrue, ty, Vec::new()),
            NumberKind::Bool => self.writer.declare(Op::SpecConstantFalse, ty, Vec::new()),
            _ => self.writer.declare(
                Op::SpecConstant,
                ty,
                literal_words(default).into_iter().map(Operand::LiteralBit32).collect(),
            ),
        }
    }

    pub fn u32(&mut self, value: u32) -> Word {
        if value < 16 && self.small_numbers[value as usize] != 0 {
            return self.small_numbers[value as usize];
        }
        let id = self.number(Number::u32(value));
        if value < 16 {
            self.small_numbers[value as usize] = id;
        }
        id
    }

    /// `number` in every lane of `ty`.
    pub fn filled(&mut self, ty: Type, number: Number) -> Word {
        let lane = self.number(number);
        if !ty.is_vector() {
            return lane;
        }
        let vector = self.ty(ty);
        self.writer.intern(Op::ConstantComposite, Some(vector), &[lane; 4][..ty.lane_count().into()])
    }
}

/// A number as SPIR-V spells it, where a narrow one is extended by its sign.
pub(super) fn literal_words(number: Number) -> Vec<Word> {
    match number.kind {
        NumberKind::I16 => vec![number.as_i64() as Word],
        kind if kind.bits() == 64 => vec![number.bits as Word, (number.bits >> 32) as Word],
        _ => vec![number.bits as Word],
    }
}
