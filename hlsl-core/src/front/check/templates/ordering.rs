//! Partial ordering: which of two templates that both fit is the more specialized.
//!
//! One is at least as specialized as another if the other's parameters can be deduced from its patterns. It is more
//! specialized if that does not also hold the other way round.

use super::deduction::{deduce, deduce_each};
use super::patterns::PatternId;
use super::substitution::{self, Part};
use super::{Partial, TemplateId, shapes};
use crate::front::check::context::Context;

/// Orders two partial specializations of the template `id`: [temp.class.order].
pub(super) fn is_more_specialized_partial<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    first: &Partial<'a>,
    second: &Partial<'a>,
) -> bool {
    covers(cx, id, second, first) && !covers(cx, id, first, second)
}

/// Whether `general` fits every list of arguments that `special` fits.
fn covers<'a>(cx: &mut Context<'a>, id: TemplateId, general: &Partial<'a>, special: &Partial<'a>) -> bool {
    let mut values = vec![None; general.generic.parameters.len()];
    if deduce_each(&mut cx.templates.patterns, &general.arguments, &special.arguments, &mut values).is_err() {
        return false;
    }
    (0..general.arguments.len()).all(|index| {
        let substituted = cx.templates.patterns.replace_parameters(general.arguments[index], &values);
        substituted == special.arguments[index]
            || (!cx.templates.patterns.contents(substituted).has_parameter
                && evaluated(cx, id, general, index, &values) == Some(special.arguments[index]))
    })
}

/// Works out the argument of `partial` at `index`, once every parameter that it mentions has a concrete value.
fn evaluated<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    partial: &Partial<'a>,
    index: usize,
    values: &[Option<PatternId>],
) -> Option<PatternId> {
    let written = partial.generic.written_arguments().get(index)?;
    let argument = cx.try_quietly(|cx| {
        let scope = substitution::new_scope(cx, partial.generic, Part::Head);
        for (parameter, value) in partial.generic.parameters.iter().zip(values) {
            if let Some(argument) = value.and_then(|value| cx.templates.patterns.known(value)) {
                substitution::bind_parameter(cx, scope, parameter, argument)?;
            }
        }
        cx.in_scope(scope, |cx| substitution::evaluate(cx, cx.templates.list[id].parameters[index], written))
    });
    Some(shapes::pattern_of(cx, argument??))
}

/// Orders two function templates by the parameters that a call with `count` arguments uses: [temp.func.order].
pub(in crate::front::check) fn is_more_specialized_function(
    cx: &mut Context,
    first: TemplateId,
    second: TemplateId,
    count: usize,
) -> bool {
    covers_function(cx, second, first, count) && !covers_function(cx, first, second, count)
}

/// Whether the parameters of `general` can be deduced from the types of `special`'s: [temp.deduct.partial].
fn covers_function(cx: &mut Context, general: TemplateId, special: TemplateId, count: usize) -> bool {
    let (list, patterns) = (&cx.templates.list, &mut cx.templates.patterns);
    let mut values = vec![None; list[general].parameters.len()];
    let pairs: Vec<_> = (list[general].types.iter().zip(&*list[special].types).take(count))
        .filter(|&(&own, &other)| patterns.contents(own).has_parameter || patterns.contents(other).has_parameter)
        .collect();
    pairs.iter().all(|&(&own, &other)| deduce(patterns, own, other, &mut values).is_ok())
        && !pairs.iter().any(|&(&own, _)| patterns.lacks_values(own, &values))
}
