//! Checks an expression by its kind, and the simplest kinds themselves: literals, names and `sizeof`.

use super::{BodyChecker, Code};
use crate::base::source::Span;
use crate::front::check::names::{Declared, Entity, Wanted};
use crate::front::check::resolve::Found;
use crate::front::check::{declare, evaluate, require, resolve};
use crate::front::syntax::ast::{self, FloatSuffix};
use crate::front::typed::{ExprId, ExprKind, GlobalId, LocalId};
use crate::gpu::number::Number;
use crate::language::types::{Packed, Scalar, Type, rules};
use crate::options::LanguageVersion;

impl<'a> BodyChecker<'_, 'a> {
    pub(super) fn expr(&mut self, source: &'a ast::Expr) -> ExprId {
        let span = source.span;
        match &source.kind {
            ast::ExprKind::Name(name) => self.name(*name),
            ast::ExprKind::Path(path) => {
                let found = resolve::find_path(self.cx, path, Wanted::Anything);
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
                let (ty, arguments) = (resolve::type_name(self.cx, ty).ty, self.exprs(arguments));
                self.construct(ty, arguments, span)
            }
            ast::ExprKind::Member { base, owner, member } => self.member(base, owner.as_deref(), member, span),
            ast::ExprKind::Index { base, index } => self.index(base, index, span),
            ast::ExprKind::Cast { ty, operand } => {
                let (ty, operand) = (resolve::type_name(self.cx, ty).ty, self.expr(operand));
                self.cast(operand, ty, span)
            }
            ast::ExprKind::SizeOf(operand) => self.measure(operand, |packed| packed.size, span),
            ast::ExprKind::AlignOf(operand) => self.measure(operand, |packed| packed.alignment, span),
            ast::ExprKind::List(_) => self.fail(span, "a list in braces can only initialize a variable"),
        }
    }

    pub(super) fn exprs(&mut self, source: &'a [ast::Expr]) -> Vec<ExprId> {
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
            (false, false) if self.cx.options.version < LanguageVersion::Next => Scalar::LiteralInt,
            (false, false) if value <= i32::MAX as u64 => Scalar::Int,
            (unsigned, false) if value <= u32::MAX.into() && (unsigned || !is_decimal) => Scalar::Uint,
            (true, _) => Scalar::Uint64,
            (false, _) => Scalar::Int64,
        };
        self.literal(Number::from_bits(evaluate::number_kind(scalar), value), Type::scalar(scalar), span)
    }

    fn float(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> ExprId {
        let scalar = match suffix {
            FloatSuffix::None if self.cx.options.version < LanguageVersion::Next => Scalar::LiteralFloat,
            FloatSuffix::None | FloatSuffix::Float => Scalar::Float,
            FloatSuffix::Half if self.cx.options.native_16bit => Scalar::Float16,
            FloatSuffix::Half => Scalar::Half,
            FloatSuffix::Double => Scalar::Double,
        };
        self.literal(Number::float(evaluate::number_kind(scalar), value), Type::scalar(scalar), span)
    }

    pub(super) fn name(&mut self, name: ast::Name) -> ExprId {
        let found = resolve::find_name(self.cx, name, None, Wanted::Anything);
        self.value_of(found, name.span)
    }

    /// The expression for a name that is used as a value.
    pub(super) fn value_of(&mut self, found: Found, span: Span) -> ExprId {
        let (what, help) = match found {
            Found::Entity(Entity::Local(local, declared)) => return self.local(local, declared, span),
            Found::Entity(Entity::Global(global)) => return self.global(global, span),
            Found::Entity(Entity::Constant(constant)) => {
                return self.add(ExprKind::Constant(constant), self.cx.program.constants[constant].ty, span);
            }
            Found::Entity(Entity::String(None)) => {
                ("an empty declaration of a string", "give it a text, with `= \"...\"`")
            }
            Found::Entity(Entity::String(Some(text))) => {
                return self.add(self.cx.program.exprs[text].kind.clone(), self.type_of(text), span);
            }
            Found::Entity(Entity::BlockMember { block, index }) => {
                let global = declare::block_global(self.cx, block);
                let buffer = self.global(global, span);
                let base = self.buffer_contents(buffer);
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
                _ if matches!(self.code, Code::Unevaluated) => {
                    let object = self.stand_in(Declared::plain(owner), span);
                    return self.field(object, owner, index, part, span);
                }
                _ => ("a field", "it needs an object, as in `object.field`"),
            },
            Found::Entity(Entity::Error) => return self.error_expr(span),
            Found::Number(number) => return self.literal(number, Type::UINT, span),
            Found::Heap(_) => ("a heap", "take one resource from it with `[index]`"),
            Found::Callable(_) => ("a function", "call it with `(...)`"),
            Found::Entity(_) => ("a type or namespace", "to make a value of a type, write `Type(...)` or `(Type)0`"),
        };
        self.cx.error(span, format!("`{}` is {what}, not a value", self.cx.sources.text(span))).help(help);
        self.error_expr(span)
    }

    fn local(&mut self, local: LocalId, declared: Declared, span: Span) -> ExprId {
        match self.code {
            Code::Unevaluated => self.stand_in(declared, span),
            _ => self.add(ExprKind::Local(local), declared.ty, span),
        }
    }

    /// A variable that takes the place of another function's in an expression that never runs.
    fn stand_in(&mut self, Declared { ty, is_const, .. }: Declared, span: Span) -> ExprId {
        let local = self.add_local(None, span, ty, false, is_const);
        self.add(ExprKind::Local(local), ty, span)
    }

    pub(super) fn global(&mut self, global: GlobalId, span: Span) -> ExprId {
        self.uses.globals.push(global);
        self.add(ExprKind::Global(global), self.cx.program.globals[global].ty, span)
    }

    pub(super) fn this(&mut self, span: Span) -> Option<ExprId> {
        if let Code::Unevaluated = self.code {
            let ty = self.cx.scopes.enclosing_structs().next()?;
            return Some(self.stand_in(Declared::plain(ty), span));
        }
        let this = self.this?;
        Some(self.add(ExprKind::Local(this), self.locals[this].ty, span))
    }

    /// The size or the alignment, as `pick` chooses, that a type has when it is packed as in C.
    fn measure(&mut self, operand: &'a ast::TemplateArgument, pick: fn(Packed) -> u64, span: Span) -> ExprId {
        let ty = match operand {
            ast::TemplateArgument::Type(name) => resolve::type_name(self.cx, name).ty,
            ast::TemplateArgument::Value(ast::Expr { kind: ast::ExprKind::Path(path), .. }) => {
                match resolve::find_path(self.cx, path, Wanted::Anything) {
                    Found::Entity(Entity::Type(declared)) => declared.ty,
                    found => {
                        let value = BodyChecker::new(self.cx, Code::Unevaluated).value_of(found, span);
                        self.type_of(value)
                    }
                }
            }
            ast::TemplateArgument::Value(value) => {
                let value = super::unevaluated(self.cx, value);
                self.type_of(value)
            }
        };
        let ty = require::sized(self.cx, ty, span);
        match self.types().summary(ty) {
            _ if ty == Type::ERROR => self.error_expr(span),
            summary if summary.has_object || summary.has_opaque => {
                self.fail(span, format!("`{}` is not plain data, so it has no size", self.cx.type_name(ty)))
            }
            summary => self.literal(Number::u32(pick(summary.packed) as u32), Type::UINT, span),
        }
    }
}
