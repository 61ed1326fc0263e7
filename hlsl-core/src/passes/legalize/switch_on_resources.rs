//! Indexes a list of different resources at run time, as `-fspv-flatten-resource-arrays` needs, with a switch around
//! each use. SPIR-V can index only the descriptors of one variable.

use crate::gpu::hints::BranchHint;
use crate::gpu::number::{Number, NumberKind};
use crate::ir::{Builder, Case, Edit, InstId, Op, Type, Value, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, budget, pending, .. } = context;
    if !function.may_hold(&|inst| matches!(inst.op, Op::Index) && module.types.summary(inst.ty).has_handle) {
        return Ok(false);
    }
    let mut has_changed = false;
    edit(module, function, &mut |builder, inst| {
        let data = builder.function.insts[inst];
        let uses_memory = matches!(data.op, Op::Load | Op::Store | Op::Atomic(_) | Op::Length | Op::Image(_));
        if !uses_memory && !matches!(data.op, Op::ImageQuery(_) | Op::RayQuery(_) | Op::Command(_)) {
            return Edit::Keep;
        }
        let operands = builder.function.operands(inst);
        let Some(choice) = operands.iter().find_map(|operand| find_choice(builder, *operand)) else {
            return Edit::Keep;
        };
        has_changed = true;
        let result = (data.ty != Type::VOID).then(|| builder.temporary(data.ty));
        let list = builder.function.operand(choice, 0);
        let count = builder.module.types.part_count(builder.module.value_type(&builder.function, list));
        let selector = builder.convert(builder.function.operand(choice, 1), NumberKind::U32);
        let cases = (0..count).map(|index| Case { values: vec![Number::u32(index)], is_default: false });
        let past_the_end = Case { values: Vec::new(), is_default: true };
        builder.begin_switch(selector, cases.chain([past_the_end]).collect(), BranchHint::None);
        for index in 0..count {
            let chosen = builder.extract(list, index);
            let value = repeat_with(builder, inst, choice, chosen);
            result.into_iter().for_each(|result| builder.store(result, value));
            builder.next_region();
        }
        // As under DXC, an index past the end reads zero and writes nothing.
        if let Some(result) = result {
            let zero = builder.zero(data.ty);
            builder.store(result, zero);
        }
        builder.end();
        result.map_or(Edit::Remove, |result| Edit::Replace(builder.load(result)))
    });
    if has_changed {
        budget.spend(function.size(), function.span)?;
        pending.simplify = true;
    }
    Ok(has_changed)
}

/// The instruction that `value` is, if it only derives a handle or a pointer from its first operand.
fn derivation(builder: &Builder, value: Value) -> Option<InstId> {
    let (op, inst) = builder.function.definition(value)?;
    let has_handle = builder.module.types.summary(builder.function.insts[inst].ty).has_handle;
    match op {
        Op::Access | Op::Contents | Op::Counter | Op::TexelPointer => Some(inst),
        Op::Index | Op::Extract(_) if has_handle => Some(inst),
        _ => None,
    }
}

/// The `Index` into a list of several globals that `value` comes from.
fn find_choice(builder: &Builder, value: Value) -> Option<InstId> {
    let (function, inst) = (&builder.function, derivation(builder, value)?);
    let whole = function.operand(inst, 0);
    let (Op::Index, Some((Op::Construct, list))) = (function.insts[inst].op, function.definition(whole)) else {
        return find_choice(builder, whole);
    };
    let mut globals = function.operands(list).iter().map(|part| function.global_behind(*part));
    let first = globals.next()?;
    (first.is_none() || globals.any(|global| global != first)).then_some(inst)
}

/// Builds `inst` again, and what it derives from `choice`, with `chosen` in its place.
fn repeat_with(builder: &mut Builder, inst: InstId, choice: InstId, chosen: Value) -> Value {
    if inst == choice {
        return chosen;
    }
    let mut operands = builder.function.operands(inst).to_vec();
    for operand in &mut operands {
        if let Some(step) = derivation(builder, *operand).filter(|_| find_choice(builder, *operand) == Some(choice)) {
            *operand = repeat_with(builder, step, choice, chosen);
        }
    }
    let data = builder.function.insts[inst];
    builder.emit(data.op, data.ty, &operands)
}
