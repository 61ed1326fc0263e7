//! Which functions call which. There is no recursion, and a module lists each function after all that it calls.

use crate::ir::{Function, FunctionId, InstId, Module, Op};

/// Up to this many instructions, setting out to simplify a function costs more than it saves.
const SMALL: usize = 12;

/// For each function, whether to inline its calls and simplify it before it is itself inlined.
///
/// That pays where it has several callers, because the work is done once. It is also done where its own calls may stay.
/// Any other function was lowered inside its one caller, so `limits::CALL_DEPTH` bounds the inliner's recursion.
pub(crate) fn shared_functions(module: &Module) -> Vec<bool> {
    let (mut callers, mut has_work) = (vec![0_u32; module.functions.len()], Vec::new());
    for function in module.functions.as_slice() {
        let callees = callees(function);
        has_work.push(!callees.is_empty() || function.insts.len() > SMALL);
        callees.iter().for_each(|callee| callers[callee.0 as usize] += 1);
    }
    let is_shared = |index: usize| callers[index] > 1 && has_work[index];
    module.functions.iter().map(|(id, function)| is_shared(id.0 as usize) || function.noinline.is_some()).collect()
}

/// The functions that `function` calls, directly or through others.
pub(crate) fn reached_from(module: &Module, function: &Function) -> Vec<FunctionId> {
    let (mut is_reached, mut pending) = (vec![false; module.functions.len()], callees(function));
    while let Some(callee) = pending.pop() {
        if !std::mem::replace(&mut is_reached[callee.0 as usize], true) {
            pending.extend(callees(&module.functions[callee]));
        }
    }
    module.functions.handles().filter(|id| is_reached[id.0 as usize]).collect()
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
