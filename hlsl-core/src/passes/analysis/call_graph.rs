//! Which functions call which. There is no recursion, and a module lists each function after all that it calls.

use std::collections::BTreeSet;

use crate::ir::{Function, FunctionId, InstId, Module, Op};

/// For each function, whether to inline its calls and simplify it before it is itself inlined.
///
/// That pays where it has several callers, because the work is done once. It is also done where its own calls may stay.
/// Any other function was lowered inside its one caller, so `limits::CALL_DEPTH` bounds the inliner's recursion.
pub(crate) fn shared_functions(module: &Module) -> Vec<bool> {
    let mut callers = vec![0_u32; module.functions.len()];
    for (_, function) in module.functions.iter() {
        for callee in callees(function) {
            callers[callee.0 as usize] += 1;
        }
    }
    module.functions.iter().map(|(id, function)| callers[id.0 as usize] > 1 || function.noinline.is_some()).collect()
}

/// The functions that `function` calls, directly or through others.
pub(crate) fn reached_from(module: &Module, function: &Function) -> BTreeSet<FunctionId> {
    let (mut reached, mut pending) = (BTreeSet::new(), callees(function));
    while let Some(callee) = pending.pop() {
        if reached.insert(callee) {
            pending.extend(callees(&module.functions[callee]));
        }
    }
    reached
}

/// The calls in the body of `function`, with their callees.
pub(crate) fn calls(function: &Function) -> Vec<(InstId, FunctionId)> {
    if !function.may_hold(&|inst| matches!(inst.op, Op::Call(_))) {
        return Vec::new();
    }
    let call = |inst| if let Op::Call(callee) = function.insts[inst].op { Some((inst, callee)) } else { None };
    function.select(&|inst| matches!(inst.op, Op::Call(_))).into_iter().filter_map(call).collect()
}

/// The callee of each call in `function`.
fn callees(function: &Function) -> Vec<FunctionId> {
    let (mut callees, mut insts) = (Vec::new(), function.insts.as_slice());
    while let [inst, rest @ ..] = insts {
        insts = rest;
        if let Op::Call(callee) = inst.op {
            callees.push(callee);
        }
    }
    callees
}
