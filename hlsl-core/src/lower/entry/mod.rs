//! The wrapper of each entry point: it reads the stage's inputs, calls the shader, and writes the outputs.

mod streams;
mod variables;

use spirv::BuiltIn;

use self::variables::Variables;
use super::Context;
use super::function::{Instance, Residence};
use crate::base::stage::Stage;
use crate::front::typed::{self, Parameter};
use crate::gpu::hints::BranchHint;
use crate::gpu::number::BinaryOp;
use crate::gpu::operation::Command;
use crate::interface::stage_io::{Argument, Call, EntryPoint, SharedData};
use crate::ir::{self, Builder, MeshOutput, Op, Space, Value};
use crate::language::types::Direction;

/// An entry point whose variables are in the module.
pub(super) struct Declared<'e> {
    entry_point: &'e EntryPoint,
    /// Its index among the module's entry points.
    position: usize,
    variables: Variables,
}

/// Adds the stage variables and `Context::streams`. This comes before any function is lowered.
pub(super) fn declare<'e>(
    context: &mut Context<'_>,
    module: &mut ir::Module,
    entry_points: &'e [EntryPoint],
) -> Vec<Declared<'e>> {
    let mut declared = Vec::new();
    for (position, entry_point) in entry_points.iter().enumerate() {
        declared.push(Declared { entry_point, position, variables: Variables::declare(context, module, entry_point) });
    }
    streams::add_appenders(context, module, &declared);
    declared
}

/// The function that a wrapper calls, with where the wrapper keeps its `out` and `inout` arguments.
pub(super) fn instance(program: &typed::Program, call: &Call) -> Instance {
    let arguments = program.functions[call.function].parameters.iter().zip(&call.arguments);
    let pointers = arguments.filter(|(parameter, _)| parameter.direction != Direction::In);
    let residence = |(_, argument): (_, &Argument)| match argument {
        Argument::MeshOutput(_) => Residence::MeshOutput,
        Argument::Shared(_) => Residence::Shared,
        _ => Residence::Local,
    };
    Instance { function: call.function, residences: pointers.map(residence).collect() }
}

/// Adds the wrapper and its entry point. This comes after the functions that it calls are lowered.
pub(super) fn wrap(context: &mut Context<'_>, module: &mut ir::Module, declared: Declared<'_>) {
    let entry_point = declared.entry_point;
    let span = context.program.functions[entry_point.function].span;
    let mut builder =
        Builder::new(module, ir::Function::new(entry_point.name.clone(), span, Vec::new(), ir::Type::VOID));
    context.initialize_statics(&mut builder, entry_point.function);
    let mut kept_variables = declared.variables.kept.clone();
    if context.options.preserve_interface {
        kept_variables.extend(context.named_builtins(&mut builder, entry_point.function));
    }
    builder.span = span;
    let control_point = (entry_point.stage == Stage::Hull).then(|| {
        let id = builder.builtin_input(BuiltIn::InvocationId, ir::Type::U32);
        builder.load(id)
    });
    let mut wrapper = Wrapper { context, builder, declared: &declared, control_point };
    wrapper.call(&entry_point.call, control_point);
    if let (Some(call), Some(control_point)) = (&entry_point.patch_call, control_point) {
        wrapper.call_once_per_patch(call, control_point);
    }
    let workgroup_size = entry_point.workgroup_size.map(|size| size.map(|extent| wrapper.extent(extent)));
    let function = wrapper.builder.finish();
    let source = context.debug.as_mut().map(|debug| debug.function(module, entry_point.function));
    module.entry_points.push(ir::EntryPoint {
        name: entry_point.name.clone(),
        stage: entry_point.stage,
        function,
        source,
        workgroup_size,
        modes: entry_point.modes.clone(),
        kept_variables,
    });
}

struct Wrapper<'a, 'p, 'm> {
    context: &'a mut Context<'p>,
    builder: Builder<'m>,
    declared: &'a Declared<'a>,
    /// The control point that this invocation of a hull shader writes.
    control_point: Option<Value>,
}

impl Wrapper<'_, '_, '_> {
    /// `vertex` is the element of each output that takes the results.
    fn call(&mut self, call: &Call, vertex: Option<Value>) {
        let function = &self.context.program.functions[call.function];
        let mut values = Vec::new();
        for (position, (parameter, argument)) in function.parameters.iter().zip(&call.arguments).enumerate() {
            self.builder.span = parameter.span;
            values.push(self.argument(position, parameter, argument));
        }
        self.builder.span = function.span;
        let callee = self.context.function(self.builder.module, instance(self.context.program, call));
        let result = self.builder.call(callee, &values);
        let variables = &self.declared.variables;
        if let Some(mapping) = &call.result {
            variables.wiring(mapping).write(&mut self.builder, vertex, result);
        }
        for (argument, pointer) in call.arguments.iter().zip(values) {
            if let Argument::Plain { output: Some(mapping), .. } = argument {
                let value = self.builder.load(pointer);
                variables.wiring(mapping).write(&mut self.builder, vertex, value);
            }
        }
    }

    /// A value for an `in` parameter, and otherwise a pointer.
    fn argument(&mut self, position: usize, parameter: &Parameter, argument: &Argument) -> Value {
        let (builder, variables) = (&mut self.builder, &self.declared.variables);
        let ty = self.context.ty(builder.module, parameter.ty);
        let is_pointer = parameter.direction != Direction::In;
        let value = match argument {
            Argument::Plain { input: None, .. } => return builder.temporary(ty),
            Argument::Plain { input: Some(mapping), .. } => variables.wiring(mapping).read(builder, None, ty),
            Argument::OwnVertex(mapping) => variables.wiring(mapping).read(builder, self.control_point, ty),
            Argument::Stream { .. } => builder.u32(streams::stream_index(self.declared.position, position)),
            Argument::Uniform(global) => {
                let pointer = self.context.global(builder, *global);
                builder.load(pointer)
            }
            Argument::Vertices { vertex, count } => {
                let (wiring, element) = (variables.wiring(vertex), builder.module.types.part(ty, 0));
                let mut vertices = vec![builder.zero(element); builder.module.types.part_count(ty) as usize];
                for (index, vertex) in (0..*count).zip(&mut vertices) {
                    let index = builder.u32(index);
                    *vertex = wiring.read(builder, Some(index), element);
                }
                builder.construct(ty, &vertices)
            }
            Argument::MeshOutput(mapping) => {
                let global = ir::Global::new(&parameter.name, parameter.span, ty, Space::Output(Default::default()));
                let placeholder = builder.module.globals.push(global);
                builder.module.mesh_outputs.push(MeshOutput { placeholder, wiring: variables.wiring(mapping) });
                return Value::Global(placeholder);
            }
            Argument::Shared(data) => {
                let global = ir::Global::new(&parameter.name, parameter.span, ty, space(*data));
                let pointer = Value::Global(builder.module.globals.push(global));
                // The shader works on the variable itself, since `IgnoreHit` never comes back to copy it out.
                return if is_pointer { pointer } else { builder.load(pointer) };
            }
        };
        if !is_pointer {
            return value;
        }
        let pointer = builder.temporary(ty);
        builder.store(pointer, value);
        pointer
    }

    /// Waits until every control point is written, and lets the first invocation go on.
    fn call_once_per_patch(&mut self, call: &Call, control_point: Value) {
        self.builder.effect(Op::Command(Command::AwaitControlPoints), &[]);
        let first = self.builder.u32(0);
        let is_first = self.builder.binary(BinaryOp::Equal, control_point, first);
        self.builder.begin_if(is_first, BranchHint::None);
        self.call(call, None);
        self.builder.end();
    }

    fn extent(&mut self, extent: typed::Extent) -> ir::Extent {
        match extent {
            typed::Extent::Fixed(count) => ir::Extent::Fixed(count),
            typed::Extent::Specialized(constant) => match self.context.global(&mut self.builder, constant) {
                Value::Global(global) => ir::Extent::Specialized(global),
                _ => unreachable!("a specialization constant is a global"),
            },
        }
    }
}

fn space(data: SharedData) -> Space {
    match data {
        SharedData::TaskPayload => Space::TaskPayload,
        SharedData::RayPayload => Space::IncomingRayPayload,
        SharedData::HitAttributes => Space::HitAttribute,
        SharedData::CallableData => Space::IncomingCallableData,
    }
}
