//! Evaluates the operations whose operands are all constants.

use super::Folder;
use crate::gpu::number::{self, BinaryOp, Number};
use crate::gpu::operation::Math;
use crate::ir::{Op, Type, Value};

/// One lane of an operation that works lane by lane, where it is known.
pub(in crate::passes) fn evaluate_lane(op: Op, ty: Type, operands: &[Number]) -> Option<Number> {
    let kind = ty.lane_kind();
    match (op, operands) {
        (Op::Unary(op), &[x]) => Some(number::unary(op, x)),
        (Op::Binary(BinaryOp::Remainder), &[left, right]) if kind.is_float() => float_remainder(left, right),
        (Op::Binary(op), &[left, right]) => number::binary(op, left, right),
        (Op::Convert, &[x]) => Some(x.convert(kind)),
        (Op::Bitcast, &[x]) if x.kind.bits() == kind.bits() => Some(Number::from_bits(kind, x.bits)),
        (Op::Select, &[condition, if_true, if_false]) => Some(if condition.bits != 0 { if_true } else { if_false }),
        (Op::Math(op), _) => number::math(op, operands).map(|number| number.convert(kind)),
        _ => None,
    }
}

/// GPUs compute `x - y * trunc(x / y)`, and hashes built on `sin` magnify its rounding. It is theirs to do unless it
/// is exact.
fn float_remainder(x: Number, y: Number) -> Option<Number> {
    let quotient = number::math(Math::Trunc, &[number::binary(BinaryOp::Divide, x, y)?])?;
    let rounded = number::binary(BinaryOp::Subtract, x, number::binary(BinaryOp::Multiply, y, quotient)?)?;
    number::binary(BinaryOp::Remainder, x, y).filter(|exact| *exact == rounded)
}

impl Folder<'_> {
    /// The result, if every operand is a constant and the operation can be done here.
    pub(super) fn evaluate(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let ([Value::Constant(_)]
        | [Value::Constant(_), Value::Constant(_)]
        | [Value::Constant(_), Value::Constant(_), Value::Constant(_)]) = operands
        else {
            return None;
        };
        if !ty.has_lanes() || !operands.iter().all(|operand| self.type_of(*operand).has_lanes()) {
            return None;
        }
        let mut lanes = [Number::bool(false); 4];
        let count = usize::from(ty.lane_count());
        match op {
            Op::Math(Math::Any) => lanes[0] = self.reduce(BinaryOp::Or, operands)?,
            Op::Math(Math::All) => lanes[0] = self.reduce(BinaryOp::And, operands)?,
            Op::Math(Math::Dot) => lanes[0] = self.reduce(BinaryOp::Add, operands)?,
            _ if operands.iter().any(|operand| self.type_of(*operand).lane_count() != ty.lane_count()) => return None,
            _ => {
                for (result, lane) in lanes[..count].iter_mut().zip(0..) {
                    let mut numbers = [Number::bool(false); 3];
                    for (number, operand) in numbers.iter_mut().zip(operands) {
                        *number = self.module.constants.lane(*operand, lane)?;
                    }
                    *result = evaluate_lane(op, ty, &numbers[..operands.len()])?;
                }
            }
        }
        Some(Value::Constant(self.module.constants.vector(&lanes[..count])))
    }

    /// Joins with `op` the lanes of one vector, or the products of the lanes of two.
    fn reduce(&self, op: BinaryOp, vectors: &[Value]) -> Option<Number> {
        let constants = &self.module.constants;
        let term = |lane| match *vectors {
            [a, b] => number::binary(BinaryOp::Multiply, constants.lane(a, lane)?, constants.lane(b, lane)?),
            _ => constants.lane(vectors[0], lane),
        };
        (1..self.type_of(vectors[0]).lane_count())
            .try_fold(term(0)?, |total, lane| number::binary(op, total, term(lane)?))
    }
}
