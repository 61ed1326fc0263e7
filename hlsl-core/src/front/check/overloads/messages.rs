//! Explains why no overload fits a call, or why several fit equally well.

use super::Call;
use super::functions::{Choice, Misfit};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::resolve::Callable;
use crate::front::check::spelling;
use crate::front::check::templates::{self, Argument, Unfit};
use crate::front::syntax::ast;
use crate::front::typed::FunctionId;
use crate::language::types::Type;

/// How many candidates a message lists.
pub(in crate::front::check) const CANDIDATES_SHOWN: usize = 8;

pub(super) fn count_message(name: &str, least: usize, most: usize, given: usize) -> String {
    let expected = match most {
        _ if least == most => least.to_string(),
        usize::MAX => format!("at least {least}"),
        _ => format!("{least} to {most}"),
    };
    let plural = if expected == "1" || expected == "at least 1" { "" } else { "s" };
    format!("`{name}` takes {expected} argument{plural}, but {given} {} given", if given == 1 { "was" } else { "were" })
}

/// Reports that no candidate fits. A lone candidate with a wrong argument is returned instead, since passing that
/// argument gives the better message.
pub(super) fn report_none_fits(
    cx: &mut Context,
    callable: &Callable,
    call: &Call,
    types: &[Type],
    misfits: Vec<Misfit>,
) -> Option<Choice> {
    let (name, span) = (cx.text(callable.name.symbol), callable.name.span);
    let notes: Vec<_> =
        misfits.iter().take(CANDIDATES_SHOWN).map(|misfit| describe_misfit(cx, misfit, types)).collect();
    let message = match misfits[..] {
        [] if callable.template_arguments.is_some() && cx.shows_next_error() => format!("`{name}` is not a template"),
        // Passing the argument reports it at its own place, with help.
        [Misfit::Argument(function, _)] => return Some(Choice::Function(function)),
        [Misfit::Count(function)] => {
            let message = function_count_message(cx, function, call.arguments.len());
            let (declared_at, signature) = (cx.program.functions[function].span, spell_function(cx, function));
            cx.error(span, message).note(declared_at, format!("it is declared as `{signature}`"));
            return None;
        }
        _ => format!("no `{name}` takes {}", spell_arguments(cx, types)),
    };
    let report = cx.error(span, message);
    for (span, note) in notes {
        report.note(span, note);
    }
    None
}

pub(super) fn report_ambiguity(cx: &mut Context, callable: &Callable, types: &[Type], tied: Vec<FunctionId>) {
    // A parameter whose type has been reported fits anything.
    if tied.iter().any(|&function| {
        cx.program.functions[function].declared_parameters().iter().any(|parameter| parameter.ty == Type::ERROR)
    }) {
        return;
    }
    let message =
        format!("the call of `{}` with {} is ambiguous", cx.text(callable.name.symbol), spell_arguments(cx, types));
    let note = |&function: &FunctionId| {
        (cx.program.functions[function].span, format!("it could be `{}`", spell_function(cx, function)))
    };
    let notes: Vec<_> = tied.iter().take(CANDIDATES_SHOWN).map(note).collect();
    let report = cx.error(callable.name.span, message).help("cast the arguments to the types of the one that you mean");
    for (span, note) in notes {
        report.note(span, note);
    }
}

fn function_count_message(cx: &Context, function: FunctionId, given: usize) -> String {
    let defaults = &cx.declarations.function(function).defaults;
    count_message(
        &cx.program.functions[function].name,
        defaults.iter().filter(|default| default.is_none()).count(),
        defaults.len(),
        given,
    )
}

fn describe_misfit(cx: &Context, misfit: &Misfit, types: &[Type]) -> (Span, String) {
    let spell_name = |parameter: Option<ast::Name>| {
        parameter.map_or("a template parameter".into(), |name| format!("`{}`", cx.text(name.symbol)))
    };
    match *misfit {
        Misfit::Count(function) => {
            (cx.program.functions[function].span, format!("this {}", function_count_message(cx, function, types.len())))
        }
        Misfit::Argument(function, index) => {
            let function = &cx.program.functions[function];
            let [expected, found] = spelling::apart(cx, [function.declared_parameters()[index].ty, types[index]]);
            (function.span, format!("here argument {} is a {expected}, which a {found} cannot be", index + 1))
        }
        Misfit::Template(span, Unfit::Conflict { parameter, first, second }) => {
            let [first, second] = match (first, second) {
                (Argument::Type(a), Argument::Type(b)) if a.ty != b.ty => spelling::apart(cx, [a.ty, b.ty]),
                _ => [first, second].map(|argument| format!("`{}`", templates::spell_argument(cx, argument))),
            };
            (span, format!("here {} would be both {first} and {second}; cast one argument", spell_name(parameter)))
        }
        Misfit::Template(span, Unfit::Undeduced(parameter)) => {
            let name = spell_name(parameter);
            (span, format!("here the arguments do not say what {name} is; give it in `<...>`"))
        }
        Misfit::Template(span, Unfit::Substitution(ref reason)) => {
            (span, format!("this template is ruled out: {reason}"))
        }
        Misfit::Template(span, Unfit::Shape(index)) => {
            (span, format!("here argument {} has a form that `{}` does not fit", index + 1, cx.type_name(types[index])))
        }
        Misfit::Template(span, Unfit::Count { least, most }) => {
            (span, format!("this {}", count_message(cx.sources.text(span), least, most, types.len())))
        }
    }
}

fn spell_arguments(cx: &Context, types: &[Type]) -> String {
    format!("`({})`", types.iter().map(|&ty| cx.type_name(ty)).collect::<Vec<_>>().join(", "))
}

fn spell_function(cx: &Context, function: FunctionId) -> String {
    let parameters = cx.program.functions[function].declared_parameters().iter().map(|parameter| {
        format!("{}{} {}", parameter.direction.prefix(), cx.type_name(parameter.ty), parameter.name)
            .trim_end()
            .to_string()
    });
    format!("{}({})", cx.program.functions[function].name, parameters.collect::<Vec<_>>().join(", "))
}
