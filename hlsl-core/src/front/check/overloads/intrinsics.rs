//! Chooses among the rows of the intrinsic tables that share a name.

use super::{Call, messages, ranking};
use crate::front::check::context::Context;
use crate::front::check::resolve::TemplateArguments;
use crate::front::check::{resolve, templates};
use crate::front::syntax::ast;
use crate::language::intrinsics::{CallSite, Intrinsic, Mismatch, Signature, Slot};
use crate::language::types::rules::Cost;
use crate::language::types::{Object, Type};

pub(in crate::front::check) struct Chosen {
    pub row: &'static Intrinsic,
    pub signature: Signature,
    pub cost: Cost,
}

/// Returns the cheapest row that fits `call`. With `must_fit` there is no other candidate, so a failure is an error:
/// it is either reported here, or the nearest row is returned and passing its arguments reports it.
pub(in crate::front::check) fn choose_intrinsic<'a>(
    cx: &mut Context<'a>,
    rows: &[&'static Intrinsic],
    name: ast::Name,
    template_arguments: TemplateArguments<'a>,
    call: &Call,
    must_fit: bool,
) -> Option<Chosen> {
    let (arguments, explicit) = (call.argument_types(&cx.program)?, template_arguments.unwrap_or_default());
    if !must_fit && !explicit.is_empty() {
        return None;
    }
    let site = CallSite {
        receiver: call.receiver.and_then(|receiver| cx.types().as_object(cx.type_of(receiver))),
        arguments: &arguments,
        explicit: explicit.first().map(|argument| {
            let ty = resolve::argument_as_type(cx, argument).ty;
            templates::complete(cx, ty, name.span);
            ty
        }),
        explicit_number: explicit
            .get(1)
            .and_then(|argument| resolve::argument_as_integer(cx, argument))
            .map(|number| number as u32),
        ray_desc: cx.builtins.ray_desc,
    };
    let (mut best, mut unconvertible, mut mismatches) = (None::<Chosen>, None, Vec::new());
    for &row in rows {
        if site.explicit == Some(Type::ERROR) || (!must_fit && row.parameters == [Slot::Unchecked]) {
            continue;
        }
        match row.signature(&site, &mut cx.program.types) {
            Ok(signature) => match ranking::call_cost(cx.types(), &arguments, |index| signature.parameters[index]).ok()
            {
                Some(cost) if best.as_ref().is_none_or(|best| cost < best.cost) => {
                    best = Some(Chosen { row, signature, cost })
                }
                Some(_) => {}
                None => unconvertible = unconvertible.or(Some(Chosen { row, signature, cost: Cost::FREE })),
            },
            Err(mismatch) => mismatches.push((row, mismatch)),
        }
    }
    if best.is_some() || !must_fit {
        return best;
    }
    if unconvertible.is_none() {
        report_mismatch(cx, name, call, site.receiver, &mismatches);
    }
    unconvertible
}

fn report_mismatch(
    cx: &mut Context,
    name: ast::Name,
    call: &Call,
    receiver: Option<Object>,
    mismatches: &[(&Intrinsic, Mismatch)],
) {
    let text = cx.text(name.symbol);
    let (mut fewest, mut most_of_all) = (usize::MAX, 0);
    for (_, mismatch) in mismatches {
        match *mismatch {
            Mismatch::Count { least, most } => (fewest, most_of_all) = (fewest.min(least), most_of_all.max(most)),
            Mismatch::Argument { index, expected } => {
                let argument = call.arguments[index];
                let message = format!(
                    "argument {} of `{text}` must be {expected}, and this is `{}`",
                    index + 1,
                    cx.type_name(cx.type_of(argument))
                );
                return cx.reject(cx.span_of(argument), message);
            }
        }
    }
    let given = call.arguments.len();
    let message = match mismatches {
        [] => return,
        _ if (fewest..=most_of_all).contains(&given) => format!("no `{text}` takes {given} arguments"),
        _ => messages::count_message(text, fewest, most_of_all, given),
    };
    let usages: Vec<_> =
        mismatches.iter().map(|(row, _)| format!("write `{}`", row.usage(receiver, &mut cx.program.types))).collect();
    cx.error(name.span, message).help.extend(usages);
}
