//! Checks expressions.

mod access;
mod calls;
mod coerce;
mod initializers;
mod intrinsic_calls;
mod literals;
mod operators;
mod overloads;
mod places;

use super::Checker;
use super::evaluate::{Evaluator, number_kind};
use super::lookup::Found;
use super::scopes::{Entity, Wanted};
use crate::base::source::Span;
use crate::front::syntax::ast::{self, FloatSuffix};
use crate::front::typed::{ExprId, ExprKind, GlobalId, GlobalKind, LocalId};
use crate::gpu::number::Number;
use crate::language::types::{Scalar, Type, TypeKind, rules};
use crate::options::LanguageVersion;

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, source: &'a ast::Expr) -> ExprId {
        let span = source.span;
        match &source.kind {
            ast::ExprKind::Name(name) => self.name(*name),
            ast::ExprKind::Path(path) => {
                let found = self.resolve_path(path, Wanted::Anything);
                self.value_of(found, span)
            }
            &ast::ExprKind::Int { value, suffix, is_decimal } => self.integer(value, suffix, is_decimal, span),
            &ast::ExprKind::Float { value, suffix } => self.float(value, suffix, span),
            &ast::ExprKind::Bool(value) => self.literal(Number::bool(value), Type::BOOL, span),
            ast::ExprKind::String(text) => self.add(ExprKind::String(text.as_str().into()), Type::STRING, span),
            ast::ExprKind::This => self
                .this(span)
                .unwrap_or_else(|| self.fail(span, "`this` exists only in a method that is not `static`")),
            ast::ExprKind::Prefix(op, operand) => self.prefix(*op, operand, span),
            ast::ExprKind::Postfix(step, operand) => self.step(*step, operand, true, span),
            ast::ExprKind::Chain { first, rest } => self.chain(first, rest, span),
            ast::ExprKind::Assign { op, target, value } => self.assign(*op, target, value, span),
            ast::ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, span)
            }
            ast::ExprKind::Comma(parts) => {
                let parts = self.exprs(parts);
                let ty = parts.last().map_or(Type::VOID, |&last| self.type_of(last));
                self.add(ExprKind::Comma(parts.into()), ty, span)
            }
            ast::ExprKind::Call { callee, arguments } => self.call(callee, arguments, span),
            ast::ExprKind::Construct { ty, arguments } => {
                let (ty, arguments) = (self.resolve_type_name(ty).ty, self.exprs(arguments));
                self.construct(ty, arguments, span)
            }
            ast::ExprKind::Member { base, owner, member } => self.member(base, owner.as_deref(), member, span),
            ast::ExprKind::Index { base, index } => self.index(base, index, span),
            ast::ExprKind::Cast { ty, operand } => {
                let (ty, operand) = (self.resolve_type_name(ty).ty, self.expr(operand));
                self.cast(operand, ty, span)
            }
            ast::ExprKind::SizeOf(operand) => self.size_of(operand, span),
            ast::ExprKind::List(_) => self.fail(span, "a list in braces can only initialize a variable"),
        }
    }

    fn exprs(&mut self, source: &'a [ast::Expr]) -> Vec<ExprId> {
        let mut checked = Vec::with_capacity(source.len());
        for expr in source {
            checked.push(self.expr(expr));
        }
        checked
    }

    pub(super) fn literal(&mut self, number: Number, ty: Type, span: Span) -> ExprId {
        self.add(ExprKind::Literal(number), ty, span)
    }

    fn integer(&mut self, value: u64, suffix: ast::IntSuffix, is_decimal: bool, span: Span) -> ExprId {
        let scalar = match (suffix.unsigned, suffix.longs > 0) {
            (false, false) if value > i64::MAX as u64 => Scalar::Uint64,
            (false, false) if self.options.version < LanguageVersion::Next => Scalar::LiteralInt,
            (false, false) if value <= i32::MAX as u64 => Scalar::Int,
            (unsigned, false) if value <= u32::MAX.into() && (unsigned || !is_decimal) => Scalar::Uint,
            (true, _) => Scalar::Uint64,
            (false, _) => Scalar::Int64,
        };
        self.literal(Number::from_bits(number_kind(scalar), value), Type::scalar(scalar), span)
    }

    fn float(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> ExprId {
        let scalar = match suffix {
            FloatSuffix::None if self.options.version < LanguageVersion::Next => Scalar::LiteralFloat,
            FloatSuffix::None | FloatSuffix::Float => Scalar::Float,
            FloatSuffix::Half if self.options.native_16bit => Scalar::Float16,
            FloatSuffix::Half => Scalar::Half,
            FloatSuffix::Double => Scalar::Double,
        };
        self.literal(Number::float(number_kind(scalar), value), Type::scalar(scalar), span)
    }

    pub(super) fn name(&mut self, name: ast::Name) -> ExprId {
        let found = self.resolve_name(name, None, Wanted::Anything);
        self.value_of(found, name.span)
    }

    fn value_of(&mut self, found: Found, span: Span) -> ExprId {
        let (what, help) = match found {
            Found::Entity(Entity::Local(local)) => return self.local(local, span),
            Found::Entity(Entity::Global(global)) => return self.global(global, span),
            Found::Entity(Entity::Constant(constant)) => {
                return self.add(ExprKind::Constant(constant), self.program.constants[constant].ty, span);
            }
            Found::Entity(Entity::String(None)) => {
                ("an empty declaration of a string", "give it a text, with `= \"...\"`")
            }
            Found::Entity(Entity::String(Some(text))) => {
                return self.add(self.program.exprs[text].kind.clone(), self.type_of(text), span);
            }
            Found::Entity(Entity::BlockMember { block, index }) => {
                let global = self.block_global(block);
                let buffer = self.global(global, span);
                let base = self.contents(buffer);
                return self.add(
                    ExprKind::Field { base, index },
                    self.types().structs[block].fields[index as usize].ty,
                    span,
                );
            }
            Found::Entity(Entity::Field { owner, index, part }) => match self.this(span) {
                Some(this) if rules::derives(self.types(), self.type_of(this), owner) => {
                    return self.field(this, owner, index, part, span);
                }
                _ => ("a field", "it needs an object, as in `object.field`"),
            },
            Found::Entity(Entity::Error) => return self.poison(span),
            Found::Number(number) => return self.literal(number, Type::UINT, span),
            Found::Heap(_) => ("a heap", "take one resource from it with `[index]`"),
            Found::Callable(_) => ("a function", "call it with `(...)`"),
            Found::Entity(_) => ("a type or namespace", "to make a value of a type, write `Type(...)` or `(Type)0`"),
        };
        self.error(span, format!("`{}` is {what}, not a value", self.sources.text(span))).help(help);
        self.poison(span)
    }

    fn local(&mut self, local: LocalId, span: Span) -> ExprId {
        self.add(ExprKind::Local(local), self.frame.locals[local].ty, span)
    }

    pub(super) fn global(&mut self, global: GlobalId, span: Span) -> ExprId {
        self.frame.uses.globals.push(global);
        self.add(ExprKind::Global(global), self.program.globals[global].ty, span)
    }

    fn this(&mut self, span: Span) -> Option<ExprId> {
        self.frame.this.map(|_| self.local(LocalId(0), span))
    }

    fn size_of(&mut self, operand: &'a ast::TemplateArgument, span: Span) -> ExprId {
        let ty = match operand {
            ast::TemplateArgument::Type(name) => self.resolve_type_name(name).ty,
            ast::TemplateArgument::Value(ast::Expr { kind: ast::ExprKind::Path(path), .. }) => {
                match self.resolve_path(path, Wanted::Anything) {
                    Found::Entity(Entity::Type(declared)) => declared.ty,
                    found => {
                        let value = self.value_of(found, span);
                        self.type_of(value)
                    }
                }
            }
            ast::TemplateArgument::Value(value) => {
                let value = self.expr(value);
                self.type_of(value)
            }
        };
        let ty = self.sized(ty, span);
        match self.types().summary(ty) {
            _ if ty == Type::ERROR => self.poison(span),
            summary if summary.has_object => {
                self.fail(span, format!("`{}` is not plain data, so it has no size", self.type_name(ty)))
            }
            summary => self.literal(Number::u32(summary.packed.size as u32), Type::UINT, span),
        }
    }

    /// The value of a scalar that is already known, with no evaluation.
    fn known_number(&self, expr: ExprId) -> Option<Number> {
        match self.program.exprs[expr].kind {
            ExprKind::Literal(number) => Some(number),
            ExprKind::Constant(constant) => {
                let constant = &self.program.constants[constant];
                let is_scalar = constant
                    .ty
                    .numeric()
                    .map_or(matches!(self.types().kind(constant.ty), TypeKind::Enum(_)), |numeric| {
                        numeric.shape == crate::language::types::Shape::Scalar
                    });
                is_scalar.then(|| constant.leaves[0])
            }
            _ => None,
        }
    }

    pub(super) fn known_truth(&self, condition: ExprId) -> Option<bool> {
        self.known_number(condition).map(Number::as_bool)
    }

    /// `what` says, for a message, what must be constant.
    pub(super) fn constant_integer(&mut self, source: &'a ast::Expr, what: &str) -> Option<i64> {
        let named = self.frame.uses.globals.len();
        let expr = self.expr(source);
        self.frame.uses.globals.truncate(named);
        self.integer_value(expr, what)
    }

    pub(super) fn integer_value(&mut self, expr: ExprId, what: &str) -> Option<i64> {
        let number = self.constant_number(expr, what)?;
        if number.kind.is_float() && number.as_f64().fract() != 0.0 {
            self.error(self.span_of(expr), format!("{what} must be a whole number, and this is {number}"));
            return None;
        }
        Some(number.as_i64())
    }

    pub(super) fn constant_number(&mut self, expr: ExprId, what: &str) -> Option<Number> {
        let (ty, span) = (self.type_of(expr), self.span_of(expr));
        if self.types().arithmetic(ty).is_none_or(|numeric| numeric.shape.components() != 1) {
            self.bad_type(ty, span, format!("{what} must be a number, not `{}`", self.type_name(ty)));
            return None;
        }
        let value = Evaluator { program: &self.program, defaults: Some(&self.uniform_defaults) }.value(expr);
        if value.is_none() {
            let help = match self.root_global(expr).map(|global| self.program.globals[global].kind) {
                Some(GlobalKind::SpecializationConstant { .. }) => {
                    "a specialization constant is not known until the pipeline is made"
                }
                _ => "use a literal, a `static const` or a `#define`",
            };
            self.error(span, format!("{what} must be known at compile time")).help(help);
        }
        value?.first().copied()
    }
}
