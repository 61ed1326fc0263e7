//! Checks parameters and the declarations inside a function.
//!
//! A variable becomes a local, a `const` with a known value becomes a named constant, and a `static` becomes a global.

use super::BodyChecker;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check::declare::{Definition, Variable};
use crate::front::check::names::{Declared, Entity, Namespace, Wanted};
use crate::front::check::placement::{self, Holder};
use crate::front::check::{attributes, declare, evaluate, require, resolve};
use crate::front::syntax::ast::{self, Decl, Modifier};
use crate::front::typed::{
    Block, ExprId, ExprKind, FunctionId, Global, GlobalId, GlobalKind, IfArm, Local, LocalId, Parameter, Stmt,
    StmtKind, Uses,
};
use crate::gpu::number::Number;
use crate::language::attributes::{Spanned, Storage};
use crate::language::types::Type;
use crate::options::DebugInfo;

impl<'a> BodyChecker<'_, 'a> {
    pub(super) fn declare_parameters(&mut self, id: FunctionId, definition: Definition<'a>) {
        let function = &self.cx.program.functions[id];
        let first = usize::from(function.has_this);
        if function.has_this {
            let Parameter { span, ty, .. } = function.parameters[0];
            self.this = Some(self.add_local(None, span, ty, false, definition.function.is_const));
        }
        for (index, source) in definition.function.parameters.iter().enumerate() {
            let parameter = &self.cx.program.functions[id].parameters[first + index];
            let (span, ty, precise) = (parameter.span, parameter.ty, parameter.attributes.precise);
            let is_const = source.spec.modifiers.has(Modifier::Const);
            if let Some(name) = source.name {
                let ty = require::storable(self.cx, ty, name.span);
                let local = self.add_local(Some(name.symbol), span, ty, precise, is_const);
                declare::bind(self.cx, name, Entity::Local(local, Declared { is_const, ..Declared::plain(ty) }));
            } else {
                let ty = require::storable(self.cx, ty, span);
                self.add_local(None, span, ty, precise, is_const);
            }
        }
    }

    pub(super) fn add_local(
        &mut self,
        name: Option<Symbol>,
        span: Span,
        ty: Type,
        precise: bool,
        is_const: bool,
    ) -> LocalId {
        let precise = precise || self.types().summary(ty).has_precise;
        self.locals.push(Local { name, span, ty, precise, is_const, changes: false })
    }

    /// Checks one declarator's attributes and its initializer, which may supply the type or an array's length.
    pub(super) fn variable(
        &mut self,
        source: &'a ast::Variables,
        declarator: &'a ast::Declarator,
        declared: Option<Declared>,
    ) -> Variable<'a> {
        let markings =
            attributes::of_variable(self.cx, &source.attributes, source.spec.modifiers, &declarator.annotations);
        let declared = declared
            .map(|it| Declared { ty: resolve::with_format(self.cx, it.ty, markings.attributes.image_format), ..it });
        let initializer = match (&declarator.initializer, declared) {
            (Some(value), Some(declared)) => Some(self.initializer(value, declared.ty)),
            (Some(value), None) => Some(self.inferred_initializer(value)),
            (None, Some(_)) => None,
            (None, None) => Some(self.fail(declarator.name.span, "an `auto` variable needs an initializer")),
        };
        let mut declared =
            declared.unwrap_or(Declared { is_const: source.spec.modifiers.has(Modifier::Const), ..Declared::ERROR });
        if let Some(value) = initializer.filter(|_| declared.ty == Type::ERROR || self.types().is_unsized(declared.ty))
        {
            declared.ty = self.type_of(value);
        }
        Variable { source, declarator, declared, initializer, markings }
    }

    pub(super) fn local_declaration(&mut self, declaration: &'a Decl, out: &mut Vec<Stmt>) {
        let (span, what) = match declaration {
            Decl::Variables(variables) => return self.local_variables(variables, out),
            Decl::Function(function) => match &function.owner {
                None => return declare::declare_prototype(self.cx, function),
                Some(owner) => (owner.span, "a member of a struct or namespace"),
            },
            Decl::Buffer(buffer) => (buffer.span, "a `cbuffer`"),
            Decl::Template { span, .. } => (*span, "a template"),
            Decl::Namespace { name, .. } => (name.map_or(Span::NONE, |name| name.span), "a namespace"),
            other => return declare::check_one(self.cx, other),
        };
        self.cx
            .error(span, format!("{what} cannot be declared inside a function"))
            .help("move it out, or close the function with `}` before it");
    }

    pub(super) fn local_variables(&mut self, source: &'a ast::Variables, out: &mut Vec<Stmt>) {
        let (shared, modifiers) = (declare::shared_type(self.cx, source), source.spec.modifiers);
        if modifiers.has(Modifier::GroupShared) {
            self.cx.error(source.spec.span, "a `groupshared` variable must be global");
        }
        for declarator in &source.declarators {
            let (name, declared) = (declarator.name, declare::declarator_type(self.cx, shared, declarator));
            // An initializer may name its own variable. Where that would hide another, it means the other.
            let is_plain = declared.filter(|declared| {
                !declared.is_const && !self.types().is_unsized(declared.ty) && declared.ty != Type::STRING
            });
            let early = is_plain
                .filter(|_| source.attributes.is_empty())
                .filter(|_| {
                    !modifiers.has(Modifier::Static) && self.cx.scopes.find(name.symbol, Wanted::Anything).is_none()
                })
                // An attribute may still change its type.
                .filter(|_| source.attributes.is_empty() && !self.cx.builtins.is_function(name.symbol, Namespace::Root))
                .map(|declared| self.declare_local(name, declared.ty, modifiers.has(Modifier::Precise), false));
            let mut variable = self.variable(source, declarator, declared);
            let is_global = modifiers.has(Modifier::Static) || variable.markings.storage.is_some();
            placement::check(self.cx, if is_global { Holder::Static } else { Holder::Local }, variable.written());
            match variable.markings.storage {
                Some(Spanned { value: Storage::Class(class), .. }) => {
                    self.local_in_class(variable, class, out);
                    continue;
                }
                Some(storage) => self.cx.reject(storage.span, "this attribute is only for a global variable"),
                None => {}
            }
            if !self.types().is_resource_array(variable.declared.ty) {
                variable.declared.ty = require::sized(self.cx, variable.declared.ty, name.span);
            }
            declare::zero_if_missing(self.cx, &mut variable);
            self.requirements.extend(&variable.markings.attributes.requirements);
            self.local_variable(variable, early, out);
        }
    }

    fn declare_local(&mut self, name: ast::Name, ty: Type, precise: bool, is_const: bool) -> LocalId {
        let local = self.add_local(Some(name.symbol), name.span, ty, precise, is_const);
        declare::bind(self.cx, name, Entity::Local(local, Declared { is_const, ..Declared::plain(ty) }));
        local
    }

    fn local_variable(&mut self, variable: Variable<'a>, early: Option<LocalId>, out: &mut Vec<Stmt>) {
        let (name, ty, initializer) = (variable.declarator.name, variable.declared.ty, variable.initializer);
        let local = match (early, declare::as_constant(self.cx, &variable)) {
            (Some(local), _) => local,
            (_, Some(constant)) => {
                declare::bind(self.cx, name, constant);
                if !matches!(constant, Entity::Constant(_)) || self.cx.options.debug == DebugInfo::None {
                    return;
                }
                // A constant gets a local only so that a debugger can show it.
                self.add_local(Some(name.symbol), name.span, ty, false, true)
            }
            _ if variable.source.spec.modifiers.has(Modifier::Static) => return self.static_local(variable, out),
            _ => self.declare_local(name, ty, variable.markings.attributes.precise, variable.declared.is_const),
        };
        out.push(Stmt { kind: StmtKind::Declare { local, initializer }, span: name.span });
    }

    /// A local under `vk::ext_storage_class` is a global, which is assigned to each time its declaration is reached.
    fn local_in_class(&mut self, mut variable: Variable<'a>, class: u32, out: &mut Vec<Stmt>) {
        let (name, initializer) = (variable.declarator.name, variable.initializer.take());
        let kind = declare::kind_in_class(self.cx, &variable, class);
        let global = declare::add_global(self.cx, variable, kind, Uses::default());
        declare::bind(self.cx, name, Entity::Global(global));
        out.extend(initializer.map(|value| self.store(global, value, name.span)));
    }

    /// A `static` whose initializer is not constant runs it when the declaration is first reached.
    fn static_local(&mut self, variable: Variable<'a>, out: &mut Vec<Stmt>) {
        let (name, is_const) = (variable.declarator.name, variable.declared.is_const);

        let late = variable.initializer.filter(|&value| evaluate::value(&self.cx.program, value).is_none());
        let initializer = variable.initializer.filter(|_| late.is_none());
        let global =
            declare::add_global(self.cx, variable, GlobalKind::Static { initializer, is_const }, Uses::default());
        declare::bind(self.cx, name, Entity::Global(global));
        let Some(value) = late else { return };

        let span = name.span;
        let pending = self.literal(Number::bool(true), Type::BOOL, span);
        let (order, attributes, uses) = Default::default();
        let kind = GlobalKind::Static { initializer: Some(pending), is_const: false };
        let flag = Global {
            name: format!("{}.pending", self.cx.text(name.symbol)),
            span,
            ty: Type::BOOL,
            order,
            kind,
            attributes,
            uses,
        };
        let flag = self.cx.program.globals.push(flag);
        let done = self.literal(Number::bool(false), Type::BOOL, span);
        let body = Block { statements: vec![self.store(global, value, span), self.store(flag, done, span)], span };
        let arms = vec![IfArm { condition: self.global(flag, span), body, hint: Default::default() }];
        out.push(Stmt { kind: StmtKind::If { arms, otherwise: None }, span });
    }

    fn store(&mut self, global: GlobalId, value: ExprId, span: Span) -> Stmt {
        let target = self.global(global, span);
        Stmt { kind: StmtKind::Expr(self.add(ExprKind::Assign { target, value }, self.type_of(target), span)), span }
    }
}
