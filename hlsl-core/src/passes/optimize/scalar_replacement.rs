//! Splits a local struct into a local for each member.
//!
//! It does so only where one member must stay in memory, such as an array that is indexed at run time. `simplify` can
//! then turn the other members into SSA values.

use crate::ir::{Edit, Function, Local, Module, Op, TypeKind, Value, edit};
use crate::passes::analysis::promotion::{Promotion, Residence};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, budget, pending, promotion, .. } = context;
    let mut has_changed = false;
    // An analysis is left only where this pass found nothing to split, and nothing has changed since.
    while function.locals.len() > 0 && promotion.is_none() {
        let (locals, size) = (Promotion::analyze(module, function, true), function.size());
        if !split_one_level(module, function, &locals) {
            pending.simplify |= locals.any_becomes_value();
            *promotion = Some(locals);
            break;
        }
        budget.spend(function.size() - size, function.span)?;
        has_changed = true;
    }
    Ok(has_changed)
}

/// Returns whether there was a struct to split.
fn split_one_level(module: &mut Module, function: &mut Function, locals: &Promotion) -> bool {
    let mut members: Vec<Option<Vec<Value>>> = vec![None; function.locals.len()];
    for local in function.locals.handles() {
        if let Residence::Indexed = locals.residence(local)
            && let TypeKind::Struct(id) = module.types.kind(function.locals[local].ty)
            && !locals.wide_structs.keep_whole(&module.types, function.locals[local].ty)
        {
            let (whole, loop_depth) = (function.locals[local].clone(), function.loop_depths[local.0 as usize]);
            let parts = module.types.structs[id].members.iter().map(|member| {
                let name = whole.name.map(|_| module.strings.push(member.name.clone()));
                Local { ty: member.ty, precise: whole.precise, variable: None, name }
            });
            members[local.0 as usize] =
                Some(parts.map(|part| Value::Local(function.add_local(part, loop_depth))).collect());
        }
    }
    if members.iter().all(Option::is_none) {
        return false;
    }
    edit(module, function, &mut |builder, inst| {
        let Some(Value::Local(local)) = builder.function.operands(inst).first() else { return Edit::Keep };
        let Some(Some(members)) = members.get(local.0 as usize) else { return Edit::Keep };
        let data = builder.function.insts[inst];
        match data.op {
            Op::Access => {
                let index = builder.as_number(builder.function.operand(inst, 1)).expect("a member's number");
                Edit::Replace(members[index.bits as usize])
            }
            Op::Load => {
                let parts: Vec<_> = members.iter().map(|member| builder.load(*member)).collect();
                Edit::Replace(builder.construct(data.ty, &parts))
            }
            _ => {
                for (member, index) in members.iter().zip(0..) {
                    let part = builder.extract(builder.function.operand(inst, 1), index);
                    builder.store(*member, part);
                }
                Edit::Remove
            }
        }
    });
    true
}
