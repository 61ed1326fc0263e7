//! Overload resolution: the functions and intrinsics of one name come in with a call, and the one that it means goes out.
//!
//! `ranking` compares candidates by their types alone. The other files gather the candidates and explain a failure.
//! Arguments are converted afterwards, by `body`.

mod functions;
mod index;
mod intrinsics;
mod messages;
mod ranking;

pub(super) use self::functions::{Choice, choose};
pub(super) use self::index::{CandidateIndex, Search, likely_candidates};
pub(super) use self::intrinsics::choose_intrinsic;
pub(super) use self::messages::CANDIDATES_SHOWN;
pub(super) use self::ranking::{argument_cost, best_of};
use super::context::Context;
use crate::base::limits;
use crate::base::source::Span;
use crate::front::typed::{ExprId, Program};
use crate::language::types::Type;

/// A call whose arguments are checked, but not yet converted.
pub(super) struct Call {
    /// The object before the dot.
    pub receiver: Option<ExprId>,
    pub arguments: Vec<ExprId>,
    pub span: Span,
}

impl Call {
    /// Returns `None` if an argument has been reported.
    fn argument_types(&self, program: &Program) -> Option<Vec<Type>> {
        let mut types = Vec::with_capacity(self.arguments.len());
        for &argument in &self.arguments {
            match program.exprs[argument].ty {
                Type::ERROR => return None,
                ty => types.push(ty),
            }
        }
        Some(types)
    }
}

/// A use of a name may have to try every candidate, so many of both would take long. This counts the work so far.
#[derive(Default)]
pub(super) struct CandidateBudget {
    spent: usize,
}

/// Charges the budget for trying these candidates. Past the limit it reports that once, and returns `None`.
pub(super) fn count_candidates(cx: &mut Context, functions: usize, templates: usize, span: Span) -> Option<()> {
    let before = cx.candidate_budget.spent;
    let spent = before.saturating_add(functions + templates * limits::TEMPLATE_CANDIDATE);
    cx.candidate_budget.spent = spent;
    if before <= limits::CANDIDATES && spent > limits::CANDIDATES {
        let message =
            format!("choosing among overloads and specializations takes more than {} trials", limits::CANDIDATES);
        cx.outside_trial(|cx| _ = cx.error(span, message).help("give some of them names of their own"));
        cx.reporter.drop_later_reports();
    }
    (spent <= limits::CANDIDATES).then_some(())
}
