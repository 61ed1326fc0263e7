//! Converts values between HLSL's types, and puts values together from the scalars of others.
//!
//! A leaf is one scalar or resource of a type, in the order in which an initializer list gives them.

use super::types::TypeMap;
use crate::gpu::number::{BinaryOp, Number, NumberKind};
use crate::gpu::operation::Math;
use crate::ir::{self, Builder, Op, Value};
use crate::language::types::{BitRange, FieldKind, Numeric, Object, Scalar, Shape, Type, TypeKind, Types};

/// One input of [`Converter::compose`].
#[derive(Clone, Copy)]
pub(super) enum Part {
    Value(Value, Type),
    /// Kept whole until its destination is known, since a literal has 64 bits.
    Number(Number),
}

pub(super) struct Converter<'c, 'p, 'm> {
    builder: &'c mut Builder<'m>,
    map: &'c mut TypeMap<'p>,
    types: &'p Types,
}

impl<'c, 'p, 'm> Converter<'c, 'p, 'm> {
    pub fn new(builder: &'c mut Builder<'m>, map: &'c mut TypeMap<'p>) -> Self {
        Self { types: map.source, builder, map }
    }

    fn ty(&mut self, ty: Type) -> ir::Type {
        self.map.get(&mut self.builder.module.types, ty)
    }

    /// A buffer pointer converts as its address, and a heap entry as its index.
    fn numeric(&self, ty: Type) -> Option<Numeric> {
        match self.types.as_object(ty) {
            Some(Object::BufferPointer { .. }) => Type::scalar(Scalar::Uint64).numeric(),
            Some(Object::HeapEntry(_)) => Type::UINT.numeric(),
            _ => self.types.arithmetic(ty),
        }
    }

    pub fn convert(&mut self, value: Value, from: Type, to: Type) -> Value {
        if from.0 == to.0 || to == Type::VOID || (from.numeric().is_none() && self.types.are_alike(from, to)) {
            return value;
        }
        match (self.numeric(from), self.numeric(to)) {
            (Some(from), Some(need)) => self.number(value, from, need, to),
            (Some(from), None) if from.shape.components() == 1 => self.fill(value, to),
            _ => self.compose(vec![Part::Value(value, from)], to),
        }
    }

    fn number(&mut self, value: Value, from: Numeric, to: Numeric, ty: Type) -> Value {
        let (kind, count) = (to.scalar.kind(), to.shape.components() as u8);
        if from.shape.components() == 1 {
            return self.fill(value, ty);
        }
        if !from.shape.is_true_matrix() && !to.shape.is_true_matrix() {
            let kept = self.builder.swizzle(value, &[0, 1, 2, 3][..count.into()]);
            return self.builder.convert(kept, kind);
        }
        let (Shape::Matrix { .. }, Shape::Matrix { rows, columns }) = (from.shape, to.shape) else {
            return self.compose(vec![Part::Value(value, Type::new(from.scalar, from.shape))], ty);
        };
        let lowered = self.ty(ty);
        if lowered == self.builder.type_of(value) {
            return value;
        }
        let mut kept = Vec::with_capacity(4);
        for row in 0..rows {
            let row = self.builder.extract(value, row.into());
            let row = self.builder.swizzle(row, &[0, 1, 2, 3][..columns.into()]);
            kept.push(self.builder.convert(row, kind));
        }
        if rows == 1 { kept[0] } else { self.builder.construct(lowered, &kept) }
    }

    /// A `ty` with the scalar `value` in every leaf.
    fn fill(&mut self, value: Value, ty: Type) -> Value {
        let lowered = self.ty(ty);
        if let Some(Numeric { scalar, shape }) = self.numeric(ty) {
            let lane = self.builder.convert(value, scalar.kind());
            let Shape::Matrix { rows: rows @ 2.., columns: columns @ 2.. } = shape else {
                return self.builder.splat(lane, shape.components() as u8);
            };
            let row = self.builder.splat(lane, columns);
            return self.builder.construct(lowered, &[row; 4][..rows.into()]);
        }
        let takes_numbers = self.types.summary(ty).has_data && !matches!(self.types.kind(ty), TypeKind::Spirv(_));
        if !takes_numbers || self.builder.as_number(value).is_some_and(|number| number.bits == 0) {
            return self.fresh(ty);
        }
        self.assemble(ty, &mut |this, part| this.fill(value, part))
    }

    /// The initial value of a `ty`: zero in every number, and a new query in every `RayQuery`.
    pub fn fresh(&mut self, ty: Type) -> Value {
        let lowered = self.ty(ty);
        match self.types.kind(ty) {
            _ if !self.types.summary(ty).has_ray_query => self.builder.zero(lowered),
            TypeKind::Object(_) => self.builder.emit(Op::NewRayQuery, lowered, &[]),
            _ => self.assemble(ty, &mut Self::fresh),
        }
    }

    /// A composite with each part made, in order, by `make`.
    fn assemble(&mut self, ty: Type, make: &mut dyn FnMut(&mut Self, Type) -> Value) -> Value {
        let mut parts = Vec::new();
        if let Some(definition) = self.types.as_struct(ty) {
            for field in &definition.fields {
                let FieldKind::Bits(bit_fields) = &field.kind else {
                    parts.push(make(self, field.ty));
                    continue;
                };
                let word = self.ty(field.ty);
                let mut word = self.builder.zero(word);
                for bit_field in bit_fields {
                    let value = make(self, bit_field.ty);
                    word = insert_bits(self.builder, word, value, bit_field.bits);
                }
                parts.push(word);
            }
        } else if let Some((element, count)) = self.elements(ty) {
            (0..count).for_each(|_| parts.push(make(self, element)));
        }
        let lowered = self.ty(ty);
        self.builder.construct(lowered, &parts)
    }

    /// The parts, as the IR holds them, of an array, a matrix or a vector.
    fn elements(&self, ty: Type) -> Option<(Type, u32)> {
        match self.types.kind(ty) {
            TypeKind::Array { element, length } => Some((element, length?)),
            TypeKind::Numeric(Numeric {
                scalar,
                shape: Shape::Matrix { rows: rows @ 2.., columns: columns @ 2.. },
            }) => Some((Type::vector(scalar, columns), rows.into())),
            TypeKind::Numeric(Numeric { scalar, shape }) if shape.components() > 1 => {
                Some((Type::scalar(scalar), shape.components()))
            }
            _ => None,
        }
    }

    fn is_leaf(&self, ty: Type) -> bool {
        self.types.as_struct(ty).is_none() && self.elements(ty).is_none()
    }

    pub fn of_numbers(&mut self, numbers: &[Number], ty: Type) -> Value {
        self.compose(numbers.iter().map(|&number| Part::Number(number)).collect(), ty)
    }

    /// The leaves of `parts`, in order, as a `ty`. Leaves left over are dropped, and missing ones are zero.
    pub fn compose(&mut self, mut parts: Vec<Part>, ty: Type) -> Value {
        parts.reverse();
        self.take(&mut parts, ty)
    }

    fn take(&mut self, pending: &mut Vec<Part>, ty: Type) -> Value {
        let need = self.types.summary(ty).leaves;
        loop {
            match pending.last().copied().filter(|_| need > 0) {
                None => return self.fresh(ty),
                Some(Part::Number(number)) if self.is_leaf(ty) => {
                    pending.pop();
                    return self
                        .builder
                        .number(self.numeric(ty).map_or(number, |numeric| number.convert(numeric.scalar.kind())));
                }
                Some(Part::Value(value, from)) if from == ty || (self.is_leaf(from) && self.is_leaf(ty)) => {
                    pending.pop();
                    return self.convert(value, from, ty);
                }
                Some(Part::Value(value, from))
                    if !self.is_leaf(from)
                        && (self.is_leaf(ty) || !(1..=need).contains(&self.types.summary(from).leaves)) =>
                {
                    pending.pop();
                    self.split(value, from, pending);
                }
                Some(_) => return self.assemble(ty, &mut |this, part| this.take(pending, part)),
            }
        }
    }

    /// Pushes the parts of `value`, last first.
    fn split(&mut self, value: Value, ty: Type, pending: &mut Vec<Part>) {
        let start = pending.len();
        if let Some(definition) = self.types.as_struct(ty) {
            for (index, field) in (0..).zip(&definition.fields) {
                let member = self.builder.extract(value, index);
                let FieldKind::Bits(bit_fields) = &field.kind else {
                    pending.push(Part::Value(member, field.ty));
                    continue;
                };
                pending.extend(
                    bit_fields.iter().map(|part| Part::Value(extract_bits(self.builder, member, part.bits), field.ty)),
                );
            }
        } else if let Some((element, count)) = self.elements(ty).filter(|_| self.types.summary(ty).leaves > 0) {
            pending.extend((0..count).map(|index| Part::Value(self.builder.extract(value, index), element)));
        }
        pending[start..].reverse();
    }
}

/// An integer constant of the same type as `like`, in every lane.
pub(super) fn integer_like(builder: &mut Builder, like: Value, bits: u64) -> Value {
    let lanes = lanes_of(builder, like);
    let lane = builder.number(Number::from_bits(lanes.kind, bits));
    builder.splat(lane, lanes.count)
}

pub(super) fn lanes_of(builder: &mut Builder, value: Value) -> ir::Lanes {
    builder.type_of(value).lanes().expect("a scalar or vector")
}

/// `left op constant`.
pub(super) fn with_integer(builder: &mut Builder, op: BinaryOp, left: Value, bits: u64) -> Value {
    let right = integer_like(builder, left, bits);
    builder.binary(op, left, right)
}

/// Vulkan's bit-field instructions take only 32-bit words.
pub(super) fn extract_bits(builder: &mut Builder, word: Value, bits: BitRange) -> Value {
    let kind = lanes_of(builder, word).kind;
    if kind.bits() == 32 {
        let operands = [word, builder.u32(bits.offset.into()), builder.u32(bits.width.into())];
        return builder.math(Math::ExtractBits, &operands);
    }
    let below = u64::from(kind.bits() - u32::from(bits.width));
    let at_top = with_integer(builder, BinaryOp::ShiftLeft, word, below - u64::from(bits.offset));
    with_integer(builder, BinaryOp::ShiftRight, at_top, below)
}

pub(super) fn insert_bits(builder: &mut Builder, word: Value, value: Value, bits: BitRange) -> Value {
    let kind: NumberKind = lanes_of(builder, word).kind;
    let value = builder.convert(value, kind);
    if kind.bits() == 32 {
        let operands = [word, value, builder.u32(bits.offset.into()), builder.u32(bits.width.into())];
        return builder.math(Math::InsertBits, &operands);
    }
    let mask = (u64::MAX >> (64 - bits.width)) << bits.offset;
    let moved = with_integer(builder, BinaryOp::ShiftLeft, value, bits.offset.into());
    let (new, kept) =
        (with_integer(builder, BinaryOp::And, moved, mask), with_integer(builder, BinaryOp::And, word, !mask));
    builder.binary(BinaryOp::Or, kept, new)
}
