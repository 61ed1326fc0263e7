//! Describes the source's functions and types for a debugger, each once.

use rustc_hash::FxHashMap;

use crate::front::typed::{FunctionId, Program};
use crate::ir::{self, SourceField, SourceFunction, SourceFunctionId, SourceType, SourceTypeId};
use crate::language::types::{Numeric, Object, Scalar, Shape, Type, TypeKind};

pub(super) struct Describer<'p> {
    program: &'p Program,
    functions: FxHashMap<FunctionId, SourceFunctionId>,
    types: FxHashMap<Type, SourceTypeId>,
}

impl<'p> Describer<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, functions: FxHashMap::default(), types: FxHashMap::default() }
    }

    pub fn function(&mut self, module: &mut ir::Module, id: FunctionId) -> SourceFunctionId {
        if let Some(&known) = self.functions.get(&id) {
            return known;
        }
        let function = &self.program.functions[id];
        let parameters = function.parameters.iter().map(|parameter| self.ty(module, parameter.ty)).collect();
        let result = (function.result != Type::VOID).then(|| self.ty(module, function.result));
        let described = SourceFunction { name: function.name.clone(), span: function.span, parameters, result };
        *self.functions.entry(id).or_insert(module.source_functions.push(described))
    }

    pub fn ty(&mut self, module: &mut ir::Module, ty: Type) -> SourceTypeId {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let types = &self.program.types;
        let described = match types.kind(ty) {
            TypeKind::Numeric(Numeric { scalar, shape }) => match shape {
                Shape::Scalar => SourceType::Scalar { name: scalar.name(), kind: scalar.kind() },
                Shape::Matrix { rows, columns } if shape.is_true_matrix() => {
                    SourceType::Matrix { row: self.ty(module, Type::vector(scalar, columns)), rows }
                }
                _ if shape.components() == 1 => return self.ty(module, Type::scalar(scalar)),
                _ => SourceType::Vector {
                    component: self.ty(module, Type::scalar(scalar)),
                    length: shape.components() as u8,
                },
            },
            TypeKind::Enum(id) => return self.ty(module, Type::scalar(types.enums[id].underlying)),
            TypeKind::Array { element, length } => SourceType::Array { element: self.ty(module, element), length },
            TypeKind::Struct(id) => {
                let definition = &types.structs[id];
                let fields = definition.fields.iter();
                let fields =
                    fields.map(|it| SourceField { name: it.name.clone(), span: it.span, ty: self.ty(module, it.ty) });
                SourceType::Struct { name: definition.name.clone(), span: definition.span, fields: fields.collect() }
            }
            TypeKind::Object(Object::Patch { element, length, .. }) => {
                SourceType::Array { element: self.ty(module, element), length: Some(length) }
            }
            TypeKind::Object(Object::BufferPointer { .. }) => return self.ty(module, Type::scalar(Scalar::Uint64)),
            TypeKind::Object(Object::Buffer(buffer)) => {
                let element = self.ty(module, buffer.element);
                SourceType::Buffer { name: types.name(ty), element, is_array: buffer.kind.is_array() }
            }
            TypeKind::Object(Object::Texture(texture)) => {
                SourceType::Texture { name: types.name(ty), texel: self.ty(module, texture.texel) }
            }
            _ => SourceType::Opaque { name: types.name(ty) },
        };
        *self.types.entry(ty).or_insert(module.source_types.push(described))
    }
}
