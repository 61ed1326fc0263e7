//! Spells two types for one message. Different types can have one name, and "expected `S`, found `S`" helps nobody.

use super::context::Context;
use super::templates::{self, Argument};
use crate::base::source::Span;
use crate::language::types::{Object, Type, TypeKind};

/// Both types in backticks. If their names are the same, each also gets what sets it apart.
pub(super) fn apart(cx: &Context, pair: [Type; 2]) -> [String; 2] {
    let names = pair.map(|ty| format!("`{}`", cx.type_name(ty)));
    if names[0] != names[1] || pair[0] == pair[1] {
        return names;
    }
    let parts = differing_parts(cx, pair);
    let is_whole = parts == pair;
    let spelled = parts.map(|part| format!("`{}`", qualified(cx, part)));
    let marks = match parts.map(|part| place(cx, part)) {
        _ if spelled[0] != spelled[1] => spelled,
        [Some(first), Some(second)] if first != second => [first, second].map(|at| format!("{} of {at}", spelled[0])),
        _ => [spelled[0].clone(), format!("{} of another declaration", spelled[1])],
    };
    if is_whole { marks } else { marks.map(|mark| format!("{} with {mark}", names[0])) }
}

/// Goes into two types that are built alike, down to the first parts that differ.
fn differing_parts(cx: &Context, mut pair: [Type; 2]) -> [Type; 2] {
    loop {
        let inner = match pair.map(|ty| cx.types().kind(ty)) {
            [TypeKind::Array { element: first, .. }, TypeKind::Array { element: second, .. }] => Some([first, second]),
            [TypeKind::Object(Object::Buffer(first)), TypeKind::Object(Object::Buffer(second))] => {
                Some([first.element, second.element])
            }
            _ => match pair.map(|ty| templates::written_as(cx, ty)) {
                [Some(first), Some(second)] if first.0 == second.0 => {
                    first.1.into_iter().zip(second.1).find_map(|arguments| match arguments {
                        (Argument::Type(first), Argument::Type(second)) if first.ty != second.ty => {
                            Some([first.ty, second.ty])
                        }
                        _ => None,
                    })
                }
                _ => None,
            },
        };
        match inner.filter(|[first, second]| first != second) {
            Some(inner) => pair = inner,
            None => return pair,
        }
    }
}

/// The name of `ty` after those of the namespaces and structs around it, with what its plain name leaves out.
fn qualified(cx: &Context, ty: Type) -> String {
    let mut name = cx.type_name(ty);
    match cx.types().kind(ty) {
        TypeKind::Object(Object::Buffer(buffer)) if cx.types().is_made_of_matrices(buffer.element) => {
            let order = format!("{:?} ", buffer.order).to_lowercase().replace("major", "_major");
            name = format!("{}<{order}{}>", buffer.kind.name(), cx.type_name(buffer.element));
        }
        TypeKind::Object(Object::BufferPointer { pointee, alignment }) if alignment != 0 => {
            name = format!("vk::BufferPointer<{}, {alignment}>", cx.type_name(pointee));
        }
        kind => {
            for scope in cx.declarations.member_scope(kind).into_iter().flat_map(|own| cx.scopes.around(own)) {
                let outer = cx.scopes.owner(scope).map(|owner| cx.type_name(owner));
                if let Some(outer) = outer.or_else(|| Some(cx.text(cx.scopes.namespace_name(scope)?).into())) {
                    name = format!("{outer}::{name}");
                }
            }
        }
    }
    name
}

/// The file and line that declare the struct `ty`.
fn place(cx: &Context, ty: Type) -> Option<String> {
    let span = Some(cx.types().as_struct(ty)?.span).filter(|&span| span != Span::NONE)?;
    let position = cx.sources.position(cx.sources.outermost(span))?;
    Some(format!("{}:{}", cx.sources.path(position).display(), position.line))
}
