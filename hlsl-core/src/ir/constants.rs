//! The IR's constants. They are interned, so two are equal exactly when their handles are.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Type, TypeKind, Types, Value};
use crate::base::handle::{Arena, handle};
use crate::gpu::number::Number;

handle!(ConstantId);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant {
    pub ty: Type,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConstantKind {
    Number(Number),
    Composite(Rc<[ConstantId]>),
    /// An array or struct whose numbers are all zero and whose handles are undefined.
    Zero,
    Undefined,
}

pub(crate) struct Constants {
    pub list: Arena<ConstantId, Constant>,
    interned: FxHashMap<Constant, ConstantId>,
    /// A shortcut past the hash table: the last constant that was asked for with each [`digest`].
    recent: [Option<ConstantId>; RECENT],
}

const RECENT: usize = 512;

/// A cheap hash of two numbers that tell constants apart, as an index of [`Constants::recent`].
fn digest(ty: Type, bits: u64) -> usize {
    ((bits ^ (ty.0 as u64) << 16).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 55) as usize
}

impl Default for Constants {
    fn default() -> Self {
        let interned = FxHashMap::with_capacity_and_hasher(100, Default::default());
        Self { list: Arena::default(), interned, recent: [None; RECENT] }
    }
}

impl Constants {
    pub fn intern(&mut self, constant: Constant) -> ConstantId {
        *self.interned.entry(constant).or_insert_with_key(|constant| self.list.push(constant.clone()))
    }

    /// The constant that last had this digest, if its type is `ty`.
    fn recall(&self, slot: usize, ty: Type) -> Option<(ConstantId, &ConstantKind)> {
        let id = self.recent[slot]?;
        let constant = &self.list[id];
        if constant.ty.0 == ty.0 { Some((id, &constant.kind)) } else { None }
    }

    fn remember(&mut self, slot: usize, ty: Type, kind: ConstantKind) -> ConstantId {
        let id = self.intern(Constant { ty, kind });
        self.recent[slot] = Some(id);
        id
    }

    pub fn number(&mut self, number: Number) -> ConstantId {
        let ty = Type::scalar(number.kind);
        let slot = digest(ty, number.bits);
        match self.recall(slot, ty) {
            Some((id, ConstantKind::Number(known))) if known.bits == number.bits => id,
            _ => self.remember(slot, ty, ConstantKind::Number(number)),
        }
    }

    pub fn undefined(&mut self, ty: Type) -> ConstantId {
        let slot = digest(ty, u64::MAX);
        match self.recall(slot, ty) {
            Some((id, ConstantKind::Undefined)) => id,
            _ => self.remember(slot, ty, ConstantKind::Undefined),
        }
    }

    pub fn composite(&mut self, ty: Type, parts: &[ConstantId]) -> ConstantId {
        let slot = digest(ty, if let [first, .., last] = parts { (first.0 as u64) << 32 | last.0 as u64 } else { 0 });
        match self.recall(slot, ty) {
            Some((id, ConstantKind::Composite(known))) if **known == *parts => id,
            _ => self.remember(slot, ty, ConstantKind::Composite(parts.into())),
        }
    }

    /// The composite of `parts`, if they are all constants.
    pub fn of_parts(&mut self, ty: Type, mut parts: &[Value]) -> Option<ConstantId> {
        let mut constants = Vec::new();
        while let [Value::Constant(part), rest @ ..] = parts {
            constants.push(*part);
            parts = rest;
        }
        if parts.is_empty() { Some(self.composite(ty, &constants)) } else { None }
    }

    /// The scalar or vector of these lanes.
    pub fn vector(&mut self, lanes: &[Number]) -> ConstantId {
        let mut parts = [self.number(lanes[0]); 4];
        for lane in 1..lanes.len() {
            parts[lane] = if lanes[lane] == lanes[0] { parts[0] } else { self.number(lanes[lane]) };
        }
        match lanes.len() {
            1 => parts[0],
            count => self.composite(Type::vector(lanes[0].kind, count as u8), &parts[..count]),
        }
    }

    pub fn zero(&mut self, types: &Types, ty: Type) -> ConstantId {
        match types.kind(ty) {
            TypeKind::Scalar(kind) => self.number(Number::zero(kind)),
            TypeKind::Vector(kind, count) => self.vector(&[Number::zero(kind); 4][..count.into()]),
            TypeKind::Matrix { row, rows } => {
                let row = self.zero(types, row);
                self.composite(ty, &[row; 4][..rows.into()])
            }
            TypeKind::Array { .. } | TypeKind::Struct(_) => self.intern(Constant { ty, kind: ConstantKind::Zero }),
            _ => self.undefined(ty),
        }
    }

    /// The part of `whole` at `index`, which must be in range.
    pub fn part(&mut self, types: &Types, whole: ConstantId, index: u32) -> ConstantId {
        let Constant { ty, kind } = &self.list[whole];
        match kind {
            ConstantKind::Composite(parts) => parts[index as usize],
            ConstantKind::Number(_) => whole,
            ConstantKind::Zero => self.zero(types, types.part(*ty, index)),
            ConstantKind::Undefined => self.undefined(types.part(*ty, index)),
        }
    }

    pub fn as_number(&self, value: Value) -> Option<Number> {
        let Value::Constant(constant) = value else { return None };
        if let ConstantKind::Number(number) = self.list[constant].kind { Some(number) } else { None }
    }

    /// One lane of a constant scalar or vector, unless it is undefined.
    pub fn lane(&self, value: Value, lane: u8) -> Option<Number> {
        let Value::Constant(constant) = value else { return None };
        let Constant { ty, kind } = &self.list[constant];
        let lanes = ty.lanes()?;
        match kind {
            ConstantKind::Number(number) => Some(*number),
            ConstantKind::Composite(parts) => self.lane(Value::Constant(*parts.get(lane as usize)?), 0),
            ConstantKind::Zero => Some(Number::zero(lanes.kind)),
            ConstantKind::Undefined => None,
        }
    }

    /// The number that every lane of a constant scalar or vector holds.
    pub fn splat(&self, value: Value) -> Option<Number> {
        let Value::Constant(constant) = value else { return None };
        match &self.list[constant].kind {
            ConstantKind::Composite(parts) if parts.iter().any(|part| *part != parts[0]) => None,
            _ => self.lane(value, 0),
        }
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(value, Value::Constant(constant) if matches!(self.list[constant].kind, ConstantKind::Undefined))
    }
}
