//! The IR's types, interned.

use rustc_hash::FxHashMap;

use crate::constant::NumberKind;
use crate::handle::{Arena, handle};
use crate::types::{BufferKind, TextureKind};

handle!(
    /// The handles of scalars and vectors are computed, so they need no table.
    Type
);
handle!(StructId);

const VECTOR_TYPES: u32 = NumberKind::ALL.len() as u32 * 4;

impl Type {
    pub const VOID: Self = Self(VECTOR_TYPES);
    pub const BOOL: Self = Self::scalar(NumberKind::Bool);
    pub const I32: Self = Self::scalar(NumberKind::I32);
    pub const U32: Self = Self::scalar(NumberKind::U32);
    pub const U64: Self = Self::scalar(NumberKind::U64);
    pub const F32: Self = Self::scalar(NumberKind::F32);

    #[inline(always)]
    pub const fn scalar(kind: NumberKind) -> Self {
        Self(kind as u32 * 4)
    }

    /// A scalar where `length` is 1.
    #[inline(always)]
    pub const fn vector(kind: NumberKind, length: u8) -> Self {
        Self(kind as u32 * 4 + length as u32 - 1)
    }

    /// A scalar is one lane.
    #[inline(always)]
    pub const fn lanes(self) -> Option<Lanes> {
        if self.0 < VECTOR_TYPES {
            Some(Lanes { kind: NumberKind::ALL[self.0 as usize / 4], count: self.0 as u8 % 4 + 1 })
        } else {
            None
        }
    }

    /// The scalar or vector of `kind` with as many lanes as this one.
    pub const fn with_kind(self, kind: NumberKind) -> Self {
        Self::vector(kind, (self.0 % 4) as u8 + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lanes {
    pub kind: NumberKind,
    pub count: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeKind {
    Void,
    Scalar(NumberKind),
    Vector(NumberKind, u8),
    /// HLSL's rows, which are SPIR-V's columns. Floats only: other matrices are arrays of their rows.
    Matrix {
        row: Type,
        rows: u8,
    },
    /// No length: a buffer's contents or a global array of resources. Only the second is ever loaded whole.
    Array {
        element: Type,
        length: Option<u32>,
    },
    Struct(StructId),
    Pointer(Type),
    Handle(Handle),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Handle {
    /// `texel` has 32 or 64 bits. The format follows from the global.
    Image {
        kind: TextureKind,
        texel: NumberKind,
    },
    Sampler,
    /// `contents` is an array with no length, or for a constant or texture buffer a struct.
    Buffer {
        kind: BufferKind,
        contents: Type,
    },
    AccelerationStructure,
    RayQuery,
}

#[derive(Debug)]
pub(crate) struct Struct {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub name: String,
    pub ty: Type,
}

pub(crate) struct Types {
    kinds: Arena<Type, TypeKind>,
    interned: FxHashMap<TypeKind, Type>,
    pub structs: Arena<StructId, Struct>,
}

impl Default for Types {
    fn default() -> Self {
        let mut kinds = Arena::default();
        for kind in NumberKind::ALL {
            kinds.push(TypeKind::Scalar(kind));
            for length in 2..=4 {
                kinds.push(TypeKind::Vector(kind, length));
            }
        }
        kinds.push(TypeKind::Void);
        Self { kinds, interned: FxHashMap::default(), structs: Arena::default() }
    }
}

impl Types {
    #[inline(always)]
    pub fn kind(&self, ty: Type) -> TypeKind {
        self.kinds[ty]
    }

    /// A float matrix, or else an array of rows.
    pub fn matrix(&mut self, kind: NumberKind, rows: u8, columns: u8) -> Type {
        let row = Type::vector(kind, columns);
        if kind.is_float() { self.intern(TypeKind::Matrix { row, rows }) } else { self.array(row, Some(rows.into())) }
    }

    pub fn array(&mut self, element: Type, length: Option<u32>) -> Type {
        self.intern(TypeKind::Array { element, length })
    }

    pub fn pointer(&mut self, pointee: Type) -> Type {
        self.intern(TypeKind::Pointer(pointee))
    }

    pub fn handle(&mut self, handle: Handle) -> Type {
        self.intern(TypeKind::Handle(handle))
    }

    /// A new type at each call.
    pub fn structure(&mut self, definition: Struct) -> Type {
        let id = self.structs.push(definition);
        self.kinds.push(TypeKind::Struct(id))
    }

    /// The struct that instructions with two results return.
    pub fn pair(&mut self, first: Type, second: Type) -> Type {
        let is_it =
            |members: &[Member]| matches!(members, [a, b] if a.ty == first && b.ty == second && a.name.is_empty());
        let known = self
            .kinds
            .iter()
            .find(|(_, kind)| matches!(kind, TypeKind::Struct(id) if is_it(&self.structs[*id].members)));
        if let Some((ty, _)) = known {
            return ty;
        }
        let members = [first, second].map(|ty| Member { name: String::new(), ty }).into();
        self.structure(Struct { name: "Pair".into(), members })
    }

    fn intern(&mut self, kind: TypeKind) -> Type {
        *self.interned.entry(kind).or_insert_with(|| self.kinds.push(kind))
    }

    /// `ty` must be a pointer.
    pub fn pointee(&self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Pointer(pointee) => pointee,
            other => unreachable!("{other:?} is no pointer"),
        }
    }

    /// How many lanes, rows, elements or members `ty` has. 0 for what is no composite, or has no length.
    pub fn part_count(&self, ty: Type) -> u32 {
        match self.kind(ty) {
            TypeKind::Vector(_, count) | TypeKind::Matrix { rows: count, .. } => count.into(),
            TypeKind::Array { length, .. } => length.unwrap_or(0),
            TypeKind::Struct(id) => self.structs[id].members.len() as u32,
            _ => 0,
        }
    }

    /// `ty` must be a composite. Only a struct looks at `index`.
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match self.kind(ty) {
            TypeKind::Vector(kind, _) => Type::scalar(kind),
            TypeKind::Matrix { row: part, .. } | TypeKind::Array { element: part, .. } => part,
            TypeKind::Struct(id) => self.structs[id].members[index as usize].ty,
            other => unreachable!("{other:?} has no parts"),
        }
    }
}
