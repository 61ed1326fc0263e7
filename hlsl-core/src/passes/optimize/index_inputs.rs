//! Reads a vertex that is chosen at run time straight from the inputs, where the patch or primitive would otherwise be
//! copied to a local to be indexed.
//!
//! The source has an array of structs, and the stage an array for each member, so the index moves inwards:
//! `[{a[0], b[0]}, {a[1], b[1]}][i]` becomes `{a[i], b[i]}`.

use crate::ir::{Builder, Edit, GlobalId, Op, Space, Value, edit};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let entry = context.entry_index();
    let Context { module, function, budget, pending, .. } = context;
    let (mut inputs, mut outcome) = (Vec::new(), Ok(false));
    edit(module, function, &mut |builder, inst| {
        let (Op::Index, &[array, index]) = (builder.function.insts[inst].op, builder.function.operands(inst)) else {
            return Edit::Keep;
        };
        let Some((Op::Construct, construct)) = builder.function.definition(array) else { return Edit::Keep };
        let ty = builder.function.insts[construct].ty;
        if ty.is_vector() || outcome.is_err() || !starts_with_input(builder, array) {
            return Edit::Keep;
        }
        outcome = budget.spend(builder.module.types.summary(ty).leaves as usize, builder.span).map(|()| true);
        let vertices = builder.function.operands(construct).to_vec();
        Edit::Replace(choose(builder, &vertices, index, &mut inputs))
    });
    // As with DXC, which copies them all, even the members that are not used stay in the interface.
    module.entry_points[entry].kept_variables.append(&mut inputs);
    pending.simplify |= outcome?;
    outcome
}

/// The input and the index, if `value` is loaded from one element of an input.
fn input_element(builder: &Builder, value: Value) -> Option<(GlobalId, u64)> {
    let function = &builder.function;
    let (Op::Load, load) = function.definition(value)? else { return None };
    let (Op::Access, access) = function.definition(function.operand(load, 0))? else { return None };
    let Value::Global(input) = function.operand(access, 0) else { return None };
    let Space::Input(_) = builder.module.globals[input].space else { return None };
    Some((input, builder.as_number(function.operand(access, 1))?.bits))
}

fn starts_with_input(builder: &Builder, mut value: Value) -> bool {
    while let Some((Op::Construct, construct)) = builder.function.definition(value) {
        value = builder.function.operand(construct, 0);
    }
    input_element(builder, value).is_some()
}

/// The one of `values` at `index`. Adds each input that it reads to `inputs`.
fn choose(builder: &mut Builder, values: &[Value], index: Value, inputs: &mut Vec<GlobalId>) -> Value {
    let ty = builder.type_of(values[0]);
    if let Some((input, _)) = input_element(builder, values[0])
        && values.iter().zip(0..).all(|(&value, position)| input_element(builder, value) == Some((input, position)))
    {
        inputs.push(input);
        let pointer = builder.access(Value::Global(input), index);
        return builder.load(pointer);
    }
    let is_built = |&value: &Value| matches!(builder.function.definition(value), Some((Op::Construct, _)));
    if !builder.module.types.is_aggregate(ty) || !values.iter().all(is_built) {
        let array = builder.module.types.array(ty, Some(values.len() as u32));
        let array = builder.construct(array, values);
        return builder.emit(Op::Index, ty, &[array, index]);
    }
    let mut parts = Vec::new();
    for part in 0..builder.module.types.part_count(ty) as usize {
        let function = &builder.function;
        let of_each = values.iter().filter_map(|&value| Some(function.operand(function.definition(value)?.1, part)));
        parts.push(choose(builder, &of_each.collect::<Vec<_>>(), index, inputs));
    }
    builder.construct(ty, &parts)
}
