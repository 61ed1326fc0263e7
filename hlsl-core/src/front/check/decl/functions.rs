//! Checks functions' signatures, and joins their declarations.

use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::check::scopes::{Binding, Entity, Overload, ScopeId, Wanted};
use crate::front::check::templates::Instance;
use crate::front::syntax::ast::{self, Modifier, Modifiers};
use crate::front::typed::{
    Direction, Function, FunctionId, Global, GlobalKind, InputPrimitive, Parameter, ParameterRole,
};
use crate::language::types::{Spanned, Type};

/// Source, with the scope that its names are looked up in.
#[derive(Clone, Copy)]
pub(in crate::front::check) struct Definition<'a> {
    pub function: &'a ast::Function,
    pub scope: ScopeId,
}

#[derive(Clone, Copy)]
pub(in crate::front::check) struct DefaultArgument<'a> {
    pub value: &'a ast::Expr,
    pub scope: ScopeId,
}

pub(in crate::front::check) struct FunctionInfo<'a> {
    /// The struct, for a method that is not `static`.
    pub this: Option<Type>,
    pub is_const: bool,
    /// One for each parameter but `this`.
    pub defaults: Vec<Option<DefaultArgument<'a>>>,
    pub definition: Option<Definition<'a>>,
    /// For an instance of a function template.
    pub instance: Option<Instance>,
    /// It belongs to a template, so its body is checked only if something calls it. Cleared by the first call.
    pub awaits_call: bool,
    patch_constant_function: Option<Spanned<String>>,
}

/// A function that has not yet been added to the program.
pub(in crate::front::check) struct Signature<'a> {
    pub function: Function,
    pub info: FunctionInfo<'a>,
}

const ROLES: &[(Modifier, ParameterRole)] = &[
    (Modifier::Uniform, ParameterRole::Uniform(None)),
    (Modifier::Point, ParameterRole::Primitive(InputPrimitive::Point)),
    (Modifier::Line, ParameterRole::Primitive(InputPrimitive::Line)),
    (Modifier::Triangle, ParameterRole::Primitive(InputPrimitive::Triangle)),
    (Modifier::LineAdj, ParameterRole::Primitive(InputPrimitive::LineAdjacency)),
    (Modifier::TriangleAdj, ParameterRole::Primitive(InputPrimitive::TriangleAdjacency)),
    (Modifier::Vertices, ParameterRole::Vertices),
    (Modifier::Indices, ParameterRole::Indices),
    (Modifier::Primitives, ParameterRole::Primitives),
    (Modifier::Payload, ParameterRole::Payload),
    (Modifier::GroupShared, ParameterRole::Reference),
];

impl<'a> Checker<'a> {
    /// Gives the function if this declaration brings a body that is still to be checked.
    pub(in crate::front::check) fn declare_function(&mut self, source: &'a ast::Function) -> Option<FunctionId> {
        let name = source.name.name;
        if source.is_conversion || matches!(self.text(name.symbol), "operator=" | "operator++" | "operator--") {
            self.error(name.span, "HLSL cannot overload this operator").help("write a method with a name");
            return None;
        }
        let home = match &source.owner {
            Some(owner) => self.resolve_scope(owner)?,
            None => self.scopes.current(),
        };
        let scope = if source.owner.is_some() { self.definition_scope(home) } else { home };
        let signature = self.signature(Definition { function: source, scope }, home);
        self.check_defaults(&signature);
        let id = match self.same_function(home, name, &signature) {
            Some(earlier) => self.redeclare(earlier, signature)?,
            None if source.owner.is_some() => {
                self.error(
                    name.span,
                    format!("no `{}` with these parameters is declared there", self.text(name.symbol)),
                );
                return None;
            }
            None => {
                let id = self.add_function(signature);
                self.add_overload(name, Overload::Function(id));
                id
            }
        };
        source.body.as_ref().map(|_| id)
    }

    /// Where the names in a definition outside `home` are looked up.
    pub(in crate::front::check) fn definition_scope(&mut self, home: ScopeId) -> ScopeId {
        if !self.templates.is_instantiating() {
            return home;
        }
        let (scope, template_parameters) = (self.scopes.add(home, None), self.scopes.current());
        self.scopes.scopes[scope].imports.push(template_parameters);
        scope
    }

    pub(in crate::front::check) fn define_function(&mut self, id: FunctionId) {
        if let Some(definition) = self.functions[id].definition.filter(|_| !self.templates.is_instantiating()) {
            self.bind_uniform_parameters(id);
            self.check_body(id, definition);
        }
    }

    pub(in crate::front::check) fn add_function(&mut self, signature: Signature<'a>) -> FunctionId {
        self.functions.push(signature.info);
        self.program.functions.push(signature.function)
    }

    pub(in crate::front::check) fn add_overload(&mut self, name: ast::Name, overload: Overload) {
        match self.scopes.own_here(name.symbol, Wanted::Anything) {
            Some(Binding { entity: Entity::Functions(id), .. }) => self.scopes.overloads[id].push(overload),
            _ => {
                let id = self.scopes.overloads.push(vec![overload]);
                self.declare(name, Entity::Functions(id));
            }
        }
    }

    /// `home` is the namespace or struct that the function belongs to.
    pub(in crate::front::check) fn signature(&mut self, definition: Definition<'a>, home: ScopeId) -> Signature<'a> {
        self.apart(definition.scope, |this| this.signature_here(definition, home)).0
    }

    fn signature_here(&mut self, definition: Definition<'a>, home: ScopeId) -> Signature<'a> {
        let (source, owner) = (definition.function, self.scopes.scopes[home].owner);
        let name = source.name.name;
        let mut result = self.resolve_type_name(&source.result).ty;
        if self.is_unsized(result) {
            result = self.sized(result, name.span);
        }
        let this = owner.filter(|_| !source.result.spec.modifiers.has(Modifier::Static));
        let mut parameters = Vec::with_capacity(source.parameters.len() + 1);
        if let Some(ty) = this {
            let (direction, role) = (Direction::InOut, ParameterRole::Plain);
            parameters.push(Parameter {
                name: "this".into(),
                span: name.span,
                ty,
                direction,
                role,
                attributes: Default::default(),
            });
        }
        for parameter in &source.parameters {
            parameters.push(self.parameter(parameter));
        }
        let attributes = self.function_attributes(source);
        let default = |parameter: &'a ast::Parameter| {
            parameter.default.as_ref().map(|value| DefaultArgument { value, scope: definition.scope })
        };
        let info = FunctionInfo {
            this,
            is_const: source.is_const,
            defaults: source.parameters.iter().map(default).collect(),
            definition: source.body.as_ref().map(|_| definition),
            instance: None,
            awaits_call: self.templates.is_instantiating(),
            patch_constant_function: attributes.patch_constant_function,
        };
        let function = Function {
            name: self.text(name.symbol).into(),
            span: name.span,
            is_free: owner.is_none() && !info.awaits_call,
            parameters,
            result,
            result_attributes: attributes.result,
            entry: attributes.entry,
            inline_instruction: attributes.inline_instruction,
            requirements: attributes.requirements,
            body: None,
            uses: Default::default(),
        };
        Signature { function, info }
    }

    fn parameter(&mut self, source: &'a ast::Parameter) -> Parameter {
        let (modifiers, span) = (source.spec.modifiers, source.name.map_or(source.span, |name| name.span));
        let element = self.resolve_spec(&source.spec).ty;
        let mut ty = self.with_dimensions(element, &source.dimensions);
        // A struct need not be complete until the body.
        if self.types().as_struct(ty).is_none() && !self.is_resource_array(ty) {
            ty = self.sized(ty, span);
        }
        let markings = self.markings(&source.attributes, modifiers, &source.annotations);
        let by_modifier = ROLES.iter().find(|(modifier, _)| modifiers.has(*modifier)).map(|&(_, role)| role);
        let role = markings.role.or(by_modifier).unwrap_or(ParameterRole::Plain);
        let direction = if role == ParameterRole::Reference { Direction::InOut } else { direction(modifiers) };
        let name = source.name.map_or("", |name| self.text(name.symbol)).into();
        Parameter { name, span, ty, direction, role, attributes: markings.attributes }
    }

    /// Each call checks a default again, so that what it names counts for the caller.
    fn check_defaults(&mut self, signature: &Signature<'a>) {
        let parameters = &signature.function.parameters[usize::from(signature.info.this.is_some())..];
        for (parameter, default) in parameters.iter().zip(&signature.info.defaults) {
            if let Some(default) = default.filter(|_| signature.function.is_free) {
                self.apart(default.scope, |this| this.initializer(default.value, parameter.ty));
            }
        }
        let mut after_first =
            parameters.iter().zip(&signature.info.defaults).skip_while(|(_, default)| default.is_none());
        if let Some((parameter, _)) = after_first.find(|(_, default)| default.is_none()) {
            self.error(parameter.span, "a parameter after one with a default value needs one too");
        }
    }

    fn same_function(&self, home: ScopeId, name: ast::Name, signature: &Signature) -> Option<FunctionId> {
        let Entity::Functions(overloads) = self.scopes.own(home, name.symbol, Wanted::Anything)?.entity else {
            return None;
        };
        let new = &signature.function.parameters[usize::from(signature.info.this.is_some())..];
        let is_same = |a: &Parameter, b: &Parameter| {
            a.ty == b.ty && a.ty != Type::ERROR && (a.direction == Direction::In) == (b.direction == Direction::In)
        };
        self.scopes.overloads[overloads].iter().find_map(|overload| {
            let Overload::Function(id) = *overload else { return None };
            let old = self.declared_parameters(id);
            let matches = old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_same(a, b));
            (matches && self.functions[id].is_const == signature.info.is_const).then_some(id)
        })
    }

    /// Without `this`.
    pub(in crate::front::check) fn declared_parameters(&self, id: FunctionId) -> &[Parameter] {
        &self.program.functions[id].parameters[usize::from(self.functions[id].this.is_some())..]
    }

    pub(in crate::front::check) fn redeclare(
        &mut self,
        id: FunctionId,
        signature: Signature<'a>,
    ) -> Option<FunctionId> {
        let Signature { function: mut new, info } = signature;
        let old = &self.program.functions[id];
        let earlier = old.span;
        if old.result != new.result && old.result != Type::ERROR && new.result != Type::ERROR {
            let message = format!("`{}` was declared to return `{}`", new.name, self.type_name(old.result));
            self.error(new.span, message)
                .note(earlier, "it is declared here")
                .help("overloads must differ in their parameters");
            return None;
        }
        if let Some(definition) = info.definition.filter(|_| self.functions[id].definition.is_some()) {
            self.redefinition(definition.function.name.name, earlier);
            return None;
        }
        let (old, old_info) = (&mut self.program.functions[id], &mut self.functions[id]);
        for (old, new) in old_info.defaults.iter_mut().zip(info.defaults) {
            *old = old.or(new);
        }
        if info.definition.is_some() {
            // Outside its struct, a static method is defined without `static`.
            let declared = new.parameters.split_off(usize::from(info.this.is_some()));
            old.parameters.truncate(usize::from(old_info.this.is_some()));
            old.parameters.extend(declared);
            old.requirements.extend(&new.requirements);
            (old.span, old_info.definition) = (new.span, info.definition);
            old.entry.merge(new.entry);
            old_info.patch_constant_function = info.patch_constant_function.or(old_info.patch_constant_function.take());
            if new.result_attributes.semantic.is_some() || old.result_attributes.semantic.is_none() {
                old.result_attributes = new.result_attributes;
            }
        }
        Some(id)
    }

    /// An entry point's `uniform` and resource parameters come from the host. With a semantic, DXC makes an input.
    fn bind_uniform_parameters(&mut self, id: FunctionId) {
        let function = &mut self.program.functions[id];
        let is_entry =
            function.entry.stage.is_some() || function.name == self.options.entry.as_deref().unwrap_or("main");
        for parameter in function.parameters.iter_mut().filter(|_| is_entry && function.is_free) {
            let fields = self.program.types.as_struct(parameter.ty).map_or(&[][..], |definition| &definition.fields);
            let has_semantic = fields
                .iter()
                .map(|field| &field.attributes)
                .chain([&parameter.attributes])
                .any(|own| own.semantic.is_some());
            let is_uniform = parameter.role == ParameterRole::Uniform(None) && !has_semantic;
            if is_uniform || self.program.types.summary(parameter.ty).has_resource {
                let Parameter { name, span, ty, attributes, .. } = parameter.clone();
                let (order, kind) = (self.options.matrix_order, GlobalKind::Uniform);
                let global = Global { name, span, ty, order, kind, attributes, uses: Default::default() };
                parameter.role = ParameterRole::Uniform(Some(self.program.globals.push(global)));
            }
        }
    }

    pub(in crate::front::check) fn resolve_patch_constant_functions(&mut self) {
        for id in self.functions.handles() {
            if let Some(Spanned { value: name, span }) = self.functions[id].patch_constant_function.take() {
                self.program.functions[id].entry.patch_constant_function = self.function_named(&name, span);
            }
        }
    }

    fn function_named(&mut self, name: &str, span: Span) -> Option<Spanned<FunctionId>> {
        let defined =
            || self.program.functions.iter().filter(|(_, function)| function.is_free && function.body.is_some());
        let found = defined().rfind(|(_, function)| function.name == name).map(|(value, _)| Spanned { value, span });
        if found.is_none() {
            let names = defined().map(|(_, function)| function.name.as_str());
            self.reports.error(span, format!("cannot find the patch-constant function `{name}`")).suggest(name, names);
        }
        found
    }
}

fn direction(modifiers: Modifiers) -> Direction {
    match (modifiers.has(Modifier::In), modifiers.has(Modifier::Out)) {
        (true, true) => Direction::InOut,
        (false, true) => Direction::Out,
        (_, false) => Direction::In,
    }
}
