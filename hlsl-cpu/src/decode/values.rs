//! What each id stands for while a module is decoded.
//!
//! Pointers and descriptors exist only here, since the compiler has traced each use of one to its variable.

use std::collections::HashMap;

use super::code::LARGEST_PROGRAM;
use super::{Decoder, Result, declarations, memory, unsupported};
use crate::program::{Register, Resource, Scalar, Target, Type, TypeId};

#[derive(Clone)]
pub(super) enum Value {
    /// Data, in the order of its scalars. Taking it apart and putting it together costs no step.
    Scalars(Vec<Register>),
    Pointer(Pointer),
    /// An image or a sampler.
    Descriptor(Resource),
    SampledImage {
        image: Resource,
        sampler: Resource,
    },
}

impl Value {
    pub const NOTHING: Self = Self::Scalars(Vec::new());
}

#[derive(Clone)]
pub(super) struct Pointer {
    pub root: Root,
    pub pointee: TypeId,
    /// The offset is the sum of this register and `constant`.
    pub offset: Register,
    pub constant: u64,
    pub matrices: MatrixLayout,
    pub is_coherent: bool,
    /// How HLSL would name what it points to.
    pub name: String,
}

#[derive(Clone)]
pub(super) enum Root {
    Memory(Target),
    /// A variable that is an array of descriptors, before one is chosen.
    Descriptors(usize),
    /// A system value.
    Input(Vec<Register>),
}

/// How the matrices lie in the member that a pointer has entered.
#[derive(Clone, Copy, Default)]
pub(super) struct MatrixLayout {
    pub stride: u64,
    pub is_row_major: bool,
}

/// Data, with as much of its type as arithmetic needs.
pub(super) struct Operand {
    pub registers: Vec<Register>,
    pub scalar: Scalar,
    /// The length of a matrix's columns, or that of a vector.
    pub rows: usize,
}

#[derive(Default)]
pub(super) struct Values {
    /// A global that cannot be run is an error only once it is used.
    defined: HashMap<u32, Result<(TypeId, Value)>>,
}

impl Values {
    pub fn define(&mut self, id: u32, ty: TypeId, value: Value) {
        self.defined.insert(id, Ok((ty, value)));
    }

    pub fn refuse(&mut self, id: u32, reason: String) {
        self.defined.insert(id, Err(reason));
    }
}

impl Decoder<'_> {
    fn typed(&mut self, id: u32) -> Result<(TypeId, Value)> {
        if let Some(variable) = self.declared.unused_variables.remove(&id) {
            let pointer = declarations::variable(self, variable)?;
            self.values.define(id, variable.ty, Value::Pointer(pointer));
        }
        self.values.defined.get(&id).cloned().unwrap_or_else(|| Err(format!("it uses %{id}, which is not a value")))
    }

    pub fn value(&mut self, id: u32) -> Result<Value> {
        Ok(self.typed(id)?.1)
    }

    pub fn type_of(&mut self, id: u32) -> Result<TypeId> {
        Ok(self.typed(id)?.0)
    }

    pub fn scalars(&mut self, id: u32) -> Result<Vec<Register>> {
        Ok(self.operand(id)?.registers)
    }

    pub fn scalar(&mut self, id: u32) -> Result<Register> {
        self.scalars(id)?.first().copied().ok_or_else(|| format!("it uses %{id} as a number"))
    }

    pub fn constant(&mut self, id: u32) -> Result<u64> {
        let register = self.scalar(id)?;
        self.code.as_constant(register).ok_or_else(|| format!("it uses %{id} as a constant"))
    }

    pub fn operand(&mut self, id: u32) -> Result<Operand> {
        let (ty, value) = self.typed(id)?;
        let registers = match value {
            Value::Scalars(registers) => registers,
            Value::Pointer(pointer @ Pointer { root: Root::Memory(Target::Address), .. }) => {
                vec![memory::whole_offset(&mut self.code, &pointer)]
            }
            _ => return Err("it uses a pointer or a resource as data".into()),
        };
        let types = &self.declared.types;
        let rows = if let Type::Matrix { column, .. } = types.get(ty) { *column } else { ty };
        Ok(Operand { registers, scalar: types.scalar(ty), rows: types.size(rows).max(1) as usize })
    }

    pub fn operands(&mut self, ids: &[u32]) -> Result<Vec<Operand>> {
        ids.iter().map(|&id| self.operand(id)).collect()
    }

    pub fn pointer(&mut self, id: u32) -> Result<Pointer> {
        let (ty, value) = self.typed(id)?;
        match (value, self.declared.types.get(ty)) {
            (Value::Pointer(pointer), _) => Ok(pointer),
            (Value::Scalars(address), &Type::Pointer { pointee, .. }) if address.len() == 1 => {
                Ok(Pointer { offset: address[0], ..Pointer::to(Root::Memory(Target::Address), pointee, "") })
            }
            _ => Err(format!("it uses %{id} as a pointer")),
        }
    }

    /// How many registers a value of this type takes.
    pub fn size(&self, ty: TypeId) -> Result<usize> {
        match (self.declared.types.get(ty), self.declared.types.size(ty)) {
            (&Type::Other(op), _) if op != rspirv::spirv::Op::TypeVoid => unsupported(op),
            (_, size) if size > LARGEST_PROGRAM as u64 => Err(format!("it has a value of {size} scalars")),
            (_, size) => Ok(size as usize),
        }
    }
}

impl Pointer {
    pub fn to(root: Root, pointee: TypeId, name: &str) -> Self {
        let (offset, matrices) = (crate::program::ZERO, MatrixLayout::default());
        Self { root, pointee, offset, constant: 0, matrices, is_coherent: false, name: name.into() }
    }
}
