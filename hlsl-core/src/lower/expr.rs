//! Lowers expressions. A typed expression comes in, its instructions are appended, and its value goes out.

use super::convert::{Part, lanes_of, with_integer};
use super::function::Lowerer;
use super::place::Place;
use crate::base::limits;
use crate::front::typed::{ExprId, ExprKind, GlobalKind};
use crate::gpu::hints::BranchHint;
use crate::gpu::number::{BinaryOp, Number};
use crate::gpu::operation::Math;
use crate::ir::{self, Op, Precision, Value};
use crate::language::types::{Object, Type};

/// How many operations are worth running when they may not be needed, to save a branch.
const SPECULATED_OPERATIONS: u32 = 6;

impl Lowerer<'_, '_, '_> {
    /// Lowers an expression for its effects alone.
    pub fn evaluate(&mut self, id: ExprId) {
        match self.expr(id).kind {
            ExprKind::Assign { .. } | ExprKind::Update { .. } => _ = self.assignment(id),
            _ => _ = self.place(id),
        }
    }

    pub fn value(&mut self, id: ExprId) -> Value {
        if self.context.depth >= limits::CALL_DEPTH {
            return self.refuse(
                id,
                format!("calls and expressions nest too deeply: the limit is {} levels", limits::CALL_DEPTH),
            );
        }
        self.context.depth += 1;
        let value = self.compute(id);
        self.context.depth -= 1;
        value
    }

    /// Reports an error, and gives a stand-in for the expression's value.
    pub fn refuse(&mut self, id: ExprId, message: String) -> Value {
        self.context.reports.error(self.expr(id).span, message);
        let ty = self.ty(self.expr(id).ty);
        self.builder.undefined(ty)
    }

    fn compute(&mut self, id: ExprId) -> Value {
        let expr = self.expr(id);
        match &expr.kind {
            ExprKind::Error => unreachable!("a program with errors is not lowered"),
            ExprKind::Literal(number) => {
                let kind = self.ty(expr.ty).lanes().map_or(number.kind, |lanes| lanes.kind);
                self.builder.number(number.convert(kind))
            }
            ExprKind::Constant(constant) => self.context.constant(self.builder, *constant),
            ExprKind::String(_) => self.builder.u32(0),
            ExprKind::Binary(..) | ExprKind::Logical(..) | ExprKind::Convert(_) => self.chain(id),
            ExprKind::Compose(parts) => self.compose(id, parts),
            &ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.by_rows(id, expr.ty, &[operand], |this, ty, rows| this.builder.emit(Op::Unary(op), ty, rows))
            }
            &ExprKind::Conditional { condition, then, otherwise } => self.conditional(id, condition, then, otherwise),
            ExprKind::Assign { .. } | ExprKind::Update { .. } => match self.assignment(id) {
                // A bit-field holds less than it was given.
                (place @ Place::Bits { .. }, _) if !matches!(expr.kind, ExprKind::Update { yields_old: true, .. }) => {
                    self.load(&place)
                }
                (_, value) => value,
            },
            ExprKind::Comma(parts) => {
                let (&last, earlier) = parts.split_last().expect("a comma has operands");
                earlier.iter().for_each(|&part| self.evaluate(part));
                self.value(last)
            }
            ExprKind::Call { function, arguments } => self.call(id, *function, arguments),
            ExprKind::Intrinsic { row, generic, arguments } => self.intrinsic(id, row, *generic, arguments),
            _ => {
                let place = self.place(id);
                self.builder.span = expr.span;
                self.load(&place)
            }
        }
    }

    /// Left operands nest without bound, so they are walked by a loop.
    fn chain(&mut self, id: ExprId) -> Value {
        let (start, mut leftmost) = (self.spine.len(), id);
        while let ExprKind::Binary(_, left, _) | ExprKind::Logical(_, left, _) | ExprKind::Convert(left) =
            self.expr(leftmost).kind
        {
            self.spine.push(leftmost);
            leftmost = left;
        }
        let mut value = self.value(leftmost);
        while self.spine.len() > start
            && let Some(id) = self.spine.pop()
        {
            value = match self.expr(id).kind {
                ExprKind::Binary(op, left, right) => {
                    let operands = [value, self.value(right)];
                    self.binary(id, op, self.expr(id).ty, operands, [left, right].map(|operand| self.is_splat(operand)))
                }
                ExprKind::Logical(op, _, right) => self.logical(id, op, value, right),
                ExprKind::Convert(operand) => self.convert(id, value, self.expr(operand).ty, self.expr(id).ty),
                _ => value,
            };
        }
        value
    }

    /// Converts `value`. Any error is reported at the expression `at`.
    pub fn convert(&mut self, at: ExprId, value: Value, from: Type, to: Type) -> Value {
        self.builder.span = self.expr(at).span;
        if (from.numeric().is_none() || to.numeric().is_none()) && from != to && to != Type::VOID {
            if self.context.program.types.are_alike(from, to) {
                return value;
            }
            if let Some(Object::HeapEntry(heap)) = self.context.program.types.as_object(from) {
                return self.context.globals.resources.heap_entry(
                    self.builder,
                    crate::front::typed::HeapUse { heap, ty: to },
                    value,
                );
            }
            // Zeroes are one constant, however many.
            let is_zero = self.builder.as_number(value).is_some_and(|number| number.bits == 0);
            if !(is_zero || (self.may_expand(at, from) && self.may_expand(at, to))) {
                let to = self.ty(to);
                return self.builder.undefined(to);
            }
        }
        self.converter().convert(value, from, to)
    }

    /// Whether `ty` is small enough to take apart. If not, that is reported.
    pub fn may_expand(&mut self, at: ExprId, ty: Type) -> bool {
        let summary = self.context.program.types.summary(ty);
        let fits = summary.leaves.max(summary.parts / 2) <= limits::EXPANDED_SCALARS;
        if !fits {
            self.refuse(
                at,
                format!(
                    "this value is too large to handle part by part: the limit is {} scalars",
                    limits::EXPANDED_SCALARS
                ),
            );
        }
        fits
    }

    fn compose(&mut self, id: ExprId, sources: &[ExprId]) -> Value {
        let (expr, mut parts) = (self.expr(id), Vec::with_capacity(sources.len()));
        for &source in sources {
            let part = self.expr(source);
            match part.kind {
                ExprKind::Literal(number) => parts.push(Part::Number(number)),
                _ if part.ty.numeric().is_none() && !self.may_expand(id, part.ty) => {
                    parts.push(Part::Number(Number::u32(0)))
                }
                _ => parts.push(Part::Value(self.value(source), part.ty)),
            }
        }
        self.builder.span = expr.span;
        if !sources.is_empty() && !self.may_expand(id, expr.ty) {
            parts.clear();
        }
        self.converter().compose(parts, expr.ty)
    }

    /// Applies `operation` to scalars and vectors, or to each row of matrices. It is given its result's type.
    pub fn by_rows(
        &mut self,
        at: ExprId,
        result: Type,
        operands: &[Value],
        mut operation: impl FnMut(&mut Self, ir::Type, &[Value]) -> Value,
    ) -> Value {
        self.builder.span = self.expr(at).span;
        self.builder.precision = precision_of(result);
        let ty = self.ty(result);
        let value = match ty.lanes() {
            Some(_) => operation(self, ty, operands),
            None => {
                let (row_type, mut rows) = (self.builder.module.types.part(ty, 0), Vec::with_capacity(4));
                for row in 0..self.builder.module.types.part_count(ty) {
                    let operands: Vec<_> = operands.iter().map(|&operand| self.builder.extract(operand, row)).collect();
                    rows.push(operation(self, row_type, &operands));
                }
                self.builder.construct(ty, &rows)
            }
        };
        self.builder.precision = Precision::Default;
        value
    }

    fn is_splat(&self, id: ExprId) -> bool {
        matches!(self.expr(id).kind, ExprKind::Convert(operand) if self.expr(operand).ty.numeric().is_some_and(|numeric| numeric.shape.components() == 1))
    }

    /// `splats` says which operands have one scalar in every component.
    fn binary(&mut self, at: ExprId, op: BinaryOp, result: Type, operands: [Value; 2], splats: [bool; 2]) -> Value {
        if op == BinaryOp::Multiply
            && (splats[0] || splats[1])
            && result.numeric().is_some_and(|numeric| numeric.shape.is_true_matrix() && numeric.scalar.is_float())
        {
            self.builder.span = self.expr(at).span;
            let [splat, matrix] = if splats[0] { operands } else { [operands[1], operands[0]] };
            let (row, ty) = (self.builder.extract(splat, 0), self.ty(result));
            let scalar = self.builder.extract(row, 0);
            return self.builder.emit(Op::Math(Math::MatrixTimesScalar), ty, &[matrix, scalar]);
        }
        self.by_rows(at, result, &operands, |this, ty, rows| {
            let right = if op.is_shift() { this.shift_count(rows[1]) } else { rows[1] };
            this.builder.emit(Op::Binary(op), ty, &[rows[0], right])
        })
    }

    /// Masks a shift's count. HLSL takes it modulo the width, where SPIR-V leaves a large one undefined.
    fn shift_count(&mut self, count: Value) -> Value {
        let kind = lanes_of(self.builder, count).kind;
        let mask = u64::from(kind.bits() - 1);
        match self.builder.as_number(count) {
            Some(known) => self.builder.number(Number::from_bits(kind, known.bits & mask)),
            None => with_integer(self.builder, BinaryOp::And, count, mask),
        }
    }

    fn logical(&mut self, id: ExprId, op: BinaryOp, left: Value, right: ExprId) -> Value {
        match self.builder.as_number(left) {
            Some(known) if known.as_bool() == (op == BinaryOp::Or) => return left,
            Some(_) => return self.value(right),
            None => {}
        }
        if self.is_cheap(right, &mut { SPECULATED_OPERATIONS }) {
            let right = self.value(right);
            self.builder.span = self.expr(id).span;
            return self.builder.binary(op, left, right);
        }
        self.builder.span = self.expr(id).span;
        let result = self.builder.temporary(ir::Type::BOOL);
        let decided = self.builder.number(Number::bool(op == BinaryOp::Or));
        self.builder.store(result, decided);
        self.builder.begin_if(left, BranchHint::None);
        if op == BinaryOp::Or {
            self.builder.next_region();
        }
        let right = self.value(right);
        self.builder.store(result, right);
        self.builder.end();
        self.builder.load(result)
    }

    fn conditional(&mut self, id: ExprId, condition: ExprId, then: ExprId, otherwise: ExprId) -> Value {
        let (expr, condition) = (self.expr(id), self.value(condition));
        if let Some(known) = self.builder.as_number(condition) {
            return self.value(if known.as_bool() { then } else { otherwise });
        }
        let (ty, mut budget) = (self.ty(expr.ty), SPECULATED_OPERATIONS);
        if let Some(lanes) = ty.lanes()
            && self.is_cheap(then, &mut budget)
            && self.is_cheap(otherwise, &mut budget)
        {
            let (then, otherwise) = (self.value(then), self.value(otherwise));
            self.builder.span = expr.span;
            let condition = self.builder.splat(condition, lanes.count);
            return self.builder.select(condition, then, otherwise);
        }
        self.builder.span = expr.span;
        let result = (ty != ir::Type::VOID).then(|| self.builder.temporary(ty));
        self.builder.begin_if(condition, BranchHint::None);
        for (index, side) in [then, otherwise].into_iter().enumerate() {
            if index > 0 {
                self.builder.next_region();
            }
            let value = self.value(side);
            result.into_iter().for_each(|result| self.builder.store(result, value));
        }
        self.builder.end();
        result.map_or(condition, |result| self.builder.load(result))
    }

    /// Whether `id` may run when it need not: it has no effect, cannot go out of bounds, and fits `budget`.
    fn is_cheap(&self, id: ExprId, budget: &mut u32) -> bool {
        let expr = self.expr(id);
        let mut spend = || budget.checked_sub(1).map(|left| *budget = left).is_some();
        match expr.kind {
            ExprKind::Literal(_) | ExprKind::Constant(_) | ExprKind::Local(_) => true,
            ExprKind::Global(global) => self.context.program.globals[global].kind != GlobalKind::GroupShared,
            ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } => self.is_cheap(base, budget),
            ExprKind::Contents(buffer) => matches!(self.expr(buffer).kind, ExprKind::Global(_)),
            ExprKind::Convert(operand) | ExprKind::Unary(_, operand) => spend() && self.is_cheap(operand, budget),
            ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..)
                if !expr.ty.numeric().is_some_and(|numeric| numeric.scalar.is_float()) =>
            {
                false
            }
            ExprKind::Binary(_, left, right) | ExprKind::Logical(_, left, right) => {
                spend() && self.is_cheap(left, budget) && self.is_cheap(right, budget)
            }
            _ => false,
        }
    }

    /// Carries out `=`, `+=` or `++`, right side first. Gives the target, and the expression's value.
    pub fn assignment(&mut self, id: ExprId) -> (Place, Value) {
        let expr = self.expr(id);
        let (ExprKind::Assign { target, value: source } | ExprKind::Update { target, value: source, .. }) = expr.kind
        else {
            unreachable!("an assignment");
        };
        let (value, place) = (self.value(source), self.place(target));
        self.builder.span = expr.span;
        let ExprKind::Update { op, yields_old, .. } = expr.kind else {
            self.name_assigned(target, value);
            self.store(&place, value);
            return (place, value);
        };
        let (old, operation) = (self.load(&place), self.expr(source).ty);
        let left = self.converter().convert(old, expr.ty, operation);
        let new = self.binary(id, op, operation, [left, value], [false, self.is_splat(source)]);
        let new = self.converter().convert(new, operation, expr.ty);
        self.name_assigned(target, new);
        self.store(&place, new);
        (place, if yields_old { old } else { new })
    }

    fn name_assigned(&mut self, target: ExprId, value: Value) {
        if let ExprKind::Local(local) = self.expr(target).kind {
            self.name_value(local, Some(value));
        }
    }
}

pub(super) fn precision_of(ty: Type) -> Precision {
    if ty.numeric().is_some_and(|numeric| numeric.scalar.is_min_precision()) {
        Precision::Relaxed
    } else {
        Precision::Default
    }
}
