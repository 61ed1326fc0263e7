//! Evaluates attributes, annotations and the modifiers that act like them.
//!
//! The attributes of one declaration or statement come in, and the struct that holds what they say goes out. No
//! attribute is named here: `language/attributes` says what each one takes and does. One whose arguments are wrong is
//! reported and has no effect.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::{body, require};
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::syntax::ast::{self, Modifier, Modifiers};
use crate::front::typed::{ExprKind, GlobalKind};
use crate::gpu::raw::RawRequirements;
use crate::language::attributes::{
    self, Arguments, Effect, Extent, FunctionAttributes, Interpolation, Markings, Meaning, Parameter, Register,
    RegisterClass, RegisterSlot, Row, Semantic, Site, Spanned, StatementHints, Value, VariableAttributes,
};
use crate::language::types::Type;

/// What each spelling means, so that the table is searched once for it. The key is the namespace and the name.
#[derive(Default)]
pub(super) struct AttributeRows(FxHashMap<(Option<Symbol>, Symbol), Option<Meaning>>);

/// An attribute that is ready to apply.
enum Evaluated {
    Row(Effect, Arguments),
    ImageFormat(Spanned<spirv::ImageFormat>),
}

pub(super) fn of_variable<'a>(
    cx: &mut Context<'a>,
    attributes: &'a [ast::Attribute],
    modifiers: Modifiers,
    annotations: &[ast::Annotation],
) -> Markings {
    let mut markings = Markings { is_bare: attributes.is_empty() && annotations.is_empty(), ..Markings::default() };
    annotate(cx, &mut markings.attributes, modifiers, annotations);
    for attribute in attributes {
        if let Some(evaluated) = evaluate(cx, attribute, Site::Variable) {
            mark(cx, &mut markings, evaluated);
        }
    }
    markings
}

pub(super) fn of_function<'a>(cx: &mut Context<'a>, function: &'a ast::Function) -> FunctionAttributes {
    let mut found = FunctionAttributes::default();
    found.result.is_bare = function.attributes.is_empty() && function.annotations.is_empty();
    annotate(cx, &mut found.result.attributes, function.result.spec.modifiers, &function.annotations);
    for attribute in &function.attributes {
        match evaluate(cx, attribute, Site::Function) {
            Some(Evaluated::Row(Effect::Function(apply), arguments)) => apply(&mut found, &arguments),
            Some(Evaluated::Row(Effect::Requirement(apply), arguments)) => apply(&mut found.requirements, &arguments),
            Some(Evaluated::Row(Effect::Modes(modes), _)) => {
                found.entry.modes.extend(modes.iter().map(|&value| Spanned { value, span: attribute.span }))
            }
            Some(other) => mark(cx, &mut found.result, other),
            None => {}
        }
    }
    found
}

/// What the attributes require of the module is added to `requirements`.
pub(super) fn of_statement<'a>(
    cx: &mut Context<'a>,
    attributes: &'a [ast::Attribute],
    site: Site,
    requirements: &mut RawRequirements,
) -> StatementHints {
    let mut hints = StatementHints::default();
    for attribute in attributes {
        match evaluate(cx, attribute, site) {
            Some(Evaluated::Row(Effect::Loop(apply) | Effect::Branch(apply), _)) => apply(&mut hints),
            Some(Evaluated::Row(Effect::Requirement(apply), arguments)) => apply(requirements, &arguments),
            _ => {}
        }
    }
    hints
}

/// An alias is only another name, so what its attributes require is required wherever `ty` is used. A number already
/// brings what it needs.
/// It returns the image format that they state.
pub(super) fn of_alias<'a>(
    cx: &mut Context<'a>,
    attributes: &'a [ast::Attribute],
    ty: Type,
) -> Option<Spanned<spirv::ImageFormat>> {
    let mut format = None;
    for attribute in attributes {
        let evaluated = evaluate(cx, attribute, Site::Alias);
        if let Some(Evaluated::ImageFormat(stated)) = evaluated {
            format = Some(stated);
        } else if let Some(Evaluated::Row(Effect::Requirement(apply), arguments)) = evaluated {
            if ty.numeric().is_some() {
                cx.warn(Lint::IgnoredAttributes, attribute.span, "this is ignored on an alias of a built-in number")
                    .help("put it on the entry point");
            } else {
                apply(cx.program.types.requirements.entry(ty).or_default(), &arguments);
            }
        }
    }
    format
}

/// Applies an attribute that may stand on a variable.
fn mark(cx: &mut Context, markings: &mut Markings, evaluated: Evaluated) {
    match evaluated {
        Evaluated::ImageFormat(format) => markings.attributes.image_format = Some(format),
        Evaluated::Row(Effect::Variable(apply), arguments) => apply(markings, &arguments),
        Evaluated::Row(Effect::Requirement(apply), arguments) => {
            apply(&mut markings.attributes.requirements, &arguments)
        }
        Evaluated::Row(Effect::Storage(decide), arguments) => {
            let storage = decide(&arguments).map(|value| Spanned { value, span: arguments.span });
            if let Some(earlier) = std::mem::replace(&mut markings.storage, storage) {
                cx.error(arguments.span, "a variable can have only one such attribute")
                    .note(earlier.span, "the other is here");
            }
        }
        Evaluated::Row(..) => {}
    }
}

/// Returns `None` after reporting an attribute that is unknown, out of place or given the wrong arguments.
fn evaluate<'a>(cx: &mut Context<'a>, attribute: &'a ast::Attribute, site: Site) -> Option<Evaluated> {
    let (namespace, name) = (attribute.namespace.map(|namespace| namespace.symbol), attribute.name.symbol);
    let symbols = cx.symbols;
    let search = || attributes::find(namespace.map(|namespace| symbols.text(namespace)), symbols.text(name));
    match *cx.attribute_rows.0.entry((namespace, name)).or_insert_with(search) {
        Some(Meaning::ImageFormat(value)) if matches!(site, Site::Variable | Site::Function | Site::Alias) => {
            Some(Evaluated::ImageFormat(Spanned { value, span: attribute.span }))
        }
        Some(Meaning::Row(row @ &Row { effect: Effect::ImageFormat(choose), .. })) if row.may_stand_on(site) => {
            choose(&arguments(cx, attribute, row)?).map(Evaluated::ImageFormat)
        }
        Some(Meaning::Row(row)) if row.may_stand_on(site) => {
            Some(Evaluated::Row(row.effect, arguments(cx, attribute, row)?))
        }
        _ => {
            warn_of_unknown(cx, attribute, site);
            None
        }
    }
}

fn warn_of_unknown(cx: &mut Context, attribute: &ast::Attribute, site: Site) {
    let namespace = attribute.namespace.map_or(String::new(), |namespace| format!("{}::", cx.text(namespace.symbol)));
    let name = namespace + &cx.text(attribute.name.symbol).to_ascii_lowercase();
    let what = match site {
        Site::Variable => "a variable",
        Site::Function => "a function",
        Site::Loop => "a loop",
        Site::Branch => "an `if` or `switch`",
        Site::Statement => "this statement",
        Site::Alias => "a type",
    };
    let known = attributes::ROWS.iter().filter(|row| row.may_stand_on(site)).map(|row| row.spelling);
    let message = format!("`{name}` is not an attribute of {what}, and is ignored");
    cx.warn(Lint::UnknownAttributes, attribute.span, message).suggest(&name, known);
}

fn arguments<'a>(cx: &mut Context<'a>, attribute: &'a ast::Attribute, row: &Row) -> Option<Arguments> {
    let (name, span) = (cx.text(attribute.name.symbol), attribute.span);
    let count = |count: usize| match count {
        0 => "no arguments".into(),
        1 => "1 argument".into(),
        _ => format!("{count} arguments"),
    };
    if attribute.arguments.len() < row.required.len() {
        cx.error(span, format!("`{name}` needs {}", count(row.required.len())));
        return None;
    }
    let (mut values, mut are_valid) = (Vec::new(), true);
    for (index, source) in attribute.arguments.iter().enumerate() {
        let Some(parameter) = row.parameter(index) else {
            cx.error(source.span, format!("`{name}` takes {}", count(index)));
            break;
        };
        if !matches!(parameter, Parameter::Ignored) {
            let value = argument(cx, attribute, parameter, source);
            are_valid &= value.is_some();
            values.extend(value);
        }
    }
    are_valid.then_some(Arguments { values, span })
}

fn argument<'a>(
    cx: &mut Context<'a>,
    attribute: &ast::Attribute,
    parameter: Parameter,
    source: &'a ast::Expr,
) -> Option<Value> {
    match parameter {
        Parameter::Uint => uint(cx, source).map(Value::Uint),
        Parameter::Integer => body::constant_integer(cx, source, "an attribute's argument").map(|_| Value::Uint(0)),
        Parameter::Text => text(cx, source).map(Value::Text),
        Parameter::ThreadCount => thread_count(cx, source).map(Value::Extent),
        Parameter::Ignored => None,
        Parameter::Choice(words) => {
            let (text, words) = (text(cx, source)?, words());
            let index = words.iter().position(|word| word.eq_ignore_ascii_case(&text));
            if index.is_none() {
                let message = format!("\"{text}\" is not a choice of `{}`", cx.text(attribute.name.symbol));
                cx.error(source.span, message).help(format!("choose one of \"{}\"", words.join("\", \"")));
            }
            index.map(Value::Choice)
        }
        Parameter::OpenEnumerant { what, exists } => {
            let number = uint(cx, source)?;
            if !exists(number) {
                let message = format!("{number} is not a SPIR-V {what} that we know, so it is written unchecked");
                cx.warn(Lint::UnknownAttributes, source.span, message);
            }
            Some(Value::Uint(number))
        }
        Parameter::Enumerant { what, exists } => {
            let number = uint(cx, source)?;
            if !exists(number) {
                cx.error(attribute.span, format!("{number} is not a SPIR-V {what}"));
                return None;
            }
            Some(Value::Uint(number))
        }
    }
}

fn uint<'a>(cx: &mut Context<'a>, source: &'a ast::Expr) -> Option<u32> {
    let value = body::constant_integer(cx, source, "an attribute's argument")?;
    let number = u32::try_from(value).ok();
    if number.is_none() {
        cx.error(source.span, format!("an attribute's argument must fit a `uint`, and this is {value}"));
    }
    number
}

fn text<'a>(cx: &mut Context<'a>, source: &'a ast::Expr) -> Option<String> {
    let expr = body::unevaluated(cx, source);
    match &cx.program.exprs[expr].kind {
        ExprKind::String(text) => return Some(text.to_string()),
        ExprKind::Error => {}
        _ => cx.reject(source.span, "expected a string in double quotes"),
    }
    None
}

fn thread_count<'a>(cx: &mut Context<'a>, source: &'a ast::Expr) -> Option<Extent> {
    let expr = body::unevaluated(cx, source);
    if let ExprKind::Global(global) = cx.program.exprs[expr].kind
        && let GlobalKind::SpecializationConstant { default, .. } = cx.program.globals[global].kind
        && default.kind.is_integer()
    {
        if default.kind.bits() != 32 {
            cx.error(source.span, "a specialization constant that counts threads must have 32 bits");
            return None;
        }
        return Some(Extent::Specialized(global));
    }
    let count =
        u32::try_from(require::constant_integer(cx, expr, "a number of threads")?).ok().filter(|&count| count > 0);
    if count.is_none() {
        cx.error(source.span, "a number of threads must be at least 1");
    }
    count.map(Extent::Fixed)
}

/// Takes in the modifiers, and what follows the colon: a semantic, a `register` or a `packoffset`.
fn annotate(
    cx: &mut Context,
    attributes: &mut VariableAttributes,
    modifiers: Modifiers,
    annotations: &[ast::Annotation],
) {
    if modifiers != Modifiers::NONE {
        attributes.precise = modifiers.has(Modifier::Precise);
        attributes.globally_coherent = modifiers.has(Modifier::GloballyCoherent);
        attributes.interpolation = Interpolation {
            linear: modifiers.has(Modifier::Linear),
            flat: modifiers.has(Modifier::NoInterpolation),
            no_perspective: modifiers.has(Modifier::NoPerspective),
            centroid: modifiers.has(Modifier::Centroid),
            sample: modifiers.has(Modifier::Sample),
        };
    }
    for annotation in annotations {
        match *annotation {
            ast::Annotation::Semantic(name) => attributes.semantic = Some(semantic(cx.text(name.symbol), name.span)),
            ast::Annotation::PackOffset { bytes, span } => {
                attributes.pack_offset = Some(Spanned { value: bytes, span })
            }
            ast::Annotation::Register { slot, space, span } => {
                let slot = slot.and_then(|slot| register_slot(cx, slot, span));
                attributes.register = Some(Spanned { value: Register { slot, space }, span });
            }
        }
    }
}

fn register_slot(cx: &mut Context, slot: ast::RegisterSlot, span: Span) -> Option<RegisterSlot> {
    let class = match slot.letter {
        'b' => RegisterClass::B,
        's' => RegisterClass::S,
        't' => RegisterClass::T,
        'u' => RegisterClass::U,
        'c' | 'i' => RegisterClass::C,
        letter => {
            cx.error(span, format!("`{letter}` is not a kind of register"))
                .help("the kinds are `b`, `s`, `t`, `u` and `c`");
            return None;
        }
    };
    Some(RegisterSlot { class, number: slot.number })
}

/// Splits `TEXCOORD3` into its name and its index.
fn semantic(spelling: &str, span: Span) -> Semantic {
    let name = spelling.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let index = if name.len() == spelling.len() { 0 } else { spelling[name.len()..].parse().unwrap_or(u32::MAX) };
    Semantic { name: name.into(), index, spelling: spelling.into(), span }
}
