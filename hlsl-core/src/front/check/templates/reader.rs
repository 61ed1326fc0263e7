//! Reads the types and expressions of a template's head into patterns.
//!
//! What mentions no parameter is resolved as anywhere else. Nothing is reported here: a part that cannot be resolved
//! becomes a non-deduced context, and substitution finds the error.

use std::rc::Rc;

use super::patterns::{Operation, PatternId};
use super::substitution::{self, Part};
use super::{Argument, Generic, Kind, ParameterKind, TemplateId, TemplateName, origins, shapes};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Entity, Wanted};
use crate::front::check::resolve::Found;
use crate::front::check::{body, resolve};
use crate::front::syntax::ast::{self, ExprKind, Modifier};
use crate::language::types::{BuiltinType, SpirvTemplate};

pub(super) struct Reader<'c, 'a> {
    cx: &'c mut Context<'a>,
    parameters: &'a [ast::TemplateParameter],
    /// How many times a parameter has been read. A piece of syntax is dependent if reading it raises this.
    mentions: usize,
}

/// Runs `work` with a reader for the head of `generic`.
pub(super) fn read<'a, T>(
    cx: &mut Context<'a>,
    generic: Generic<'a>,
    work: impl FnOnce(&mut Reader<'_, 'a>) -> T,
) -> T {
    let scope = substitution::new_scope(cx, generic, Part::Head);
    cx.in_scope(scope, |cx| work(&mut Reader { cx, parameters: generic.parameters, mentions: 0 }))
}

impl<'a> Reader<'_, 'a> {
    pub fn parameter_kinds(&mut self) -> Rc<[ParameterKind]> {
        let parameters = self.parameters;
        let kind = |parameter: &'a ast::TemplateParameter| match &parameter.kind {
            ast::TemplateParameterKind::Type => ParameterKind::Type,
            ast::TemplateParameterKind::Value(spec) => {
                let ty = self.ty(spec, &[]);
                ParameterKind::Value(self.cx.templates.patterns.without_const(ty))
            }
            ast::TemplateParameterKind::Template(inner) => ParameterKind::Template(inner.len()),
        };
        parameters.iter().map(kind).collect()
    }

    pub fn ty(&mut self, spec: &'a ast::TypeSpec, dimensions: &'a [ast::Dimension]) -> PatternId {
        let before = self.mentions;
        let mut pattern = match &spec.kind {
            ast::TypeSpecKind::Name(name) => self.name(*name, Wanted::ScopeLike),
            ast::TypeSpecKind::Path(path) => self.path(path, Wanted::ScopeLike),
            ast::TypeSpecKind::Of(value) => {
                let value = self.expr(value);
                self.operation(Operation::TypeOf, vec![value])
            }
            ast::TypeSpecKind::Struct(source) => match &source.name {
                Some(segment) => self.segments(std::slice::from_ref(segment), false).0,
                None => self.operation(Operation::List, Vec::new()),
            },
            ast::TypeSpecKind::Enum(source) => match source.name {
                Some(name) => self.name(name, Wanted::ScopeLike),
                None => self.operation(Operation::List, Vec::new()),
            },
        };
        if spec.modifiers.has(Modifier::Unsigned) {
            pattern = self.operation(Operation::Unsigned, vec![pattern]);
        }
        let is_definition = matches!(&spec.kind, ast::TypeSpecKind::Struct(source) if source.members.is_some())
            || matches!(&spec.kind, ast::TypeSpecKind::Enum(source) if source.enumerators.is_some());
        if self.mentions == before && !is_definition && !self.is_concrete(pattern) {
            let found = self.cx.try_quietly(|cx| Found::Entity(Entity::Type(resolve::type_spec(cx, spec))));
            pattern = self.of_found(found).unwrap_or(pattern);
        }
        if spec.modifiers.has(Modifier::Const) {
            pattern = self.cx.templates.patterns.constant(pattern);
        }
        for dimension in dimensions.iter().rev() {
            let length = dimension.length.as_ref().map(|length| self.value(length));
            pattern = self.cx.templates.patterns.array(pattern, length);
        }
        pattern
    }

    /// The arguments of the template `id`, with its defaults for those that are left out.
    pub fn arguments_for(&mut self, id: TemplateId, written: &'a [ast::TemplateArgument]) -> Option<Vec<PatternId>> {
        let kinds = self.cx.templates.list[id].parameters.clone();
        let mut arguments = Vec::with_capacity(kinds.len());
        for (index, &kind) in kinds.iter().enumerate() {
            let argument = match (written.get(index), self.cx.templates.list[id].defaults[index]) {
                (Some(argument), _) => self.argument_of_kind(argument, kind),
                (None, Some(default)) => self.expand(default.pattern, &arguments, default.generic.span()),
                (None, None) => return None,
            };
            let argument = match kind {
                ParameterKind::Value(ty) if !self.cx.templates.patterns.contents(argument).has_parameter => {
                    let ty = self.cx.templates.patterns.replace_parameters(ty, &arguments);
                    self.convert(argument, ty)
                }
                _ => argument,
            };
            arguments.push(Some(argument));
        }
        let extra = self.arguments(written.get(kinds.len()..).unwrap_or_default());
        extra.is_empty().then(|| arguments.into_iter().flatten().collect())
    }

    pub fn argument_of_kind(&mut self, argument: &'a ast::TemplateArgument, kind: ParameterKind) -> PatternId {
        let before = self.mentions;
        let pattern = match argument {
            // No type keeps its `volatile`, so nothing fits a pattern that asks for it.
            ast::TemplateArgument::Type(name) if name.spec.modifiers.has(Modifier::Volatile) => {
                let bare = self.ty(&name.spec, &name.dimensions);
                self.operation(Operation::Volatile, vec![bare])
            }
            ast::TemplateArgument::Type(name) => self.ty(&name.spec, &name.dimensions),
            ast::TemplateArgument::Value(value) => self.value(value),
        };
        if matches!(kind, ParameterKind::Template(_))
            && self.mentions == before
            && let Some(Some(name)) = self.cx.try_quietly(|cx| resolve::argument_as_template(cx, argument))
        {
            return self.cx.templates.patterns.template(name);
        }
        pattern
    }

    /// Whether `arguments` mention a parameter.
    pub fn are_dependent(&mut self, arguments: &'a [ast::TemplateArgument]) -> bool {
        let before = self.mentions;
        self.arguments(arguments);
        self.mentions > before
    }

    fn arguments(&mut self, written: &'a [ast::TemplateArgument]) -> Vec<PatternId> {
        written.iter().map(|argument| self.argument_of_kind(argument, ParameterKind::Type)).collect()
    }

    /// Converts a known value to the type of its parameter. If that type is dependent, so is the result.
    fn convert(&mut self, value: PatternId, ty: PatternId) -> PatternId {
        let patterns = &mut self.cx.templates.patterns;
        let Some(Argument::Value(number)) = patterns.known(value) else { return value };
        match patterns.known_type(ty).and_then(|ty| substitution::converted(self.cx, number, ty)) {
            Some(number) => shapes::pattern_of(self.cx, Argument::Value(number.as_i64())),
            None => self.operation(Operation::Cast, vec![ty, value]),
        }
    }

    /// Puts `arguments` into the pattern of an alias or a default argument. Aliases of aliases can double it each time.
    fn expand(&mut self, pattern: PatternId, arguments: &[Option<PatternId>], span: Span) -> PatternId {
        let size = self.cx.templates.patterns.contents(pattern).size;
        if origins::count_work(self.cx, size, span).is_some() {
            let expanded = self.cx.templates.patterns.replace_parameters(pattern, arguments);
            if self.cx.templates.patterns.contents(expanded).size <= limits::PATTERN_PARTS {
                return expanded;
            }
            let message = format!("this template's type has more than {} parts", limits::PATTERN_PARTS);
            origins::report_limit(self.cx, span, message, "a struct in place of an alias keeps it small");
        }
        self.operation(Operation::List, Vec::new())
    }

    fn position_of(&self, name: ast::Name) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name.is_some_and(|own| own.symbol == name.symbol))
    }

    fn parameter(&mut self, name: ast::Name) -> Option<PatternId> {
        let index = self.position_of(name)?;
        self.mentions += 1;
        Some(self.cx.templates.patterns.parameter(index))
    }

    fn name(&mut self, name: ast::Name, wanted: Wanted) -> PatternId {
        if let Some(parameter) = self.parameter(name) {
            return parameter;
        }
        let found = self.cx.try_quietly(|cx| resolve::find_name(cx, name, None, wanted));
        self.of_found(found).unwrap_or_else(|| self.operation(Operation::Name(name.symbol), Vec::new()))
    }

    fn path(&mut self, path: &'a ast::Path, wanted: Wanted) -> PatternId {
        let (pattern, is_dependent) = self.segments(&path.segments, path.from_root);
        let found = if is_dependent { None } else { self.cx.try_quietly(|cx| resolve::find_path(cx, path, wanted)) };
        self.of_found(found).unwrap_or(pattern)
    }

    /// The pattern of a path as it is written, and whether it is dependent.
    fn segments(&mut self, segments: &'a [ast::Segment], from_root: bool) -> (PatternId, bool) {
        let (before, mut owner) = (self.mentions, None);
        for (index, ast::Segment { name, arguments }) in segments.iter().enumerate() {
            let parameter = if index == 0 && !from_root { self.parameter(*name) } else { None };
            let template = match arguments {
                Some(_) if self.mentions == before => {
                    self.cx.try_quietly(|cx| resolve::find_template(cx, &segments[..index], from_root, *name)).flatten()
                }
                _ => None,
            };
            let written = arguments.as_deref().unwrap_or_default();
            owner = Some(match (parameter, template, owner) {
                (Some(parameter), ..) if arguments.is_none() => parameter,
                (Some(parameter), ..) => {
                    let arguments = self.arguments(written);
                    self.cx.templates.patterns.specialization(parameter, arguments)
                }
                (_, Some(template), _) => self.specialization(template, *name, written),
                (.., Some(owner)) => {
                    let operands = [vec![owner], self.arguments(written)].concat();
                    self.operation(Operation::Qualified(name.symbol), operands)
                }
                (.., None) => {
                    let operands = self.arguments(written);
                    self.operation(Operation::Name(name.symbol), operands)
                }
            });
        }
        (owner.unwrap_or_else(|| self.operation(Operation::List, Vec::new())), self.mentions > before)
    }

    fn specialization(&mut self, of: TemplateName, name: ast::Name, written: &'a [ast::TemplateArgument]) -> PatternId {
        let template = self.cx.templates.patterns.template(of);
        let id = match of {
            TemplateName::Declared(id) => id,
            TemplateName::Builtin(builtin) => {
                let mut arguments = self.arguments(written);
                shapes::complete_builtin_arguments(self.cx, builtin, &mut arguments);
                match (builtin, &mut arguments[..]) {
                    (BuiltinType::ResultId, [ty]) => return *ty,
                    (BuiltinType::Spirv(SpirvTemplate::IntegralConstant), [ty, value]) => {
                        *value = self.convert(*value, *ty)
                    }
                    _ => {}
                }
                return self.cx.templates.patterns.specialization(template, arguments);
            }
        };
        let Some(arguments) = self.arguments_for(id, written) else {
            return self.operation(Operation::Name(name.symbol), Vec::new());
        };
        match (self.cx.templates.list[id].kind, self.cx.templates.list[id].result) {
            (Kind::Alias, Some(target)) => {
                let arguments: Vec<_> = arguments.into_iter().map(Some).collect();
                self.expand(target, &arguments, name.span)
            }
            (Kind::Struct, _) => self.cx.templates.patterns.specialization(template, arguments),
            _ => self.operation(Operation::Variable, [vec![template], arguments].concat()),
        }
    }

    /// An expression that must be constant. It is evaluated if it is not dependent.
    fn value(&mut self, source: &'a ast::Expr) -> PatternId {
        let before = self.mentions;
        let pattern = self.expr(source);
        if self.mentions > before || self.is_concrete(pattern) {
            return pattern;
        }
        match self.cx.try_quietly(|cx| body::constant_integer(cx, source, "a template argument")) {
            Some(Some(value)) => shapes::pattern_of(self.cx, Argument::Value(value)),
            _ => pattern,
        }
    }

    fn expr(&mut self, source: &'a ast::Expr) -> PatternId {
        let (operation, operands) = match &source.kind {
            ExprKind::Int { value, .. } => return shapes::pattern_of(self.cx, Argument::Value(*value as i64)),
            ExprKind::Bool(value) => return shapes::pattern_of(self.cx, Argument::Value((*value).into())),
            ExprKind::Name(name) => return self.name(*name, Wanted::Anything),
            ExprKind::Path(path) => return self.path(path, Wanted::Anything),
            ExprKind::Float { value, .. } => (Operation::Literal(value.to_bits()), Vec::new()),
            ExprKind::String(text) => (Operation::Literal(text.len() as u64), Vec::new()),
            ExprKind::This => (Operation::This, Vec::new()),
            ExprKind::Prefix(op, operand) => (Operation::Prefix(*op), vec![self.expr(operand)]),
            ExprKind::Postfix(step, operand) => (Operation::Postfix(*step), vec![self.expr(operand)]),
            // A chain stays flat, so that no pattern is deeper than the syntax tree.
            ExprKind::Chain { first, rest } => {
                let mut operands = vec![self.expr(first)];
                for link in rest {
                    let operand = self.expr(&link.operand);
                    operands.push(self.operation(Operation::Infix(link.op), vec![operand]));
                }
                (Operation::List, operands)
            }
            ExprKind::Assign { op, target, value } => (Operation::Assign(*op), self.exprs([&**target, value])),
            ExprKind::Conditional { condition, then, otherwise } => {
                (Operation::Conditional, self.exprs([&**condition, then, otherwise]))
            }
            ExprKind::Comma(parts) | ExprKind::List(parts) => (Operation::List, self.exprs(parts)),
            ExprKind::Call { callee, arguments } => {
                (Operation::Call, self.exprs([&**callee].into_iter().chain(arguments)))
            }
            ExprKind::Construct { ty, arguments } => {
                (Operation::Call, [vec![self.ty(&ty.spec, &ty.dimensions)], self.exprs(arguments)].concat())
            }
            ExprKind::Member { base, member, .. } => {
                let arguments = member.arguments.as_deref().unwrap_or_default();
                (Operation::Member(member.name.symbol), [vec![self.expr(base)], self.arguments(arguments)].concat())
            }
            ExprKind::Index { base, index } => (Operation::Index, self.exprs([&**base, index])),
            ExprKind::Cast { ty, operand } => {
                (Operation::Cast, vec![self.ty(&ty.spec, &ty.dimensions), self.expr(operand)])
            }
            ExprKind::AlignOf(operand) => (Operation::AlignOf, self.arguments(std::slice::from_ref(operand))),
            ExprKind::SizeOf(operand) => (Operation::SizeOf, self.arguments(std::slice::from_ref(operand))),
        };
        self.operation(operation, operands)
    }

    fn exprs(&mut self, sources: impl IntoIterator<Item = &'a ast::Expr>) -> Vec<PatternId> {
        sources.into_iter().map(|source| self.expr(source)).collect()
    }

    fn operation(&mut self, operation: Operation, operands: Vec<PatternId>) -> PatternId {
        self.cx.templates.patterns.non_deduced(operation, operands)
    }

    fn is_concrete(&self, pattern: PatternId) -> bool {
        self.cx.templates.patterns.contents(pattern).is_concrete()
    }

    /// The pattern of a type, or of a constant that is one integer.
    fn of_found(&mut self, found: Option<Found>) -> Option<PatternId> {
        let argument = match found? {
            Found::Entity(Entity::Type(declared)) => Argument::of_type(&mut self.cx.program.types, declared),
            Found::Entity(Entity::Constant(id)) => match self.cx.program.constants[id].leaves[..] {
                [number] if !number.kind.is_float() => Argument::Value(number.as_i64()),
                _ => return None,
            },
            _ => return None,
        };
        Some(shapes::pattern_of(self.cx, argument))
    }
}
