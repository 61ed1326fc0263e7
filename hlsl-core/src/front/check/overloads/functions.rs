//! Chooses among a shader's own functions and templates of one name, and the intrinsics that they overload.

use super::ranking::Rank;
use super::{Call, intrinsics, messages, ranking};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::Overload;
use crate::front::check::resolve::Callable;
use crate::front::check::templates;
use crate::front::check::templates::Unfit;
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
    let types = call.argument_types(&cx.program)?;
    if callable.overloads.len() > 1 {
        let templates = callable.overloads.iter().filter(|it| matches!(it, Overload::Template(_))).count();
        super::count_candidates(cx, callable.overloads.len() - templates, templates, call.span)?;
    }
    let (mut fitting, mut misfits) = (Vec::new(), Vec::new());
    for &overload in &callable.overloads {
        match try_candidate(cx, overload, callable, &types, call.span) {
            Some(Ok(candidate)) => fitting.push(candidate),
            Some(Err(misfit)) => misfits.push(misfit),
            None => {}
        }
    }
    fitting.sort_by_key(|&(rank, _)| rank);
    let rows =
        callable.intrinsics.and_then(|namespace| cx.builtins.functions(callable.name.symbol, namespace)).cloned();
    if let Some(rows) = rows
        && fitting.first().is_none_or(|(rank, _)| rank.cost != Cost::FREE)
    {
        let must_fit = callable.overloads.is_empty();
        match intrinsics::choose_intrinsic(cx, &rows, callable.name, callable.template_arguments, call, must_fit) {
            Some(chosen) if fitting.first().is_none_or(|(rank, _)| chosen.cost < rank.cost) => {
                return Some(Choice::Intrinsic(chosen.row, chosen.signature));
            }
            None if must_fit => return None,
            _ => {}
        }
    }
    match fitting[..] {
        [] => messages::report_none_fits(cx, callable, call, &types, misfits),
        [(first, _), (second, _), ..] if first == second => {
            messages::report_ambiguity(
                cx,
                callable,
                &types,
                fitting.iter().filter(|(rank, _)| *rank == first).map(|&(_, function)| function).collect(),
            );
            None
        }
        [(_, function), ..] => Some(Choice::Function(function)),
    }
}

/// Ranks one overload. Returns `None` for a plain function if the call has template arguments.
fn try_candidate<'a>(
    cx: &mut Context<'a>,
    overload: Overload,
    callable: &Callable<'a>,
    types: &[Type],
    span: Span,
) -> Option<Result<(Rank, FunctionId), Misfit>> {
    let (function, generality) = match overload {
        Overload::Function(_) if callable.template_arguments.is_some() => return None,
        Overload::Function(function) => (function, isize::MIN),
        Overload::Template(template) => match templates::deduce(cx, template, callable.template_arguments, types, span)
        {
            Ok(function) => (function, -templates::specificity(cx, template)),
            Err(unfit) => return Some(Err(Misfit::Template(cx.templates.name(template).span, unfit))),
        },
    };
    let is_const = cx.declarations.function(function).is_const;
    Some(function_cost(cx, function, types).map(|cost| (Rank { cost, generality, is_const }, function)))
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
