//! The first phase's walk over declarations and types.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Dependent, Meaning, Usage, Walker};
use crate::base::symbol::Symbol;
use crate::front::check::names::{Entity, ScopeId, Wanted};
use crate::front::check::resolve;
use crate::front::syntax::ast::{self, Decl, Modifier, TemplateParameterKind, TypeSpecKind};

impl<'a> Walker<'_, 'a> {
    pub(super) fn template(&mut self, parameters: &'a [ast::TemplateParameter], declaration: &'a Decl) {
        self.scoped(|this| {
            this.declare_parameters(parameters);
            for parameter in parameters {
                if let TemplateParameterKind::Value(spec) = &parameter.kind {
                    this.type_spec(spec);
                }
                this.template_arguments(Some(parameter.default.as_slice()));
            }
            this.declaration(declaration);
        });
    }

    pub(super) fn declare_parameters(&mut self, parameters: &[ast::TemplateParameter]) {
        parameters.iter().filter_map(|parameter| parameter.name).for_each(|name| self.declare(name, true));
    }

    pub(super) fn declaration(&mut self, declaration: &'a Decl) {
        match declaration {
            Decl::Variables(variables) | Decl::Typedef(variables) => self.variables(variables),
            Decl::Alias { name, ty, .. } => {
                let is_dependent = self.type_name(ty);
                self.declare(*name, is_dependent);
            }
            Decl::Function(function) => self.function(function),
            Decl::UsingNamespace(path) => self.import(path),
            Decl::Using(path) => {
                self.path(path, Usage::Value);
                path.segments.last().into_iter().for_each(|last| self.declare(last.name, true));
            }
            Decl::Template { parameters, declaration, .. } => self.template(parameters, declaration),
            Decl::StaticAssert { condition, .. } => _ = self.expr(condition),
            // Neither can stand in a template.
            Decl::Buffer(_) | Decl::Namespace { .. } => self.surroundings.has_unlisted_names = true,
        }
    }

    pub(super) fn variables(&mut self, source: &'a ast::Variables) {
        let is_shared_dependent = self.type_spec(&source.spec);
        let members = self.members_named_by(&source.spec);
        // The value of a constant may be a template argument, and `auto` takes the initializer's type.
        let follows_value = source.spec.modifiers.has(Modifier::Const) || resolve::is_auto(self.cx, &source.spec);
        for declarator in &source.declarators {
            let is_dependent = is_shared_dependent
                | self.template_arguments(declarator.arguments.as_deref())
                | self.dimensions(&declarator.dimensions);
            let members = members.filter(|_| declarator.dimensions.is_empty());
            self.declare_variable(declarator.name, is_dependent, members);
            self.exprs(declarator.bit_width.as_deref());
            if self.exprs(&declarator.initializer) && follows_value {
                self.declare(declarator.name, true);
            }
        }
    }

    fn function(&mut self, source: &'a ast::Function) {
        // A member has been declared with its struct. This is for a prototype in a block.
        if source.body.is_none() {
            self.declare(source.name.name, true);
        }
        self.scoped(|this| {
            this.type_name(&source.result);
            this.template_arguments(source.name.arguments.as_deref());
            for parameter in &source.parameters {
                let is_dependent = this.type_spec(&parameter.spec) | this.dimensions(&parameter.dimensions);
                this.exprs(&parameter.default);
                let members = this.members_named_by(&parameter.spec).filter(|_| parameter.dimensions.is_empty());
                parameter.name.into_iter().for_each(|name| this.declare_variable(name, is_dependent, members));
            }
            source.body.iter().for_each(|body| this.block(body));
        });
    }

    /// The members of the struct that `spec` is the plain name of.
    fn members_named_by(&mut self, spec: &ast::TypeSpec) -> Option<ScopeId> {
        let TypeSpecKind::Name(name) = spec.kind else { return None };
        let Meaning::Outer(Entity::Type(declared)) = self.meaning(name, Wanted::ScopeLike) else { return None };
        self.members_of(declared.ty)
    }

    pub(super) fn type_name(&mut self, source: &'a ast::TypeName) -> Dependent {
        self.type_spec(&source.spec) | self.dimensions(&source.dimensions)
    }

    fn dimensions(&mut self, dimensions: &'a [ast::Dimension]) -> Dependent {
        self.exprs(dimensions.iter().filter_map(|dimension| dimension.length.as_ref()))
    }

    fn type_spec(&mut self, spec: &'a ast::TypeSpec) -> Dependent {
        match &spec.kind {
            TypeSpecKind::Name(name) => self.name(*name, Usage::Type),
            TypeSpecKind::Path(path) => self.path(path, Usage::Type),
            TypeSpecKind::Of(value) => self.expr(value),
            // Every struct and enum that a template declares is dependent.
            TypeSpecKind::Struct(source) => {
                self.declare_types_of(spec);
                self.template_arguments(source.name.as_ref().and_then(|name| name.arguments.as_deref()));
                self.scoped(|this| {
                    this.enter_bases(source);
                    source.members.iter().flatten().for_each(|member| this.declare_member(member));
                    source.members.iter().flatten().for_each(|member| this.declaration(member));
                });
                true
            }
            TypeSpecKind::Enum(source) => {
                self.declare_types_of(spec);
                source.underlying.iter().for_each(|underlying| _ = self.type_spec(underlying));
                self.scoped(|this| {
                    for enumerator in source.enumerators.iter().flatten() {
                        this.exprs(&enumerator.value);
                        this.declare(enumerator.name, true);
                    }
                });
                true
            }
        }
    }

    pub(super) fn template_arguments(&mut self, arguments: Option<&'a [ast::TemplateArgument]>) -> Dependent {
        let mut is_dependent = false;
        for argument in arguments.unwrap_or_default() {
            is_dependent |= match argument {
                ast::TemplateArgument::Type(name) => self.type_name(name),
                ast::TemplateArgument::Value(value) => self.expr(value),
            };
        }
        is_dependent
    }

    /// Brings a struct's own name into sight, and the members of its bases that are not dependent.
    pub(super) fn enter_bases(&mut self, source: &'a ast::Struct) {
        source.name.iter().for_each(|segment| self.declare(segment.name, true));
        for base in &source.bases {
            if self.path(base, Usage::Type) {
                self.cx.templates.first_phase.dependent_bases.insert(base);
                self.surroundings.has_dependent_base = true;
            } else {
                self.import(base);
            }
        }
    }

    pub(super) fn member_names(&mut self, source: &ast::Struct) -> Rc<FxHashSet<Symbol>> {
        if let Some(known) = self.cx.templates.first_phase.member_names.get(&std::ptr::from_ref(source)) {
            return Rc::clone(known);
        }
        let names = Rc::new(self.scoped(|this| {
            let first = this.declared.len();
            source.members.iter().flatten().for_each(|member| this.declare_member(member));
            this.declared[first..].iter().copied().collect()
        }));
        self.cx.templates.first_phase.member_names.insert(source, Rc::clone(&names));
        names
    }

    /// Declares a member ahead of its place, since a method's body sees the members after it.
    fn declare_member(&mut self, member: &Decl) {
        match member {
            Decl::Variables(variables) | Decl::Typedef(variables) => {
                self.declare_types_of(&variables.spec);
                variables.declarators.iter().for_each(|declarator| self.declare(declarator.name, true));
            }
            Decl::Alias { name, .. } => self.declare(*name, true),
            Decl::Function(function) => self.declare(function.name.name, true),
            Decl::Using(path) => path.segments.last().into_iter().for_each(|last| self.declare(last.name, true)),
            Decl::Template { declaration, .. } => self.declare_member(declaration),
            Decl::Buffer(_) | Decl::Namespace { .. } | Decl::UsingNamespace(_) | Decl::StaticAssert { .. } => {}
        }
    }

    /// Declares the struct, or the enum with its enumerators, that `spec` introduces.
    fn declare_types_of(&mut self, spec: &ast::TypeSpec) {
        match &spec.kind {
            TypeSpecKind::Struct(source) => source.name.iter().for_each(|segment| self.declare(segment.name, true)),
            TypeSpecKind::Enum(source) => {
                let enumerators = source.enumerators.iter().flatten().filter(|_| !source.is_scoped);
                enumerators.map(|it| it.name).chain(source.name).for_each(|name| self.declare(name, true));
            }
            _ => {}
        }
    }
}
