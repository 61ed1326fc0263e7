//! Folds the building and taking apart of vectors. Each lane is traced to where it is computed, and then the lanes are
//! gathered in one step.

use super::{Folder, evaluate_lane};
use crate::gpu::number::{BinaryOp, Number};
use crate::gpu::operation::Math;
use crate::ir::{Op, Type, Value};

/// How many shuffles and inserts a lane is traced through.
const LONGEST_TRACE: u32 = 16;
/// How many operations a lane is traced through, to see if it is a constant.
const DEEPEST_LANE: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Scalar(Value),
    Of(Value, u8),
}

impl Folder<'_> {
    fn trace(&mut self, mut vector: Value, mut lane: u8) -> Lane {
        let mut steps = 0;
        while steps < LONGEST_TRACE {
            steps += 1;
            if let Value::Constant(_) = vector {
                return Lane::Scalar(self.extract(vector, lane.into()));
            }
            let Some((op, inst)) = self.function.definition(vector) else { break };
            match op {
                Op::Construct => return self.trace_scalar(self.function.operand(inst, lane as usize)),
                Op::Insert(index) if index == lane as u32 => return self.trace_scalar(self.function.operand(inst, 1)),
                Op::Insert(_) => vector = self.function.operand(inst, 0),
                Op::Shuffle(picks) => {
                    (vector, lane) = self.picked(
                        self.function.operand(inst, 0),
                        self.function.operand(inst, 1),
                        picks[lane as usize],
                    );
                }
                _ => break,
            }
        }
        Lane::Of(vector, lane)
    }

    fn picked(&self, first: Value, second: Value, pick: u8) -> (Value, u8) {
        let count = self.type_of(first).lane_count();
        if pick < count { (first, pick) } else { (second, pick - count) }
    }

    fn trace_scalar(&self, scalar: Value) -> Lane {
        match self.function.definition(scalar) {
            Some((Op::Extract(lane), inst)) if self.type_of(self.function.operand(inst, 0)).is_vector() => {
                Lane::Of(self.function.operand(inst, 0), lane as u8)
            }
            _ => Lane::Scalar(scalar),
        }
    }

    fn materialize(&mut self, lane: Lane) -> Value {
        match lane {
            Lane::Scalar(scalar) => scalar,
            Lane::Of(vector, lane) => {
                let ty = Type::scalar(self.type_of(vector).lane_kind());
                self.numbered(Op::Extract(lane.into()), ty, &[vector])
            }
        }
    }

    pub(super) fn extract_lane(&mut self, vector: Value, lane: u8) -> Value {
        let mut lane = self.trace(vector, lane);
        if let Lane::Of(vector, lane) = lane
            && self.type_of(vector).lane_kind().is_integer()
            && let Some(number) = self.constant_lane(vector, lane, DEEPEST_LANE)
        {
            return Value::Constant(self.module.constants.number(number));
        }
        if let Lane::Of(pair, 0) = lane
            && let Some(word) = self.upper_half_unpacked(pair)
        {
            lane = Lane::Of(self.numbered(Op::Math(Math::UnpackHalves), self.type_of(pair), &[word]), 1);
        }
        self.materialize(lane)
    }

    /// One lane of a computed vector, if it depends on constants alone. The level in `Load(int3(p, 0) + offset)` does.
    fn constant_lane(&mut self, vector: Value, lane: u8, depth: u32) -> Option<Number> {
        let (op @ (Op::Binary(_) | Op::Convert | Op::Bitcast), inst) = self.function.definition(vector)? else {
            return None;
        };
        let (ty, count) = (self.function.insts[inst].ty, self.function.insts[inst].operands.count as usize);
        let mut numbers = [Number::u32(0); 2];
        for (index, number) in numbers[..count].iter_mut().enumerate() {
            let operand = self.function.operand(inst, index);
            if depth == 0 || self.type_of(operand).lane_count() != ty.lane_count() {
                return None;
            }
            *number = match self.trace(operand, lane) {
                Lane::Scalar(scalar) => self.module.constants.as_number(scalar)?,
                Lane::Of(vector, lane) => self.constant_lane(vector, lane, depth - 1)?,
            };
        }
        evaluate_lane(op, ty, &numbers[..count])
    }

    /// `x`, if `pair` is unpacked from `x >> 16`, as for `f16tof32(x >> 16)`.
    fn upper_half_unpacked(&self, pair: Value) -> Option<Value> {
        let (Op::Math(Math::UnpackHalves), unpack) = self.function.definition(pair)? else { return None };
        let (Op::Binary(BinaryOp::ShiftRight), shift) = self.function.definition(self.function.operand(unpack, 0))?
        else {
            return None;
        };
        (self.as_index(self.function.operand(shift, 1)) == Some(16)).then(|| self.function.operand(shift, 0))
    }

    /// `scalar` in as many lanes as `like` has.
    pub fn splat(&mut self, scalar: Value, like: Type) -> Value {
        let ty = like.with_kind(self.type_of(scalar).lane_kind());
        if ty.is_vector() { self.construct_vector(ty, &[scalar; 4][..ty.lane_count().into()]) } else { scalar }
    }

    pub(super) fn construct_vector(&mut self, ty: Type, scalars: &[Value]) -> Value {
        let mut lanes = [Lane::Scalar(scalars[0]); 4];
        for index in 0..scalars.len() {
            lanes[index] = self.trace_scalar(scalars[index]);
        }
        let lanes = &lanes[..scalars.len()];
        if let Some(vector) = self.as_shuffle(ty, lanes) {
            return vector;
        }
        match self.as_insert(ty, lanes) {
            Some((vector, lane)) => self.numbered(Op::Insert(lane as u32), ty, &[vector, scalars[lane]]),
            None => self.numbered(Op::Construct, ty, scalars),
        }
    }

    /// The vector that has all of these lanes in their places but one, and which one that is.
    fn as_insert(&self, ty: Type, lanes: &[Lane]) -> Option<(Value, usize)> {
        let ([Lane::Of(vector, 0), ..] | [_, Lane::Of(vector, 1), ..]) = *lanes else { return None };
        if self.type_of(vector) != ty {
            return None;
        }
        let mut others = (0..lanes.len()).filter(|&lane| lanes[lane] != Lane::Of(vector, lane as u8));
        let (only, None) = (others.next()?, others.next()) else { return None };
        Some((vector, only))
    }

    /// The scalar that `vector` has in every lane, if it is built that way.
    pub(super) fn splatted(&mut self, vector: Value) -> Option<Value> {
        match vector {
            Value::Inst(inst)
                if matches!(self.function.insts[inst].op, Op::Construct) && self.repeats_one_part(inst) =>
            {
                Some(self.function.operand(inst, 0))
            }
            Value::Constant(_) if self.module.constants.splat(vector).is_some() => Some(self.extract(vector, 0)),
            _ => None,
        }
    }

    pub(super) fn insert_lane(&mut self, vector: Value, index: u8, scalar: Value) -> Value {
        if self.module.constants.is_undefined(scalar) {
            return vector;
        }
        let ty = self.type_of(vector);
        let mut lanes = [self.trace_scalar(scalar); 4];
        for lane in 0..ty.lane_count() {
            if lane != index {
                lanes[lane as usize] = self.trace(vector, lane);
            }
        }
        match self.gather(ty, &lanes[..ty.lane_count().into()], self.rearrangements(vector)) {
            Some(gathered) => gathered,
            None => self.numbered(Op::Insert(index.into()), ty, &[vector, scalar]),
        }
    }

    /// How many inserts and shuffles lead up to `vector`, as far as three. They may go if its lanes are gathered anew.
    fn rearrangements(&self, mut vector: Value) -> usize {
        let mut count = 0;
        while let Some((op @ (Op::Insert(_) | Op::Shuffle(_) | Op::Construct), inst)) = self.function.definition(vector)
        {
            if let Op::Construct = op {
                return 3;
            }
            count += 1;
            vector = self.function.operand(inst, 0);
            if count == 3 {
                break;
            }
        }
        count
    }

    pub(super) fn shuffle(&mut self, ty: Type, first: Value, second: Value, picks: [u8; 4]) -> Value {
        let mut lanes = [Lane::Scalar(first); 4];
        for index in 0..ty.lane_count() as usize {
            let (vector, lane) = self.picked(first, second, picks[index]);
            lanes[index] = self.trace(vector, lane);
        }
        match self.gather(ty, &lanes[..ty.lane_count().into()], 0) {
            Some(gathered) => gathered,
            None => self.numbered(Op::Shuffle(picks), ty, &[first, second]),
        }
    }

    /// These lanes as a vector, if that takes one SPIR-V instruction and at most this many extracts.
    fn gather(&mut self, ty: Type, lanes: &[Lane], mut extracts: usize) -> Option<Value> {
        if let Some(vector) = self.as_shuffle(ty, lanes) {
            return Some(vector);
        }
        // `OpCompositeConstruct` takes scalars and whole vectors.
        let mut rest = lanes;
        while let [lane, ..] = rest {
            let mut width = 1;
            if let Lane::Of(vector, _) = *lane {
                width = self.type_of(vector).lane_count();
                if !(0..width).all(|index| rest.get(index as usize) == Some(&Lane::Of(vector, index))) {
                    (extracts, width) = (extracts.checked_sub(1)?, 1);
                }
            }
            rest = &rest[width.into()..];
        }
        if let Some((vector, lane)) = self.as_insert(ty, lanes) {
            let scalar = self.materialize(lanes[lane]);
            return Some(self.numbered(Op::Insert(lane as u32), ty, &[vector, scalar]));
        }
        let mut scalars = [Value::Literal(0); 4];
        for index in 0..lanes.len() {
            scalars[index] = self.materialize(lanes[index]);
        }
        Some(self.numbered(Op::Construct, ty, &scalars[..lanes.len()]))
    }

    /// These lanes as a constant, an existing vector, or a shuffle of two.
    fn as_shuffle(&mut self, ty: Type, lanes: &[Lane]) -> Option<Value> {
        let (mut first, mut second) = (None, None);
        let mut constants = [None; 4];
        let mut picks = [0; 4];
        for index in 0..lanes.len() {
            match lanes[index] {
                Lane::Scalar(Value::Constant(constant)) => constants[index] = Some(constant),
                Lane::Scalar(_) => return None,
                Lane::Of(vector, lane) => {
                    let first = *first.get_or_insert(vector);
                    if vector == first {
                        picks[index] = lane;
                    } else if vector == *second.get_or_insert(vector) {
                        picks[index] = self.type_of(first).lane_count() + lane;
                    } else {
                        return None;
                    }
                }
            }
        }
        if let Some(filler) = constants.into_iter().flatten().next() {
            if second.is_some() {
                return None;
            }
            let parts = constants.map(|constant| constant.unwrap_or(filler));
            let constant = Value::Constant(self.module.constants.composite(ty, &parts[..lanes.len()]));
            let Some(first) = first else { return Some(constant) };
            for index in (0..lanes.len()).filter(|index| constants[*index].is_some()) {
                picks[index] = self.type_of(first).lane_count() + index as u8;
            }
            second = Some(constant);
        }
        let first = first?;
        if self.type_of(first) == ty && picks[..lanes.len()] == [0, 1, 2, 3][..lanes.len()] {
            return Some(first);
        }
        Some(self.numbered(Op::Shuffle(picks), ty, &[first, second.unwrap_or(first)]))
    }
}
