//! A module's types, with their sizes, layouts and the names of their members.

use std::collections::HashMap;

use rspirv::spirv::{Op, StorageClass};

use super::Shape;

/// The SPIR-V id of a type.
pub(crate) type TypeId = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScalarKind {
    Bool,
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
pub(crate) struct Scalar {
    pub kind: ScalarKind,
    pub bits: u32,
}

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self.kind, ScalarKind::Float)
    }
}

#[derive(Clone)]
pub(crate) enum Type {
    Scalar(Scalar),
    Vector {
        element: TypeId,
        length: u32,
    },
    Matrix {
        column: TypeId,
        length: u32,
    },
    /// The array that ends a buffer has no length.
    Array {
        element: TypeId,
        length: Option<u32>,
        stride: u64,
    },
    Struct(Vec<Member>),
    Pointer {
        class: StorageClass,
        pointee: TypeId,
    },
    Image {
        shape: Shape,
        texel: Scalar,
    },
    Sampler,
    SampledImage(TypeId),
    /// `void`, a function, or something that cannot be run.
    Other(Op),
}

#[derive(Clone)]
pub(crate) struct Member {
    pub ty: TypeId,
    /// How many scalars come before it.
    pub first: u64,
    pub decorations: Decorations,
}

/// What is said about an id, or about a member of a struct.
#[derive(Clone, Default)]
pub(crate) struct Decorations {
    pub name: String,
    pub offset: u64,
    pub array_stride: u64,
    pub matrix_stride: u64,
    pub is_row_major: bool,
    pub is_coherent: bool,
    pub set: u32,
    pub binding: u32,
    pub builtin: Option<u32>,
    pub constant_id: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Types {
    /// Each type, with the number of scalars in it.
    declared: HashMap<TypeId, (Type, u64)>,
}

impl Types {
    pub fn declare(&mut self, id: TypeId, ty: Type) {
        let size = match &ty {
            Type::Scalar(_) | Type::Pointer { .. } => 1,
            Type::Vector { element, length }
            | Type::Matrix { column: element, length }
            | Type::Array { element, length: Some(length), .. } => self.size(*element).saturating_mul((*length).into()),
            Type::Struct(members) => members.last().map_or(0, |last| last.first.saturating_add(self.size(last.ty))),
            _ => 0,
        };
        self.declared.insert(id, (ty, size));
    }

    pub fn get(&self, id: TypeId) -> &Type {
        self.declared.get(&id).map_or(&Type::Other(Op::Nop), |(ty, _)| ty)
    }

    /// How many scalars it holds.
    pub fn size(&self, id: TypeId) -> u64 {
        self.declared.get(&id).map_or(0, |(_, size)| *size)
    }

    /// Its first scalar. A device address counts as a 64-bit integer.
    pub fn scalar(&self, id: TypeId) -> Scalar {
        match self.get(id) {
            Type::Scalar(scalar) => *scalar,
            _ => match self.part(id, 0) {
                Some((first, _)) => self.scalar(first),
                None => Scalar { kind: ScalarKind::Unsigned, bits: 64 },
            },
        }
    }

    /// The type of a composite's part, and how many scalars come before it.
    pub fn part(&self, id: TypeId, index: u32) -> Option<(TypeId, u64)> {
        match *self.get(id) {
            Type::Vector { element, length }
            | Type::Matrix { column: element, length }
            | Type::Array { element, length: Some(length), .. } => {
                (index < length).then(|| (element, self.size(element).saturating_mul(index.into())))
            }
            Type::Struct(ref members) => members.get(index as usize).map(|member| (member.ty, member.first)),
            _ => None,
        }
    }

    /// The way to what lies at `offset` in a value, such as `[17].color`. The offset counts bytes or scalars.
    pub fn path(&self, id: TypeId, offset: u64, counts_bytes: bool) -> String {
        match self.get(id) {
            Type::Array { element, stride, .. } => {
                let stride = if counts_bytes { *stride } else { self.size(*element) }.max(1);
                format!("[{}]{}", offset / stride, self.path(*element, offset % stride, counts_bytes))
            }
            Type::Struct(members) => {
                let start = |member: &Member| if counts_bytes { member.decorations.offset } else { member.first };
                let holder = members.iter().filter(|member| start(member) <= offset).max_by_key(|member| start(member));
                holder
                    .map_or_else(String::new, |it| it.selector() + &self.path(it.ty, offset - start(it), counts_bytes))
            }
            _ => String::new(),
        }
    }
}

impl Member {
    /// How HLSL names it after its struct. The member that holds a buffer's array has no name.
    pub fn selector(&self) -> String {
        if self.decorations.name.is_empty() { String::new() } else { format!(".{}", self.decorations.name) }
    }
}
