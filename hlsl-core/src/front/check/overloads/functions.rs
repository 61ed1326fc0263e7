//! Chooses among a shader's own functions and templates of one name, and the intrinsics that they overload.

use super::ranking::Rank;
use super::{Call, Search, index, intrinsics, messages, ranking};
use crate::base::order::Order;
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Overload, OverloadSet};
use crate::front::check::resolve::Callable;
use crate::front::check::templates;
use crate::front::check::templates::{TemplateId, Unfit};
use crate::front::typed::FunctionId;
use crate::language::intrinsics::{Formal, Intrinsic, Signature};
use crate::language::types::Type;
use crate::language::types::rules::Cost;

pub(in crate::front::check) enum Choice {
    Function(FunctionId),
    Intrinsic(&'static Intrinsic, Signature),
}

/// Why a candidate does not fit a call.
pub(super) enum Misfit {
    Count(FunctionId),
    /// The argument at this index does not convert.
    Argument(FunctionId, usize),
    Template(Span, Unfit),
}

/// Returns the best candidate for `call`, or `None` after reporting that there is no single best one.
pub(in crate::front::check) fn choose<'a>(
    cx: &mut Context<'a>,
    callable: &Callable<'a>,
    call: &Call,
) -> Option<Choice> {
    let rows = callable.intrinsics.and_then(|namespace| cx.builtins.functions(callable.name.symbol, namespace).clone());
    if let (Some(rows), []) = (&rows, callable.overloads.as_slice()) {
        let chosen = intrinsics::choose_intrinsic(cx, rows, callable.name, callable.template_arguments, call, true)?;
        return Some(Choice::Intrinsic(chosen.row, chosen.signature));
    }
    let types = call.argument_types(&cx.program)?;
    if let (None, Some(only)) = (&rows, only_function(cx, callable))
        && function_cost(cx, only, &types).is_ok()
    {
        return Some(Choice::Function(only));
    }
    let search = if callable.template_arguments.is_some() { Search::TemplateCall } else { Search::Call };
    let mut likely = Vec::new();
    for &set in &callable.overloads {
        likely.append(&mut index::likely_candidates(cx, set, &types, search));
    }
    let (fitting, mut misfits) = try_all(cx, &likely, callable, &types, call.span)?;
    if let Some(rows) = rows
        && fitting.first().is_none_or(|best| best.rank.cost != Cost::FREE)
        && let Some(chosen) =
            intrinsics::choose_intrinsic(cx, &rows, callable.name, callable.template_arguments, call, false)
        && fitting.first().is_none_or(|best| chosen.cost < best.rank.cost)
    {
        return Some(Choice::Intrinsic(chosen.row, chosen.signature));
    }
    let is_better = |first: usize, second: usize| match (fitting[first].template, fitting[second].template) {
        (Some(first), Some(second)) => templates::is_more_specialized_function(cx, first, second, types.len()),
        _ => false,
    };
    match ranking::best_of(fitting.len(), is_better) {
        Ok(best) => Some(Choice::Function(fitting[best].function)),
        Err(tied) if tied.is_empty() => {
            // The message also explains the candidates that the index has ruled out.
            let all = callable.overloads.iter().flat_map(|set| &cx.scopes.overloads(set.id)[..set.count]);
            let shown: Vec<_> = all.take(messages::CANDIDATES_SHOWN).copied().collect();
            if likely.len() < shown.len() && cx.shows_next_error() {
                misfits = try_all(cx, &shown, callable, &types, call.span)?.1;
            }
            messages::report_none_fits(cx, callable, call, &types, misfits)
        }
        Err(tied) => {
            let tied = tied.into_iter().map(|index| fitting[index].function).collect();
            messages::report_ambiguity(cx, callable, &types, tied);
            None
        }
    }
}

/// The function that `callable` names, if it has no overloads, as most have none.
fn only_function(cx: &Context, callable: &Callable) -> Option<FunctionId> {
    match (callable.overloads.as_slice(), callable.template_arguments) {
        (&[OverloadSet { id, count: 1 }], None) => match cx.scopes.overloads(id)[0] {
            Overload::Function(function) => Some(function),
            Overload::Template(_) => None,
        },
        _ => None,
    }
}

/// A function that fits a call.
struct Candidate {
    function: FunctionId,
    /// The template that it is an instance of.
    template: Option<TemplateId>,
    rank: Rank,
}

/// Returns the candidates that share the best rank, and why others do not fit. Returns `None` past the limit.
fn try_all<'a>(
    cx: &mut Context<'a>,
    overloads: &[Overload],
    callable: &Callable<'a>,
    types: &[Type],
    span: Span,
) -> Option<(Vec<Candidate>, Vec<Misfit>)> {
    if overloads.len() > 1 {
        let templates = overloads.iter().filter(|it| matches!(it, Overload::Template(_))).count();
        super::count_candidates(cx, overloads.len() - templates, templates, span)?;
    }
    let (mut best, mut misfits) = (Vec::<Candidate>::new(), Vec::new());
    for &overload in overloads {
        let (function, template) = match overload {
            Overload::Function(_) if callable.template_arguments.is_some() => continue,
            Overload::Function(function) => (function, None),
            Overload::Template(id) => match templates::deduce_call(cx, id, callable.template_arguments, types, span) {
                Ok(function) => (function, Some(id)),
                Err(unfit) => {
                    misfits.push(Misfit::Template(cx.templates.name(id).span, unfit));
                    continue;
                }
            },
        };
        let is_const = cx.declarations.function(function).is_const;
        match function_cost(cx, function, types).map(|cost| Rank { cost, is_template: template.is_some(), is_const }) {
            Err(misfit) => misfits.push(misfit),
            Ok(rank) if best.first().is_some_and(|known| known.rank < rank) => {}
            Ok(rank) => {
                best.truncate(if best.first().is_some_and(|known| known.rank == rank) { best.len() } else { 0 });
                best.push(Candidate { function, template, rank });
            }
        }
    }
    // `using` can bring one function in by two ways.
    if best.len() > 1 {
        best.order_by_key(|candidate| candidate.function);
        best.dedup_by_key(|candidate| candidate.function);
    }
    Some((best, misfits))
}

fn function_cost(cx: &Context, function: FunctionId, types: &[Type]) -> Result<Cost, Misfit> {
    let (parameters, defaults) =
        (cx.program.functions[function].declared_parameters(), &cx.declarations.function(function).defaults);
    if types.len() > parameters.len() || (types.len() < parameters.len() && defaults[types.len()].is_none()) {
        return Err(Misfit::Count(function));
    }
    let formal = |index: usize| Formal { ty: parameters[index].ty, direction: parameters[index].direction };
    ranking::call_cost(cx.types(), types, formal).map_err(|index| Misfit::Argument(function, index))
}
