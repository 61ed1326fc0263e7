//! Takes a type apart into the template and the arguments that it would be written with, and so makes its pattern.

use super::patterns::PatternId;
use super::{Argument, TemplateName};
use crate::front::check::context::Context;
use crate::front::check::names::Declared;
use crate::language::types::{BuiltinType, Numeric, Object, Shape, SpirvArgument, SpirvInstance, Type, TypeKind};

pub(super) fn pattern_of(cx: &mut Context, argument: Argument) -> PatternId {
    if let Some(known) = cx.templates.patterns.recall(argument) {
        return known;
    }
    let pattern = match argument {
        Argument::Type(Declared { ty, is_reference: false, is_const: true, .. }) => {
            let bare = pattern_of(cx, Argument::plain(ty));
            cx.templates.patterns.constant(bare)
        }
        Argument::Type(Declared { ty, is_reference: false, .. }) => pattern_of_type(cx, ty),
        _ => cx.templates.patterns.atom(argument),
    };
    cx.templates.patterns.remember(argument, pattern);
    pattern
}

/// The pattern that a function's argument of type `ty` is deduced from.
pub(super) fn pattern_of_value(cx: &mut Context, ty: Type) -> PatternId {
    let argument = Argument::of_type(&mut cx.program.types, Declared::plain(ty));
    pattern_of(cx, argument)
}

pub(super) fn patterns_of(cx: &mut Context, arguments: &[Argument]) -> Vec<PatternId> {
    arguments.iter().map(|&argument| pattern_of(cx, argument)).collect()
}

fn pattern_of_type(cx: &mut Context, ty: Type) -> PatternId {
    if let TypeKind::Array { element, length } = cx.types().kind(ty) {
        let element = pattern_of(cx, Argument::plain(element));
        let length = length.map(|length| pattern_of(cx, Argument::Value(length.into())));
        return cx.templates.patterns.array(element, length);
    }
    let Some((name, arguments)) = written_as(cx, ty) else { return cx.templates.patterns.atom(Argument::plain(ty)) };
    let (template, arguments) = (cx.templates.patterns.template(name), patterns_of(cx, &arguments));
    cx.templates.patterns.specialization(template, arguments)
}

/// The template that `ty` is an instance of, with its arguments.
pub(in crate::front::check) fn written_as(cx: &Context, ty: Type) -> Option<(TemplateName, Vec<Argument>)> {
    let (of, count) = (Argument::plain, |count: u32| Argument::Value(count.into()));
    if let Some(SpirvInstance { template, arguments }) = cx.types().spirv_instance(ty) {
        let argument = |argument: &SpirvArgument| match *argument {
            SpirvArgument::Type(ty) => of(ty),
            SpirvArgument::Value(value) => Argument::Value(value),
        };
        return Some((TemplateName::Builtin(BuiltinType::Spirv(*template)), arguments.iter().map(argument).collect()));
    }
    let (builtin, arguments) = match cx.types().kind(ty) {
        TypeKind::Struct(_) => {
            let instance = &cx.templates.structs.get(&ty)?.instance;
            return Some((TemplateName::Declared(instance.template), instance.arguments.to_vec()));
        }
        TypeKind::Numeric(Numeric { scalar, shape: Shape::Vector(length) }) => {
            (BuiltinType::Vector, vec![of(Type::scalar(scalar)), count(length.into())])
        }
        TypeKind::Numeric(Numeric { scalar, shape: Shape::Matrix { rows, columns } }) => {
            (BuiltinType::Matrix, vec![of(Type::scalar(scalar)), count(rows.into()), count(columns.into())])
        }
        TypeKind::Object(Object::Texture(texture)) if texture.kind.multisampled => {
            (BuiltinType::Texture(texture.kind), vec![of(texture.texel), count(0)])
        }
        TypeKind::Object(Object::Texture(texture)) => (BuiltinType::Texture(texture.kind), vec![of(texture.texel)]),
        // An order of matrices other than the default is a further argument, which no pattern can spell.
        TypeKind::Object(Object::Buffer(buffer)) => {
            let has_own_order =
                cx.types().is_made_of_matrices(buffer.element) && buffer.order != cx.options.matrix_order;
            let order = has_own_order.then_some(count(buffer.order as u32));
            (BuiltinType::Buffer(buffer.kind), [of(buffer.element)].into_iter().chain(order).collect())
        }
        TypeKind::Object(Object::Stream { topology, element }) => (BuiltinType::Stream(topology), vec![of(element)]),
        TypeKind::Object(Object::Patch { is_output, element, length }) => {
            (BuiltinType::Patch { is_output }, vec![of(element), count(length)])
        }
        TypeKind::Object(Object::BufferPointer { pointee, alignment }) => {
            (BuiltinType::BufferPointer, vec![of(pointee), count(alignment)])
        }
        TypeKind::Object(Object::RayQuery { flags }) => (BuiltinType::RayQuery, vec![count(flags)]),
        _ => return None,
    };
    Some((TemplateName::Builtin(builtin), arguments))
}

/// Brings the written arguments of a built-in template into the form that [`written_as`] gives.
pub(super) fn complete_builtin_arguments(cx: &mut Context, builtin: BuiltinType, arguments: &mut Vec<PatternId>) {
    arguments.iter_mut().for_each(|argument| *argument = cx.templates.patterns.without_const(*argument));
    let (count, default) = match builtin {
        BuiltinType::Vector => (2, 4),
        BuiltinType::Matrix => (3, 4),
        BuiltinType::BufferPointer => (2, 0),
        BuiltinType::RayQuery => (1, 0),
        // The number of samples is no part of the type, so every written one fits, and a parameter is deduced as 0.
        BuiltinType::Texture(kind) if kind.multisampled => {
            if arguments.get(1).is_some_and(|&samples| cx.templates.patterns.contents(samples).is_concrete()) {
                arguments.truncate(1);
            }
            (2, 0)
        }
        _ => return,
    };
    arguments.resize(count, pattern_of(cx, Argument::Value(default)));
}
