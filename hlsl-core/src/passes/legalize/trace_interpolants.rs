//! Traces what `EvaluateAttribute*` and `GetAttributeAtVertex` are given back to the inputs that it was loaded from.

use rustc_hash::FxHashSet;
use spirv::Decoration;

use crate::gpu::raw::RawDecoration;
use crate::ir::{
    Builder, Edit, Function, Global, GlobalId, InstId, Interpolate, Module, Op, Space, StageVariable, Type, Value, edit,
};
use crate::passes::{Context, Outcome};

/// The most instructions between an input and its evaluation.
const STEPS: u32 = 256;

pub(crate) fn run(context: &mut Context) -> Outcome {
    let entry = context.entry_index();
    let Context { module, function, reports, pending, .. } = context;
    if !function.may_hold(&|inst| matches!(inst.op, Op::Interpolate(_))) {
        return Ok(false);
    }
    let mut per_vertex = Vec::new();
    edit(module, function, &mut |builder, inst| {
        let Op::Interpolate(kind) = builder.function.insts[inst].op else { return Edit::Keep };
        let argument = builder.function.operands(inst).get(1).copied();
        let mut tracer = Tracer { kind, argument, per_vertex: &mut per_vertex, steps: STEPS };
        match tracer.evaluate(builder, builder.function.operand(inst, 0)) {
            Some(value) => {
                for &input in per_vertex.iter().filter(|&&input| !is_flat(&builder.module.globals[input])) {
                    let global = &builder.module.globals[input];
                    reports
                        .error(builder.span, "`GetAttributeAtVertex` needs an input that is `nointerpolation`")
                        .note(global.span, "this one is interpolated");
                }
                per_vertex.retain(|&input| is_flat(&builder.module.globals[input]));
                Edit::Replace(value)
            }
            None => {
                reports.error(
                    builder.span,
                    "only an input of the pixel shader, unchanged, can be evaluated at another place",
                );
                Edit::Keep
            }
        }
    });
    if !per_vertex.is_empty() {
        // In DXC's interface, every flat float input is then given for each vertex.
        for input in function.globals().chain(module.entry_points[entry].kept_variables.iter().copied()) {
            let global = &module.globals[input];
            if matches!(global.space, Space::Input(StageVariable { builtin: None, .. }))
                && is_flat(global)
                && module.types.first_lanes(global.ty).is_some_and(|lanes| lanes.lane_kind().is_float())
                && !per_vertex.contains(&input)
            {
                per_vertex.push(input);
            }
        }
        index_by_vertex(module, function, &per_vertex);
    }
    pending.simplify = true;
    Ok(true)
}

fn is_flat(input: &Global) -> bool {
    input.decorations.iter().any(|raw| raw.decoration == Decoration::Flat)
}

struct Tracer<'t> {
    kind: Interpolate,
    argument: Option<Value>,
    per_vertex: &'t mut Vec<GlobalId>,
    steps: u32,
}

impl Tracer<'_> {
    /// Builds `value` again, from inputs that are evaluated elsewhere.
    fn evaluate(&mut self, builder: &mut Builder, value: Value) -> Option<Value> {
        let Some((op, inst)) = builder.function.definition(value) else { return Some(value) };
        self.steps = self.steps.checked_sub(1)?;
        let mut operands = builder.function.operands(inst).to_vec();
        let traced = match op {
            Op::Load => return self.load(builder, operands[0]),
            Op::Index => 1,
            Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) | Op::Convert | Op::Bitcast => {
                operands.len()
            }
            // A `bool` input is a `uint` that is compared with zero.
            Op::Binary(op) if op.is_comparison() && matches!(operands[1], Value::Constant(_)) => 1,
            _ => return None,
        };
        for operand in &mut operands[..traced] {
            *operand = self.evaluate(builder, *operand)?;
        }
        Some(builder.emit(op, builder.function.insts[inst].ty, &operands))
    }

    fn load(&mut self, builder: &mut Builder, pointer: Value) -> Option<Value> {
        let Value::Global(global) = builder.function.root(pointer) else { return None };
        let Space::Input(StageVariable { builtin, .. }) = builder.module.globals[global].space else { return None };
        let ty = builder.pointee(pointer);
        if self.kind == Interpolate::Vertex {
            if builtin.is_some() {
                return None;
            }
            if !self.per_vertex.contains(&global) {
                self.per_vertex.push(global);
            }
        } else if !ty.has_lanes() {
            let mut parts = Vec::new();
            for index in 0..builder.module.types.part_count(ty) {
                let part = builder.member(pointer, index);
                parts.push(self.load(builder, part)?);
            }
            return Some(builder.construct(ty, &parts));
        } else if ty.lane_kind() != Type::F32.lane_kind() {
            // Integers and doubles are flat, and GLSL.std.450 evaluates no other floats.
            return (ty.lane_kind().bits() != 16 || ty.lane_kind().is_integer()).then(|| builder.load(pointer));
        }
        let operands: Vec<_> = [pointer].into_iter().chain(self.argument).collect();
        Some(builder.emit(Op::Interpolate(self.kind), ty, &operands))
    }
}

/// Makes each of `inputs` an array of three. A plain load takes the first vertex, which provokes the primitive.
fn index_by_vertex(module: &mut Module, function: &mut Function, inputs: &[GlobalId]) {
    for &input in inputs {
        let global = &mut module.globals[input];
        global.ty = module.types.array(global.ty, Some(3));
        // `Flat` says nothing more here, and DXC writes it only where the input itself does.
        if let Space::Input(StageVariable { inherits_flat: true, .. }) = global.space {
            global.decorations.retain(|raw| raw.decoration != Decoration::Flat);
        }
        global.decorations.push(RawDecoration { decoration: Decoration::PerVertexKHR, literals: Vec::new() });
    }
    let is_into_input = |&inst: &InstId| {
        function.insts[inst].op == Op::Access
            && matches!(function.root(Value::Inst(inst)), Value::Global(global) if inputs.contains(&global))
    };
    let stale: FxHashSet<_> = function.order().into_iter().filter(is_into_input).collect();
    edit(module, function, &mut |builder, inst: InstId| {
        let op = builder.function.insts[inst].op;
        let (Op::Load | Op::Interpolate(_)) = op else { return Edit::Keep };
        let pointer = builder.function.operand(inst, 0);
        if !matches!(builder.function.root(pointer), Value::Global(global) if inputs.contains(&global)) {
            return Edit::Keep;
        }
        let vertex =
            if op == Op::Interpolate(Interpolate::Vertex) { builder.function.operand(inst, 1) } else { builder.u32(0) };
        let pointer = at_vertex(builder, pointer, vertex);
        Edit::Replace(builder.load(pointer))
    });
    // The earlier pointers into the inputs lack the vertex, and nothing uses them now.
    edit(module, function, &mut |_, inst| if stale.contains(&inst) { Edit::Remove } else { Edit::Keep });
}

fn at_vertex(builder: &mut Builder, pointer: Value, vertex: Value) -> Value {
    let Value::Inst(access) = pointer else { return builder.access(pointer, vertex) };
    let base = at_vertex(builder, builder.function.operand(access, 0), vertex);
    builder.access(base, builder.function.operand(access, 1))
}
