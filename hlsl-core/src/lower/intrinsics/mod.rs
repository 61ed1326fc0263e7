//! Carries out the actions of the intrinsics' table.

mod bits;
mod bytes;
mod formulas;
mod images;
mod lanes;
mod matrices;
mod memory;
mod pipeline;
mod vectors;
mod waves;

use super::expr::precision_of;
use super::function::Lowerer;
use super::place::Place;
use crate::front::typed::ExprId;
use crate::gpu::number::BinaryOp;
use crate::gpu::operation::Math;
use crate::ir::{self, Builder, Op, Precision, Value};
use crate::language::intrinsics::{Action, Intrinsic, Lanewise, Slot, VectorFormula, Whole};
use crate::language::types::{Direction, Object, Type};

/// A call, with its arguments evaluated.
struct Call<'e> {
    id: ExprId,
    arguments: &'e [ExprId],
    /// The `in` arguments, a receiver first, and the slot of each.
    inputs: Vec<Value>,
    slots: Vec<Slot>,
    target: Option<Place>,
    /// How many `out` arguments it has.
    outputs: usize,
    receiver: Option<Object>,
    generic: Type,
    result: Type,
}

/// What a call gives: its value, if it has one, and then one for each `out` argument. Any beyond those are dropped.
type Results = Vec<Value>;

impl Lowerer<'_, '_, '_> {
    pub(super) fn intrinsic(&mut self, id: ExprId, row: &Intrinsic, generic: Type, arguments: &[ExprId]) -> Value {
        let (program, expr) = (self.context.program, self.expr(id));
        if !row.stages.intersects(self.context.stages) {
            let message =
                format!("`{}` works only in {} shaders, not in a {} shader", row.name, row.stages, self.context.stages);
            self.context.reports.error(expr.span, message);
        }
        let receiver = arguments.first().and_then(|&first| program.types.as_object(self.expr(first).ty));
        let (inputs, slots) = (Vec::with_capacity(arguments.len()), Vec::with_capacity(arguments.len()));
        let mut call =
            Call { id, arguments, inputs, slots, target: None, outputs: 0, receiver, generic, result: expr.ty };
        let mut outputs = Vec::new();
        for (&argument, slot) in arguments.iter().zip(program.argument_slots(row, arguments)) {
            match slot.direction() {
                Direction::In => {
                    call.inputs.push(self.value(argument));
                    call.slots.push(slot);
                }
                Direction::InOut => call.target = Some(self.place(argument)),
                Direction::Out => outputs.push((argument, slot, self.place(argument))),
            }
        }
        call.outputs = outputs.len();
        self.builder.span = expr.span;
        let mut results = self.act(row, &call).into_iter();
        let value = if expr.ty == Type::VOID { None } else { results.next() };
        for ((argument, slot, place), value) in outputs.into_iter().zip(results) {
            let value =
                self.convert(argument, value, slot.of_generic(generic).unwrap_or(Type::UINT), self.expr(argument).ty);
            self.store(&place, value);
        }
        value.unwrap_or_else(|| {
            let ty = self.ty(expr.ty);
            self.builder.undefined(ty)
        })
    }

    fn act(&mut self, row: &Intrinsic, call: &Call) -> Results {
        if matches!(row.action, Action::Lanes(_) | Action::Whole(_)) {
            self.builder.precision = precision_of(call.result);
        }
        let results = match row.action {
            Action::Lanes(action) => self.lanewise(action, call),
            Action::Whole(Whole::Formula(VectorFormula::Dot4Add { .. })) if self.context.options.has_byte_dot() => {
                let result = self.ty(call.result);
                let product = self.builder.emit(Op::Math(Math::DotBytes), result, &call.inputs[..2]);
                vec![self.builder.binary(BinaryOp::Add, product, call.inputs[2])]
            }
            Action::Whole(action) => {
                let (result, shapes) =
                    (self.ty(call.result), call.arguments.iter().map(|&argument| self.expr(argument).ty));
                let shapes: Vec<_> = shapes.filter_map(|ty| Some(ty.numeric()?.shape)).collect();
                vec![vectors::whole(self.builder, action, &call.inputs, &shapes, result)]
            }
            Action::Image(action) => self.image(action, call),
            Action::Memory(action) => self.memory(action, call),
            Action::Pipeline(action) => self.pipeline(action, call),
            Action::Unsupported(why) => {
                self.context
                    .reports
                    .error(self.builder.span, format!("this call of `{}` is not supported", row.name))
                    .help(why);
                Results::new()
            }
        };
        self.builder.precision = Precision::Default;
        results
    }

    /// A matrix goes row by row, and each result is put together again.
    fn lanewise(&mut self, action: Lanewise, call: &Call) -> Results {
        let (generic, result, options) = (self.ty(call.generic), self.ty(call.result), self.context.options);
        let builder = &mut *self.builder;
        if generic.lanes().is_some() {
            return lanes::apply(builder, action, &call.inputs, result, options);
        }
        let rows = builder.module.types.part_count(generic);
        let result = if result == ir::Type::VOID { result } else { builder.module.types.part(result, 0) };
        let mut by_row = Vec::new();
        for row in 0..rows {
            let of_row = |&input: &Value| {
                if builder.type_of(input).lanes().is_some() { input } else { builder.extract(input, row) }
            };
            let inputs: Vec<_> = call.inputs.iter().map(of_row).collect();
            by_row.push(lanes::apply(builder, action, &inputs, result, options));
        }
        let joined =
            |index: usize| matrices::of_rows(builder, &by_row.iter().map(|results| results[index]).collect::<Vec<_>>());
        (0..by_row[0].len()).map(joined).collect()
    }
}

/// A constant of the same type as `like`, in every lane.
fn filled_like(builder: &mut Builder, like: Value, value: f64) -> Value {
    let ty = builder.type_of(like);
    builder.filled(ty, value)
}

/// Every lane of a scalar or vector.
fn scalars(builder: &mut Builder, value: Value) -> Vec<Value> {
    (0..super::convert::lanes_of(builder, value).count).map(|lane| builder.extract(value, lane.into())).collect()
}

/// The vector of what `operation` makes of each lane.
fn map_lanes(builder: &mut Builder, value: Value, mut operation: impl FnMut(&mut Builder, Value) -> Value) -> Value {
    let lanes: Vec<_> = scalars(builder, value).into_iter().map(|lane| operation(builder, lane)).collect();
    builder.vector(&lanes)
}
