//! Makes conversions explicit: an expression and a type come in, and an expression of that type goes out.
//!
//! `types::rules` says which conversions are allowed. Those of known scalars are folded at once.

use super::{BodyChecker, literals};
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::check::{evaluate, require, spelling};
use crate::front::typed::{CounterUse, ExprId, ExprKind, HeapUse, Picks};
use crate::gpu::resource::BufferKind;
use crate::language::attributes::Spanned;
use crate::language::types::{Numeric, Object, Qualifiers, Scalar, Shape, Type, TypeKind, rules};

impl BodyChecker<'_, '_> {
    /// Converts as an assignment does.
    pub(super) fn convert(&mut self, expr: ExprId, to: Type) -> ExprId {
        let from = self.type_of(expr);
        if from.numeric().is_none() {
            self.record_buffer_copy(expr);
        }
        if from.0 == to.0 {
            return expr;
        }
        match rules::implicit(self.types(), from, to) {
            Some(cost) if cost.truncates() => self.warn_of_truncation(expr, from, to),
            Some(_) if from.numeric().is_none() => self.warn_of_added_qualifiers(expr, from, to),
            Some(_) => {}
            None => return self.report_type_mismatch(expr, to),
        }
        self.convert_unchecked(expr, to)
    }

    /// Records that a writable structured buffer is copied, since its counter may then be used under another name.
    fn record_buffer_copy(&mut self, expr: ExprId) {
        let types = self.types();
        if let Some(Object::Buffer(buffer)) = types.as_object(types.innermost(self.type_of(expr)))
            && matches!(buffer.kind, BufferKind::Structured(_))
            && buffer.kind.is_writable()
        {
            self.uses.counters.extend(self.cx.program.root_global(expr).map(CounterUse::Escapes));
        }
    }

    /// A qualifier belongs to the descriptor, so it cannot be added to a resource that has been chosen already.
    fn warn_of_added_qualifiers(&mut self, expr: ExprId, from: Type, to: Type) {
        let (have, want) = (self.types().qualifiers(from), self.types().qualifiers(to));
        let added = match want {
            _ if !self.types().are_alike(from, to) => return,
            Qualifiers { is_coherent: true, .. } if !have.is_coherent => "`globallycoherent`",
            Qualifiers { format: Some(_), .. } if have.format != want.format => "`vk::image_format`",
            _ => return,
        };
        let message = format!("{added} has no effect on this resource, which is declared without it");
        self.cx
            .warn(Lint::IgnoredAttributes, self.span_of(expr), message)
            .help("put it on the global, or on the variable that takes the resource from the heap");
    }

    pub(super) fn warn_of_truncation(&mut self, expr: ExprId, from: Type, to: Type) {
        let (from_name, to_name) = (self.cx.type_name(from), self.cx.type_name(to));
        let help = match (from.numeric(), to.numeric()) {
            (Some(Numeric { shape: Shape::Vector(_), .. }), Some(kept))
                if !matches!(kept.shape, Shape::Matrix { .. }) =>
            {
                format!("if that is meant, write `.{}`", &"xyzw"[..kept.shape.components() as usize])
            }
            _ => format!("if that is meant, cast it with `({to_name})`"),
        };
        self.cx
            .warn(Lint::Conversion, self.span_of(expr), format!("implicit truncation of `{from_name}` to `{to_name}`"))
            .help(help);
    }

    fn report_type_mismatch(&mut self, expr: ExprId, to: Type) -> ExprId {
        let (from, span) = (self.type_of(expr), self.span_of(expr));
        let expected = self.cx.type_name(to);
        let help = match (from.numeric(), to.numeric()) {
            _ if from == Type::VOID => Some("this gives no value".into()),
            (Some(have), Some(need)) if matches!((have.shape, need.shape), (Shape::Vector(_), Shape::Vector(_))) => {
                let missing = ", 0".repeat((need.shape.components() - have.shape.components()) as usize);
                Some(format!("give the missing components: `{expected}(value{missing})`"))
            }
            _ => rules::explicit(self.types(), from, to)
                .then(|| format!("if that is meant, cast it with `({expected})`")),
        };
        let [expected, found] = spelling::apart(self.cx, [to, from]);
        let report = self.cx.error(span, format!("expected {expected}, found {found}"));
        report.help.extend(help);
        self.error_expr(span)
    }

    pub(super) fn cast(&mut self, operand: ExprId, to: Type, span: Span) -> ExprId {
        let from = self.type_of(operand);
        let to = if to == Type::VOID { to } else { require::sized(self.cx, to, span) };
        if from == Type::ERROR || to == Type::ERROR {
            return self.error_expr(span);
        }
        let is_block = matches!(self.types().as_object(from), Some(Object::Buffer(buffer)) if !buffer.kind.is_array());
        let operand = if is_block && from != to { self.buffer_contents(operand) } else { operand };
        if !rules::explicit(self.types(), self.type_of(operand), to) {
            let [from, to] = spelling::apart(self.cx, [from, to]);
            return self.fail(span, format!("cannot cast {from} to {to}"));
        }
        let cast = self.convert_unchecked(operand, to);
        self.cx.program.exprs[cast].span = span;
        cast
    }

    /// For a `vk::BufferPointer`, whether it is not null. Anything else stays as it is.
    pub(super) fn pointer_as_bool(&mut self, expr: ExprId) -> ExprId {
        match self.types().as_object(self.type_of(expr)) {
            Some(Object::BufferPointer { .. }) => self.convert_unchecked(expr, Type::BOOL),
            _ => expr,
        }
    }

    /// Converts the condition of a branch or a loop to a `bool`.
    pub(super) fn condition(&mut self, expr: ExprId) -> ExprId {
        let expr = self.pointer_as_bool(expr);
        let (ty, span) = (self.type_of(expr), self.span_of(expr));
        match self.types().arithmetic(ty) {
            Some(numeric) if numeric.shape.components() == 1 => return self.convert_unchecked(expr, Type::BOOL),
            _ if ty == Type::ERROR => return expr,
            numeric => {
                let report = self
                    .cx
                    .error(span, format!("a condition must be one scalar, and this is `{}`", self.cx.type_name(ty)));
                report.help.extend(numeric.map(|_| "wrap it in `any(...)` or `all(...)`".into()));
            }
        }
        self.error_expr(span)
    }

    /// Converts with no check and no warning. The conversion must be one that a cast allows.
    pub(super) fn convert_unchecked(&mut self, expr: ExprId, to: Type) -> ExprId {
        let (from, span) = (self.type_of(expr), self.span_of(expr));
        if from.0 == to.0 {
            return expr;
        }
        if let (Some(have), Some(need)) = (self.types().arithmetic(from), self.types().arithmetic(to)) {
            return self.convert_number(expr, have, need, to);
        }
        match (self.types().kind(from), self.types().kind(to)) {
            // Left as a literal it would be taken as 32 bits, and the members may have more.
            (TypeKind::Numeric(have), TypeKind::Struct(_) | TypeKind::Array { .. })
                if have.scalar.is_literal()
                    && (self.cx.program.known_number(expr).is_some()
                        || self.types().summary(to).packed.alignment == 8) =>
            {
                let scalar = if have.scalar.is_float() { Scalar::Double } else { Scalar::Int64 };
                let wide = self.convert_unchecked(expr, Type::new(scalar, have.shape));
                return self.add(ExprKind::Convert(wide), to, span);
            }
            (TypeKind::Error, _) | (_, TypeKind::Error) => return self.error_expr(span),
            (TypeKind::Object(Object::HeapEntry(heap)), TypeKind::Object(_)) => {
                self.uses.heap_types.push(Spanned { value: HeapUse { heap, ty: to }, span })
            }
            (TypeKind::Object(Object::Buffer(_)), TypeKind::Struct(_)) => {
                let contents = self.buffer_contents(expr);
                return self.convert_unchecked(contents, to);
            }
            (TypeKind::Struct(_), TypeKind::Struct(_)) if rules::derives(self.types(), from, to) => {
                let base = rules::base_of(self.types(), from).unwrap_or(Type::ERROR);
                let base = self.add(ExprKind::Field { base: expr, index: 0 }, base, span);
                return self.convert_unchecked(base, to);
            }
            _ => {}
        }
        self.add(ExprKind::Convert(expr), to, span)
    }

    fn convert_number(&mut self, mut expr: ExprId, have: Numeric, need: Numeric, to: Type) -> ExprId {
        let span = self.span_of(expr);
        if let Some(number) = self.cx.program.known_number(expr) {
            let number = number.convert(evaluate::number_kind(need.scalar));
            if need.shape == Shape::Scalar {
                return self.literal(number, to, span);
            }
            expr = self.literal(number, Type::scalar(need.scalar), span);
        } else if have.scalar.is_literal() {
            literals::settle(&mut self.cx.program.exprs, expr, have.scalar, need.scalar);
        } else if let (Shape::Vector(length), Shape::Scalar | Shape::Vector(_)) = (have.shape, need.shape)
            && have.scalar == need.scalar
            && need.shape.components() <= length.into()
            && to.numeric().is_some()
        {
            // Truncating with a swizzle keeps the result assignable.
            let picks = (0..need.shape.components() as u8).try_fold(Picks::default(), Picks::with).unwrap_or_default();
            return self.add(ExprKind::Swizzle { base: expr, picks }, to, span);
        }
        if self.type_of(expr) == to { expr } else { self.add(ExprKind::Convert(expr), to, span) }
    }
}
