//! Spells the instructions that compute a value from others.

use rustc_hash::FxHashSet;

use super::Writer;
use crate::back::wgsl::expression::Expression;
use crate::back::wgsl::helpers::Helper;
use crate::gpu::number::{BinaryOp, Number, NumberKind, UnaryOp};
use crate::ir::{ConstantKind, InstId, Op, Type, TypeKind, Value};

const LANES: [&str; 4] = ["x", "y", "z", "w"];

impl Writer<'_, '_> {
    pub(super) fn compute(&mut self, inst: InstId) -> Expression {
        let (data, operands) = (&self.function.insts[inst], self.function.operands(inst));
        let ty = data.ty;
        match data.op {
            Op::Unary(UnaryOp::Negate) if ty.lane_kind().is_unsigned() => {
                Expression::infix(&self.out.number(Number::zero(ty.lane_kind())), "-", &self.arguments(operands)[0])
            }
            Op::Unary(op) => {
                let operator = match op {
                    UnaryOp::Negate => "-",
                    UnaryOp::Not if ty.lane_kind() == NumberKind::Bool => "!",
                    UnaryOp::Not => "~",
                };
                self.arguments(operands)[0].prefixed(operator)
            }
            Op::Binary(op) => self.binary(op, operands[0], operands[1]),
            Op::Convert => Expression::call(&self.out.ty(ty), &self.arguments(operands)),
            // Between integers of one width, a conversion keeps the bits too.
            Op::Bitcast if ty.lane_kind().is_integer() && self.type_of(operands[0]).lane_kind().is_integer() => {
                Expression::call(&self.out.ty(ty), &self.arguments(operands))
            }
            Op::Bitcast => Expression::call(&format!("bitcast<{}>", self.out.ty(ty)), &self.arguments(operands)),
            Op::Select => {
                let condition = self.splatted(operands[0]).unwrap_or(operands[0]);
                Expression::call("select", &self.arguments(&[operands[2], operands[1], condition]))
            }
            Op::Math(op) => self.math(op, ty, operands),
            Op::Copy | Op::NonUniform => self.value(operands[0]),
            Op::Construct if self.out.ir.types.as_handle(self.out.ir.types.innermost(ty)).is_some() => {
                self.out.zero(ty)
            }
            Op::Construct => {
                let parts = if self.is_splat(inst) { &operands[..1] } else { operands };
                Expression::constant_call(&self.out.ty(ty), &self.values(parts))
            }
            Op::Extract(index) => {
                let whole = self.value(operands[0]);
                self.part(&whole, self.type_of(operands[0]), index)
            }
            Op::Index => {
                let whole = self.value(operands[0]);
                self.indexed(&whole, self.type_of(operands[0]), operands[1])
            }
            Op::Insert(index) => {
                let pick =
                    |lane: u8| if u32::from(lane) == index { (operands[1], None) } else { (operands[0], Some(lane)) };
                self.vector(ty, &(0..ty.lane_count()).map(pick).collect::<Vec<_>>())
            }
            Op::Shuffle(picks) => {
                let first = self.type_of(operands[0]).lane_count();
                let pick = |&lane: &u8| {
                    if lane < first { (operands[0], Some(lane)) } else { (operands[1], Some(lane - first)) }
                };
                self.vector(ty, &picks[..ty.lane_count().into()].iter().map(pick).collect::<Vec<_>>())
            }
            Op::Access | Op::Contents | Op::Descriptor(_) | Op::Load | Op::UniformLoad | Op::Length => {
                self.memory(inst)
            }
            Op::Wave(op) => self.wave(op, operands),
            Op::Derivative(op) => self.derivative(op, operands[0]),
            Op::Image(image) => self.image_operation(image, operands),
            Op::ImageQuery(query) => self.image_query(query, ty, operands),
            Op::RayQuery(op) => self.ask_query(op, operands[0]),
            other => unreachable!("{other:?} is left after the passes"),
        }
    }

    /// The operands of an operation that must not be evaluated when the module is created. Had it been safe to, the
    /// optimiser would have done so.
    pub(super) fn arguments(&mut self, operands: &[Value]) -> Vec<Expression> {
        let mut arguments = self.values(operands);
        if arguments.iter().all(|argument| argument.is_constant) && !arguments.is_empty() {
            arguments[0] = self.at_run_time(operands[0]);
        }
        arguments
    }

    pub(super) fn at_run_time(&mut self, value: Value) -> Expression {
        let argument = self.value(value);
        self.out.call_helper(Helper::AtRunTime(self.type_of(value)), &[argument])
    }

    /// The lanes of a constant. An undefined one is written as zero.
    pub(super) fn lanes(&self, value: Value) -> Option<Vec<Number>> {
        let (Value::Constant(_), ty) = (value, self.type_of(value)) else { return None };
        let lane = |lane| self.out.ir.constants.lane(value, lane).unwrap_or(Number::zero(ty.lane_kind()));
        Some((0..ty.lane_count()).map(lane).collect())
    }

    fn is_splat(&self, inst: InstId) -> bool {
        let (data, lanes) = (&self.function.insts[inst], self.function.operands(inst));
        data.op == Op::Construct && data.ty.is_vector() && lanes.iter().all(|lane| *lane == lanes[0])
    }

    /// The scalar that a vector has in every lane, unless the vector has a name.
    fn splatted(&self, vector: Value) -> Option<Value> {
        match vector {
            Value::Inst(inst) if self.plan.is_nested(inst) && self.is_splat(inst) => {
                Some(self.function.operand(inst, 0))
            }
            Value::Constant(id) => match &self.out.ir.constants.list[id].kind {
                ConstantKind::Composite(lanes) if lanes.iter().all(|lane| *lane == lanes[0]) => {
                    Some(Value::Constant(lanes[0]))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn binary(&mut self, op: BinaryOp, mut left: Value, mut right: Value) -> Expression {
        use BinaryOp::*;
        let (ty, kind) = (self.type_of(left), self.type_of(left).lane_kind());
        if matches!(op, Divide | Remainder) && kind.is_integer() {
            let may_be_zero = self.lanes(right).is_none_or(|lanes| lanes.iter().any(|lane| lane.bits == 0));
            if may_be_zero && kind.is_unsigned() {
                let arguments = self.values(&[left, right]);
                return self
                    .out
                    .call_helper(if op == Divide { Helper::Divide(ty) } else { Helper::Remainder(ty) }, &arguments);
            } else if may_be_zero && self.shows_a_zero(right) {
                return Expression::infix(&self.value(left), op.spelling(), &self.at_run_time(right));
            }
        }
        // Arithmetic takes a scalar beside a vector.
        if matches!(op, Add | Subtract | Multiply | Divide | Remainder) {
            match (self.splatted(left), self.splatted(right)) {
                (_, Some(scalar)) => right = scalar,
                (Some(scalar), None) => left = scalar,
                (None, None) => {}
            }
        }
        let mut sides = self.arguments(&[left, right]);
        if op.is_shift() && kind != NumberKind::U32 {
            let counts = self.out.ty(ty.with_kind(NumberKind::U32));
            sides[1] = match self.out.ir.constants.splat(right).map(|it| self.out.number(it.convert(NumberKind::U32))) {
                Some(count) if !ty.is_vector() => count,
                Some(count) => Expression::constant_call(&counts, &[count]),
                // naga cannot narrow a constant expression of 64 bits.
                None if kind.bits() == 64 && sides[1].is_constant => {
                    Expression::call(&counts, &[self.out.call_helper(Helper::AtRunTime(ty), &sides[1..])])
                }
                None => Expression::call(&counts, &sides[1..]),
            };
        }
        let operator = match (op, ty) {
            (And, Type::BOOL) => "&&",
            (Or, Type::BOOL) => "||",
            (Xor, _) if kind == NumberKind::Bool => "!=",
            _ => op.spelling(),
        };
        Expression::infix(&sides[0], operator, &sides[1])
    }

    /// Whether `value` is, or is put together from, a constant with a zero in it. naga refuses such a divisor.
    fn shows_a_zero(&self, value: Value) -> bool {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            match self.function.definition(value) {
                Some((Op::Construct | Op::Shuffle(_) | Op::Insert(_) | Op::Copy, inst)) if seen.insert(inst) => {
                    pending.extend(self.function.operands(inst).iter().filter(|&&part| self.type_of(part).has_lanes()));
                }
                _ if self.lanes(value).is_some_and(|lanes| lanes.iter().any(|lane| lane.bits == 0)) => return true,
                _ => {}
            }
        }
        false
    }

    /// A vector from scalars and from lanes of other vectors. Neighbouring lanes of one vector make one swizzle.
    fn vector(&mut self, ty: Type, lanes: &[(Value, Option<u8>)]) -> Expression {
        let mut parts = Vec::new();
        for run in lanes.chunk_by(|a, b| a.0 == b.0 && a.1.is_some() && b.1.is_some()) {
            let (source, picks): (_, Vec<_>) = (run[0].0, run.iter().filter_map(|&(_, lane)| lane).collect());
            if let (Some(known), false) = (self.lanes(source), picks.is_empty()) {
                parts.extend(picks.iter().map(|&lane| self.out.number(known[usize::from(lane)])));
            } else if picks.is_empty() || picks.iter().copied().eq(0..self.type_of(source).lane_count()) {
                parts.push(self.value(source));
            } else {
                let swizzle: String = picks.iter().map(|&lane| LANES[usize::from(lane)]).collect();
                parts.push(self.value(source).followed_by(&format!(".{swizzle}")));
            }
        }
        if parts.len() == 1 { parts.remove(0) } else { Expression::constant_call(&self.out.ty(ty), &parts) }
    }

    pub(super) fn part(&mut self, whole: &Expression, ty: Type, index: u32) -> Expression {
        let types = &self.out.ir.types;
        // WGSL refuses a constant index that is out of range, where any element will do.
        let index = if types.part_count(ty) > 0 {
            index.min(types.part_count(ty) - 1)
        } else {
            index.min(i32::MAX as u32 >> 8)
        };
        match types.kind(ty) {
            TypeKind::Struct(_) if types.is_atomic(ty) => whole.clone(),
            TypeKind::Struct(id) => whole.followed_by(&format!(".{}", self.out.structure(id).members[index as usize])),
            TypeKind::Vector(..) => whole.followed_by(&format!(".{}", LANES[index as usize])),
            _ => whole.followed_by(&format!("[{index}]")),
        }
    }

    pub(super) fn indexed(&mut self, whole: &Expression, ty: Type, index: Value) -> Expression {
        if let Some(known) = self.lanes(index) {
            return self.part(whole, ty, known[0].bits.min(u32::MAX.into()) as u32);
        }
        let mut text = self.arguments(&[index]).remove(0);
        if self.type_of(index).lane_kind().bits() != 32 {
            text = Expression::call("u32", &[text]);
        }
        Expression { is_constant: false, ..whole.followed_by(&format!("[{text}]")) }
    }

    pub(super) fn insert_in_place(&mut self, inst: InstId) {
        let (data, operands) = (&self.function.insts[inst], self.function.operands(inst));
        let (whole, part) = (self.value(operands[0]), self.value(operands[1]));
        let copy = Expression::primary(self.name(inst));
        let place = match data.op {
            Op::Insert(index) => self.part(&copy, data.ty, index),
            _ => self.indexed(&copy, data.ty, operands[2]),
        };
        self.line(format!("var {copy} = {whole}"));
        self.line(format!("{place} = {part}"));
    }
}
