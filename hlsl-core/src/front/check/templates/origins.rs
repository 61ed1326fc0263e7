//! The chain of instantiations that leads to the code being checked. Messages show it, and the limits count it.

use super::{Argument, Instance, TemplateName};
use crate::base::diagnostic::Note;
use crate::base::handle::{Arena, handle};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::overloads;
use crate::front::typed::FunctionId;
use crate::language::types::Type;

handle!(OriginId);

/// What is being instantiated.
pub(super) enum Subject {
    Instance(Instance),
    Struct(Type),
    Function(FunctionId),
}

/// One step of a chain.
struct Origin {
    subject: Subject,
    /// The use that needs it.
    span: Span,
    parent: Option<OriginId>,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Origins {
    list: Arena<OriginId, Origin>,
    current: Option<OriginId>,
    has_hit_limit: bool,
    /// How large the program would be without its instances, as of the last time that it was outside of them.
    size_outside: usize,
    /// What finished instantiations have added to the program's size.
    size_of_instances: usize,
}

impl Origins {
    pub fn is_inside(&self) -> bool {
        self.current.is_some()
    }
}

/// How many steps a message shows at each end of a long chain.
const STEPS_SHOWN: usize = 4;

/// The longest list of arguments that a name spells out. A recursive template can double it at each level.
const LONGEST_ARGUMENTS: usize = 200;

const RUNAWAY_HELP: &str = "a recursive template needs a specialization that ends it";

/// Runs `work` one step deeper in the chain. Returns `None` past a limit.
pub(super) fn instantiating<'a, T>(
    cx: &mut Context<'a>,
    subject: Subject,
    span: Span,
    work: impl FnOnce(&mut Context<'a>) -> T,
) -> Option<T> {
    let origin = add(cx, subject, span)?;
    Some(within(cx, origin, work))
}

/// Runs `work` with `origin` as the last step of the chain.
pub(super) fn within<'a, T>(cx: &mut Context<'a>, origin: OriginId, work: impl FnOnce(&mut Context<'a>) -> T) -> T {
    let outer = cx.templates.origins.current.replace(origin);
    if outer.is_none() {
        cx.templates.origins.size_outside = program_size(cx) - cx.templates.origins.size_of_instances;
    }
    let result = work(cx);
    cx.templates.origins.current = outer;
    cx.templates.origins.size_of_instances = program_size(cx) - cx.templates.origins.size_outside;
    result
}

/// Returns `None` if instances have made too much code, or have passed another limit.
pub(super) fn check_size(cx: &mut Context) -> Option<()> {
    let origins = &cx.templates.origins;
    if let Some(current) = origins.current
        && program_size(cx) - origins.size_outside > limits::TEMPLATE_CODE
    {
        let message = format!("templates make more than {} expressions and declarations", limits::TEMPLATE_CODE);
        report_limit(cx, origins.list[current].span, message, RUNAWAY_HELP);
    }
    (!cx.templates.origins.has_hit_limit).then_some(())
}

fn program_size(cx: &Context) -> usize {
    /// A function's signature takes about as long to check as this many expressions.
    const FUNCTION: usize = 8;
    cx.program.exprs.len() + cx.scopes.binding_count() + FUNCTION * cx.program.functions.len()
}

/// Adds a step after the current one. Returns `None` past a limit.
pub(super) fn add(cx: &mut Context, subject: Subject, span: Span) -> Option<OriginId> {
    check_size(cx)?;
    let origins = &mut cx.templates.origins;
    let parent = origins.current;
    let depth = parent.map_or(0, |parent| origins.list[parent].depth + 1);
    if depth < limits::TEMPLATE_DEPTH && origins.list.len() < limits::TEMPLATE_INSTANCES {
        return Some(origins.list.push(Origin { subject, span, parent, depth }));
    }
    let message = match depth < limits::TEMPLATE_DEPTH {
        true => format!("too many template instances: the limit is {}", limits::TEMPLATE_INSTANCES),
        false => format!("templates nest too deeply: the limit is {} levels", limits::TEMPLATE_DEPTH),
    };
    report_limit(cx, span, message, RUNAWAY_HELP);
    None
}

/// Reports the first limit that is passed. Nothing is instantiated after that.
pub(super) fn report_limit(cx: &mut Context, span: Span, message: String, help: &str) {
    if !cx.templates.origins.has_hit_limit {
        cx.outside_trial(|cx| _ = cx.error(span, message).help(help));
        cx.reporter.drop_later_reports();
        cx.templates.origins.has_hit_limit = true;
    }
}

/// Charges work on patterns with this many parts to the budget for choosing among candidates.
pub(super) fn count_work(cx: &mut Context, parts: usize, span: Span) -> Option<()> {
    overloads::count_candidates(cx, parts, 0, span).filter(|()| !cx.templates.origins.has_hit_limit)
}

/// The notes that say how the code being checked came to be instantiated, innermost first.
pub(in crate::front::check) fn instantiation_notes(cx: &Context) -> Vec<Note> {
    let origins = &cx.templates.origins;
    let chain: Vec<_> = std::iter::successors(origins.current, |&id| origins.list[id].parent).collect();
    let hidden = STEPS_SHOWN..chain.len().saturating_sub(STEPS_SHOWN);
    let note = |(index, &id): (usize, &OriginId)| {
        let Origin { subject, span, .. } = &origins.list[id];
        let mut message = format!("in `{}`, which is instantiated here", spell_subject(cx, subject));
        if index == hidden.end && !hidden.is_empty() {
            message.insert_str(0, &format!("through {} more, ", hidden.len()));
        }
        Note { span: *span, message }
    };
    chain.iter().enumerate().filter(|(index, _)| !hidden.contains(index)).map(note).collect()
}

pub(super) fn spell_subject(cx: &Context, subject: &Subject) -> String {
    match *subject {
        Subject::Instance(ref instance) => spell_instance(cx, instance),
        Subject::Struct(ty) => cx.type_name(ty),
        Subject::Function(function) => {
            let info = cx.declarations.function(function);
            let owner = info.owner.map_or(String::new(), |owner| format!("{}::", cx.type_name(owner)));
            match &info.instance {
                Some(instance) => owner + &spell_instance(cx, instance),
                None => owner + &cx.program.functions[function].name,
            }
        }
    }
}

pub(super) fn spell_instance(cx: &Context, instance: &Instance) -> String {
    let arguments: Vec<_> = instance.arguments.iter().map(|&argument| spell_argument(cx, argument)).collect();
    let (name, arguments) = (cx.text(cx.templates.list[instance.template].name.symbol), arguments.join(", "));
    [name, "<", if arguments.len() > LONGEST_ARGUMENTS { "..." } else { &arguments }, ">"].concat()
}

pub(in crate::front::check) fn spell_argument(cx: &Context, argument: Argument) -> String {
    match argument {
        Argument::Type(declared) => {
            let prefix = if declared.is_const { "const " } else { "" };
            [prefix, &cx.type_name(declared.ty), if declared.is_reference { "&" } else { "" }].concat()
        }
        Argument::Value(value) => value.to_string(),
        Argument::Template(TemplateName::Declared(id)) => cx.text(cx.templates.list[id].name.symbol).into(),
        Argument::Template(TemplateName::Builtin(builtin)) => builtin.template_name(),
    }
}
