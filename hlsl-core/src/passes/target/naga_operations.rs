//! Replaces each operation that naga's SPIR-V reader refuses or misreads with others that compute the same.

use super::expansions::{expand, integer, through_integers, widen_texel};
use crate::gpu::number::{BinaryOp, NumberKind};
use crate::gpu::operation::{Math, Wave};
use crate::ir::{
    Builder, Constant, ConstantKind, Edit, Handle, ImageOp, ImageOpKind, ImageOperand, InstId, Op, Type, Value, edit,
};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    edit(context.module, &mut context.function, &mut |builder, inst| {
        hide_literals(builder, inst);
        let (op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
        let Some(&x) = builder.function.operands(inst).first() else { return Edit::Keep };
        Edit::Replace(match op {
            Op::Binary(BinaryOp::Divide | BinaryOp::Remainder) if ty.has_lanes() && ty.lane_kind().is_integer() => {
                avoid_zero_divisor(builder, inst);
                return Edit::Keep;
            }
            // naga's logical operators take only scalars.
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) if ty.is_vector() && ty.lane_kind() == NumberKind::Bool => {
                let y = builder.function.operand(inst, 1);
                if op == BinaryOp::And { builder.select(x, y, x) } else { builder.select(x, x, y) }
            }
            Op::Atomic(_) => {
                (1..builder.function.operands(inst).len()).for_each(|position| copy_operand(builder, inst, position));
                return Edit::Keep;
            }
            Op::Wave(op) => {
                (0..builder.function.operands(inst).len()).for_each(|position| copy_operand(builder, inst, position));
                if ty.lane_kind() == NumberKind::Bool && matches!(op, Wave::ReadFirst | Wave::ReadLane) {
                    return Edit::Replace(through_integers(builder, inst));
                }
                return Edit::Keep;
            }
            Op::Image(image) => {
                adapt_image_operands(builder, inst, image);
                return expand(builder, inst).map_or(Edit::Keep, Edit::Replace);
            }
            _ => return expand(builder, inst).map_or(Edit::Keep, Edit::Replace),
        })
    });
    Ok(true)
}

/// naga refuses a constant divisor of zero, even where it never runs. WGSL itself divides by one then.
fn avoid_zero_divisor(builder: &mut Builder, inst: InstId) {
    let divisor @ Value::Constant(_) = builder.function.operand(inst, 1) else { return };
    let ty = builder.type_of(divisor);
    let nonzero = |lane: u8| {
        let part = builder.extract(divisor, lane.into());
        if builder.as_number(part).is_some_and(|it| it.bits != 0) {
            part
        } else {
            integer(builder, Type::scalar(ty.lane_kind()), 1)
        }
    };
    let lanes: Vec<_> = (0..ty.lane_count()).map(nonzero).collect();
    builder.function.operands_mut(inst)[1] = builder.vector(&lanes);
}

/// naga fails on some operands if they come from another block.
fn copy_operand(builder: &mut Builder, inst: InstId, position: usize) {
    if let operand @ Value::Inst(_) = builder.function.operand(inst, position) {
        let ty = builder.type_of(operand);
        builder.function.operands_mut(inst)[position] = builder.emit(Op::Copy, ty, &[operand]);
    }
}

/// naga takes no literal for an infinity, a NaN or a 16-bit integer.
fn hide_literals(builder: &mut Builder, inst: InstId) {
    for position in 0..builder.function.operands(inst).len() {
        let operand @ Value::Constant(_) = builder.function.operand(inst, position) else { continue };
        builder.function.operands_mut(inst)[position] = without_literal(builder, operand);
    }
}

fn without_literal(builder: &mut Builder, constant: Value) -> Value {
    if let Some(number) = builder.as_number(constant) {
        if number.kind.is_integer() && number.kind.bits() == 16 {
            let wide =
                builder.number(number.convert(if number.kind.is_signed() { NumberKind::I32 } else { NumberKind::U32 }));
            return builder.emit(Op::Convert, Type::scalar(number.kind), &[wide]);
        }
        if !number.kind.is_float() || number.as_f64().is_finite() {
            return constant;
        }
        let single = number.convert(NumberKind::F32);
        let bits = builder.u32(single.bits as u32);
        let single = builder.bitcast(bits, Type::F32);
        return builder.convert(single, number.kind);
    }
    let Value::Constant(id) = constant else { return constant };
    // An undefined or zero value would be a null constant of that type, which naga has no literal for either.
    let Constant { ty, kind } = builder.module.constants.list[id].clone();
    let holds_short = |ty| {
        builder
            .module
            .types
            .first_lanes(ty)
            .is_some_and(|it| matches!(it.lane_kind(), NumberKind::I16 | NumberKind::U16))
    };
    if matches!(kind, ConstantKind::Undefined) && ty.has_lanes() && holds_short(ty) {
        let zero = builder.zero(ty);
        return without_literal(builder, zero);
    }
    let ConstantKind::Composite(parts) = kind else { return constant };
    let parts: Vec<_> = parts.iter().map(|&part| without_literal(builder, Value::Constant(part))).collect();
    builder.construct(ty, &parts)
}

/// naga truncates the layer that Vulkan rounds, and stores only texels of four lanes.
fn adapt_image_operands(builder: &mut Builder, inst: InstId, image: ImageOp) {
    if let Some(position) = image.operands.position(ImageOperand::Sample) {
        copy_operand(builder, inst, position);
    }
    let handle = builder.type_of(builder.function.operand(inst, 0));
    let is_arrayed = matches!(builder.module.types.as_handle(handle), Some(Handle::Image { kind, .. }) if kind.arrayed);
    widen_texel(builder, inst, image);
    if is_arrayed && !matches!(image.kind, ImageOpKind::Load | ImageOpKind::Store) {
        let coordinate = builder.function.operand(inst, 1);
        let ty = builder.type_of(coordinate);
        let last = u32::from(ty.lane_count()) - 1;
        let layer = builder.extract(coordinate, last);
        let layer = builder.emit(Op::Math(Math::RoundEven), Type::scalar(ty.lane_kind()), &[layer]);
        let zero = builder.zero(Type::scalar(ty.lane_kind()));
        let layer = builder.emit(Op::Math(Math::Max), Type::scalar(ty.lane_kind()), &[layer, zero]);
        builder.function.operands_mut(inst)[1] = builder.emit(Op::Insert(last), ty, &[coordinate, layer]);
    }
}
