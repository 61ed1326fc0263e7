//! HLSL's types. They are interned in [`Types`], so two types are the same exactly when their handles are equal.
//!
//! `rules` says which types convert to which, and `builtin` which names the built-in ones have.

mod builtin;
mod direction;
mod object;
pub(crate) mod rules;
mod scalar;
mod spirv;

use rustc_hash::FxHashMap;

pub(crate) use self::{builtin::*, direction::*, object::*, scalar::*, spirv::*};
use crate::base::handle::{Arena, handle};
use crate::base::source::Span;
use crate::gpu::layout::MatrixOrder;
use crate::gpu::raw::{RawRequirements, RawTypeId};
use crate::gpu::resource::BufferKind;
use crate::language::attributes::VariableAttributes;

handle!(
    /// A numeric type's handle is computed from its scalar and shape, so it is never interned.
    Type
);
handle!(StructId);
handle!(EnumId);

const NUMERIC_TYPES: u32 = Scalar::ALL.len() as u32 * Shape::COUNT;

/// The numeric types, by handle.
static NUMERICS: [Numeric; NUMERIC_TYPES as usize] = {
    let (mut all, mut index) = ([Numeric { scalar: Scalar::Bool, shape: Shape::Scalar }; NUMERIC_TYPES as usize], 0);
    while index < NUMERIC_TYPES {
        let scalar = Scalar::ALL[(index / Shape::COUNT) as usize];
        all[index as usize] = Numeric { scalar, shape: Shape::from_ordinal(index % Shape::COUNT) };
        index += 1;
    }
    all
};

impl Type {
    /// The type of what has been reported already. It converts to and from everything, so no error follows on.
    pub const ERROR: Self = Self(NUMERIC_TYPES);
    pub const VOID: Self = Self(NUMERIC_TYPES + 1);
    pub const STRING: Self = Self(NUMERIC_TYPES + 2);
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const INT: Self = Self::scalar(Scalar::Int);
    pub const UINT: Self = Self::scalar(Scalar::Uint);
    pub const FLOAT: Self = Self::scalar(Scalar::Float);

    pub const fn new(scalar: Scalar, shape: Shape) -> Self {
        Self(scalar as u32 * Shape::COUNT + shape.ordinal())
    }

    pub const fn scalar(scalar: Scalar) -> Self {
        Self(scalar as u32 * Shape::COUNT)
    }

    pub const fn vector(scalar: Scalar, length: u8) -> Self {
        Self::new(scalar, Shape::Vector(length))
    }

    pub const fn numeric(self) -> Option<Numeric> {
        if self.0 < NUMERIC_TYPES { Some(NUMERICS[self.0 as usize]) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeKind {
    Error,
    Void,
    String,
    Numeric(Numeric),
    /// An array. It has no length if it is an unbounded array of resources, or the contents of a structured buffer.
    Array {
        element: Type,
        length: Option<u32>,
    },
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
    /// A type that inline SPIR-V declares.
    Spirv(RawTypeId),
}

/// A struct as it is stored: field `i` here is member `i` of its layout and of its IR type.
#[derive(Debug)]
pub(crate) struct Struct {
    /// The name, with its template arguments and without its namespace. It is empty for an unnamed struct.
    pub name: String,
    pub span: Span,
    pub fields: Vec<Field>,
    /// Whether its closing brace has been reached.
    pub is_complete: bool,
    /// An `interface` can be derived from, but nothing can have its type.
    pub is_interface: bool,
    pub summary: Summary,
}

/// What a type holds at any depth, kept so that no question about it walks a struct twice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    /// The number of scalars and objects that an initializer list must give. The count saturates.
    pub leaves: u64,
    /// The number of elements and fields at any depth. Empty structs have these without having leaves.
    pub parts: u64,
    pub depth: u32,
    pub has_precise: bool,
    /// Whether it holds an unnamed bit-field, which counts as a leaf.
    pub has_padding: bool,
    pub has_ray_query: bool,
    pub has_resource: bool,
    pub has_object: bool,
    pub has_data: bool,
    pub has_pointer: bool,
    /// Whether it holds a type that inline SPIR-V declares.
    pub has_spirv: bool,
    /// Whether it holds one that has no size.
    pub has_opaque: bool,
    pub packed: Packed,
}

impl Summary {
    const EMPTY: Self = Self {
        leaves: 0,
        parts: 0,
        depth: 0,
        has_precise: false,
        has_padding: false,
        has_ray_query: false,
        has_resource: false,
        has_object: false,
        has_data: false,
        has_pointer: false,
        has_spirv: false,
        has_opaque: false,
        packed: Packed { size: 0, alignment: 0 },
    };

    /// Whether every leaf is a number.
    pub fn is_numbers(self) -> bool {
        !self.has_object && !self.has_pointer && !self.has_spirv
    }
}

/// The size and alignment in bytes with every scalar at its own alignment, as in C. `sizeof` counts this size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packed {
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub span: Span,
    pub ty: Type,
    /// How a matrix or an array of matrices lies in memory, after modifiers, typedefs, pragmas and flags.
    pub order: MatrixOrder,
    pub kind: FieldKind,
    pub attributes: VariableAttributes,
}

#[derive(Clone, Debug)]
pub(crate) enum FieldKind {
    Plain,
    /// The struct that this one derives from. It is field 0, named after its type.
    Base,
    /// One integer that neighbouring bit-fields share. It is named after the first that has a name.
    Bits(Vec<BitField>),
}

#[derive(Clone, Debug)]
pub(crate) struct BitField {
    pub name: String,
    pub ty: Type,
    pub bits: BitRange,
}

impl BitField {
    pub fn is_padding(&self) -> bool {
        self.name.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BitRange {
    pub offset: u8,
    pub width: u8,
}

#[derive(Debug)]
pub(crate) struct Enum {
    pub name: String,
    pub underlying: Scalar,
    pub is_scoped: bool,
}

pub(crate) struct Types {
    /// The types that follow the numeric ones, in the order of their handles.
    kinds: Vec<TypeKind>,
    interned: FxHashMap<TypeKind, Type>,
    pub structs: Arena<StructId, Struct>,
    pub enums: Arena<EnumId, Enum>,
    pub spirv: SpirvTypes,
    /// What the attributes on a type's aliases ask of a module that uses the type.
    pub requirements: FxHashMap<Type, RawRequirements>,
    /// Before HLSL 2021 a struct converts, with no cast, to another that holds the same scalars.
    pub alike_structs_convert: bool,
}

impl Default for Types {
    fn default() -> Self {
        Self {
            kinds: vec![TypeKind::Error, TypeKind::Void, TypeKind::String],
            interned: FxHashMap::default(),
            structs: Arena::default(),
            enums: Arena::default(),
            spirv: SpirvTypes::default(),
            requirements: FxHashMap::default(),
            alike_structs_convert: false,
        }
    }
}

impl Types {
    pub fn kind(&self, ty: Type) -> TypeKind {
        match ty.0 {
            ..NUMERIC_TYPES => TypeKind::Numeric(NUMERICS[ty.0 as usize]),
            _ => self.kinds.as_slice()[(ty.0 - NUMERIC_TYPES) as usize],
        }
    }

    pub fn len(&self) -> usize {
        NUMERIC_TYPES as usize + self.kinds.len()
    }

    pub fn array(&mut self, element: Type, length: Option<u32>) -> Type {
        if element == Type::ERROR { element } else { self.intern(TypeKind::Array { element, length }) }
    }

    pub fn object(&mut self, object: Object) -> Type {
        self.intern(TypeKind::Object(object))
    }

    /// The qualifiers of a resource, or of an array of resources.
    pub fn qualifiers(&self, ty: Type) -> Qualifiers {
        self.as_object(self.innermost(ty)).map_or(Qualifiers::NONE, Object::qualifiers)
    }

    /// `ty` with these qualifiers in place of its own, if it is a resource or an array of resources.
    pub fn with_qualifiers(&mut self, ty: Type, qualifiers: Qualifiers) -> Type {
        match self.kind(ty) {
            TypeKind::Object(object) => self.object(object.with_qualifiers(qualifiers)),
            TypeKind::Array { element, length } if self.qualifiers(element) != qualifiers => {
                let element = self.with_qualifiers(element, qualifiers);
                self.array(element, length)
            }
            _ => ty,
        }
    }

    /// Whether two types differ in nothing but their qualifiers.
    pub fn are_alike(&self, first: Type, second: Type) -> bool {
        match (self.kind(first), self.kind(second)) {
            _ if first.0 == second.0 => true,
            (TypeKind::Object(first), TypeKind::Object(second)) => first.with_qualifiers(second.qualifiers()) == second,
            (TypeKind::Array { element, length }, TypeKind::Array { element: other, length: other_length }) => {
                length == other_length && self.are_alike(element, other)
            }
            _ => false,
        }
    }

    /// A new struct with no fields yet.
    pub fn declare_struct(&mut self, name: String, span: Span) -> (StructId, Type) {
        let id = self.structs.push(Struct {
            name,
            span,
            fields: Vec::new(),
            is_complete: false,
            is_interface: false,
            summary: Summary::EMPTY,
        });
        (id, self.intern(TypeKind::Struct(id)))
    }

    pub fn complete_struct(&mut self, id: StructId) {
        let mut summary = Summary::EMPTY;
        for field in &self.structs[id].fields {
            let inner = self.summary(field.ty);
            let leaves = if let FieldKind::Bits(parts) = &field.kind { parts.len() as u64 } else { inner.leaves };
            summary.leaves = summary.leaves.saturating_add(leaves);
            summary.parts = summary.parts.saturating_add(inner.parts).saturating_add(1);
            summary.has_precise |= inner.has_precise || field.attributes.precise;
            summary.has_padding |= inner.has_padding
                || matches!(&field.kind, FieldKind::Bits(parts) if parts.iter().any(BitField::is_padding));
            summary.has_ray_query |= inner.has_ray_query;
            summary.depth = summary.depth.max(inner.depth + 1);
            summary.has_resource |= inner.has_resource;
            summary.has_object |= inner.has_object;
            summary.has_data |= inner.has_data;
            summary.has_pointer |= inner.has_pointer;
            summary.has_spirv |= inner.has_spirv;
            summary.has_opaque |= inner.has_opaque;
            let Packed { size, alignment } = summary.packed;
            summary.packed.size = size.next_multiple_of(inner.packed.alignment.max(1)) + inner.packed.size;
            summary.packed.alignment = alignment.max(inner.packed.alignment);
        }
        summary.packed.size = summary.packed.size.next_multiple_of(summary.packed.alignment.max(1));
        self.structs[id].summary = summary;
        self.structs[id].is_complete = true;
    }

    pub fn declare_enum(&mut self, definition: Enum) -> Type {
        let id = self.enums.push(definition);
        self.intern(TypeKind::Enum(id))
    }

    fn intern(&mut self, kind: TypeKind) -> Type {
        *self.interned.entry(kind).or_insert_with(|| {
            self.kinds.push(kind);
            Type(NUMERIC_TYPES + self.kinds.len() as u32 - 1)
        })
    }

    pub fn of_struct(&self, id: StructId) -> Option<Type> {
        self.interned.get(&TypeKind::Struct(id)).copied()
    }

    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        if let TypeKind::Struct(id) = self.kind(ty) { Some(&self.structs[id]) } else { None }
    }

    pub fn as_object(&self, ty: Type) -> Option<Object> {
        if let TypeKind::Object(object) = self.kind(ty) { Some(object) } else { None }
    }

    /// Like [`Type::numeric`], but an enum counts as its underlying integer.
    pub fn arithmetic(&self, ty: Type) -> Option<Numeric> {
        if ty.0 < NUMERIC_TYPES {
            return Some(NUMERICS[ty.0 as usize]);
        }
        match self.kind(ty) {
            TypeKind::Enum(id) => Some(Numeric { scalar: self.enums[id].underlying, shape: Shape::Scalar }),
            _ => None,
        }
    }

    /// Whether `ty` is an array with no length.
    pub fn is_unsized(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { length: None, .. })
    }

    /// Whether `ty` is an array of resources. It can be passed on even without a length, since that only names a global.
    pub fn is_resource_array(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { element, .. } if self.summary(element).has_resource)
    }

    /// Whether `ty` is a matrix or an array of matrices.
    pub fn is_made_of_matrices(&self, ty: Type) -> bool {
        matches!(self.innermost(ty).numeric(), Some(Numeric { shape: Shape::Matrix { .. }, .. }))
    }

    /// `ty` without its array dimensions.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let TypeKind::Array { element, .. } = self.kind(ty) {
            ty = element;
        }
        ty
    }

    /// The type of the first scalar in `ty`, at any depth.
    pub fn first_scalar(&self, ty: Type) -> Option<Scalar> {
        match self.kind(ty) {
            TypeKind::Array { element, .. } => self.first_scalar(element),
            TypeKind::Struct(id) => {
                self.first_scalar(self.structs[id].fields.iter().find(|field| self.summary(field.ty).has_data)?.ty)
            }
            _ => self.arithmetic(ty).map(|numeric| numeric.scalar),
        }
    }

    pub fn summary(&self, ty: Type) -> Summary {
        let data = |Numeric { scalar, shape }| {
            let (leaves, alignment) = (shape.components() as u64, scalar.kind().bytes() as u64);
            Summary { leaves, has_data: true, packed: Packed { size: leaves * alignment, alignment }, ..Summary::EMPTY }
        };
        let one = |scalar| data(Numeric { scalar, shape: Shape::Scalar });
        match self.kind(ty) {
            TypeKind::Numeric(numeric) => data(numeric),
            TypeKind::Error => one(Scalar::Int),
            TypeKind::Enum(id) => one(self.enums[id].underlying),
            TypeKind::Object(Object::BufferPointer { .. }) => Summary { has_pointer: true, ..one(Scalar::Uint64) },
            TypeKind::Void => Summary::EMPTY,
            TypeKind::Spirv(_) => self.spirv_summary(ty),
            TypeKind::String => Summary { leaves: 1, has_object: true, ..Summary::EMPTY },
            TypeKind::Struct(id) => self.structs[id].summary,
            TypeKind::Array { element, length } => {
                let inner = self.summary(element);
                let length = u64::from(length.unwrap_or(1));
                let (leaves, parts) = (inner.leaves.saturating_mul(length), inner.parts.max(1).saturating_mul(length));
                let packed = Packed { size: inner.packed.size.saturating_mul(length), ..inner.packed };
                Summary { leaves, parts, packed, depth: inner.depth + 1, ..inner }
            }
            TypeKind::Object(object) => {
                let has_ray_query = matches!(object, Object::RayQuery { .. });
                Summary {
                    leaves: 1,
                    has_ray_query,
                    has_resource: object.is_resource(),
                    has_object: true,
                    ..Summary::EMPTY
                }
            }
        }
    }

    /// The type as HLSL spells it.
    pub fn name(&self, ty: Type) -> String {
        match self.kind(ty) {
            TypeKind::Error => "?".into(),
            TypeKind::Void => "void".into(),
            TypeKind::String => "string".into(),
            TypeKind::Numeric(numeric) => numeric.to_string(),
            TypeKind::Struct(id) if self.structs[id].name.is_empty() => "struct { ... }".into(),
            TypeKind::Struct(id) => self.structs[id].name.clone(),
            TypeKind::Enum(id) => self.enums[id].name.clone(),
            TypeKind::Spirv(_) => self.spirv_instance(ty).map_or_else(String::new, |instance| self.spell(instance)),
            TypeKind::Object(object) => self.object_name(object),
            TypeKind::Array { .. } => {
                let (mut name, mut outer) = (self.name(self.innermost(ty)), ty);
                while let TypeKind::Array { element, length } = self.kind(outer) {
                    name += &length.map_or("[]".into(), |length| format!("[{length}]"));
                    outer = element;
                }
                name
            }
        }
    }

    fn object_name(&self, object: Object) -> String {
        match object {
            Object::Texture(texture) => format!("{}<{}>", texture.kind.name(), self.name(texture.texel)),
            Object::Sampler { comparison: false } => "SamplerState".into(),
            Object::Sampler { comparison: true } => "SamplerComparisonState".into(),
            Object::Buffer(Buffer { kind: kind @ BufferKind::ByteAddress(_), .. }) => kind.name(),
            Object::Buffer(buffer) => format!("{}<{}>", buffer.kind.name(), self.name(buffer.element)),
            Object::AccelerationStructure => "RaytracingAccelerationStructure".into(),
            Object::RayQuery { flags } => format!("RayQuery<{flags}>"),
            Object::Patch { is_output, element, length } => {
                format!("{}Patch<{}, {length}>", if is_output { "Output" } else { "Input" }, self.name(element))
            }
            Object::Stream { topology, element } => format!("{topology:?}Stream<{}>", self.name(element)),
            Object::HeapEntry(heap) => format!("{heap:?}DescriptorHeap[...]"),
            Object::BufferPointer { pointee, .. } => format!("vk::BufferPointer<{}>", self.name(pointee)),
        }
    }
}
