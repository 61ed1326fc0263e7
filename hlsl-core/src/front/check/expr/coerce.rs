//! Makes conversions explicit.

use super::literals;
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::check::evaluate::number_kind;
use crate::front::typed::{CounterUse, ExprId, ExprKind, Picks};
use crate::gpu::resource::BufferKind;
use crate::language::types::{Numeric, Object, Shape, Spanned, Type, TypeKind, rules};

impl Checker<'_> {
    /// Converts as an assignment does.
    pub(in crate::front::check) fn convert(&mut self, expr: ExprId, to: Type) -> ExprId {
        let from = self.type_of(expr);
        if from.numeric().is_none() {
            self.note_escape(expr);
        }
        if from.0 == to.0 {
            return expr;
        }
        match rules::implicit(self.types(), from, to) {
            Some(cost) if cost.truncates() => self.warn_of_truncation(expr, from, to),
            Some(_) => {}
            None => return self.mismatch(expr, to),
        }
        self.converted(expr, to)
    }

    /// A buffer that is copied may have its counter used under another name.
    fn note_escape(&mut self, expr: ExprId) {
        let types = self.types();
        if let Some(Object::Buffer(buffer)) = types.as_object(types.innermost(self.type_of(expr)))
            && matches!(buffer.kind, BufferKind::Structured(_))
            && buffer.kind.is_writable()
        {
            self.frame.uses.counters.extend(self.root_global(expr).map(CounterUse::Escapes));
        }
    }

    pub(super) fn warn_of_truncation(&mut self, expr: ExprId, from: Type, to: Type) {
        let (from_name, to_name) = (self.type_name(from), self.type_name(to));
        let help = match (from.numeric(), to.numeric()) {
            (Some(Numeric { shape: Shape::Vector(_), .. }), Some(kept))
                if !matches!(kept.shape, Shape::Matrix { .. }) =>
            {
                format!("if that is meant, write `.{}`", &"xyzw"[..kept.shape.components() as usize])
            }
            _ => format!("if that is meant, cast it with `({to_name})`"),
        };
        self.warn(Lint::Conversion, self.span_of(expr), format!("implicit truncation of `{from_name}` to `{to_name}`"))
            .help(help);
    }

    fn mismatch(&mut self, expr: ExprId, to: Type) -> ExprId {
        let (from, span) = (self.type_of(expr), self.span_of(expr));
        let (found, expected) = (self.type_name(from), self.type_name(to));
        let help = match (from.numeric(), to.numeric()) {
            _ if from == Type::VOID => Some("this gives no value".into()),
            (Some(have), Some(need)) if matches!((have.shape, need.shape), (Shape::Vector(_), Shape::Vector(_))) => {
                let missing = ", 0".repeat((need.shape.components() - have.shape.components()) as usize);
                Some(format!("give the missing components: `{expected}(value{missing})`"))
            }
            _ => rules::explicit(self.types(), from, to)
                .then(|| format!("if that is meant, cast it with `({expected})`")),
        };
        let report = self.error(span, format!("expected `{expected}`, found `{found}`"));
        report.help.extend(help);
        self.poison(span)
    }

    pub(super) fn cast(&mut self, operand: ExprId, to: Type, span: Span) -> ExprId {
        let from = self.type_of(operand);
        let to = if to == Type::VOID { to } else { self.sized(to, span) };
        if from == Type::ERROR || to == Type::ERROR {
            return self.poison(span);
        }
        let is_block = matches!(self.types().as_object(from), Some(Object::Buffer(buffer)) if !buffer.kind.is_array());
        let operand = if is_block && from != to { self.contents(operand) } else { operand };
        if !rules::explicit(self.types(), self.type_of(operand), to) {
            return self.fail(span, format!("cannot cast `{}` to `{}`", self.type_name(from), self.type_name(to)));
        }
        let cast = self.converted(operand, to);
        self.program.exprs[cast].span = span;
        cast
    }

    /// A condition.
    pub(in crate::front::check) fn truth(&mut self, expr: ExprId) -> ExprId {
        let (ty, span) = (self.type_of(expr), self.span_of(expr));
        match self.types().arithmetic(ty) {
            Some(numeric) if numeric.shape.components() == 1 => return self.converted(expr, Type::BOOL),
            _ if ty == Type::ERROR => return expr,
            numeric => {
                let report =
                    self.error(span, format!("a condition must be one scalar, and this is `{}`", self.type_name(ty)));
                report.help.extend(numeric.map(|_| "wrap it in `any(...)` or `all(...)`".into()));
            }
        }
        self.poison(span)
    }

    /// Converts with no check and no warning. The conversion must be one that a cast allows.
    pub(in crate::front::check) fn converted(&mut self, expr: ExprId, to: Type) -> ExprId {
        let (from, span) = (self.type_of(expr), self.span_of(expr));
        if from.0 == to.0 {
            return expr;
        }
        if let (Some(have), Some(need)) = (self.types().arithmetic(from), self.types().arithmetic(to)) {
            return self.converted_number(expr, have, need, to);
        }
        match (self.types().kind(from), self.types().kind(to)) {
            (TypeKind::Error, _) | (_, TypeKind::Error) => return self.poison(span),
            (TypeKind::Object(Object::HeapEntry(heap)), TypeKind::Object(_)) => {
                self.frame.uses.heap_types.push(Spanned { value: crate::front::typed::HeapUse { heap, ty: to }, span })
            }
            (TypeKind::Object(Object::Buffer(_)), TypeKind::Struct(_)) => {
                let contents = self.contents(expr);
                return self.converted(contents, to);
            }
            (TypeKind::Struct(_), TypeKind::Struct(_)) if rules::derives(self.types(), from, to) => {
                let base = rules::base_of(self.types(), from).unwrap_or(Type::ERROR);
                let base = self.add(ExprKind::Field { base: expr, index: 0 }, base, span);
                return self.converted(base, to);
            }
            _ => {}
        }
        self.add(ExprKind::Convert(expr), to, span)
    }

    fn converted_number(&mut self, mut expr: ExprId, have: Numeric, need: Numeric, to: Type) -> ExprId {
        let span = self.span_of(expr);
        if let Some(number) = self.known_number(expr) {
            let number = number.convert(number_kind(need.scalar));
            if need.shape == Shape::Scalar {
                return self.literal(number, to, span);
            }
            expr = self.literal(number, Type::scalar(need.scalar), span);
        } else if have.scalar.is_literal() {
            literals::settle(&mut self.program.exprs, expr, have.scalar, need.scalar);
        } else if let (Shape::Vector(length), Shape::Scalar | Shape::Vector(_)) = (have.shape, need.shape)
            && have.scalar == need.scalar
            && need.shape.components() <= length.into()
            && to.numeric().is_some()
        {
            // As a swizzle it is still a place.
            let picks = (0..need.shape.components() as u8).try_fold(Picks::default(), Picks::with).unwrap_or_default();
            return self.add(ExprKind::Swizzle { base: expr, picks }, to, span);
        }
        if self.type_of(expr) == to { expr } else { self.add(ExprKind::Convert(expr), to, span) }
    }
}
