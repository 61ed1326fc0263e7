//! Moves a value of the source's type in and out of the stage variables that hold its parts.

use super::{Builder, GlobalId, Op, Type, TypeKind, Value};
use crate::gpu::hints::BranchHint;
use crate::gpu::number::{BinaryOp, NumberKind, UnaryOp};

#[derive(Clone, Debug)]
pub(crate) enum Wiring {
    Port(Port),
    /// A wiring for each member or element.
    Parts(Vec<Wiring>),
    /// It reads as zero, and what is written to it is dropped.
    Nowhere,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Port {
    pub global: GlobalId,
    /// The global is an array of scalars, and the value's lie in it from this index on.
    pub packed_at: Option<u32>,
    pub adjustment: Adjustment,
}

/// Where Direct3D and Vulkan mean different things by one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Adjustment {
    None,
    NegateY,
    ReciprocalW,
    /// The value of this global is subtracted from it.
    Subtract(GlobalId),
}

/// An output array of a mesh shader. Code stores to `placeholder` until a pass sends each store to its variables.
#[derive(Debug)]
pub(crate) struct MeshOutput {
    pub placeholder: GlobalId,
    /// The wiring of one element.
    pub wiring: Wiring,
}

impl Wiring {
    /// The value of type `ty`. Where the globals have an element for each vertex, `vertex` says which.
    pub fn read(&self, builder: &mut Builder, vertex: Option<Value>, ty: Type) -> Value {
        match self {
            Self::Nowhere => builder.zero(ty),
            Self::Port(port) => port.read(builder, vertex, ty),
            Self::Parts(parts) => {
                from_parts(builder, ty, &mut |builder, index, part| parts[index as usize].read(builder, vertex, part))
            }
        }
    }

    pub fn write(&self, builder: &mut Builder, vertex: Option<Value>, value: Value) {
        let ty = builder.type_of(value);
        self.write_part(builder, vertex, ty, &[], value);
    }

    /// Writes the part that `path` leads to in a value of type `whole`.
    pub fn write_part(&self, builder: &mut Builder, vertex: Option<Value>, whole: Type, path: &[Value], value: Value) {
        let parts = match self {
            Self::Nowhere => return,
            Self::Port(port) => return port.write(builder, vertex, whole, path, value),
            Self::Parts(parts) => parts,
        };
        for (index, part) in (0..).zip(parts) {
            let ty = builder.module.types.part(whole, index);
            let Some((&step, path)) = path.split_first() else {
                let value = builder.extract(value, index);
                part.write_part(builder, vertex, ty, &[], value);
                continue;
            };
            match builder.as_number(step) {
                Some(number) if number.bits == u64::from(index) => part.write_part(builder, vertex, ty, path, value),
                Some(_) => {}
                None => {
                    let is_chosen = is_index(builder, step, index);
                    builder.begin_if(is_chosen, BranchHint::None);
                    part.write_part(builder, vertex, ty, path, value);
                    builder.end();
                }
            }
        }
    }
}

impl Port {
    fn pointer(&self, builder: &mut Builder, vertex: Option<Value>) -> Value {
        let global = Value::Global(self.global);
        vertex.map_or(global, |vertex| builder.access(global, vertex))
    }

    fn read(&self, builder: &mut Builder, vertex: Option<Value>, ty: Type) -> Value {
        let pointer = self.pointer(builder, vertex);
        if let Some(mut next) = self.packed_at {
            return read_packed(builder, pointer, &mut next, ty);
        }
        let mut value = builder.load(pointer);
        match self.adjustment {
            Adjustment::ReciprocalW => {
                let (one, w) = (builder.filled(Type::F32, 1.0), builder.extract(value, 3));
                let reciprocal = builder.binary(BinaryOp::Divide, one, w);
                value = replaced(builder, value, 3, reciprocal);
            }
            Adjustment::Subtract(base) => {
                let base = builder.load(Value::Global(base));
                value = builder.binary(BinaryOp::Subtract, value, base);
            }
            Adjustment::None | Adjustment::NegateY => {}
        }
        reshaped(builder, value, ty)
    }

    fn write(&self, builder: &mut Builder, vertex: Option<Value>, mut whole: Type, path: &[Value], mut value: Value) {
        let mut pointer = self.pointer(builder, vertex);
        if let Some(first) = self.packed_at {
            let mut start = builder.u32(first);
            for &index in path {
                whole = builder.module.types.part(whole, 0);
                let (index, stride) = (builder.convert(index, NumberKind::U32), scalar_count(builder, whole));
                let stride = builder.u32(stride);
                let offset = builder.binary(BinaryOp::Multiply, index, stride);
                start = builder.binary(BinaryOp::Add, start, offset);
            }
            return write_packed(builder, pointer, start, &mut 0, value);
        }
        for &index in path {
            pointer = builder.access(pointer, index);
        }
        if self.adjustment == Adjustment::NegateY {
            value = with_y_negated(builder, value, path.first().copied());
        }
        let stored = builder.pointee(pointer);
        let value = reshaped(builder, value, stored);
        builder.store(pointer, value);
    }
}

fn is_index(builder: &mut Builder, index: Value, wanted: u32) -> Value {
    let (index, wanted) = (builder.convert(index, NumberKind::U32), builder.u32(wanted));
    builder.binary(BinaryOp::Equal, index, wanted)
}

fn replaced(builder: &mut Builder, vector: Value, lane: u32, value: Value) -> Value {
    let ty = builder.type_of(vector);
    builder.emit(Op::Insert(lane), ty, &[vector, value])
}

/// `value` is a position, or the `lane` of one.
fn with_y_negated(builder: &mut Builder, value: Value, lane: Option<Value>) -> Value {
    let y = if lane.is_some() { value } else { builder.extract(value, 1) };
    let negated = builder.emit(Op::Unary(UnaryOp::Negate), Type::F32, &[y]);
    let Some(lane) = lane else { return replaced(builder, value, 1, negated) };
    let is_y = is_index(builder, lane, 1);
    builder.select(is_y, negated, value)
}

fn from_parts(builder: &mut Builder, ty: Type, part: &mut dyn FnMut(&mut Builder, u32, Type) -> Value) -> Value {
    let mut parts = Vec::new();
    for index in 0..builder.module.types.part_count(ty) {
        let ty = builder.module.types.part(ty, index);
        parts.push(part(builder, index, ty));
    }
    builder.construct(ty, &parts)
}

/// `value` with the scalars of `ty`. A vector loses its last lanes, or gains zeroes.
fn reshaped(builder: &mut Builder, value: Value, ty: Type) -> Value {
    let from = builder.type_of(value);
    match (from.lanes(), ty.lanes()) {
        _ if from == ty => value,
        (Some(from), Some(to)) if to.count <= from.count => {
            let value = builder.swizzle(value, &[0, 1, 2, 3][..to.count.into()]);
            builder.convert(value, to.kind)
        }
        _ => from_parts(builder, ty, &mut |builder, index, part| {
            if from.has_lanes() && index >= from.lane_count().into() {
                return builder.zero(part);
            }
            let value = builder.extract(value, index);
            reshaped(builder, value, part)
        }),
    }
}

fn is_scalar(builder: &Builder, ty: Type) -> bool {
    matches!(builder.module.types.kind(ty), TypeKind::Scalar(_))
}

fn scalar_count(builder: &Builder, ty: Type) -> u32 {
    let types = &builder.module.types;
    if is_scalar(builder, ty) { 1 } else { types.part_count(ty) * scalar_count(builder, types.part(ty, 0)) }
}

fn read_packed(builder: &mut Builder, array: Value, next: &mut u32, ty: Type) -> Value {
    if !is_scalar(builder, ty) {
        return from_parts(builder, ty, &mut |builder, _, part| read_packed(builder, array, next, part));
    }
    let element = builder.member(array, *next);
    *next += 1;
    let scalar = builder.load(element);
    reshaped(builder, scalar, ty)
}

/// Stores the scalars of `value` from the index `start + next` on.
fn write_packed(builder: &mut Builder, array: Value, start: Value, next: &mut u32, value: Value) {
    let ty = builder.type_of(value);
    if !is_scalar(builder, ty) {
        for index in 0..builder.module.types.part_count(ty) {
            let part = builder.extract(value, index);
            write_packed(builder, array, start, next, part);
        }
        return;
    }
    let index = match builder.as_number(start) {
        Some(start) => builder.u32(start.bits as u32 + *next),
        None => {
            let offset = builder.u32(*next);
            builder.binary(BinaryOp::Add, start, offset)
        }
    };
    *next += 1;
    let element = builder.access(array, index);
    let stored = builder.pointee(element);
    let value = reshaped(builder, value, stored);
    builder.store(element, value);
}
