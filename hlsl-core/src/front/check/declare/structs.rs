//! Checks structs, classes and interfaces.
//!
//! A definition comes in, and a complete type goes out, with a scope of its members. The bodies of its methods are
//! checked after the closing brace of the outermost struct, so they can use every member.

use super::{functions, namespaces};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Binding, Declared, Entity, ScopeId, Wanted};
use crate::front::check::placement::{self, Holder, Written};
use crate::front::check::{attributes, body, require, resolve, templates};
use crate::front::syntax::ast::{self, Decl, Modifier};
use crate::front::typed::Constant;
use crate::gpu::layout::MatrixOrder;
use crate::language::attributes::Markings;
use crate::language::types::{BitField, BitRange, Field, FieldKind, Scalar, Shape, StructId, Type, TypeKind};

/// A field that has not been added to its struct yet.
pub(super) struct NewField<'a> {
    pub declarator: &'a ast::Declarator,
    pub ty: Type,
    pub order: MatrixOrder,
    pub markings: Markings,
}

/// The scope of the members of a struct or an enum. The use at `span` instantiates the struct if it needs that.
pub(in crate::front::check) fn members_of(cx: &mut Context, ty: Type, span: Span) -> Option<ScopeId> {
    templates::complete(cx, ty, span);
    match cx.types().kind(ty) {
        TypeKind::Struct(id) => struct_scope(cx, id, ty),
        TypeKind::Enum(id) => cx.declarations.enum_scopes.get(&id).copied(),
        _ => None,
    }
}

/// The type that `struct Name` or `struct Name { ... }` stands for. It is declared here if it is new.
pub(in crate::front::check) fn struct_spec<'a>(cx: &mut Context<'a>, source: &'a ast::Struct) -> Type {
    let Some(segment) = &source.name else {
        let (id, ty) = cx.program.types.declare_struct(String::new(), source.span);
        return define_struct(cx, id, ty, source);
    };
    let name = segment.name;
    if let Some(owner) = &source.owner {
        return qualified_struct(cx, source, owner, segment);
    }
    if segment.arguments.is_some() && source.members.is_some() {
        cx.error(name.span, "a specialization needs `template <>` before it");
        return Type::ERROR;
    }
    if source.members.is_none()
        && !source.stands_alone
        && let Some(found) = resolve::try_find_name(cx, name, segment.arguments.as_deref(), Wanted::ScopeLike)
    {
        return resolve::expect_type(cx, found, name.span).ty;
    }
    let earlier = cx.scopes.own_here(name.symbol, Wanted::ScopeLike);
    if let Some(Binding { entity: Entity::Type(Declared { ty, .. }), .. }) = earlier
        && let TypeKind::Struct(id) = cx.types().kind(ty)
        && (source.members.is_none()
            || !cx.declarations.struct_scopes.contains_key(&id) && !cx.templates.is_instance(ty))
    {
        if source.members.is_some() {
            cx.program.types.structs[id].span = name.span;
        }
        return define_named(cx, id, ty, source);
    }
    let (id, ty) = cx.program.types.declare_struct(cx.text(name.symbol).into(), name.span);
    // The first definition stays, so that what uses it raises no further error.
    match earlier {
        Some(earlier) if earlier.entity != Entity::Error => namespaces::report_redefinition(cx, name, earlier.span),
        _ => namespaces::bind(cx, name, Entity::Type(Declared::plain(ty))),
    }
    define_named(cx, id, ty, source)
}

/// `struct Owner::name`, which must have been declared there.
fn qualified_struct<'a>(
    cx: &mut Context<'a>,
    source: &'a ast::Struct,
    owner: &'a ast::Path,
    segment: &'a ast::Segment,
) -> Type {
    let Some(home) = resolve::find_scope(cx, owner) else { return Type::ERROR };
    let (name, found) = (segment.name, resolve::find_member(cx, home, segment, Wanted::ScopeLike));
    let ty = resolve::expect_type(cx, found, name.span).ty;
    match cx.types().kind(ty) {
        _ if source.members.is_none() => {}
        TypeKind::Struct(_) if cx.templates.is_instance(ty) => {
            cx.reject(name.span, "a specialization needs `template <>` before it")
        }
        TypeKind::Struct(id) if cx.declarations.struct_scopes.contains_key(&id) => {
            namespaces::report_redefinition(cx, name, cx.types().structs[id].span)
        }
        TypeKind::Struct(id) => {
            let scope = functions::definition_scope(cx, home);
            cx.in_scope(scope, |cx| define_named(cx, id, ty, source));
        }
        _ => _ = require::refuse_type(cx, ty, name.span, format!("`{}` is not a struct", cx.text(name.symbol))),
    }
    ty
}

/// Defines a struct now, unless it is a member of an instance of a template. That waits until something needs it.
fn define_named<'a>(cx: &mut Context<'a>, id: StructId, ty: Type, source: &'a ast::Struct) -> Type {
    if cx.templates.is_instantiating() && source.members.is_some() && !cx.scopes.in_block() {
        templates::defer_member_struct(cx, ty, source);
        return ty;
    }
    define_struct(cx, id, ty, source)
}

/// Closes an instance whose error has been reported, so that its uses raise no more.
pub(in crate::front::check) fn abandon_struct(cx: &mut Context, id: StructId, ty: Type) {
    cx.program.types.complete_struct(id);
    cx.declarations.abandoned.insert(ty);
}

/// Gives an unnamed struct the name of its typedef, as in `typedef struct { ... } Name;`.
pub(super) fn name_anonymous(cx: &mut Context, ty: Type, name: ast::Name) {
    if let TypeKind::Struct(id) = cx.types().kind(ty)
        && cx.types().structs[id].name.is_empty()
    {
        cx.program.types.structs[id].name = cx.text(name.symbol).into();
    }
}

/// The scope of a struct's members. A built-in struct gets its own at first use.
fn struct_scope(cx: &mut Context, id: StructId, ty: Type) -> Option<ScopeId> {
    if let Some(&scope) = cx.declarations.struct_scopes.get(&id) {
        return Some(scope);
    }
    let definition = &cx.program.types.structs[id];
    let scope = definition.is_complete.then(|| cx.scopes.add(ScopeId::ROOT, Some(ty)))?;
    for (index, field) in (0..).zip(&definition.fields) {
        if let Some(name) = cx.symbols.get(&field.name) {
            cx.scopes.bind_in(
                scope,
                name,
                Binding { entity: Entity::Field { owner: ty, index, part: 0 }, span: field.span },
            );
        }
    }
    if let Some((name, (of, number))) = cx.symbols.get("value").zip(cx.program.types.integral_constant(ty)) {
        let span = definition.span;
        let value = cx.program.constants.push(Constant { name, span, ty: of, is_variable: true, leaves: vec![number] });
        cx.scopes.bind_in(scope, name, Binding { entity: Entity::Constant(value), span });
    }
    cx.declarations.struct_scopes.insert(id, scope);
    Some(scope)
}

pub(in crate::front::check) fn define_struct<'a>(
    cx: &mut Context<'a>,
    id: StructId,
    ty: Type,
    source: &'a ast::Struct,
) -> Type {
    let Some(members) = &source.members else { return ty };
    cx.templates.begin_definition(ty);
    let parent = cx.scopes.capture();
    let scope = cx.scopes.add(parent, Some(ty));
    for base in &source.bases {
        add_base(cx, id, scope, base);
    }
    cx.declarations.struct_scopes.insert(id, scope);
    cx.program.types.structs[id].is_interface = source.is_interface;
    let first_method = cx.declarations.waiting_methods.len();
    cx.in_scope(scope, |cx| {
        for member in members {
            match member {
                Decl::Variables(variables) if !variables.spec.modifiers.has(Modifier::Static) => {
                    check_fields(cx, id, ty, variables)
                }
                Decl::Function(function) => {
                    let method = functions::declare_function(cx, function);
                    cx.declarations.waiting_methods.extend(method);
                }
                Decl::Buffer(buffer) => cx.reject(buffer.span, "a `cbuffer` cannot stand in a struct"),
                other => namespaces::check_one(cx, other),
            }
        }
    });
    complete_struct(cx, id, ty, source.span);
    let is_nested = cx.scopes.owner(parent).is_some() && !cx.templates.is_instantiating();
    if !is_nested {
        for method in cx.declarations.waiting_methods.split_off(first_method) {
            functions::define_function(cx, method);
        }
    }
    ty
}

/// Closes a struct. One that is past the limits keeps its fields' names but loses their types, so that nothing larger
/// can be built from it.
pub(super) fn complete_struct(cx: &mut Context, id: StructId, ty: Type, span: Span) {
    cx.program.types.complete_struct(id);
    if require::within_limits(cx, ty, span) == Type::ERROR {
        cx.program.types.structs[id].fields.iter_mut().for_each(|field| field.ty = Type::ERROR);
        cx.program.types.complete_struct(id);
    }
}

fn add_base<'a>(cx: &mut Context<'a>, id: StructId, scope: ScopeId, path: &'a ast::Path) {
    let found = resolve::find_path(cx, path, Wanted::ScopeLike);
    let base = resolve::expect_type(cx, found, path.span).ty;
    let base = require::complete(cx, base, path.span);
    let TypeKind::Struct(base_id) = cx.types().kind(base) else {
        cx.declarations.abandoned.extend(cx.scopes.owner(scope));
        require::refuse_type(
            cx,
            base,
            path.span,
            format!("`{}` is not a struct, so nothing can derive from it", cx.type_name(base)),
        );
        return;
    };
    if let Some(members) = struct_scope(cx, base_id, base) {
        cx.scopes.inherit(scope, members, cx.templates.is_dependent_base(path));
    }
    if cx.declarations.is_abandoned(base) {
        cx.declarations.abandoned.extend(cx.scopes.owner(scope));
    }
    if cx.types().structs[base_id].is_interface {
        return;
    }
    if !cx.types().structs[id].fields.is_empty() {
        cx.error(path.span, "a struct can derive from only one other").help("make the second a field");
        return;
    }
    let (name, order, attributes) = (cx.type_name(base), Default::default(), Default::default());
    cx.program.types.structs[id].fields.push(Field {
        name,
        span: path.span,
        ty: base,
        order,
        kind: FieldKind::Base,
        attributes,
    });
}

fn check_fields<'a>(cx: &mut Context<'a>, id: StructId, owner: Type, source: &'a ast::Variables) {
    let declared = resolve::type_spec(cx, &source.spec);
    placement::check_type_alone(cx, source);
    for declarator in &source.declarators {
        if let Some(initializer) = &declarator.initializer {
            cx.error(initializer.span, "a field cannot have a default value")
                .help("give it its value where the struct is made");
        }
        let mut markings =
            attributes::of_variable(cx, &source.attributes, source.spec.modifiers, &declarator.annotations);
        let ty = resolve::with_dimensions(cx, declared.ty, &declarator.dimensions);
        let ty = resolve::with_format(cx, ty, markings.attributes.image_format);
        placement::check(cx, Holder::Field, Written::new(&mut markings, &source.spec, ty));
        if markings.attributes.requirements != Default::default() {
            cx.program.types.requirements.entry(owner).or_default().extend(&markings.attributes.requirements);
        }
        let field = NewField { declarator, ty, order: resolve::matrix_order(cx, &source.spec, declared), markings };
        if let Some((index, part)) = add_field(cx, id, field) {
            namespaces::bind(cx, declarator.name, Entity::Field { owner, index, part });
        }
    }
}

/// Adds a field. Returns its index, and its position among the bit-fields that share that index, unless it has no name.
pub(super) fn add_field<'a>(cx: &mut Context<'a>, id: StructId, field: NewField<'a>) -> Option<(u32, u32)> {
    let NewField { declarator, ty, order, markings } = field;
    let (name, span) = (cx.text(declarator.name.symbol).to_string(), declarator.name.span);
    if let Some(storage) = markings.storage {
        cx.error(storage.span, "this attribute is only for a global variable");
    }
    let (ty, is_named) = (require::sized(cx, ty, span), !name.is_empty());
    let bits = declarator.bit_width.as_ref().and_then(|width| bit_width(cx, ty, width, is_named));
    let (order, attributes) = (markings.order.unwrap_or(order), markings.attributes);
    let field = Field { name, span, ty, order, kind: FieldKind::Plain, attributes };
    let fields = &mut cx.program.types.structs[id].fields;
    let part = match bits {
        Some((word, width)) => add_bit_field(fields, field, word, width),
        None => {
            fields.push(field);
            0
        }
    };
    is_named.then(|| (fields.len() as u32 - 1, part))
}

/// Puts a bit-field into the last of `fields` if it fits there, and otherwise into a new `word`. Returns its position
/// in that word. As in C, a width of 0 pads the last word out.
fn add_bit_field(fields: &mut Vec<Field>, field: Field, word: Scalar, width: u8) -> u32 {
    let part = |offset, width| BitField { name: field.name.clone(), ty: field.ty, bits: BitRange { offset, width } };
    if let Some(Field { name, ty, kind: FieldKind::Bits(parts), .. }) = fields.last_mut()
        && *ty == Type::scalar(word)
    {
        let used: u8 = parts.iter().map(|part| part.bits.width).sum();
        let free = word.kind().bits() as u8 - used;
        if free > 0 && width <= free {
            if parts.iter().all(BitField::is_padding) && !field.name.is_empty() {
                name.clone_from(&field.name);
            }
            parts.push(part(used, if width == 0 { free } else { width }));
            return parts.len() as u32 - 1;
        }
    }
    if width > 0 {
        let kind = FieldKind::Bits(vec![part(0, width)]);
        let name = if field.name.is_empty() { "padding".into() } else { field.name };
        fields.push(Field { name, ty: Type::scalar(word), kind, ..field });
    }
    0
}

/// Checks a bit-field of `ty`. Returns the integer type that stores it, and its width.
fn bit_width<'a>(cx: &mut Context<'a>, ty: Type, width: &'a ast::Expr, is_named: bool) -> Option<(Scalar, u8)> {
    let bits = body::constant_integer(cx, width, "a bit-field's width")?;
    let numeric =
        cx.types().arithmetic(ty).filter(|numeric| numeric.shape == Shape::Scalar && !numeric.scalar.is_float());
    let Some(word) = numeric.map(|numeric| if numeric.scalar == Scalar::Bool { Scalar::Uint } else { numeric.scalar })
    else {
        require::refuse_type(cx, ty, width.span, format!("a bit-field must be an integer, not `{}`", cx.type_name(ty)));
        return None;
    };
    let (least, most) = (i64::from(is_named), i64::from(word.kind().bits()));
    if !(least..=most).contains(&bits) {
        cx.error(width.span, format!("this bit-field's width must be from {least} to {most}"));
        return None;
    }
    Some((word, bits as u8))
}
