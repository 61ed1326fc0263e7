//! Simplifies operators, conversions and selections by their algebraic identities.

use super::{Folder, Inexact};
use crate::gpu::number::{BinaryOp, Number, NumberKind, UnaryOp};
use crate::ir::{InstId, Op, Precision, Type, Value};

impl Folder<'_> {
    /// Whether a fold may be done that changes a float's value in corners: rounding, NaNs and the sign of zero.
    fn may_be_inexact(&mut self, needed: Inexact) -> bool {
        let (is_precise, is_allowed) =
            (matches!(self.precision, Precision::Precise), self.inexact as u8 >= needed as u8);
        self.has_missed_fold |= !is_precise && !is_allowed;
        !is_precise && is_allowed
    }

    /// The instruction that gives `value`, if it is `op`.
    fn made_by(&self, value: Value, op: Op) -> Option<InstId> {
        match value {
            Value::Inst(inst) if self.function.insts[inst].op == op => Some(inst),
            _ => None,
        }
    }

    /// `x`, if `value` is `!x`.
    pub fn negated(&self, value: Value) -> Option<Value> {
        self.made_by(value, Op::Unary(UnaryOp::Not)).map(|inst| self.function.operand(inst, 0))
    }

    pub(super) fn unary(&mut self, op: UnaryOp, x: Value) -> Value {
        let ty = self.type_of(x);
        if let Some(result) = self.evaluate(Op::Unary(op), ty, &[x]) {
            return result;
        }
        match self.function.definition(x) {
            Some((Op::Unary(inner), inst)) if inner == op => return self.function.operand(inst, 0),
            Some((Op::Binary(comparison), inst)) if op == UnaryOp::Not => {
                let (left, right) = (self.function.operand(inst, 0), self.function.operand(inst, 1));
                if let Some(opposite) = comparison.opposite().filter(|_| !self.type_of(left).lane_kind().is_float()) {
                    return self.binary(opposite, left, right);
                }
            }
            _ => {}
        }
        self.numbered(Op::Unary(op), ty, &[x])
    }

    pub(super) fn binary(&mut self, op: BinaryOp, mut left: Value, mut right: Value) -> Value {
        let operand_type = self.type_of(left);
        let ty = if op.is_comparison() { operand_type.with_kind(NumberKind::Bool) } else { operand_type };
        if let Some(result) = self.evaluate(Op::Binary(op), ty, &[left, right]) {
            return result;
        }
        // Constants have the largest keys, so they end on the right.
        if is_commutative(op) && left.key() > right.key() {
            (left, right) = (right, left);
        }
        let is_float = operand_type.lane_kind().is_float();
        // SPIR-V scales a constant vector in one instruction.
        if ty.is_vector()
            && !(is_float && matches!((op, right), (BinaryOp::Multiply, Value::Constant(_))))
            && let Some(left) = self.splatted(left)
            && let Some(right) = self.splatted(right)
        {
            let scalar = self.binary(op, left, right);
            return self.splat(scalar, ty);
        }
        let folded = match (left, right) {
            (_, Value::Constant(_)) if is_float => self.with_float(op, left, right),
            (_, Value::Constant(_)) => self.with_integer(op, left, right),
            _ if !is_float && left == right => self.with_itself(op, left, ty),
            _ if matches!(op, BinaryOp::Add | BinaryOp::Subtract) => self.sum(op, left, right),
            _ => None,
        };
        match folded {
            Some(value) => value,
            None => self.numbered(Op::Binary(op), ty, &[left, right]),
        }
    }

    fn with_float(&mut self, op: BinaryOp, x: Value, constant: Value) -> Option<Value> {
        use BinaryOp::*;
        if let Some(number) = self.module.constants.splat(constant) {
            match (op, number.as_f64()) {
                (Multiply | Divide, 1.0) | (Add | Subtract, 0.0) if self.may_be_inexact(Inexact::Identities) => {
                    return Some(x);
                }
                (Multiply, 0.0) if self.may_be_inexact(Inexact::All) => return Some(constant),
                _ => {}
            }
        }
        let (inner_op, inner) = self.function.definition(x)?;
        match (inner_op, op) {
            (Op::Unary(UnaryOp::Negate), Multiply | Divide) => {
                let negative = self.evaluate(inner_op, self.type_of(x), &[constant])?;
                Some(self.binary(op, self.function.operand(inner, 0), negative))
            }
            (Op::Unary(UnaryOp::Negate), Add) => self.sum(op, x, constant),
            _ => None,
        }
    }

    /// Takes a negation into the sum or difference that uses it.
    fn sum(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        use BinaryOp::{Add, Subtract};
        if let Some((Op::Unary(UnaryOp::Negate), negation)) = self.function.definition(right) {
            return Some(self.binary(if op == Add { Subtract } else { Add }, left, self.function.operand(negation, 0)));
        }
        match (op, self.function.definition(left)) {
            (Add, Some((Op::Unary(UnaryOp::Negate), negation))) => {
                Some(self.binary(Subtract, right, self.function.operand(negation, 0)))
            }
            (Subtract, None) => {
                let number = self.module.constants.splat(left)?;
                (number.bits == 0 && !number.kind.is_float()).then(|| self.unary(UnaryOp::Negate, right))
            }
            _ => None,
        }
    }

    /// These identities hold only for integers and booleans.
    fn with_integer(&mut self, op: BinaryOp, x: Value, constant: Value) -> Option<Value> {
        self.with_integer_splat(op, x, constant).or_else(|| self.regroup(op, x, constant))
    }

    fn with_integer_splat(&mut self, op: BinaryOp, x: Value, constant: Value) -> Option<Value> {
        use BinaryOp::*;
        let Number { kind, bits } = self.module.constants.splat(constant)?;
        let is_bool = kind == NumberKind::Bool;
        let is_full = bits == Number::int(kind, -1).bits;
        Some(match op {
            Add | Subtract | Or | Xor | ShiftLeft | ShiftRight if bits == 0 => x,
            Multiply | Divide if bits == 1 => x,
            Multiply | And if bits == 0 => constant,
            And if is_full => x,
            And if kind.is_unsigned() && self.possible_bits(x)? & !bits == 0 => x,
            Or if is_full => constant,
            ShiftRight if kind.is_unsigned() => return self.shift_back(x, Number { kind, bits }),
            Remainder if bits == 1 => self.filled(self.type_of(x), Number::zero(kind)),
            Equal | NotEqual if is_bool && is_full == (op == Equal) => x,
            Equal | NotEqual if is_bool => self.unary(UnaryOp::Not, x),
            Equal | NotEqual if bits == 0 => {
                let flag = self.function.operand(self.made_by(x, Op::Convert)?, 0);
                if self.type_of(flag).lane_kind() != NumberKind::Bool {
                    return None;
                }
                if op == Equal { self.unary(UnaryOp::Not, flag) } else { flag }
            }
            _ => return None,
        })
    }

    /// `y * 4 >> 2` as a mask, and likewise for other powers. A byte address becomes the index of a word in this way.
    fn shift_back(&mut self, x: Value, count: Number) -> Option<Value> {
        let (Op::Binary(op), inner) = self.function.definition(x)? else { return None };
        match (op, self.module.constants.splat(self.function.operand(inner, 1))?.bits) {
            (BinaryOp::Multiply, factor) if factor.is_power_of_two() && u64::from(factor.ilog2()) == count.bits => {}
            (BinaryOp::ShiftLeft, up) if up == count.bits => {}
            _ => return None,
        }
        let mask = Number::from_bits(count.kind, Number::int(count.kind, -1).bits.checked_shr(count.bits as u32)?);
        let mask = self.filled(self.type_of(x), mask);
        Some(self.binary(BinaryOp::And, self.function.operand(inner, 0), mask))
    }

    /// The bits that the unsigned `x` can have, if it is shifted down.
    fn possible_bits(&self, x: Value) -> Option<u64> {
        let shift = self.made_by(x, Op::Binary(BinaryOp::ShiftRight))?;
        let count = self.module.constants.splat(self.function.operand(shift, 1))?;
        Number::int(count.kind, -1).bits.checked_shr(count.bits as u32)
    }

    /// `(y op a) op b` as `y op (a op b)`, for constant integers `a` and `b`.
    fn regroup(&mut self, op: BinaryOp, x: Value, constant: Value) -> Option<Value> {
        use BinaryOp::*;
        let (Op::Binary(inner_op), inner) = self.function.definition(x)? else { return None };
        let (y, first @ Value::Constant(_)) = (self.function.operand(inner, 0), self.function.operand(inner, 1)) else {
            return None;
        };
        let join = match (inner_op, op) {
            (Add, Add) | (Subtract, Subtract) => Add,
            (Add, Subtract) | (Subtract, Add) => Subtract,
            (Multiply, Multiply) | (And, And) | (Or, Or) | (Xor, Xor) => op,
            _ => return None,
        };
        let joined = self.evaluate(Op::Binary(join), self.type_of(x), &[first, constant])?;
        Some(self.binary(inner_op, y, joined))
    }

    fn with_itself(&mut self, op: BinaryOp, x: Value, ty: Type) -> Option<Value> {
        use BinaryOp::*;
        match op {
            And | Or => Some(x),
            Subtract | Xor | NotEqual | Less | Greater => Some(self.filled(ty, Number::zero(ty.lane_kind()))),
            Equal | LessEqual | GreaterEqual => Some(self.filled(ty, Number::bool(true))),
            _ => None,
        }
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.type_of(if_true);
        let constants = &self.module.constants;
        if let Some(known) = constants.splat(condition) {
            return if known.bits != 0 { if_true } else { if_false };
        }
        if if_true == if_false {
            return if_true;
        }
        if (0..ty.lane_count()).all(|lane| constants.lane(condition, lane).is_some()) {
            let mut picks = [0; 4];
            for lane in 0..ty.lane_count() {
                let is_true = constants.lane(condition, lane).is_some_and(|number| number.bits != 0);
                picks[usize::from(lane)] = if is_true { lane } else { ty.lane_count() + lane };
            }
            return self.shuffle(ty, if_true, if_false, picks);
        }
        if let Some(opposite) = self.negated(condition) {
            return self.select(opposite, if_false, if_true);
        }
        if ty.lane_kind() == NumberKind::Bool {
            let known = |arm: Value, own| {
                if arm == condition { Some(own) } else { constants.splat(arm).map(|number| number.bits != 0) }
            };
            match (known(if_true, true), known(if_false, false)) {
                (Some(true), _) => return self.binary(BinaryOp::Or, condition, if_false),
                (_, Some(false)) => return self.binary(BinaryOp::And, condition, if_true),
                (Some(false), Some(true)) => return self.unary(UnaryOp::Not, condition),
                _ => {}
            }
        }
        self.numbered(Op::Select, ty, &[condition, if_true, if_false])
    }

    pub(super) fn convert(&mut self, x: Value, ty: Type) -> Value {
        let (from, to) = (self.type_of(x).lane_kind(), ty.lane_kind());
        if from == to || (from.is_integer() && to.is_integer() && from.bits() == to.bits()) {
            return self.bitcast(x, ty);
        }
        if let Some(result) = self.evaluate(Op::Convert, ty, &[x]) {
            return result;
        }
        if to == NumberKind::Bool {
            let zero = self.filled(ty, Number::zero(from));
            return self.binary(BinaryOp::NotEqual, x, zero);
        }
        if let Some(inner) = self.made_by(x, Op::Convert) {
            let original = self.function.operand(inner, 0);
            let first = self.type_of(original).lane_kind();
            let was_widened = first.is_float() == from.is_float() && first.bits() < from.bits();
            if first == NumberKind::Bool || (was_widened && first == to) {
                return self.convert(original, ty);
            }
        }
        self.numbered(Op::Convert, ty, &[x])
    }

    pub(super) fn bitcast(&mut self, x: Value, ty: Type) -> Value {
        if self.type_of(x) == ty {
            return x;
        }
        if self.module.constants.is_undefined(x) {
            return self.undefined(ty);
        }
        if let Some(result) = self.evaluate(Op::Bitcast, ty, &[x]) {
            return result;
        }
        match self.made_by(x, Op::Bitcast) {
            Some(inner) => self.bitcast(self.function.operand(inner, 0), ty),
            None => self.numbered(Op::Bitcast, ty, &[x]),
        }
    }
}

fn is_commutative(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Multiply | And | Or | Xor | Equal | NotEqual)
}
