//! Makes each barrier pass WGSL's uniformity analysis where that is sound, and reports those that cannot.
//!
//! WGSL wants proof that every invocation of a workgroup reaches a barrier. Its analysis takes whatever is loaded from
//! writable memory to differ between them, though a load from one address gives all of them the same in a program with
//! no race. Such loads, where a barrier depends on them, become `UniformLoad`s.

use spirv::BuiltIn;

use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::gpu::hints::BranchHint;
use crate::gpu::number::BinaryOp;
use crate::ir::{Builder, Edit, Global, InstId, Op, Space, Type, Value, edit};
use crate::options::Reader;
use crate::passes::analysis::uniformity::Graph;
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, reports, target, .. } = context;
    if !function.may_hold(&|inst| matches!(inst.op, Op::Barrier(_))) {
        return Ok(false);
    }
    let graph = Graph::of(module, function);
    let causes = graph.causes();
    let (mut needed, mut pending) = (vec![false; graph.edges.len()], Vec::new());
    for &(barrier, control) in &graph.barriers {
        let Some(cause) = causes[control] else {
            pending.push(control);
            continue;
        };
        let (span, message) =
            (function.insts[barrier].origin.span, "WGSL cannot tell that the whole workgroup reaches this barrier");
        let report = match function.insts[barrier].op {
            Op::Barrier(barrier) if !barrier.waits => {
                reports.error(span, message).note(Span::NONE, "every barrier of WGSL waits for the workgroup")
            }
            _ if target.reader == Reader::Browser => reports.error(span, message),
            _ => reports.warn(Lint::Portability, span, format!("{message}, so browsers refuse it")),
        };
        report.note(
            function.insts[cause].origin.span,
            "whether it is reached depends on this, which may differ between invocations",
        );
    }
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut needed[node], true) {
            pending.extend(&graph.edges[node]);
        }
    }
    let mut loads: Vec<_> = graph.shared_loads.iter().copied().filter(|load| needed[load.0 as usize]).collect();
    loads.sort();
    if !loads.is_empty() {
        edit(module, function, &mut |builder, inst| match loads.binary_search(&inst) {
            Ok(_) => Edit::Replace(load_uniformly(builder, inst)),
            Err(_) => Edit::Keep,
        });
    }
    Ok(!loads.is_empty())
}

/// Only workgroup memory can be loaded uniformly, so the first invocation copies anything else there.
fn load_uniformly(builder: &mut Builder, inst: InstId) -> Value {
    let (data, operands) = (builder.function.insts[inst], builder.function.operands(inst).to_vec());
    if matches!(builder.function.root(operands[0]), Value::Global(id) if matches!(builder.module.globals[id].space, Space::Workgroup))
    {
        return builder.emit(Op::UniformLoad, data.ty, &operands);
    }
    let slot =
        Value::Global(builder.module.globals.push(Global::new("broadcast", builder.span, data.ty, Space::Workgroup)));
    let (index, zero) = (builder.builtin_input(BuiltIn::LocalInvocationIndex, Type::U32), builder.u32(0));
    let index = builder.load(index);
    let is_first = builder.binary(BinaryOp::Equal, index, zero);
    builder.begin_if(is_first, BranchHint::None);
    let value = builder.emit(data.op, data.ty, &operands);
    builder.store(slot, value);
    builder.end();
    builder.emit(Op::UniformLoad, data.ty, &[slot])
}
