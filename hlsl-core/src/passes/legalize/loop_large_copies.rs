//! Copies arrays to and from buffers in loops, where one load or store will not do.
//! The emitter would convert the layout of a large one element by element.

use crate::gpu::hints::LoopHint;
use crate::gpu::number::BinaryOp;
use crate::ir::{Builder, Edit, Module, Op, Type, TypeKind, Value, edit};
use crate::passes::{Context, Outcome};

/// The most leaves that are converted without a loop.
const LARGEST_DIRECT: u32 = 64;

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, budget, pending, .. } = context;
    let points_to_large = |ty: Type| {
        !ty.has_lanes() && matches!(module.types.kind(ty), TypeKind::Pointer(pointee) if is_large(module, pointee))
    };
    if !function.may_hold(&|inst| points_to_large(inst.ty) || matches!(inst.op, Op::Dereference { .. })) {
        return Ok(false);
    }
    let mut outcome = Ok(false);
    edit(module, function, &mut |builder, inst| {
        let op @ (Op::Load | Op::Store) = builder.function.insts[inst].op else { return Edit::Keep };
        let pointer = builder.function.operand(inst, 0);
        let ty = builder.pointee(pointer);
        if !needs_loop(builder, pointer) || !matches!(builder.function.root(pointer), Value::Inst(_)) {
            return Edit::Keep;
        }
        // Each piece takes a load, a store and their pointers, in this function and as the emitter converts it.
        let cost = builder.module.types.summary(ty).pieces as usize * 4;
        outcome = outcome.and_then(|_| budget.spend(cost, builder.span)).map(|()| true);
        if outcome.is_err() {
            return Edit::Keep;
        }
        let temporary = builder.temporary(ty);
        if let Op::Load = op {
            copy(builder, pointer, temporary);
            return Edit::Replace(builder.load(temporary));
        }
        builder.store(temporary, builder.function.operand(inst, 1));
        copy(builder, temporary, pointer);
        Edit::Remove
    });
    pending.simplify |= outcome?;
    outcome
}

fn is_large(module: &Module, ty: Type) -> bool {
    module.types.summary(ty).leaves > LARGEST_DIRECT
}

/// A device address of an array of matrices does not say how they lie, and `spirv-val` would guess.
fn needs_loop(builder: &mut Builder, pointer: Value) -> bool {
    let ty = builder.pointee(pointer);
    let (types, function) = (&builder.module.types, &builder.function);
    let holds_matrices =
        types.innermost(ty) != ty && matches!(types.kind(types.innermost(ty)), TypeKind::Matrix { .. });
    is_large(builder.module, ty)
        || holds_matrices && matches!(function.definition(function.root(pointer)), Some((Op::Dereference { .. }, _)))
}

fn copy(builder: &mut Builder, from: Value, to: Value) {
    let ty = builder.pointee(from);
    let count = builder.module.types.part_count(ty);
    if !needs_loop(builder, from) && !needs_loop(builder, to) {
        let value = builder.load(from);
        builder.store(to, value);
    } else if let TypeKind::Struct(_) = builder.module.types.kind(ty) {
        for index in 0..count {
            let index = builder.u32(index);
            copy_part(builder, from, to, index);
        }
    } else {
        let counter = builder.temporary(Type::U32);
        let [zero, one, count] = [0, 1, count].map(|number| builder.u32(number));
        builder.store(counter, zero);
        let label = builder.begin_loop(LoopHint::None);
        builder.next_region();
        let index = builder.load(counter);
        let is_done = builder.binary(BinaryOp::GreaterEqual, index, count);
        builder.effect(Op::BreakIf(label), &[is_done]);
        copy_part(builder, from, to, index);
        let next = builder.binary(BinaryOp::Add, index, one);
        builder.store(counter, next);
        builder.end();
    }
}

fn copy_part(builder: &mut Builder, from: Value, to: Value, index: Value) {
    let (from, to) = (builder.access(from, index), builder.access(to, index));
    copy(builder, from, to);
}
