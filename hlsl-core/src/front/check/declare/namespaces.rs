//! Checks the declarations that stand in a namespace, and binds declared names in the current scope.

use super::{blocks, functions, globals, structs};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Binding, Declared, Entity, Overload, Wanted};
use crate::front::check::placement::{self, Holder, Written};
use crate::front::check::resolve::Found;
use crate::front::check::templates::TemplateName;
use crate::front::check::{attributes, body, resolve, templates};
use crate::front::syntax::ast::{self, Decl};

/// Binds `name` in the innermost scope, and reports it if it is already taken there.
pub(in crate::front::check) fn bind(cx: &mut Context, name: ast::Name, entity: Entity) {
    let earlier = cx.scopes.bind(name.symbol, Binding { entity, span: name.span });
    if let Some(earlier) = earlier
        && earlier.entity != entity
        && earlier.entity != Entity::Error
        && entity != Entity::Error
    {
        report_redefinition(cx, name, earlier.span);
    }
}

pub(in crate::front::check) fn report_redefinition(cx: &mut Context, name: ast::Name, earlier: Span) {
    let message = format!("`{}` is already defined", cx.text(name.symbol));
    cx.error(name.span, message).note(earlier, "the first definition is here").help("rename or remove one of the two");
}

pub(in crate::front::check) fn check_all<'a>(cx: &mut Context<'a>, declarations: &'a [Decl]) {
    for declaration in declarations {
        check_one(cx, declaration);
    }
}

/// Checks a declaration that stands in a namespace. Structs and blocks handle their own variables and functions.
pub(in crate::front::check) fn check_one<'a>(cx: &mut Context<'a>, declaration: &'a Decl) {
    match declaration {
        Decl::Variables(variables) => globals::global_variables(cx, variables, None),
        Decl::Function(function) => {
            if let Some(id) = functions::declare_function(cx, function) {
                functions::define_function(cx, id);
            }
        }
        Decl::Typedef(typedef) => check_typedef(cx, typedef),
        Decl::Alias { name, attributes, ty } => {
            let declared = resolve::alias(cx, attributes, ty);
            declare_type(cx, *name, declared);
        }
        Decl::Buffer(buffer) => blocks::check_block(cx, buffer),
        Decl::Namespace { name, members } => check_namespace(cx, *name, members),
        Decl::UsingNamespace(path) => {
            if resolve::find_scope(cx, path).is_some_and(|namespace| !cx.scopes.import(namespace)) {
                cx.reject(path.span, format!("one scope may use at most {} namespaces", limits::IMPORTS));
            }
        }
        Decl::Using(path) => check_using(cx, path),
        Decl::Template { parameters, declaration, span } => {
            templates::declare_template(cx, parameters, declaration, *span)
        }
        Decl::StaticAssert { condition, message, span } => {
            check_static_assert(cx, condition, message.as_deref(), *span)
        }
    }
}

fn check_typedef<'a>(cx: &mut Context<'a>, typedef: &'a ast::Variables) {
    let mut declared = resolve::type_spec(cx, &typedef.spec);
    declared.order =
        declared.order.or(typedef.spec.pragma_order.filter(|_| cx.types().is_made_of_matrices(declared.ty)));
    let format = attributes::of_alias(cx, &typedef.attributes, declared.ty);
    declared.ty = resolve::with_format(cx, declared.ty, format);
    for declarator in &typedef.declarators {
        let mut markings = attributes::of_variable(cx, &[], typedef.spec.modifiers, &declarator.annotations);
        placement::check(cx, Holder::Alias, Written::new(&mut markings, &typedef.spec, declared.ty));
        structs::name_anonymous(cx, declared.ty, declarator.name);
        let ty = resolve::with_dimensions(cx, declared.ty, &declarator.dimensions);
        declare_type(cx, declarator.name, Declared { ty, ..declared });
    }
}

/// Binds a typedef or an alias. Repeating one for the same type is allowed.
fn declare_type(cx: &mut Context, name: ast::Name, declared: Declared) {
    match cx.scopes.own_here(name.symbol, Wanted::ScopeLike) {
        Some(Binding { entity: Entity::Type(earlier), .. }) if earlier.ty == declared.ty => {}
        _ => bind(cx, name, Entity::Type(declared)),
    }
}

fn check_namespace<'a>(cx: &mut Context<'a>, name: Option<ast::Name>, members: &'a [Decl]) {
    let Some(name) = name else { return check_all(cx, members) };
    let scope = match cx.scopes.own_here(name.symbol, Wanted::ScopeLike) {
        Some(Binding { entity: Entity::Namespace(scope), .. }) => scope,
        _ => {
            let scope = cx.scopes.add_namespace(name.symbol);
            bind(cx, name, Entity::Namespace(scope));
            scope
        }
    };
    cx.in_scope(scope, |cx| check_all(cx, members));
}

fn check_using<'a>(cx: &mut Context<'a>, path: &'a ast::Path) {
    let [owner @ .., last] = path.segments.as_slice() else { return };
    let template = cx.try_quietly(|cx| resolve::find_template(cx, owner, path.from_root, last.name));
    match template.flatten() {
        Some(TemplateName::Declared(id)) => return bind(cx, last.name, Entity::Template(id)),
        Some(TemplateName::Builtin(builtin)) => return bind(cx, last.name, Entity::BuiltinTemplate(builtin)),
        None => {}
    }
    match resolve::find_path(cx, path, Wanted::Anything) {
        Found::Entity(entity) => bind(cx, last.name, entity),
        Found::Callable(callable) => {
            for set in callable.overloads {
                for index in 0..set.count {
                    add_overload(cx, last.name, cx.scopes.overloads(set.id)[index]);
                }
            }
        }
        // A built-in name is in sight everywhere already.
        Found::Number(_) | Found::Heap(_) => {}
    }
}

fn check_static_assert<'a>(cx: &mut Context<'a>, condition: &'a ast::Expr, message: Option<&str>, span: Span) {
    if body::constant_integer(cx, condition, "the condition of a `static_assert`") == Some(0) {
        cx.error(span, format!("static assertion failed{}", message.map_or(String::new(), |text| format!(": {text}"))));
    }
}

pub(in crate::front::check) fn add_overload(cx: &mut Context, name: ast::Name, overload: Overload) {
    if let Some(set) = cx.scopes.add_overload(name.symbol, overload) {
        bind(cx, name, Entity::Functions(set));
    }
}
