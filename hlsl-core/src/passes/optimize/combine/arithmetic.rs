//! Combines two operators into an instruction that GPUs have for both.

use super::Combiner;
use crate::gpu::number::{self, BinaryOp, Number, NumberKind, UnaryOp};
use crate::gpu::operation::Math;
use crate::ir::{Op, Precision, Type, Value};

impl Combiner<'_, '_> {
    pub(super) fn binary(&mut self, op: BinaryOp) -> Option<Value> {
        let (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::And | BinaryOp::ShiftRight) = op else { return None };
        let data = &self.builder.function.insts[self.inst];
        let (ty, Precision::Default) = (data.ty, data.precision) else { return None };
        let (left, right) = (self.operand(self.inst, 0), self.operand(self.inst, 1));
        match (op, ty.lane_kind()) {
            (BinaryOp::Add, NumberKind::F32) => {
                let ([x, factor], addend) = match self.exact_product(left) {
                    Some(product) => (product, right),
                    None => (self.exact_product(right)?, left),
                };
                Some(self.emit(Op::Math(Math::Fma), ty, &[x, factor, addend]))
            }
            (BinaryOp::Subtract, NumberKind::F32) => {
                let operands = if let Some([x, factor]) = self.exact_product(right) {
                    [x, self.negative(factor, ty)?, left]
                } else {
                    let [x, factor] = self.exact_product(left)?;
                    [x, factor, self.negative(right, ty)?]
                };
                Some(self.emit(Op::Math(Math::Fma), ty, &operands))
            }
            (BinaryOp::And, NumberKind::U32) => {
                let (x, offset) = self.with_constant(left, BinaryOp::ShiftRight)?;
                self.masked(ty, x, offset, self.builder.module.constants.splat(right)?.bits as u32)
            }
            (BinaryOp::ShiftRight, NumberKind::U32 | NumberKind::I32) => self.shifted_field(ty, left, right),
            _ => None,
        }
    }

    /// The factors of `value`, if the second is a power of two in every lane. Such a product is not rounded, so a sum
    /// with it is the same whether the driver fuses the two or not.
    fn exact_product(&mut self, value: Value) -> Option<[Value; 2]> {
        const FRACTION: u64 = (1 << 23) - 1;
        let (Op::Binary(BinaryOp::Multiply), product) = self.sole(value)? else { return None };
        let (data, factor @ Value::Constant(_)) = (&self.builder.function.insts[product], self.operand(product, 1))
        else {
            return None;
        };
        let is_power =
            |lane| self.builder.module.constants.lane(factor, lane).is_some_and(|it| it.bits & FRACTION == 0);
        let is_exact = matches!(data.precision, Precision::Default) && (0..data.ty.lane_count()).all(is_power);
        is_exact.then_some([self.operand(product, 0), factor])
    }

    fn negative(&mut self, constant: Value, ty: Type) -> Option<Value> {
        let (constants, mut lanes) = (&mut self.builder.module.constants, [Number::u32(0); 4]);
        for lane in 0..ty.lane_count() {
            lanes[lane as usize] = number::unary(UnaryOp::Negate, constants.lane(constant, lane)?);
        }
        Some(Value::Constant(constants.vector(&lanes[..ty.lane_count().into()])))
    }

    /// `x` and the constant, if `value` is `x op constant` for 32-bit integers.
    fn with_constant(&mut self, value: Value, op: BinaryOp) -> Option<(Value, u32)> {
        let (_, inst) = self.sole(value).filter(|(found, _)| *found == Op::Binary(op))?;
        let constant = self.builder.module.constants.splat(self.operand(inst, 1))?;
        Some((self.operand(inst, 0), constant.bits as u32))
    }

    /// `x << up >> down`, which spreads the field's sign if the type has one, or `(x & mask) >> down`.
    fn shifted_field(&mut self, ty: Type, value: Value, down: Value) -> Option<Value> {
        let down = self.builder.module.constants.splat(down).filter(|it| it.bits < 32)?.bits as u32;
        if let Some((x, up)) = self.with_constant(value, BinaryOp::ShiftLeft) {
            return (up <= down).then(|| self.field(ty, x, down - up, 32 - down));
        }
        let (x, mask) = self.with_constant(value, BinaryOp::And)?;
        self.masked(ty, x, down, mask >> down)
    }

    /// The bits of `mask` in `x >> offset`, if they are the lowest ones.
    fn masked(&mut self, ty: Type, x: Value, offset: u32, mask: u32) -> Option<Value> {
        let width = mask.trailing_ones();
        let is_field = ty.lane_kind() == NumberKind::U32 && width == mask.count_ones() && offset <= 32 - width;
        (is_field && width > 0).then(|| self.field(ty, x, offset, width))
    }

    fn field(&mut self, ty: Type, x: Value, offset: u32, width: u32) -> Value {
        let operands = [x, self.builder.u32(offset), self.builder.u32(width)];
        self.emit(Op::Math(Math::ExtractBits), ty, &operands)
    }
}
