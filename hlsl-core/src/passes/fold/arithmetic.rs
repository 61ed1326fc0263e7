//! Simplifies operators, conversions and selections by their algebraic identities.

use super::{Folder, Inexact};
use crate::gpu::number::{BinaryOp, Number, NumberKind, UnaryOp};
use crate::ir::{InstId, Op, Precision, Type, Value};

impl Folder<'_> {
    /// Whether a fold may be done that changes a float's value in corners: rounding, NaNs and the sign of zero.
    fn may_be_inexact(&mut self) -> bool {
        match self.inexact {
            _ if matches!(self.precision, Precision::Precise) => false,
            Inexact::Allowed => true,
            _ => {
                self.inexact = Inexact::Missed;
                false
            }
        }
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
        let folded = match (left, right) {
            (_, Value::Constant(_)) if is_float => self.with_float(op, left, right),
            (_, Value::Constant(_)) => self.with_integer(op, left, right),
            (Value::Constant(_), _) if op == BinaryOp::Subtract => self.subtract_from_constant(left, right),
            _ if !is_float && left == right => self.with_itself(op, left, ty),
            _ => None,
        };
        match folded {
            Some(value) => value,
            None => self.numbered(Op::Binary(op), ty, &[left, right]),
        }
    }

    fn with_float(&mut self, op: BinaryOp, x: Value, constant: Value) -> Option<Value> {
        let number = self.module.constants.splat(constant)?.as_f64();
        match op {
            BinaryOp::Multiply | BinaryOp::Divide if number == 1.0 && self.may_be_inexact() => Some(x),
            BinaryOp::Add | BinaryOp::Subtract if number == 0.0 && self.may_be_inexact() => Some(x),
            BinaryOp::Multiply if number == 0.0 && self.may_be_inexact() => Some(constant),
            _ => None,
        }
    }

    fn subtract_from_constant(&mut self, constant: Value, x: Value) -> Option<Value> {
        let number = self.module.constants.splat(constant)?;
        (number.bits == 0 && !number.kind.is_float()).then(|| self.unary(UnaryOp::Negate, x))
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
            Or if is_full => constant,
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
