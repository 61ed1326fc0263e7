//! The intrinsics that talk to the pipeline: built-ins, discarding, emitting, dispatching and tracing.

use spirv::BuiltIn;

use super::lanes::with_constant;
use super::{Call, Results, matrices, vectors};
use crate::front::typed::ExprKind;
use crate::gpu::hints::BranchHint;
use crate::gpu::number::{BinaryOp, NumberKind, UnaryOp};
use crate::gpu::operation::{Barrier, Command, RayQueryOp, Terminator};
use crate::gpu::raw::ExecutionMode;
use crate::ir::{self, Builder, Global, Op, Space, TypeKind, Value};
use crate::language::intrinsics::PipelineAction;
use crate::language::types::Object;
use crate::lower::convert::with_integer;
use crate::lower::function::Lowerer;
use crate::lower::place::Place;

impl Lowerer<'_, '_, '_> {
    pub(super) fn pipeline(&mut self, action: PipelineAction, call: &Call) -> Results {
        let (inputs, result) = (&call.inputs[..], self.ty(call.result));
        let value = match action {
            PipelineAction::Builtin(builtin) => {
                as_vulkan_has_it(self.builder, result, |builder, ty| load_builtin(builder, builtin, ty))
            }
            PipelineAction::IsHelperLane if self.context.options.target_features().demotion => {
                load_builtin(self.builder, BuiltIn::HelperInvocation, result)
            }
            PipelineAction::IsHelperLane => self.builder.emit(Op::IsHelper, result, &[]),
            PipelineAction::ReportHit => {
                self.copy_to_global(inputs[2], Space::HitAttribute);
                self.builder.emit(Op::Command(Command::ReportHit), result, &inputs[..2])
            }
            PipelineAction::Command(command) => self.builder.emit(Op::Command(command), result, inputs),
            PipelineAction::Query(op) => {
                as_vulkan_has_it(self.builder, result, |builder, ty| builder.emit(Op::RayQuery(op), ty, inputs))
            }
            PipelineAction::IsNonOpaque => {
                let is_opaque = self.builder.emit(Op::RayQuery(RayQueryOp::IsCandidateOpaque), result, inputs);
                self.builder.emit(Op::Unary(UnaryOp::Not), result, &[is_opaque])
            }
            _ => {
                self.without_result(action, call);
                return Results::new();
            }
        };
        vec![value]
    }

    fn without_result(&mut self, action: PipelineAction, call: &Call) {
        let inputs = &call.inputs[..];
        match action {
            PipelineAction::Clip => clip(self.builder, inputs[0]),
            PipelineAction::Printf => self.printf(call),
            PipelineAction::ExecutionMode => self.ask_for_mode(call),
            PipelineAction::Emit | PipelineAction::Cut => self.stream(action, call),
            PipelineAction::DispatchMesh => self.dispatch_mesh(call),
            PipelineAction::Terminate(op) => self.builder.effect(Op::Terminate(op), &[]),
            PipelineAction::TraceRay => {
                let operands = [&inputs[..6], &ray(self.builder, inputs[6])].concat();
                self.with_payload(Command::TraceRay, operands, Space::RayPayload, call);
            }
            PipelineAction::CallShader => {
                self.with_payload(Command::CallShader, inputs.to_vec(), Space::CallableData, call)
            }
            PipelineAction::TraceRayInline => {
                let own_flags = if let Some(Object::RayQuery { flags }) = call.receiver { flags } else { 0 };
                let flags = with_integer(self.builder, BinaryOp::Or, inputs[2], own_flags.into());
                let operands = [[inputs[0], inputs[1], flags, inputs[3]], ray(self.builder, inputs[4])].concat();
                self.builder.effect(Op::RayQuery(RayQueryOp::Start), &operands);
            }
            other => unreachable!("{other:?} gives a value"),
        }
    }

    fn printf(&mut self, call: &Call) {
        let ExprKind::String(format) = &self.expr(call.arguments[0]).kind else {
            self.refuse(
                call.arguments[0],
                "the format of `printf` must be a string that is known at compile time".into(),
            );
            return;
        };
        let format = self.builder.module.strings.push(format.to_string());
        self.builder.effect(Op::Printf(format), &call.inputs[1..]);
    }

    fn ask_for_mode(&mut self, call: &Call) {
        let numbers: Vec<_> = call
            .inputs
            .iter()
            .filter_map(|&input| self.builder.as_number(input))
            .map(|number| number.bits as u32)
            .collect();
        match spirv::ExecutionMode::from_u32(numbers[0])
            .map(|mode| ExecutionMode { mode, literals: numbers[1..].to_vec() })
        {
            Some(ExecutionMode { mode: spirv::ExecutionMode::LocalSizeId, .. }) => {
                let message = "write the size of a workgroup in `numthreads`, which takes specialization constants too";
                self.refuse(call.id, message.into());
            }
            Some(mode) if self.context.asked_modes.contains(&mode) => {}
            Some(mode) => self.context.asked_modes.push(mode),
            None => _ = self.refuse(call.id, format!("{} is not a SPIR-V execution mode", numbers[0])),
        }
    }

    fn stream(&mut self, action: PipelineAction, call: &Call) {
        let stream = self.expr(call.arguments[0]).ty;
        let Some(&functions) = self.context.streams.get(&stream) else {
            self.refuse(call.id, "this stream is no parameter of the entry point".into());
            return;
        };
        self.builder
            .call(if action == PipelineAction::Emit { functions.append } else { functions.restart }, &call.inputs);
    }

    /// An entry point has one task payload. The argument's own variable becomes that, where no other can be in the way.
    fn dispatch_mesh(&mut self, call: &Call) {
        let Some(place) = &call.target else { return };
        self.builder.effect(Op::Barrier(Barrier::new(false, true, true)), &[]);
        let is_payload = |(_, global): (_, &Global)| matches!(global.space, Space::TaskPayload);
        let is_first = self.context.has_one_entry_point && !self.builder.module.globals.iter().any(is_payload);
        let payload = match *place {
            Place::Memory { pointer: pointer @ Value::Global(global), .. } if is_first => {
                self.builder.module.globals[global].space = Space::TaskPayload;
                pointer
            }
            _ => {
                let value = self.load(place);
                self.copy_to_global(value, Space::TaskPayload)
            }
        };
        self.builder.effect(Op::Terminate(Terminator::DispatchMesh), &[&call.inputs[..], &[payload]].concat());
    }

    /// Stores `value` in the module's one variable of its type in `space`, and gives the pointer to that.
    fn copy_to_global(&mut self, value: Value, space: Space) -> Value {
        let (ty, span) = (self.builder.type_of(value), self.builder.span);
        let globals = &mut self.builder.module.globals;
        let is_it = |global: &Global| {
            global.ty == ty && std::mem::discriminant(&global.space) == std::mem::discriminant(&space)
        };
        let known = globals.iter().find(|(_, global)| is_it(global)).map(|(id, _)| id);
        let pointer = Value::Global(known.unwrap_or_else(|| globals.push(Global::new("payload", span, ty, space))));
        self.builder.store(pointer, value);
        pointer
    }

    fn with_payload(&mut self, command: Command, mut operands: Vec<Value>, space: Space, call: &Call) {
        let Some(place) = &call.target else { return };
        let sent = self.load(place);
        let payload = self.copy_to_global(sent, space);
        operands.push(payload);
        self.builder.effect(Op::Command(command), &operands);
        let received = self.builder.load(payload);
        self.store(place, received);
    }
}

fn load_builtin(builder: &mut Builder, builtin: BuiltIn, ty: ir::Type) -> Value {
    let pointer = builder.builtin_input(builtin, ty);
    builder.load(pointer)
}

/// A value of type `result` from `read`. Vulkan's transforms are 4x3, so a 3x4 one is read as that and transposed.
fn as_vulkan_has_it(
    builder: &mut Builder,
    result: ir::Type,
    read: impl FnOnce(&mut Builder, ir::Type) -> Value,
) -> Value {
    if !matches!(builder.module.types.kind(result), TypeKind::Matrix { rows: 3, .. }) {
        return read(builder, result);
    }
    let ty = builder.module.types.matrix(NumberKind::F32, 4, 3);
    let transform = read(builder, ty);
    matrices::transpose(builder, transform, result)
}

/// The fields of a `RayDesc`, which are in the order that SPIR-V takes them in.
fn ray(builder: &mut Builder, description: Value) -> [Value; 4] {
    [0, 1, 2, 3].map(|field| builder.extract(description, field))
}

fn clip(builder: &mut Builder, value: Value) {
    let rows = matrices::rows(builder, value)
        .into_iter()
        .map(|row| with_constant(builder, BinaryOp::Less, row, 0.0))
        .collect();
    let negative = vectors::fold(builder, BinaryOp::Or, rows);
    let is_outside = vectors::reduce(builder, BinaryOp::Or, negative);
    builder.begin_if(is_outside, BranchHint::None);
    builder.effect(Op::Discard, &[]);
    builder.end();
}
