//! Marks as precise everything that is computed for a `precise` variable, through any locals on the way.

use rustc_hash::FxHashMap;

use crate::ir::{Function, Op, Precision, Value};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let is_all_precise = context.is_all_precise();
    let Context { module, function, facts, .. } = context;
    if is_all_precise {
        function.insts.handles().for_each(|inst| function.insts[inst].precision = Precision::Precise);
        return Ok(true);
    }
    let mut pending: Vec<Value> = Vec::new();
    pending.extend(function.locals.iter().filter(|(_, local)| local.precise).map(|(id, _)| Value::Local(id)));
    if facts.has_precise {
        pending.extend(function.globals().filter(|&id| module.globals[id].precise).map(Value::Global));
    }
    if pending.is_empty() {
        return Ok(false);
    }
    let mut sources = sources(function);
    let mut is_marked = vec![false; function.insts.len()];
    while let Some(value) = pending.pop() {
        pending.extend(sources.remove(&value).unwrap_or_default());
        if let Value::Inst(inst) = value
            && !std::mem::replace(&mut is_marked[inst.0 as usize], true)
        {
            function.insts[inst].precision = Precision::Precise;
            pending.extend_from_slice(function.operands(inst));
        }
    }
    Ok(true)
}

/// For each variable the values that are stored to it, and for each phi those that are passed to it.
fn sources(function: &Function) -> FxHashMap<Value, Vec<Value>> {
    let mut sources: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for inst in function.order() {
        let operands = function.operands(inst);
        if let Op::Store = function.insts[inst].op {
            sources.entry(function.root(operands[0])).or_default().push(operands[1]);
        }
        for (phi, operand) in function.receivers(inst).iter().zip(operands) {
            sources.entry(Value::Inst(*phi)).or_default().push(*operand);
        }
    }
    sources
}
