//! Checks operators: it finds the type that each computes in, and converts the operands to it. An operation on known
//! scalars is folded at once.

use super::BodyChecker;
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::check::{evaluate, spelling};
use crate::front::syntax::ast::{self, InfixOp, PrefixOp, Step};
use crate::front::typed::{ExprId, ExprKind};
use crate::gpu::number::{self, BinaryOp, Number, UnaryOp};
use crate::language::intrinsics;
use crate::language::types::{Numeric, Scalar, Shape, Type, rules};
use crate::options::LanguageVersion;

impl<'a> BodyChecker<'_, 'a> {
    fn short_circuits(&self) -> bool {
        self.cx.options.version >= LanguageVersion::V2021
    }

    pub(super) fn prefix(&mut self, op: PrefixOp, operand: &'a ast::Expr, span: Span) -> ExprId {
        let (spelling, unary) = match op {
            PrefixOp::Step(step) => return self.step(step, operand, false, span),
            PrefixOp::Plus => ("+", None),
            PrefixOp::Minus => ("-", Some(UnaryOp::Negate)),
            PrefixOp::LogicalNot => ("!", Some(UnaryOp::Not)),
            PrefixOp::Complement => ("~", Some(UnaryOp::Not)),
        };
        let operand = self.expr(operand);
        let operand = if op == PrefixOp::LogicalNot { self.pointer_as_bool(operand) } else { operand };
        let numeric = self.types().arithmetic(self.type_of(operand));
        let Some(Numeric { scalar, shape }) =
            numeric.filter(|numeric| op != PrefixOp::Complement || !numeric.scalar.is_float())
        else {
            return self.user_operator_or_error(spelling, &[operand], span, span);
        };
        let ty = Type::new(if op == PrefixOp::LogicalNot { Scalar::Bool } else { rules::promoted(scalar) }, shape);
        let operand = self.convert_unchecked(operand, ty);
        match (unary, self.cx.program.known_number(operand)) {
            (None, _) => operand,
            (Some(op), Some(number)) => self.literal(number::unary(op, number), ty, span),
            (Some(op), None) => self.add(ExprKind::Unary(op, operand), ty, span),
        }
    }

    pub(super) fn step(&mut self, step: Step, target: &'a ast::Expr, yields_old: bool, span: Span) -> ExprId {
        let (op, spelling) = if step == Step::Increment { (BinaryOp::Add, "++") } else { (BinaryOp::Subtract, "--") };
        let target = self.expr(target);
        let ty = self.type_of(target);
        let Some(Numeric { scalar, shape }) = ty.numeric() else {
            return self.user_operator_or_error(spelling, &[target], span, span);
        };
        if !self.mark_written(target, "change") {
            return self.error_expr(span);
        }
        let one = self.literal(Number::u32(1), Type::UINT, span);
        let value = self.convert_unchecked(one, Type::new(rules::promoted(scalar), shape));
        self.add(ExprKind::Update { op, target, value, yields_old }, ty, span)
    }

    pub(super) fn chain(&mut self, first: &'a ast::Expr, rest: &'a [ast::Link], whole: Span) -> ExprId {
        let mut left = self.expr(first);
        for (index, link) in rest.iter().enumerate() {
            let right = self.expr(&link.operand);
            let span =
                if index + 1 == rest.len() { whole } else { self.cx.sources.join(first.span, link.operand.span) };
            left = match link.op {
                InfixOp::Binary(op) => self.binary(op, left, right, link.op_span, span),
                InfixOp::LogicalAnd => self.logical(BinaryOp::And, left, right, link.op_span, span),
                InfixOp::LogicalOr => self.logical(BinaryOp::Or, left, right, link.op_span, span),
            };
        }
        left
    }

    /// The type that `op` computes in, if it applies to these operands.
    fn operation_type(&self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<Numeric> {
        let (left, right) =
            (self.types().arithmetic(self.type_of(left))?, self.types().arithmetic(self.type_of(right))?);
        let common = rules::common_scalar(left.scalar, right.scalar);
        let scalar = match op {
            _ if common.is_float() && (op.is_bitwise() || op.is_shift()) => return None,
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight if left.scalar.is_literal() && !right.scalar.is_literal() => {
                if right.scalar == Scalar::Uint {
                    Scalar::Uint
                } else {
                    Scalar::Int
                }
            }
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => rules::promoted(left.scalar),
            BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => common,
            _ => rules::promoted(common),
        };
        Some(Numeric { scalar, shape: rules::common_shape(left.shape, right.shape)? })
    }

    /// Converts an operand to the operation's type, and warns if it loses components.
    fn operand(&mut self, expr: ExprId, ty: Type) -> ExprId {
        let from = self.type_of(expr);
        if let (Some(have), Some(need)) = (from.numeric(), ty.numeric())
            && have.shape.components() > need.shape.components()
        {
            self.warn_of_truncation(expr, from, Type::new(have.scalar, need.shape));
        }
        self.convert_unchecked(expr, ty)
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, op_span: Span, span: Span) -> ExprId {
        let Some(Numeric { scalar, shape }) = self.operation_type(op, left, right) else {
            return self.user_operator_or_error(op.spelling(), &[left, right], op_span, span);
        };
        let ty = Type::new(scalar, shape);
        let (left, right) = (self.operand(left, ty), self.operand(right, ty));
        let result = if op.is_comparison() { Type::new(Scalar::Bool, shape) } else { ty };
        let computed = self.fold_binary(op, left, right, result, span);
        if op.is_bitwise() && scalar == Scalar::Bool {
            self.convert_unchecked(computed, Type::new(Scalar::Int, shape))
        } else {
            computed
        }
    }

    fn fold_binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: Type, span: Span) -> ExprId {
        if let (Some(left), Some(right)) = (self.cx.program.known_number(left), self.cx.program.known_number(right))
            && let Some(number) = number::binary(op, left, right)
        {
            return self.literal(number, ty, span);
        }
        self.add(ExprKind::Binary(op, left, right), ty, span)
    }

    fn logical(&mut self, op: BinaryOp, left: ExprId, right: ExprId, op_span: Span, span: Span) -> ExprId {
        let (spelling, function) = if op == BinaryOp::And { ("&&", "and") } else { ("||", "or") };
        let (left, right) = (self.pointer_as_bool(left), self.pointer_as_bool(right));
        let Some(Numeric { shape, .. }) = self.operation_type(BinaryOp::Equal, left, right) else {
            return self.user_operator_or_error(spelling, &[left, right], op_span, span);
        };
        let is_scalar = shape.components() == 1;
        let ty = if is_scalar { Type::BOOL } else { Type::new(Scalar::Bool, shape) };
        let (left, right) = (self.operand(left, ty), self.operand(right, ty));
        if self.short_circuits() && is_scalar {
            return match self.cx.program.known_number(left) {
                Some(known) if known.as_bool() == (op == BinaryOp::Or) => self.literal(known, ty, span),
                _ if self.cx.program.known_number(right).is_some() => self.fold_binary(op, left, right, ty, span),
                _ => self.add(ExprKind::Logical(op, left, right), ty, span),
            };
        }
        if self.short_circuits() {
            let message = format!("in HLSL 2021 `{spelling}` takes scalars; on vectors it evaluates both sides");
            self.cx.warn(Lint::GlslangDialect, op_span, message).help(format!("write `{function}(a, b)`"));
        }
        self.fold_binary(op, left, right, ty, span)
    }

    /// Handles an operator that no built-in rule covers: it calls the user's overload, or reports that there is none.
    fn user_operator_or_error(&mut self, spelling: &str, operands: &[ExprId], op_span: Span, span: Span) -> ExprId {
        let types: Vec<_> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        if types.contains(&Type::ERROR) {
            return self.error_expr(span);
        }
        if let Some(call) = self.call_user_operator(spelling, operands, span) {
            return call;
        }
        let names: Vec<_> = types.iter().map(|&ty| format!("`{}`", self.cx.type_name(ty))).collect();
        let help = match types.iter().map(|ty| ty.numeric()).collect::<Option<Vec<_>>>() {
            Some(numbers)
                if numbers.iter().any(|numeric| matches!(numeric.shape, Shape::Matrix { .. }))
                    && spelling.starts_with('*') =>
            {
                Some("`*` multiplies component by component; for the matrix product, write `mul(a, b)`".into())
            }
            Some(numbers)
                if numbers.iter().any(|numeric| numeric.scalar.is_float())
                    && ["<<", ">>", "&", "|", "^", "~"].contains(&spelling.trim_end_matches('=')) =>
            {
                Some("it takes integers; convert with `(uint)x`, or take a float's bits with `asuint(x)`".into())
            }
            None if self.types().as_struct(types[0]).is_some() => Some(match spelling {
                "++" | "--" => "work on its fields; HLSL cannot overload this operator".into(),
                _ => format!("work on its fields, or give it an `operator{spelling}`"),
            }),
            _ => None,
        };
        self.cx.error(op_span, format!("cannot apply `{spelling}` to {}", names.join(" and "))).help.extend(help);
        self.error_expr(span)
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: &'a ast::Expr,
        value: &'a ast::Expr,
        span: Span,
    ) -> ExprId {
        let target = self.expr(target);
        let ty = self.type_of(target);
        let Some(op) = op else {
            let value = if self.types().is_unsized(ty) && !self.types().is_resource_array(ty) {
                self.error_expr(span)
            } else {
                // Only a declaration takes its length from the value.
                let value = self.initializer(value, ty);
                if self.types().is_unsized(ty) { self.convert(value, ty) } else { value }
            };
            return if self.mark_written(target, "assign to") {
                self.add(ExprKind::Assign { target, value }, ty, span)
            } else {
                self.error_expr(span)
            };
        };
        let value = self.expr(value);
        let (Some(Numeric { scalar, .. }), Some(Numeric { shape, .. })) =
            (self.operation_type(op, target, value), self.types().arithmetic(ty))
        else {
            return self.user_operator_or_error(&format!("{}=", op.spelling()), &[target, value], span, span);
        };
        let operation = Type::new(scalar.concrete(), shape);
        let value = if self.type_of(value).numeric().is_some() {
            self.convert(value, operation)
        } else {
            self.convert_unchecked(value, operation)
        };
        if !self.mark_written(target, "assign to") {
            return self.error_expr(span);
        }
        self.add(ExprKind::Update { op, target, value, yields_old: false }, ty, span)
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'a ast::Expr,
        then: &'a ast::Expr,
        otherwise: &'a ast::Expr,
        span: Span,
    ) -> ExprId {
        let condition = self.expr(condition);
        let known = self.cx.program.known_truth(condition);
        let then = self.branch(known == Some(false), |this| this.expr(then));
        let otherwise = self.branch(known == Some(true), |this| this.expr(otherwise));
        let Some(ty) = self.choice_type(then, otherwise, span) else { return self.error_expr(span) };
        let lanes =
            self.type_of(condition).numeric().map(|numeric| numeric.shape).filter(|shape| shape.components() > 1);
        if lanes.is_some() && self.short_circuits() {
            let message = "in HLSL 2021 the condition of `?:` is a scalar; with a vector it evaluates both sides";
            self.cx
                .warn(Lint::GlslangDialect, self.span_of(condition), message)
                .help("write `select(condition, a, b)`");
        }
        if let Some(Numeric { scalar, shape }) = ty.numeric()
            && let Some(shape) = lanes.map_or(Some(shape), |lanes| rules::common_shape(shape, lanes))
            && (lanes.is_some() || !self.short_circuits())
        {
            let ty = Type::new(scalar, shape);
            let condition = if lanes.is_some() { condition } else { self.condition(condition) };
            let arguments = [
                self.operand(condition, Type::new(Scalar::Bool, shape)),
                self.operand(then, ty),
                self.operand(otherwise, ty),
            ];
            if let [Some(condition), Some(then), Some(otherwise)] =
                arguments.map(|argument| self.cx.program.known_number(argument))
            {
                return self.literal(
                    if condition.as_bool() { then } else { otherwise }.convert(evaluate::number_kind(scalar)),
                    ty,
                    span,
                );
            }
            return self.add(
                ExprKind::Intrinsic { row: intrinsics::SELECT, generic: ty, arguments: arguments.into() },
                ty,
                span,
            );
        }
        let (condition, then, otherwise) =
            (self.condition(condition), self.operand(then, ty), self.operand(otherwise, ty));
        let chosen = known.map(|known| if known { then } else { otherwise });
        match chosen.and_then(|chosen| self.cx.program.known_number(chosen)) {
            Some(number) => self.literal(number, ty, span),
            None => self.add(ExprKind::Conditional { condition, then, otherwise }, ty, span),
        }
    }

    /// The type that both sides of `?:` become.
    fn choice_type(&mut self, then: ExprId, otherwise: ExprId, span: Span) -> Option<Type> {
        let (first, second, types) = (self.type_of(then), self.type_of(otherwise), self.types());
        let common = match (types.arithmetic(first), types.arithmetic(second)) {
            _ if first == Type::ERROR || second == Type::ERROR => return None,
            _ if first == second => Some(first).filter(|&ty| ty != Type::STRING),
            (Some(a), Some(b)) => rules::common_shape(a.shape, b.shape)
                .map(|shape| Type::new(rules::common_scalar(a.scalar, b.scalar), shape)),
            _ => rules::implicit(types, second, first)
                .map(|_| first)
                .or(rules::implicit(types, first, second).map(|_| second)),
        };
        if common.is_none() {
            let [first, second] = spelling::apart(self.cx, [first, second]);
            self.cx.error(span, format!("`?:` cannot choose between {first} and {second}"));
        }
        common
    }
}
