//! Replaces each operation that naga's SPIR-V reader refuses or misreads with others that compute the same.

use crate::gpu::number::{BinaryOp, Number, NumberKind, UnaryOp};
use crate::gpu::operation::{Math, Wave};
use crate::ir::{Builder, Edit, Handle, ImageOp, ImageOpKind, ImageOperand, InstId, Op, Type, Value, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    edit(context.module, &mut context.function, &mut |builder, inst| {
        hide_literals(builder, inst);
        let (op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
        let Some(&x) = builder.function.operands(inst).first() else { return Edit::Keep };
        Edit::Replace(match op {
            // naga finds out for itself which indices are not uniform.
            Op::NonUniform => x,
            Op::Math(Math::Modf) => modf(builder, x, ty),
            Op::Math(Math::Frexp) => frexp(builder, x, ty),
            Op::Math(op @ (Math::Normalize | Math::Reflect | Math::Refract | Math::FaceForward)) if !ty.is_vector() => {
                in_a_plane(builder, inst, op)
            }
            Op::Binary(BinaryOp::Divide | BinaryOp::Remainder) if ty.has_lanes() && ty.lane_kind().is_integer() => {
                avoid_zero_divisor(builder, inst);
                return Edit::Keep;
            }
            // naga's logical operators take only scalars.
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) if ty.is_vector() && ty.lane_kind() == NumberKind::Bool => {
                let y = builder.function.operand(inst, 1);
                if op == BinaryOp::And { builder.select(x, y, x) } else { builder.select(x, x, y) }
            }
            Op::Math(test @ (Math::IsNan | Math::IsInf)) => classify(builder, x, test == Math::IsNan),
            Op::Bitcast if builder.type_of(x).lane_count() != ty.lane_count() => regroup_bits(builder, x, ty),
            Op::Unary(UnaryOp::Negate) if ty.lane_kind().is_unsigned() => {
                let zero = builder.zero(ty);
                builder.binary(BinaryOp::Subtract, zero, x)
            }
            // wgpu has no sparse textures, so every texel is resident.
            Op::IsResident => builder.number(Number::bool(true)),
            Op::Image(image) if image.sparse => {
                adapt_image_operands(builder, inst, image);
                let (operands, texel) = (builder.function.operands(inst).to_vec(), builder.module.types.part(ty, 1));
                let parts =
                    [builder.u32(0), builder.emit(Op::Image(ImageOp { sparse: false, ..image }), texel, &operands)];
                builder.construct(ty, &parts)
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
                return Edit::Keep;
            }
            _ => return Edit::Keep,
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

/// naga passes no `bool` from one lane to another.
fn through_integers(builder: &mut Builder, inst: InstId) -> Value {
    let (op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
    let mut operands = builder.function.operands(inst).to_vec();
    operands[0] = builder.convert(operands[0], NumberKind::U32);
    let read = builder.emit(op, ty.with_kind(NumberKind::U32), &operands);
    builder.convert(read, NumberKind::Bool)
}

/// naga's geometric functions take only vectors, so scalars get a second lane of zero.
fn in_a_plane(builder: &mut Builder, inst: InstId, op: Math) -> Value {
    let (ty, mut operands) = (builder.function.insts[inst].ty, builder.function.operands(inst).to_vec());
    let (zero, vectors) = (builder.zero(ty), if op == Math::Refract { 2 } else { operands.len() });
    for operand in &mut operands[..vectors] {
        *operand = builder.vector(&[*operand, zero]);
    }
    let result = builder.emit(Op::Math(op), Type::vector(ty.lane_kind(), 2), &operands);
    builder.extract(result, 0)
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
    let crate::ir::Constant { ty, kind: crate::ir::ConstantKind::Composite(parts) } =
        builder.module.constants.list[id].clone()
    else {
        return constant;
    };
    let parts: Vec<_> = parts.iter().map(|&part| without_literal(builder, Value::Constant(part))).collect();
    builder.construct(ty, &parts)
}

fn integer(builder: &mut Builder, ty: Type, bits: u64) -> Value {
    let lane = builder.number(Number::from_bits(ty.lane_kind(), bits));
    builder.splat(lane, ty.lane_count())
}

fn with_integer(builder: &mut Builder, op: BinaryOp, x: Value, bits: u64) -> Value {
    let ty = builder.type_of(x);
    let y = integer(builder, ty, bits);
    builder.binary(op, x, y)
}

/// The bits of `x` as a 32-bit float, which keeps an infinity or a NaN what it is.
fn single_bits(builder: &mut Builder, x: Value) -> Value {
    let single = builder.convert(x, NumberKind::F32);
    let ty = builder.type_of(single).with_kind(NumberKind::U32);
    builder.bitcast(single, ty)
}

/// WGSL has neither test, and several back ends would fold a comparison of floats away.
fn classify(builder: &mut Builder, x: Value, wants_nan: bool) -> Value {
    let ty = builder.type_of(x);
    if ty.lane_kind() == NumberKind::F64 {
        return builder.emit(
            Op::Math(if wants_nan { Math::IsNan } else { Math::IsInf }),
            ty.with_kind(NumberKind::Bool),
            &[x],
        );
    }
    let bits = single_bits(builder, x);
    let magnitude = with_integer(builder, BinaryOp::And, bits, 0x7fff_ffff);
    with_integer(builder, if wants_nan { BinaryOp::Greater } else { BinaryOp::Equal }, magnitude, 0x7f80_0000)
}

fn modf(builder: &mut Builder, x: Value, pair: Type) -> Value {
    let ty = builder.type_of(x);
    let whole = builder.emit(Op::Math(Math::Trunc), ty, &[x]);
    let fraction = builder.binary(BinaryOp::Subtract, x, whole);
    builder.construct(pair, &[fraction, whole])
}

/// A denormal counts as zero, as it may on any GPU.
fn frexp(builder: &mut Builder, x: Value, pair: Type) -> Value {
    let (ty, bits) = (builder.type_of(x), single_bits(builder, x));
    let shifted = with_integer(builder, BinaryOp::ShiftRight, bits, 23);
    let biased = with_integer(builder, BinaryOp::And, shifted, 0xff);
    let is_zero = with_integer(builder, BinaryOp::Equal, biased, 0);
    let digits = with_integer(builder, BinaryOp::And, bits, 0x807f_ffff);
    let halved = with_integer(builder, BinaryOp::Or, digits, 0x3f00_0000);
    let mantissa = builder.bitcast(halved, ty.with_kind(NumberKind::F32));
    let mantissa = builder.convert(mantissa, ty.lane_kind());
    let biased = builder.bitcast(biased, ty.with_kind(NumberKind::I32));
    let exponent = with_integer(builder, BinaryOp::Subtract, biased, 126);
    let zero = builder.zero(ty.with_kind(NumberKind::I32));
    let parts = [builder.select(is_zero, x, mantissa), builder.select(is_zero, zero, exponent)];
    builder.construct(pair, &parts)
}

/// naga's bit casts keep the number of lanes.
fn regroup_bits(builder: &mut Builder, x: Value, to: Type) -> Value {
    let from = builder.type_of(x);
    let (from_kind, to_kind) = (from.lane_kind().unsigned(), to.lane_kind().unsigned());
    let (x, step) = (builder.bitcast(x, from.with_kind(from_kind)), from_kind.bits().min(to_kind.bits()));
    let mut lanes: Vec<Value> = Vec::new();
    for bit in (0..u32::from(to.lane_count()) * to_kind.bits()).step_by(step as usize) {
        let source = builder.extract(x, bit / from_kind.bits());
        let lowered = with_integer(builder, BinaryOp::ShiftRight, source, (bit % from_kind.bits()).into());
        let piece = builder.convert(lowered, to_kind);
        match (bit % to_kind.bits(), lanes.last_mut()) {
            (shift @ 1.., Some(lane)) => {
                let raised = with_integer(builder, BinaryOp::ShiftLeft, piece, shift.into());
                *lane = builder.binary(BinaryOp::Or, *lane, raised);
            }
            _ => lanes.push(piece),
        }
    }
    let bits = builder.vector(&lanes);
    builder.bitcast(bits, to)
}

/// naga truncates the layer that Vulkan rounds, and stores only texels of four lanes.
fn adapt_image_operands(builder: &mut Builder, inst: InstId, image: ImageOp) {
    if let Some(position) = image.operands.position(ImageOperand::Sample) {
        copy_operand(builder, inst, position);
    }
    let handle = builder.type_of(builder.function.operand(inst, 0));
    let is_arrayed = matches!(builder.module.types.as_handle(handle), Some(Handle::Image { kind, .. }) if kind.arrayed);
    if let Some(position) = image.operands.position(ImageOperand::Texel) {
        let texel = builder.function.operand(inst, position);
        let last = builder.type_of(texel).lane_count() - 1;
        builder.function.operands_mut(inst)[position] =
            builder.swizzle(texel, &[0, 1, 2, 3].map(|lane| last.min(lane)));
    } else if is_arrayed && image.kind != ImageOpKind::Load {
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
