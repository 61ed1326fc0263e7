//! The functions that a geometry stream's `Append` and `RestartStrip` call.

use super::Declared;
use crate::base::order::Order;
use crate::base::source::Span;
use crate::gpu::hints::BranchHint;
use crate::gpu::number::BinaryOp;
use crate::gpu::operation::Command;
use crate::interface::stage_io::Argument;
use crate::ir::{self, Builder, Op, Value, Wiring};
use crate::language::types::{Object, Type};
use crate::lower::{Context, StreamFunctions};

struct Stream {
    ty: Type,
    /// The number that stands for it where it is passed as a value.
    index: u32,
    /// Its number in the pipeline, where its shader has several.
    number: Option<u16>,
    vertex: Wiring,
}

/// The value of the stream that is parameter `parameter` of the entry point `entry_point`, both counted from 0.
pub(super) fn stream_index(entry_point: usize, parameter: usize) -> u32 {
    ((entry_point as u32) << 16) | parameter as u32
}

pub(super) fn add_appenders(context: &mut Context<'_>, module: &mut ir::Module, entry_points: &[Declared<'_>]) {
    let mut streams = Vec::new();
    for declared in entry_points {
        let parameters = &context.program.functions[declared.entry_point.function].parameters;
        for (position, argument) in declared.entry_point.call.arguments.iter().enumerate() {
            if let Argument::Stream { number, vertex } = argument {
                let (ty, index) = (parameters[position].ty, stream_index(declared.position, position));
                streams.push(Stream {
                    ty,
                    index,
                    number: number.map(|number| number as u16),
                    vertex: declared.variables.wiring(vertex),
                });
            }
        }
    }
    streams.order_by_key(|stream| stream.ty);
    for alike in streams.chunk_by(|a, b| a.ty == b.ty) {
        let Some(Object::Stream { element, .. }) = context.program.types.as_object(alike[0].ty) else { continue };
        let vertex = context.ty(module, element);
        let append = dispatcher(module, "Append", vec![ir::Type::U32, vertex], alike, |builder, stream| {
            stream.vertex.write(builder, None, Value::Parameter(1));
            builder.effect(Op::Command(Command::EmitVertex { stream: stream.number }), &[]);
        });
        let restart = dispatcher(module, "RestartStrip", vec![ir::Type::U32], alike, |builder, stream| {
            builder.effect(Op::Command(Command::EndPrimitive { stream: stream.number }), &[]);
        });
        context.streams.insert(alike[0].ty, StreamFunctions { append, restart });
    }
}

/// A function that does `act` for the one of `streams` that its first argument stands for.
fn dispatcher(
    module: &mut ir::Module,
    name: &str,
    parameters: Vec<ir::Type>,
    streams: &[Stream],
    act: fn(&mut Builder, &Stream),
) -> ir::FunctionId {
    let mut builder = Builder::new(module, ir::Function::new(name.into(), Span::NONE, parameters, ir::Type::VOID));
    if let [only] = streams {
        act(&mut builder, only);
        return builder.finish();
    }
    for stream in streams {
        let index = builder.u32(stream.index);
        let is_chosen = builder.binary(BinaryOp::Equal, Value::Parameter(0), index);
        builder.begin_if(is_chosen, BranchHint::None);
        act(&mut builder, stream);
        builder.end();
    }
    builder.finish()
}
