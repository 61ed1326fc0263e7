//! Spells constants. Every literal has a concrete type, so that WGSL's abstract numbers never choose one.

use super::declarations::Declarations;
use super::expression::{Binding, Expression};
use super::helpers::Helper;
use crate::gpu::number::{Number, NumberKind};
use crate::ir::{ConstantId, ConstantKind, Type};

impl Declarations<'_> {
    pub fn constant(&mut self, id: ConstantId) -> Expression {
        let constant = &self.ir.constants.list[id];
        let parts = match &constant.kind {
            ConstantKind::Number(number) => return self.number(*number),
            ConstantKind::Composite(parts) if constant.ty.is_vector() && parts.iter().all(|it| *it == parts[0]) => {
                &parts[..1]
            }
            ConstantKind::Composite(parts) => parts,
            ConstantKind::Zero | ConstantKind::Undefined => &[],
        };
        let parts: Vec<_> = parts.iter().map(|&part| self.constant(part)).collect();
        Expression::constant_call(&self.ty(constant.ty), &parts)
    }

    pub fn zero(&mut self, ty: Type) -> Expression {
        Expression::constant_call(&self.ty(ty), &[])
    }

    pub fn number(&mut self, number: Number) -> Expression {
        let (scalar, value) = (self.scalar(number.kind), number.as_f64());
        let text = match number.kind {
            kind if kind.is_float() && !value.is_finite() => return self.not_finite(number),
            NumberKind::Bool => number.to_string(),
            NumberKind::U32 => format!("{}u", unsigned(number.bits)),
            NumberKind::U64 => format!("{}lu", unsigned(number.bits)),
            // A minus sign is an operator, and the magnitude of the least number does not fit.
            NumberKind::I32 if number.as_i64() == i64::from(i32::MIN) => format!("i32({number})"),
            NumberKind::I64 if number.as_i64() == i64::MIN => format!("i64({} - 1)", i64::MIN + 1),
            NumberKind::I32 => format!("{number}i"),
            NumberKind::I64 => format!("{number}li"),
            NumberKind::I16 | NumberKind::U16 => format!("{scalar}({number})"),
            NumberKind::F16 => format!("{:?}h", value as f32),
            NumberKind::F32 => format!("{}f", single(value as f32)),
            NumberKind::F64 => format!("{value:?}lf"),
        };
        let binding = if text.starts_with('-') { Binding::Unary } else { Binding::Primary };
        Expression { text, binding, is_constant: true }
    }

    /// WGSL has no literal for an infinity or a NaN, and refuses a constant expression that gives one.
    fn not_finite(&mut self, number: Number) -> Expression {
        let bits = self.number(Number::u32(number.convert(NumberKind::F32).bits as u32));
        let single = Expression::call("bitcast<f32>", &[self.call_helper(Helper::AtRunTime(Type::U32), &[bits])]);
        if number.kind == NumberKind::F32 { single } else { Expression::call(&self.scalar(number.kind), &[single]) }
    }
}

/// Large numbers are mostly masks and hashes, which read better in hexadecimal.
fn unsigned(value: u64) -> String {
    if value < 0xffff || value.is_multiple_of(1000) { value.to_string() } else { format!("{value:#x}") }
}

/// The shortest digits, unless they are past the largest float or give another one when they are read as a double.
fn single(value: f32) -> String {
    let shortest = format!("{value:?}");
    let is_exact = |read: f64| read.abs() <= f32::MAX.into() && read as f32 == value;
    if shortest.parse().is_ok_and(is_exact) { shortest } else { format!("{:?}", f64::from(value)) }
}
