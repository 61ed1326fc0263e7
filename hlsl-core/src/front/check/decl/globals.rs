//! Checks global variables and static members.

use super::structs::NewField;
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::check::attributes::{Markings, Storage};
use crate::front::check::evaluate::Evaluator;
use crate::front::check::scopes::{Binding, Declared, Entity, Wanted};
use crate::front::syntax::ast::{self, Modifier};
use crate::front::typed::{Constant, ExprId, Global, GlobalId, GlobalKind, Uses};
use crate::language::types::{Shape, Spanned, StructId, Type, TypeKind};

/// One declared name, with its type and checked initializer.
pub(super) struct Variable<'a> {
    pub source: &'a ast::Variables,
    pub declarator: &'a ast::Declarator,
    pub declared: Declared,
    pub initializer: Option<ExprId>,
    pub markings: Markings,
}

impl<'a> Checker<'a> {
    /// The type that the declarators share, or `None` for `auto`.
    pub(super) fn shared_type(&mut self, source: &'a ast::Variables) -> Option<Declared> {
        let modifiers = source.spec.modifiers;
        if modifiers.has(Modifier::In) || modifiers.has(Modifier::Out) {
            self.error(source.spec.span, "`in` and `out` are only for parameters");
        }
        (!self.is_auto(&source.spec)).then(|| self.resolve_spec(&source.spec))
    }

    /// Checks the initializer, which may give the type or an array's length.
    pub(super) fn variable(
        &mut self,
        source: &'a ast::Variables,
        declarator: &'a ast::Declarator,
        declared: Option<Declared>,
    ) -> Variable<'a> {
        let markings = self.markings(&source.attributes, source.spec.modifiers, &declarator.annotations);
        let initializer = match (&declarator.initializer, declared) {
            (Some(value), Some(declared)) => Some(self.initializer(value, declared.ty)),
            (Some(value), None) => Some(self.inferred(value)),
            (None, Some(_)) => None,
            (None, None) => Some(self.fail(declarator.name.span, "an `auto` variable needs an initializer")),
        };
        let mut declared =
            declared.unwrap_or(Declared { is_const: source.spec.modifiers.has(Modifier::Const), ..Declared::ERROR });
        if let Some(value) = initializer.filter(|_| declared.ty == Type::ERROR || self.is_unsized(declared.ty)) {
            declared.ty = self.type_of(value);
        }
        Variable { source, declarator, declared, initializer, markings }
    }

    pub(super) fn declarator_type(
        &mut self,
        shared: Option<Declared>,
        declarator: &'a ast::Declarator,
    ) -> Option<Declared> {
        let shared = shared?;
        let ty = self.with_dimensions(shared.ty, &declarator.dimensions);
        // A static member may have its own struct's type, which is not complete yet.
        let is_own = self.scopes.scopes[self.scopes.current()].owner == Some(ty) && declarator.initializer.is_none();
        Some(Declared { ty: if is_own { ty } else { self.storable(ty, declarator.name.span) }, ..shared })
    }

    /// What a `const` variable stands for, if its value is known now.
    pub(super) fn as_constant(&mut self, variable: &Variable) -> Option<Entity> {
        let Variable { declared, declarator, .. } = variable;
        if declared.ty == Type::STRING {
            return Some(Entity::String(variable.initializer));
        }
        let initializer = variable.initializer.filter(|_| declared.is_const)?;
        if self.type_of(initializer) == Type::ERROR {
            return Some(Entity::Error);
        }
        let leaves = Evaluator { program: &self.program, defaults: None }.value(initializer)?;
        let name = declarator.name;
        Some(Entity::Constant(self.program.constants.push(Constant {
            name: name.symbol,
            span: name.span,
            ty: declared.ty,
            leaves,
        })))
    }

    /// glslang takes a `const` with no value for zero.
    pub(super) fn zero_if_missing(&mut self, variable: &mut Variable) {
        if variable.declared.is_const && variable.initializer.is_none() && variable.declared.ty != Type::ERROR {
            let name = variable.declarator.name;
            let message = format!("`{}` is `const` and has no value, so it is zero", self.text(name.symbol));
            if self.types().summary(variable.declared.ty).leaves > 0 {
                self.warn(Lint::GlslangDialect, name.span, message).help("give it a value");
            }
            variable.initializer = Some(self.zero(variable.declared.ty, name.span));
        }
    }

    pub(in crate::front::check) fn global_variables(&mut self, source: &'a ast::Variables, block: Option<StructId>) {
        let shared = self.shared_type(source);
        for declarator in &source.declarators {
            let declared = self.declarator_type(shared, declarator);
            if let Some(owner) = &declarator.owner {
                self.define_static_member(source, declarator, declared, owner);
                continue;
            }
            let (variable, frame) =
                self.apart(self.scopes.current(), |this| this.variable(source, declarator, declared));
            self.global_variable(variable, frame.uses, block);
        }
    }

    fn global_variable(&mut self, mut variable: Variable<'a>, uses: Uses, block: Option<StructId>) {
        let (name, modifiers) = (variable.declarator.name, variable.source.spec.modifiers);
        if variable.declared.ty == Type::STRING
            && let Some(text) = self.as_constant(&variable)
        {
            return self.declare(name, text);
        }
        let is_member = self.scopes.scopes[self.scopes.current()].owner.is_some();
        let kind = match variable.markings.storage {
            Some(storage) => match self.marked_kind(&variable, storage) {
                Some(kind) => kind,
                None => return self.declare(name, Entity::Error),
            },
            None if modifiers.has(Modifier::GroupShared) => GlobalKind::GroupShared,
            None if modifiers.has(Modifier::Static) => {
                if !is_member {
                    variable.declared.ty = self.sized(variable.declared.ty, name.span);
                    self.zero_if_missing(&mut variable);
                }
                if let Some(constant) = self.as_constant(&variable) {
                    return self.declare(name, constant);
                }
                GlobalKind::Static { initializer: variable.initializer, is_const: variable.declared.is_const }
            }
            None => GlobalKind::Uniform,
        };
        self.check_host_variable(&mut variable, kind);
        if let Some(location) = variable.markings.attributes.location {
            self.warn(Lint::IgnoredAttributes, location.span, "`vk::location` is ignored on a global variable")
                .help("it places an entry point's input or output; for a resource, write `vk::binding`");
        }
        if let Some(block) =
            block.filter(|_| kind == GlobalKind::Uniform && !self.types().summary(variable.declared.ty).has_resource)
        {
            let Variable { source, declarator, declared, markings, .. } = variable;
            let order = self.matrix_order(&source.spec, declared);
            return self.block_member(block, NewField { declarator, ty: declared.ty, order, markings });
        }
        if let Some(block) = block.filter(|_| kind == GlobalKind::GroupShared) {
            // DXC keeps room for it in the block, which moves the members after it.
            let Variable { declarator, declared, .. } = variable;
            self.add_field(
                block,
                NewField {
                    declarator,
                    ty: declared.ty,
                    order: self.options.matrix_order,
                    markings: Markings::default(),
                },
            );
        }
        let default = variable.initializer.filter(|_| kind == GlobalKind::Uniform && variable.declared.is_const);
        let global = self.add_global(
            variable,
            kind,
            if matches!(kind, GlobalKind::Static { .. }) { uses } else { Uses::default() },
        );
        self.uniform_defaults.extend(default.map(|default| (global, default)));
        if let GlobalKind::Static { initializer: None, is_const: true } = kind {
            self.undefined_statics.push(global);
        }
        self.declare(name, Entity::Global(global));
    }

    pub(super) fn add_global(&mut self, variable: Variable, kind: GlobalKind, uses: Uses) -> GlobalId {
        let Variable { source, declarator, declared, markings, .. } = variable;
        let order = markings.order.unwrap_or(self.matrix_order(&source.spec, declared));
        let (name, span) = (self.text(declarator.name.symbol).into(), declarator.name.span);
        self.program.globals.push(Global {
            name,
            span,
            ty: declared.ty,
            order,
            kind,
            attributes: markings.attributes,
            uses,
        })
    }

    /// What the host or the workgroup holds has no initializer, and only some types.
    fn check_host_variable(&mut self, variable: &mut Variable, kind: GlobalKind) {
        if matches!(kind, GlobalKind::Static { .. } | GlobalKind::SpecializationConstant { .. }) {
            return;
        }
        let (ty, span) = (variable.declared.ty, variable.declarator.name.span);
        let (name, summary) = (self.text(variable.declarator.name.symbol), self.types().summary(ty));
        if let Some(initializer) = variable.initializer {
            let (why, help) = match kind {
                GlobalKind::GroupShared => {
                    ("`groupshared` memory starts undefined", "assign to it in the shader, before a barrier")
                }
                _ => ("its value comes from the host", "for a constant, write `static const`"),
            };
            self.warn(
                Lint::IgnoredAttributes,
                self.span_of(initializer),
                format!("the initializer of `{name}` is ignored: {why}"),
            )
            .help(help);
        }
        if summary.has_ray_query || (summary.has_object && (!summary.has_resource || kind == GlobalKind::GroupShared)) {
            let place = if kind == GlobalKind::GroupShared { "be `groupshared`" } else { "come from the host" };
            variable.declared.ty = self.bad_type(ty, span, format!("a `{}` cannot {place}", self.type_name(ty)));
        } else if !summary.has_resource {
            variable.declared.ty = self.sized(ty, span);
        }
    }

    fn marked_kind(&mut self, variable: &Variable, storage: Spanned<Storage>) -> Option<GlobalKind> {
        let is_static = variable.source.spec.modifiers.has(Modifier::Static);
        Some(match storage.value {
            Storage::PushConstant => GlobalKind::PushConstant,
            Storage::ShaderRecord => GlobalKind::ShaderRecord,
            Storage::SpecializationConstant(id) => self.specialization_constant(variable, id)?,
            _ if !is_static || self.types().summary(variable.declared.ty).has_object => {
                self.error(variable.declarator.name.span, "a variable for a built-in must be `static` and plain data");
                return None;
            }
            Storage::BuiltinInput(builtin) => GlobalKind::BuiltinInput(builtin),
            Storage::BuiltinOutput(builtin) => GlobalKind::BuiltinOutput(builtin),
        })
    }

    fn specialization_constant(&mut self, variable: &Variable, id: u32) -> Option<GlobalKind> {
        let (ty, span) = (variable.declared.ty, variable.declarator.name.span);
        if self.types().arithmetic(ty).is_none_or(|numeric| numeric.shape != Shape::Scalar) {
            self.bad_type(
                ty,
                span,
                format!("a specialization constant must be a scalar, not `{}`", self.type_name(ty)),
            );
            return None;
        }
        let Some(initializer) = variable.initializer else {
            self.error(span, "a specialization constant needs a default value");
            return None;
        };
        Some(GlobalKind::SpecializationConstant {
            id,
            default: self.constant_number(initializer, "a specialization constant's default")?,
        })
    }

    /// `float S::x = 1;`
    fn define_static_member(
        &mut self,
        source: &'a ast::Variables,
        declarator: &'a ast::Declarator,
        declared: Option<Declared>,
        owner: &'a ast::Path,
    ) {
        let Some(home) = self.resolve_scope(owner) else { return };
        let scope = self.definition_scope(home);
        let (variable, frame) = self.apart(scope, |this| this.variable(source, declarator, declared));
        let name = declarator.name;
        let Some(Binding { entity, span }) = self.scopes.own(home, name.symbol, Wanted::Anything) else {
            return self.reject(
                name.span,
                format!("`{}` has no static member `{}`", self.sources.text(owner.span), self.text(name.symbol)),
            );
        };
        match entity {
            Entity::Constant(_) | Entity::Global(_) if variable.initializer.is_none() => {}
            Entity::Global(id)
                if matches!(self.program.globals[id].kind, GlobalKind::Static { initializer: None, .. }) =>
            {
                let earlier = self.program.globals[id].ty;
                if earlier != variable.declared.ty && variable.declared.ty != Type::ERROR && !self.is_unsized(earlier) {
                    let message = format!("`{}` was declared as `{}`", self.text(name.symbol), self.type_name(earlier));
                    self.error(name.span, message).note(span, "it is declared here");
                    return;
                }
                let global = &mut self.program.globals[id];
                global.kind =
                    GlobalKind::Static { initializer: variable.initializer, is_const: variable.declared.is_const };
                (global.ty, global.uses) = (variable.declared.ty, frame.uses);
                if let Some(entity) = self.as_constant(&variable) {
                    self.scopes.bind_in(home, name.symbol, Binding { entity, span });
                }
            }
            _ => self.redefinition(name, span),
        }
    }

    pub(in crate::front::check) fn report_undefined_statics(&mut self) {
        for id in std::mem::take(&mut self.undefined_statics) {
            let global = &self.program.globals[id];
            let is_used = || self.program.functions.iter().any(|(_, function)| function.uses.globals.contains(&id));
            if matches!(global.kind, GlobalKind::Static { initializer: None, .. }) && is_used() {
                self.error(global.span, format!("the static member `{}` is used but never given a value", global.name));
            }
        }
    }

    pub(in crate::front::check) fn is_unsized(&self, ty: Type) -> bool {
        matches!(self.types().kind(ty), TypeKind::Array { length: None, .. })
    }

    /// `ty`, if it has a size.
    pub(in crate::front::check) fn sized(&mut self, ty: Type, span: Span) -> Type {
        if self.is_unsized(ty) {
            return self.bad_type(ty, span, "this array needs a length, or an initializer to count");
        }
        self.storable(ty, span)
    }
}
