//! The IR's types. All but structs are interned, so two are the same exactly when their handles are equal.

use rustc_hash::FxHashMap;

use crate::base::handle::{Arena, handle};
use crate::gpu::number::NumberKind;
use crate::gpu::raw::RawTypeId;
use crate::gpu::resource::{Access, BufferKind, TextureKind};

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

    pub const fn scalar(kind: NumberKind) -> Self {
        Self(kind as u32 * 4)
    }

    /// A scalar where `length` is 1.
    pub const fn vector(kind: NumberKind, length: u8) -> Self {
        Self(kind as u32 * 4 + length as u32 - 1)
    }

    /// A scalar is one lane.
    pub const fn lanes(self) -> Option<Lanes> {
        if self.0 < VECTOR_TYPES {
            Some(Lanes { kind: NumberKind::ALL[self.0 as usize / 4], count: self.0 as u8 % 4 + 1 })
        } else {
            None
        }
    }

    pub const fn has_lanes(self) -> bool {
        self.0 < VECTOR_TYPES
    }

    pub const fn is_vector(self) -> bool {
        self.0 < VECTOR_TYPES && self.0 & 3 != 0
    }

    /// The number of lanes of a scalar or vector.
    pub const fn lane_count(self) -> u8 {
        (self.0 & 3) as u8 + 1
    }

    /// The kind of number in a scalar or vector.
    pub const fn lane_kind(self) -> NumberKind {
        NumberKind::ALL[self.0 as usize / 4]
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
    /// An array with no length is a buffer's contents or a global array of resources. Only the second is ever loaded
    /// whole.
    Array {
        element: Type,
        length: Option<u32>,
    },
    Struct(StructId),
    Pointer(Type),
    Handle(Handle),
    /// A type that inline SPIR-V declares, in [`super::Module::raw_types`]. It has no parts, and only
    /// [`super::Op::Inline`] computes with it.
    Raw(RawTypeId),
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
    /// The alignment that WGSL must be told, where the member has taken the place of one that had more.
    pub alignment: Option<u32>,
}

impl Member {
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty, alignment: None }
    }
}

/// What a type holds at any depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    /// How many scalars, vectors, matrices and handles. It saturates.
    pub leaves: u32,
    /// The same, where an array counts as one element.
    pub pieces: u32,
    pub has_handle: bool,
}

impl Summary {
    const LEAF: Self = Self { leaves: 1, pieces: 1, has_handle: false };
}

pub(crate) struct Types {
    kinds: Arena<Type, TypeKind>,
    summaries: Vec<Summary>,
    /// The pointer to each type, once there is one.
    pointers: Vec<Option<Type>>,
    pairs: FxHashMap<[Type; 2], Type>,
    #[cfg_attr(not(feature = "wgsl"), expect(dead_code))]
    atomics: Vec<Type>,
    interned: FxHashMap<TypeKind, Type>,
    pub structs: Arena<StructId, Struct>,
    /// The most members of any struct.
    pub most_members: usize,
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
        let (summaries, pointers) = (vec![Summary::LEAF; kinds.len()], vec![None; kinds.len()]);
        let (pairs, atomics, interned, structs) = Default::default();
        Self { kinds, summaries, pointers, pairs, atomics, interned, structs, most_members: 0 }
    }
}

impl Types {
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
        if let Some(known) = self.pointers.as_slice()[pointee.0 as usize] {
            return known;
        }
        let pointer = self.push(TypeKind::Pointer(pointee));
        self.pointers[pointee.0 as usize] = Some(pointer);
        pointer
    }

    pub fn handle(&mut self, handle: Handle) -> Type {
        self.intern(TypeKind::Handle(handle))
    }

    pub fn raw(&mut self, id: RawTypeId) -> Type {
        self.intern(TypeKind::Raw(id))
    }

    /// Declares a new struct type at each call.
    pub fn structure(&mut self, definition: Struct) -> Type {
        self.most_members = self.most_members.max(definition.members.len());
        let id = self.structs.push(definition);
        self.push(TypeKind::Struct(id))
    }

    /// The struct that instructions with two results return.
    pub fn pair(&mut self, first: Type, second: Type) -> Type {
        if let Some(known) = self.pairs.get(&[first, second]) {
            return *known;
        }
        let members = [first, second].map(|ty| Member::new("", ty)).into();
        let pair = self.structure(Struct { name: "Pair".into(), members });
        self.pairs.insert([first, second], pair);
        pair
    }

    /// A struct of one `scalar`, which stands for WGSL's `atomic<T>`.
    #[cfg(feature = "wgsl")]
    pub fn atomic(&mut self, scalar: Type) -> Type {
        if let Some(&known) = self.atomics.iter().find(|&&atomic| self.part(atomic, 0) == scalar) {
            return known;
        }
        let atomic = self.structure(Struct { name: "Atomic".into(), members: vec![Member::new("value", scalar)] });
        self.atomics.push(atomic);
        atomic
    }

    #[cfg(feature = "wgsl")]
    pub fn is_atomic(&self, ty: Type) -> bool {
        self.atomics.contains(&ty)
    }

    fn intern(&mut self, kind: TypeKind) -> Type {
        if let Some(known) = self.interned.get(&kind) {
            return *known;
        }
        let ty = self.push(kind);
        self.interned.insert(kind, ty);
        ty
    }

    fn push(&mut self, kind: TypeKind) -> Type {
        let mut summary = Summary::LEAF;
        match kind {
            TypeKind::Handle(_) => summary.has_handle = true,
            TypeKind::Array { element, length } => {
                summary = self.summary(element);
                summary.leaves = summary.leaves.max(1).saturating_mul(length.unwrap_or(u32::MAX));
            }
            TypeKind::Struct(id) => {
                (summary.leaves, summary.pieces) = (0, 0);
                for member in &self.structs[id].members {
                    let inner = self.summary(member.ty);
                    summary.leaves = summary.leaves.saturating_add(inner.leaves.max(1));
                    summary.pieces = summary.pieces.saturating_add(inner.pieces.max(1));
                    summary.has_handle |= inner.has_handle;
                }
            }
            _ => {}
        }
        self.summaries.push(summary);
        self.pointers.push(None);
        self.kinds.push(kind)
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn summary(&self, ty: Type) -> Summary {
        self.summaries.as_slice()[ty.0 as usize]
    }

    /// Whether `ty` is an array or a struct.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        ty.0 > VECTOR_TYPES && matches!(self.kinds[ty], TypeKind::Array { .. } | TypeKind::Struct(_))
    }

    pub fn as_handle(&self, ty: Type) -> Option<Handle> {
        if let TypeKind::Handle(handle) = self.kinds[ty] { Some(handle) } else { None }
    }

    /// Whether `ty` is a rasterizer-ordered view.
    pub fn is_ordered_view(&self, ty: Type) -> bool {
        match self.as_handle(ty) {
            Some(Handle::Image { kind, .. }) => kind.access == Access::RasterizerOrdered,
            Some(Handle::Buffer { kind: BufferKind::Structured(access) | BufferKind::ByteAddress(access), .. }) => {
                access == Access::RasterizerOrdered
            }
            _ => false,
        }
    }

    /// `ty` without its array dimensions.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let TypeKind::Array { element, .. } = self.kind(ty) {
            ty = element;
        }
        ty
    }

    /// `innermost`, in the array dimensions of `ty`.
    pub fn with_innermost(&mut self, ty: Type, innermost: Type) -> Type {
        let TypeKind::Array { element, length } = self.kind(ty) else { return innermost };
        let element = self.with_innermost(element, innermost);
        self.array(element, length)
    }

    /// The scalar or vector that `ty` is, or that it is an array or matrix of.
    pub fn first_lanes(&self, ty: Type) -> Option<Type> {
        let innermost = self.innermost(ty);
        match self.kind(innermost) {
            TypeKind::Matrix { row, .. } => Some(row),
            _ => innermost.has_lanes().then_some(innermost),
        }
    }

    /// What `ty`, which must be a pointer, points to.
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

    /// The type of a composite's part. Only a struct's depends on `index`.
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match self.kind(ty) {
            TypeKind::Vector(kind, _) => Type::scalar(kind),
            TypeKind::Matrix { row: part, .. } | TypeKind::Array { element: part, .. } => part,
            TypeKind::Struct(id) => self.structs[id].members[index as usize].ty,
            other => unreachable!("{other:?} has no parts"),
        }
    }
}
