//! Checks declarations.

mod blocks;
mod enums;
mod functions;
mod globals;
mod locals;
mod structs;

pub(super) use self::blocks::BlockState;
pub(super) use self::functions::{Definition, FunctionInfo};
pub(super) use self::structs::StructInfo;
use super::Checker;
use super::lookup::Found;
use super::scopes::{Binding, Declared, Entity, Wanted};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::syntax::ast::{self, Decl};

impl<'a> Checker<'a> {
    pub(super) fn declarations(&mut self, declarations: &'a [Decl]) {
        for declaration in declarations {
            self.declaration(declaration);
        }
    }

    /// A declaration as it stands in a namespace. Structs and blocks take variables and functions themselves.
    pub(super) fn declaration(&mut self, declaration: &'a Decl) {
        match declaration {
            Decl::Variables(variables) => self.global_variables(variables, None),
            Decl::Function(function) => {
                if let Some(id) = self.declare_function(function) {
                    self.define_function(id);
                }
            }
            Decl::Typedef(typedef) => self.typedef(typedef),
            Decl::Alias { name, ty } => {
                let declared = self.resolve_type_name(ty);
                self.declare_type(*name, declared);
            }
            Decl::Buffer(buffer) => self.buffer_block(buffer),
            Decl::Namespace { name, members } => self.namespace(*name, members),
            Decl::UsingNamespace(path) => {
                if self.resolve_scope(path).is_some_and(|namespace| !self.scopes.import(namespace)) {
                    self.reject(path.span, format!("one scope may use at most {} namespaces", limits::IMPORTS));
                }
            }
            Decl::Using(path) => self.using(path),
            Decl::Template { parameters, declaration, span } => self.template(parameters, declaration, *span),
            Decl::StaticAssert { condition, message, span } => self.static_assert(condition, message.as_deref(), *span),
        }
    }

    fn typedef(&mut self, typedef: &'a ast::Variables) {
        let mut declared = self.resolve_spec(&typedef.spec);
        declared.order = declared.order.or(typedef.spec.pragma_order.filter(|_| self.is_matrix(declared.ty)));
        for declarator in &typedef.declarators {
            self.name_anonymous(declared.ty, declarator.name);
            let ty = self.with_dimensions(declared.ty, &declarator.dimensions);
            self.declare_type(declarator.name, Declared { ty, ..declared });
        }
    }

    /// A type may be given the same name again.
    fn declare_type(&mut self, name: ast::Name, declared: Declared) {
        match self.scopes.own_here(name.symbol, Wanted::ScopeLike) {
            Some(Binding { entity: Entity::Type(earlier), .. }) if earlier.ty == declared.ty => {}
            _ => self.declare(name, Entity::Type(declared)),
        }
    }

    fn namespace(&mut self, name: Option<ast::Name>, members: &'a [Decl]) {
        let Some(name) = name else { return self.declarations(members) };
        let scope = match self.scopes.own_here(name.symbol, Wanted::ScopeLike) {
            Some(Binding { entity: Entity::Namespace(scope), .. }) => scope,
            _ => {
                let scope = self.scopes.add(self.scopes.current(), None);
                self.declare(name, Entity::Namespace(scope));
                scope
            }
        };
        let outer = self.scopes.enter(scope);
        self.declarations(members);
        self.scopes.leave(outer);
    }

    fn using(&mut self, path: &'a ast::Path) {
        let [owner @ .., last] = path.segments.as_slice() else { return };
        let scope = self.resolve_segments(owner, path.from_root);
        if let Some(Binding { entity: entity @ Entity::Template(_), .. }) =
            scope.and_then(|scope| self.scopes.member(scope, last.name.symbol, Wanted::Anything))
        {
            return self.declare(last.name, entity);
        }
        match self.resolve_path(path, Wanted::Anything) {
            Found::Entity(entity) => self.declare(last.name, entity),
            Found::Callable(callable) => {
                for overload in callable.overloads {
                    self.add_overload(last.name, overload);
                }
            }
            // A built-in name, which is seen everywhere.
            Found::Number(_) | Found::Heap(_) => {}
        }
    }

    fn static_assert(&mut self, condition: &'a ast::Expr, message: Option<&str>, span: Span) {
        if self.constant_integer(condition, "the condition of a `static_assert`") == Some(0) {
            self.error(
                span,
                format!("static assertion failed{}", message.map_or(String::new(), |text| format!(": {text}"))),
            );
        }
    }
}
