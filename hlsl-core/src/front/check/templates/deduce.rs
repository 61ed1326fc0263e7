//! Finds template arguments by matching types against the patterns that a template is written with.

use super::{Generic, Instance, TemplateId, TemplateValue, Templates, generic_struct};
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::check::decl::Definition;
use crate::front::check::lookup::TemplateArguments;
use crate::front::check::scopes::{Entity, Overload, ScopeId, Wanted};
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::FunctionId;
use crate::language::types::{Numeric, Object, Shape, Type, TypeKind, Types, rules};

/// Why a function template does not fit a call.
pub(in crate::front::check) enum Unfit {
    Conflict { parameter: ast::Name, first: TemplateValue, second: TemplateValue },
    Undeduced(Option<ast::Name>),
    Substitution,
}

/// Matching only proposes values. Whether the types then agree is checked by substituting them.
struct Deduction<'d> {
    types: &'d Types,
    templates: &'d Templates<'d>,
    parameters: &'d [ast::TemplateParameter],
    values: Vec<Option<TemplateValue>>,
    /// The first values are not open to deduction.
    fixed: usize,
    conflict: Option<Unfit>,
}

impl Deduction<'_> {
    fn propose(&mut self, name: ast::Name, value: TemplateValue) {
        let is_it = |parameter: &ast::TemplateParameter| parameter.name.is_some_and(|own| own.symbol == name.symbol);
        let Some(index) = self.parameters.iter().position(is_it).filter(|&index| index >= self.fixed) else { return };
        let first = *self.values[index].get_or_insert(value);
        if first != value {
            self.conflict = Some(Unfit::Conflict { parameter: name, first, second: value });
        }
    }

    fn ty(&mut self, spec: &ast::TypeSpec, dimensions: &[ast::Dimension], mut ty: Type) {
        for dimension in dimensions {
            let TypeKind::Array { element, length } = self.types.kind(ty) else { return };
            if let (Some(pattern), Some(length)) = (&dimension.length, length) {
                self.value(pattern, TemplateValue::Integer(length.into()));
            }
            ty = element;
        }
        match &spec.kind {
            ast::TypeSpecKind::Name(name) => self.propose(*name, TemplateValue::Type(ty)),
            ast::TypeSpecKind::Path(path) => {
                if let Some(patterns) = path.segments.last().and_then(|segment| segment.arguments.as_deref()) {
                    self.arguments(patterns, &self.arguments_of(ty));
                }
            }
            _ => {}
        }
    }

    fn value(&mut self, pattern: &ast::Expr, value: TemplateValue) {
        if let ast::ExprKind::Name(name) = pattern.kind {
            self.propose(name, value);
        }
    }

    fn arguments(&mut self, patterns: &[ast::TemplateArgument], values: &[TemplateValue]) {
        for (pattern, &value) in patterns.iter().zip(values) {
            match (pattern, value) {
                (ast::TemplateArgument::Type(name), TemplateValue::Type(ty)) => {
                    self.ty(&name.spec, &name.dimensions, ty)
                }
                (ast::TemplateArgument::Value(pattern), _) => self.value(pattern, value),
                _ => {}
            }
        }
    }

    /// The template arguments that `ty` would be written with.
    fn arguments_of(&self, ty: Type) -> Vec<TemplateValue> {
        let (of, count) = (TemplateValue::Type, |count: u32| TemplateValue::Integer(count.into()));
        match self.types.kind(ty) {
            TypeKind::Numeric(Numeric { scalar, shape: Shape::Vector(length) }) => {
                vec![of(Type::scalar(scalar)), count(length.into())]
            }
            TypeKind::Numeric(Numeric { scalar, shape: Shape::Matrix { rows, columns } }) => {
                vec![of(Type::scalar(scalar)), count(rows.into()), count(columns.into())]
            }
            TypeKind::Object(Object::Texture(texture)) => vec![of(texture.texel)],
            TypeKind::Object(Object::Buffer(buffer)) => vec![of(buffer.element)],
            TypeKind::Object(Object::Stream { element, .. }) => vec![of(element)],
            TypeKind::Object(Object::Patch { element, length, .. }) => vec![of(element), count(length)],
            TypeKind::Object(Object::BufferPointer { pointee, alignment }) => vec![of(pointee), count(alignment)],
            TypeKind::Object(Object::RayQuery { flags }) => vec![count(flags)],
            _ => match self.templates.structs.get(&ty) {
                Some(instance) => instance.values.to_vec(),
                None => rules::base_of(self.types, ty).map_or(Vec::new(), |base| self.arguments_of(base)),
            },
        }
    }
}

/// How much a pattern demands. Of two templates that fit, the one that demands more wins.
fn demands(spec: &ast::TypeSpec, dimensions: &[ast::Dimension]) -> isize {
    let arguments = match &spec.kind {
        ast::TypeSpecKind::Path(path) => path.segments.last().and_then(|segment| segment.arguments.as_deref()),
        _ => None,
    };
    1 + dimensions.len() as isize * 2 + arguments.map_or(0, arguments_demand)
}

fn arguments_demand(arguments: &[ast::TemplateArgument]) -> isize {
    let demand = |argument: &ast::TemplateArgument| match argument {
        ast::TemplateArgument::Type(name) => demands(&name.spec, &name.dimensions),
        ast::TemplateArgument::Value(_) => 1,
    };
    arguments.iter().map(demand).sum()
}

impl<'a> Checker<'a> {
    fn deduction(&self, generic: Generic<'a>, mut values: Vec<Option<TemplateValue>>) -> Deduction<'_> {
        let fixed = values.len();
        values.resize(generic.parameters.len(), None);
        Deduction {
            types: self.types(),
            templates: &self.templates,
            parameters: generic.parameters,
            values,
            fixed,
            conflict: None,
        }
    }

    /// The scope in which `patterns`, written with `generic`'s parameters, mean exactly `values`.
    pub(super) fn match_arguments(
        &mut self,
        generic: Generic<'a>,
        patterns: &'a [ast::TemplateArgument],
        values: &[TemplateValue],
    ) -> Option<ScopeId> {
        let mut deduction = self.deduction(generic, Vec::new());
        deduction.arguments(patterns, values);
        let deduced = deduction.conflict.is_none().then_some(deduction.values)?;
        let substitute = |this: &mut Self| {
            let (scope, _) = this.bind_parameters(generic, &[], &deduced)?;
            let agrees = |this: &mut Self, pattern, value| match value {
                TemplateValue::Type(ty) => this.argument_as_type(pattern).ty == ty,
                TemplateValue::Integer(value) => {
                    this.argument_as_integer(pattern).is_some_and(|own| own == value || own as u32 as i64 == value)
                }
            };
            let (all_agree, _) = this
                .apart(scope, |this| patterns.iter().zip(values).all(|(pattern, &value)| agrees(this, pattern, value)));
            all_agree.then_some(scope)
        };
        self.attempt(substitute).flatten()
    }

    pub(super) fn best_specialization(&mut self, instance: &Instance) -> Option<(Generic<'a>, ScopeId)> {
        if let Some(&generic) = self.templates.full_specializations.get(instance) {
            return Some((generic, self.scopes.add(generic.scope, None)));
        }
        let (mut best, template) = (None, &self.templates.list[instance.template]);
        let (candidates, span) = (template.partial_specializations.clone(), template.name.span);
        self.weigh_candidates(0, candidates.len(), span)?;
        for generic in candidates {
            let patterns = generic_struct(generic.declaration)?.name.as_ref()?.arguments.as_deref()?;
            let rank = arguments_demand(patterns) - generic.parameters.len() as isize;
            if best.is_none_or(|(_, _, known)| rank > known)
                && let Some(scope) = self.match_arguments(generic, patterns, &instance.values)
            {
                best = Some((generic, scope, rank));
            }
        }
        best.map(|(generic, scope, _)| (generic, scope))
    }

    pub(in crate::front::check) fn specificity(&self, template: TemplateId) -> isize {
        let Generic { parameters, declaration: Decl::Function(source), .. } = self.templates.list[template].primary
        else {
            return 0;
        };
        source.parameters.iter().map(|parameter| demands(&parameter.spec, &parameter.dimensions)).sum::<isize>()
            - parameters.len() as isize
    }

    /// Whether two function templates spell their parameters' types alike, whatever they call their own parameters.
    pub(super) fn same_patterns(&self, first: Generic, second: Generic) -> bool {
        let spelling = |generic: Generic| {
            let Decl::Function(source) = generic.declaration else { return Vec::new() };
            let own = |word: &str| {
                generic
                    .parameters
                    .iter()
                    .position(|parameter| parameter.name.is_some_and(|name| self.text(name.symbol) == word))
            };
            let specs = source.parameters.iter().map(|parameter| &parameter.spec).chain([&source.result.spec]);
            let words = specs.flat_map(|spec| {
                self.sources.text(spec.span).split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            });
            let words = words.filter(|word| !matches!(*word, "" | "const" | "in" | "static" | "inline"));
            words.map(|word| own(word).ok_or(word)).collect()
        };
        spelling(first) == spelling(second)
    }

    /// The instance of a function template that a call with these arguments means.
    pub(in crate::front::check) fn deduce(
        &mut self,
        template: TemplateId,
        explicit: TemplateArguments<'a>,
        arguments: &[Type],
        span: Span,
    ) -> Result<FunctionId, Unfit> {
        let (primary, first) = (self.templates.list[template].primary, self.templates.list[template].first);
        let values = self.deduced_values(primary, explicit, arguments)?;
        let has_default =
            |index: usize| [primary, first].iter().any(|generic| generic.parameters[index].default.is_some());
        if let Some(index) = (0..values.len()).find(|&index| values[index].is_none() && !has_default(index)) {
            return Err(Unfit::Undeduced(primary.parameters[index].name));
        }
        // The first declaration has the default arguments, and says whether a method is `static`.
        let (scope, values) = self
            .attempt(|this| this.bind_parameters(first, primary.parameters, &values))
            .flatten()
            .ok_or(Unfit::Substitution)?;
        let instance = Instance { template, values };
        if let Some(known) = self.templates.functions.get(&instance) {
            return known.ok_or(Unfit::Substitution);
        }
        let Decl::Function(function) = first.declaration else { return Err(Unfit::Substitution) };
        let substitute =
            |this: &mut Self| this.attempt(|this| this.signature(Definition { function, scope }, first.scope));
        let function = self.instantiating(&instance, span, substitute).flatten().map(|mut signature| {
            signature.info.instance = Some(instance.clone());
            self.add_function(signature)
        });
        self.templates.functions.insert(instance, function);
        function.ok_or(Unfit::Substitution)
    }

    fn deduced_values(
        &mut self,
        generic: Generic<'a>,
        explicit: TemplateArguments<'a>,
        arguments: &[Type],
    ) -> Result<Vec<Option<TemplateValue>>, Unfit> {
        let (Decl::Function(source), explicit) = (generic.declaration, explicit.unwrap_or_default()) else {
            return Err(Unfit::Substitution);
        };
        let evaluate = |this: &mut Self| {
            generic
                .parameters
                .iter()
                .zip(explicit)
                .map(|(parameter, argument)| this.template_value(parameter, argument))
                .collect()
        };
        let given: Vec<_> =
            self.attempt(evaluate).filter(|_| explicit.len() <= generic.parameters.len()).ok_or(Unfit::Substitution)?;
        let mut deduction = self.deduction(generic, given);
        // A literal adapts to what the other arguments say.
        for literals in [false, true] {
            for (parameter, &ty) in source.parameters.iter().zip(arguments) {
                if (rules::concrete(ty) != ty) == literals {
                    deduction.ty(&parameter.spec, &parameter.dimensions, rules::concrete(ty));
                }
            }
            if let Some(conflict) = deduction.conflict.take().filter(|_| !literals) {
                return Err(conflict);
            }
        }
        Ok(deduction.values)
    }

    /// `template <> int f<int>(int) { ... }`
    pub(super) fn specialize_function(&mut self, source: &'a ast::Function) {
        let name = source.name.name;
        let (home, overloads) = match &source.owner {
            Some(owner) => {
                let Some(home) = self.resolve_scope(owner) else { return };
                (home, self.overloads_in(home, name.symbol))
            }
            None => match self.scopes.find(name.symbol, Wanted::Anything) {
                Some((Entity::Functions(id), _)) => (self.scopes.current(), self.scopes.overloads[id].clone()),
                _ => (self.scopes.current(), Vec::new()),
            },
        };
        let signature = self.signature(Definition { function: source, scope: home }, home);
        let types: Vec<_> = signature.function.parameters[usize::from(signature.info.this.is_some())..]
            .iter()
            .map(|parameter| parameter.ty)
            .collect();
        for overload in overloads {
            if let Overload::Template(template) = overload
                && let Ok(id) = self.deduce(template, source.name.arguments.as_deref(), &types, name.span)
                && self.declared_parameters(id).iter().map(|parameter| parameter.ty).eq(types.iter().copied())
            {
                // The primary template's body gives way, but not another specialization's.
                let info = &mut self.functions[id];
                info.definition = info.definition.filter(|_| info.instance.is_none());
                info.instance = None;
                self.program.functions[id].inline_instruction = signature.function.inline_instruction.clone();
                self.redeclare(id, signature);
                return;
            }
        }
        self.error(name.span, format!("no template `{}` fits this specialization", self.text(name.symbol)));
    }
}
