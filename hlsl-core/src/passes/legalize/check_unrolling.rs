//! Warns of each `[unroll]` loop that `simplify` could not unroll. The loop still runs correctly, so this is no error.

use rustc_hash::FxHashSet;

use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::gpu::hints::LoopHint;
use crate::ir::{ConstructKind, Op};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { function, reports, .. } = context;
    let asks_to_unroll = |label| matches!(function.constructs[label].kind, ConstructKind::Loop(LoopHint::Unroll));
    if !function.constructs.handles().any(asks_to_unroll) {
        return Ok(false);
    }
    // Inlining may have copied a loop, and one warning is enough.
    let mut warned = FxHashSet::default();
    for inst in function.select(&|inst| matches!(inst.op, Op::Loop(_))).into_iter().map(|inst| &function.insts[inst]) {
        if let Op::Loop(label) = inst.op
            && asks_to_unroll(label)
            && warned.insert(inst.origin.span)
        {
            reports
                .warn(Lint::Unroll, inst.origin.span, "this loop is marked `[unroll]`, but stays a loop")
                .note(Span::NONE, "how often it runs is not a constant, or is too large");
        }
    }
    Ok(false)
}
