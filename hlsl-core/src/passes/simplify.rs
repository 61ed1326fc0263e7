//! Rewrites a function and removes its dead code, until another round would find nothing more.

use super::fold::Inexact;
use super::locals::Locals;
use super::{Budget, Refusal, dead_code, rewrite, split_locals};
use crate::ir::{Function, Module};

/// Each round can expose more: a counter becomes a value, its loop unrolls, the array that it indexes becomes values.
const ROUNDS: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// One round, to make a function cheaper to inline.
    Callee,
    /// What legalization depends on. It changes no float's value.
    Legal,
    Optimized,
}

/// Returns whether [`Goal::Optimized`] would find more.
pub(super) fn run(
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
        if goal == Goal::Callee || !split_locals::run(module, function, &locals) {
            return Ok(locals);
        }
        budget.spend(function.size() - size, function.span)?;
    }
}
