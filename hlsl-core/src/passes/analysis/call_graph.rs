//! Which functions call which. There is no recursion, and a module lists each function after all that it calls.

use std::collections::BTreeSet;

use crate::ir::{Function, FunctionId, InstId, Module, Op};

/// The longest chain of calls that is inlined in one go. It bounds the inliner's recursion.
const LONGEST_CHAIN: u32 = 256;

/// For each function, whether to inline its calls and simplify it before it is itself inlined.
///
/// That pays where it has several callers, because the work is done once. It is also done where the chain of calls
/// below it would otherwise grow too long, and where its own calls may stay.
pub(crate) fn shared_functions(module: &Module) -> Vec<bool> {
    let calls: Vec<_> = module.functions.iter().map(|(_, function)| callees(function)).collect();
    let mut callers = vec![0_u32; calls.len()];
    calls.iter().flatten().for_each(|callee| callers[callee.0 as usize] += 1);
    let (mut chains, mut shared) = (Vec::new(), Vec::new());
    for ((callees, callers), (_, function)) in calls.iter().zip(callers).zip(module.functions.iter()) {
        let chain = callees.iter().map(|callee| chains[callee.0 as usize] + 1).max().unwrap_or(0);
        let is_shared = callers > 1 || chain >= LONGEST_CHAIN || function.noinline.is_some();
        chains.push(if is_shared { 0 } else { chain });
        shared.push(is_shared);
    }
    shared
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
    function.order().into_iter().filter_map(call).collect()
}

/// The callee of each call in `function`.
fn callees(function: &Function) -> Vec<FunctionId> {
    let mut callees = Vec::new();
    for index in 0..function.insts.len() as u32 {
        if let Op::Call(callee) = function.insts[InstId(index)].op {
            callees.push(callee);
        }
    }
    callees
}
