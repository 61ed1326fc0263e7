//! Translates HLSL's types into the IR's.

use crate::base::handle::Handle;
use crate::gpu::number::NumberKind;
use crate::ir;
use crate::language::types::{Numeric, Object, Shape, Texture, Type, TypeKind, Types};

/// A vector or matrix of one component is a scalar, and a 1xN or Nx1 matrix a vector. An enum is its integer, a
/// patch an array, a stream its `u32` index, a heap entry its `u32` index, and a buffer pointer a `u64`.
pub(super) struct TypeMap<'p> {
    pub source: &'p Types,
    known: Vec<Option<ir::Type>>,
    /// The types that have been translated, in order.
    pub used: Vec<Type>,
}

impl<'p> TypeMap<'p> {
    pub fn new(source: &'p Types) -> Self {
        Self { source, known: vec![None; source.len()], used: Vec::new() }
    }

    pub fn get(&mut self, types: &mut ir::Types, ty: Type) -> ir::Type {
        if let Some(known) = self.known[ty.index()] {
            return known;
        }
        let lowered = self.translate(types, ty);
        self.known[ty.index()] = Some(lowered);
        self.used.push(ty);
        lowered
    }

    fn translate(&mut self, types: &mut ir::Types, ty: Type) -> ir::Type {
        match self.source.kind(ty) {
            TypeKind::Error | TypeKind::Void => ir::Type::VOID,
            // Only `printf` takes a string, and it reads the text from the tree.
            TypeKind::String => ir::Type::U32,
            TypeKind::Numeric(Numeric { scalar, shape }) => match shape {
                Shape::Matrix { rows, columns } if shape.is_true_matrix() => types.matrix(scalar.kind(), rows, columns),
                _ => ir::Type::vector(scalar.kind(), shape.components() as u8),
            },
            TypeKind::Enum(id) => ir::Type::scalar(self.source.enums[id].underlying.kind()),
            TypeKind::Array { element, length } => {
                let element = self.get(types, element);
                types.array(element, length)
            }
            TypeKind::Struct(id) => {
                let definition = &self.source.structs[id];
                let fields = definition.fields.iter();
                let members = fields.map(|field| ir::Member::new(&field.name, self.get(types, field.ty)));
                let members = members.collect();
                types.structure(ir::Struct { name: definition.name.clone(), members })
            }
            TypeKind::Object(object) => self.object(types, object),
            TypeKind::Spirv(id) => types.raw(id),
        }
    }

    fn object(&mut self, types: &mut ir::Types, object: Object) -> ir::Type {
        let handle = match object {
            Object::Texture(texture) => {
                ir::Handle::Image { kind: texture.kind, texel: texel_kind(self.source, texture) }
            }
            Object::Sampler { .. } => ir::Handle::Sampler,
            Object::Buffer(buffer) => {
                let element = self.get(types, buffer.element);
                let contents = if buffer.kind.is_array() { types.array(element, None) } else { element };
                ir::Handle::Buffer { kind: buffer.kind, contents }
            }
            Object::AccelerationStructure => ir::Handle::AccelerationStructure,
            Object::RayQuery { .. } => ir::Handle::RayQuery,
            Object::Patch { element, length, .. } => {
                let element = self.get(types, element);
                return types.array(element, Some(length));
            }
            Object::Stream { .. } | Object::HeapEntry(_) => return ir::Type::U32,
            Object::BufferPointer { .. } => return ir::Type::U64,
        };
        types.handle(handle)
    }
}

/// Vulkan's images are read and written in 32 bits, or 64 for integers.
fn texel_kind(types: &Types, texture: Texture) -> NumberKind {
    match types.first_scalar(texture.texel).map_or(NumberKind::F32, |scalar| scalar.kind()) {
        NumberKind::Bool | NumberKind::U16 => NumberKind::U32,
        NumberKind::I16 => NumberKind::I32,
        NumberKind::F16 | NumberKind::F64 => NumberKind::F32,
        other => other,
    }
}
