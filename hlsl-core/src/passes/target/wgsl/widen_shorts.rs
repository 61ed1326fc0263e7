//! Computes with 32-bit integers in place of 16-bit ones, which browsers lack and wgpu has only as a feature.
//!
//! Each value stays what it would be in 16 bits, extended by its sign or by zeroes. A shader that keeps such integers
//! in memory is left as it is.

use rustc_hash::FxHashSet;

use crate::gpu::number::{BinaryOp, Number, NumberKind, UnaryOp};
use crate::gpu::operation::{Combiner, Math, Wave};
use crate::ir::{Builder, Edit, InstId, Op, Type, TypeKind, Types, Value, edit};
use crate::passes::target::expansions::with_integer;
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, pending, .. } = context;
    let operand_types =
        |inst| function.operands(inst).iter().map(|&it| module.value_type(function, it)).collect::<Vec<_>>();
    let mut types: Vec<_> =
        function.order().into_iter().flat_map(|it| [operand_types(it), vec![function.insts[it].ty]].concat()).collect();
    types.extend(function.locals.iter().map(|(_, local)| local.ty).filter(|&ty| !ty.has_lanes()));
    types.sort();
    types.dedup();
    let is_variable = |value: &Value| {
        matches!(value, Value::Local(_) | Value::Global(_)) && is_short(module.value_type(function, *value))
    };
    let is_in_memory = types.iter().any(|&ty| !ty.has_lanes() && holds_short(&module.types, ty))
        || function.order().into_iter().any(|inst| function.operands(inst).iter().any(is_variable));
    if is_in_memory || !types.iter().any(|&ty| is_short(ty)) {
        return Ok(false);
    }
    let original: Vec<_> = function.insts.iter().map(|(_, inst)| inst.ty).collect();
    // What the first operand of each instruction was, before that is replaced.
    let first_type = |inst| function.operands(inst).first().map_or(Type::VOID, |&it| module.value_type(function, it));
    let sources: Vec<_> = function.insts.handles().map(first_type).collect();
    function.insts.handles().for_each(|inst| function.insts[inst].ty = widened(function.insts[inst].ty));
    edit(module, function, &mut |builder, inst| {
        for position in 0..builder.function.operands(inst).len() {
            let operand = builder.function.operand(inst, position);
            if let (Value::Constant(_), true) = (operand, is_short(builder.type_of(operand))) {
                builder.function.operands_mut(inst)[position] = wide_constant(builder, operand);
            }
        }
        let (from, to) = (sources[inst.0 as usize], original[inst.0 as usize]);
        if is_short(from) || is_short(to) { compute(builder, inst, from, to) } else { Edit::Keep }
    });
    pending.simplify = true;
    Ok(true)
}

fn is_short(ty: Type) -> bool {
    ty.has_lanes() && matches!(ty.lane_kind(), NumberKind::I16 | NumberKind::U16)
}

fn holds_short(types: &Types, ty: Type) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match types.kind(ty) {
            _ if is_short(ty) => return true,
            TypeKind::Array { element: inner, .. } | TypeKind::Pointer(inner) => pending.push(inner),
            TypeKind::Struct(id) if seen.insert(id) => pending.extend(types.structs[id].members.iter().map(|it| it.ty)),
            _ => {}
        }
    }
    false
}

fn widened(ty: Type) -> Type {
    match is_short(ty) {
        true => ty.with_kind(if ty.lane_kind().is_signed() { NumberKind::I32 } else { NumberKind::U32 }),
        false => ty,
    }
}

fn wide_constant(builder: &mut Builder, constant: Value) -> Value {
    let ty = widened(builder.type_of(constant));
    let lane = |lane| {
        builder
            .module
            .constants
            .lane(constant, lane)
            .map_or(Number::zero(ty.lane_kind()), |it| it.convert(ty.lane_kind()))
    };
    let lanes: Vec<_> = (0..ty.lane_count()).map(lane).collect();
    Value::Constant(builder.module.constants.vector(&lanes))
}

/// `inst` took a `from` and gave a `to`, and now has their wide types.
fn compute(builder: &mut Builder, inst: InstId, from: Type, to: Type) -> Edit {
    let (data, operands) = (builder.function.insts[inst], builder.function.operands(inst).to_vec());
    let value = match data.op {
        Op::Bitcast if from.lane_kind() == NumberKind::F16 => each_lane(builder, operands[0], bits_of_half),
        Op::Bitcast if to.lane_kind() == NumberKind::F16 => {
            return Edit::Replace(each_lane(builder, operands[0], half_of_bits));
        }
        Op::Bitcast | Op::Convert if !is_short(to) => {
            return Edit::Replace(builder.convert(operands[0], to.lane_kind()));
        }
        Op::Bitcast | Op::Convert => operands[0],
        Op::Binary(
            BinaryOp::Add
            | BinaryOp::Subtract
            | BinaryOp::Multiply
            | BinaryOp::Divide
            | BinaryOp::Remainder
            | BinaryOp::ShiftLeft,
        )
        | Op::Unary(UnaryOp::Negate | UnaryOp::Not)
        | Op::Math(Math::Abs)
        | Op::Wave(Wave::Combine(Combiner::Sum | Combiner::Product, _)) => builder.emit(data.op, data.ty, &operands),
        _ => return Edit::Keep,
    };
    let value = builder.convert(value, data.ty.lane_kind());
    Edit::Replace(if to.lane_kind().is_signed() {
        let raised = with_integer(builder, BinaryOp::ShiftLeft, value, 16);
        with_integer(builder, BinaryOp::ShiftRight, raised, 16)
    } else {
        with_integer(builder, BinaryOp::And, value, 0xffff)
    })
}

fn each_lane(builder: &mut Builder, vector: Value, convert: fn(&mut Builder, Value) -> Value) -> Value {
    let count = builder.type_of(vector).lane_count();
    let converted = |lane: u8| {
        let lane = builder.extract(vector, lane.into());
        convert(builder, lane)
    };
    let lanes: Vec<_> = (0..count).map(converted).collect();
    builder.vector(&lanes)
}

fn bits_of_half(builder: &mut Builder, half: Value) -> Value {
    let lanes = [builder.convert(half, NumberKind::F32), builder.zero(Type::F32)];
    let lanes = builder.vector(&lanes);
    builder.emit(Op::Math(Math::PackHalves), Type::U32, &[lanes])
}

fn half_of_bits(builder: &mut Builder, bits: Value) -> Value {
    let word = builder.convert(bits, NumberKind::U32);
    let lanes = builder.emit(Op::Math(Math::UnpackHalves), Type::vector(NumberKind::F32, 2), &[word]);
    let low = builder.extract(lanes, 0);
    builder.convert(low, NumberKind::F16)
}
