//! Rewrites a function and removes its dead code, until another round would find nothing more.

use super::{dead_code, scalar_replacement};
use crate::ir::{Function, Module};
use crate::passes::analysis::promotion::Locals;
use crate::passes::fold::Inexact;
use crate::passes::{Budget, Refusal, rewrite};

/// Each round can expose more: a counter becomes a value, its loop unrolls, the array that it indexes becomes values.
const ROUNDS: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::passes) enum Goal {
    /// One round, to make a function cheaper to inline.
    Callee,
    /// What legalization depends on. It changes no float's value.
    Legal,
    Optimized,
}

/// Returns whether [`Goal::Optimized`] would find more.
pub(in crate::passes) fn run(
    module: &mut Module,
    function: &mut Function,
    goal: Goal,
    budget: &mut Budget,
) -> Result<bool, Refusal> {
    let mut inexact = if goal == Goal::Optimized { Inexact::Allowed } else { Inexact::Forbidden };
    let mut locals = analyze(module, function, goal, budget)?;
    for _ in 0..ROUNDS {
        let rewritten = rewrite::run(module, function, &locals, inexact, budget)?;
        (*function, inexact) = (rewritten.function, rewritten.inexact);
        let is_unfinished = dead_code::run(module, function) || rewritten.is_unfinished;
        if goal == Goal::Callee || (!is_unfinished && function.locals.len() == 0) {
            break;
        }
        locals = analyze(module, function, goal, budget)?;
        if !is_unfinished && !locals.any_becomes_value() {
            break;
        }
    }
    Ok(inexact == Inexact::Missed)
}

fn analyze(module: &mut Module, function: &mut Function, goal: Goal, budget: &mut Budget) -> Result<Locals, Refusal> {
    loop {
        let (locals, size) = (Locals::analyze(module, function, goal != Goal::Callee), function.size());
        if goal == Goal::Callee || !scalar_replacement::run(module, function, &locals) {
            return Ok(locals);
        }
        budget.spend(function.size() - size, function.span)?;
    }
}
