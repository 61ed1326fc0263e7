//! Checks enums.

use crate::front::check::Checker;
use crate::front::check::scopes::{Binding, Declared, Entity, Wanted};
use crate::front::syntax::ast;
use crate::front::typed::Constant;
use crate::gpu::number::Number;
use crate::language::types::{Enum, Numeric, Scalar, Shape, Type, TypeKind};

impl<'a> Checker<'a> {
    pub(in crate::front::check) fn enum_spec(&mut self, source: &'a ast::Enum) -> Type {
        let earlier = source.name.and_then(|name| match source.enumerators {
            Some(_) => self.scopes.own_here(name.symbol, Wanted::ScopeLike).map(|binding| binding.entity),
            None => self.scopes.find(name.symbol, Wanted::ScopeLike).map(|(entity, _)| entity),
        });
        let ty = match earlier {
            Some(Entity::Type(declared)) if source.enumerators.is_none() || self.is_bare_enum(declared.ty) => {
                declared.ty
            }
            _ => {
                let name = source.name.map_or("enum { ... }", |name| self.text(name.symbol)).into();
                let underlying = self.underlying(source.underlying.as_ref());
                let ty = self.program.types.declare_enum(Enum { name, underlying, is_scoped: source.is_scoped });
                source.name.into_iter().for_each(|name| self.declare(name, Entity::Type(Declared::plain(ty))));
                ty
            }
        };
        if let Some(enumerators) = &source.enumerators {
            self.enumerators(ty, enumerators, source.is_scoped);
        }
        ty
    }

    /// Whether `ty` is an enum that was declared without its enumerators.
    fn is_bare_enum(&self, ty: Type) -> bool {
        matches!(self.types().kind(ty), TypeKind::Enum(id) if !self.enum_scopes.contains_key(&id))
    }

    fn underlying(&mut self, spec: Option<&'a ast::TypeSpec>) -> Scalar {
        let Some(spec) = spec else { return Scalar::Int };
        let ty = self.resolve_spec(spec).ty;
        match ty.numeric() {
            Some(Numeric { scalar, shape: Shape::Scalar }) if !scalar.is_float() => scalar,
            _ => {
                self.bad_type(
                    ty,
                    spec.span,
                    format!("an enum is stored as an integer, not as `{}`", self.type_name(ty)),
                );
                Scalar::Int
            }
        }
    }

    fn enumerators(&mut self, ty: Type, source: &'a [ast::Enumerator], is_scoped: bool) {
        let TypeKind::Enum(id) = self.types().kind(ty) else { return };
        let underlying = self.types().enums[id].underlying;
        let parent = self.scopes.lasting();
        let scope = self.scopes.add(parent, None);
        self.enum_scopes.insert(id, scope);
        // Inside the braces an enumerator is still an integer.
        let (outer, mut next, mut declared) = (self.scopes.enter(scope), 0, Vec::new());
        for enumerator in source {
            let given =
                enumerator.value.as_ref().and_then(|value| self.constant_integer(value, "an enumerator's value"));
            let value = given.unwrap_or(next);
            next = value.wrapping_add(1);
            let (name, leaves) = (enumerator.name, vec![Number::int(underlying.kind(), value)]);
            let constant = Constant { name: name.symbol, span: name.span, ty: Type::scalar(underlying), leaves };
            let constant = self.program.constants.push(constant);
            self.declare(name, Entity::Constant(constant));
            declared.push((name, constant));
        }
        self.scopes.leave(outer);
        for (name, constant) in declared {
            self.program.constants[constant].ty = ty;
            let is_first = matches!(self.scopes.own(scope, name.symbol, Wanted::Anything), Some(Binding { span, .. }) if span == name.span);
            if !is_scoped && is_first {
                self.declare(name, Entity::Constant(constant));
            }
        }
    }
}
