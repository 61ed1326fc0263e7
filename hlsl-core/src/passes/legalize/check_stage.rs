//! Refuses what an entry point's stage cannot run. Only code that survives folding counts.

use spirv::BuiltIn;

use crate::base::diagnostic::Reports;
use crate::base::source::Span;
use crate::base::stage::Stage::{self, *};
use crate::base::stage::StageSet;
use crate::gpu::operation::{Barrier, Command, MemoryScope, Terminator};
use crate::gpu::resource::{Access, BufferKind, Dimension};
use crate::ir::{AtomicOp, Function, Global, Handle, InstId, Module, Op, Space, StageVariable, Value};
use crate::passes::{Context, Outcome};

const PIXEL: StageSet = StageSet::of(&[Fragment]);
const GROUPS: StageSet = StageSet::of(&[Compute, Amplification, Mesh]);
const HITS: StageSet = StageSet::of(&[Intersection, AnyHit, ClosestHit]);
const RAYS: StageSet = HITS.union(StageSet::of(&[Miss]));
const RAY_TRACING: StageSet = RAYS.union(StageSet::of(&[RayGeneration, Callable]));

struct Rule {
    what: &'static str,
    stages: StageSet,
}

pub(crate) fn run(context: &mut Context) -> Outcome {
    let stage = context.entry_point().stage;
    let Context { module, function, reports, .. } = context;
    let mut refused = Vec::new();
    for inst in function.select(&|inst| !inst.op.is_arithmetic()) {
        let data = &function.insts[inst];
        let span = data.origin.span;
        if let Op::Atomic(op) = data.op {
            check_atomic(module, function, inst, op, reports);
        }
        if let Some(Rule { what, stages }) = rule(module, function, inst)
            && !stages.contains(stage)
            && !refused.contains(&what)
        {
            refused.push(what);
            reports
                .error(span, format!("{what} cannot be used in a {stage} shader"))
                .note(Span::NONE, format!("only {stages} shaders can"));
        }
    }
    if matches!(stage, Amplification | Intersection) {
        check_payloads(module, function, stage, reports);
    }
    Ok(false)
}

/// A shader has one variable for what it hands on: the payload of a mesh shader, or the attributes of a hit.
fn check_payloads(module: &Module, function: &Function, stage: Stage, reports: &mut Reports) {
    let is_payload = |value: &&Value| matches!(**value, Value::Global(id) if matches!(module.globals[id].space, Space::TaskPayload | Space::HitAttribute));
    let order = function.order();
    let mut uses = order.iter().flat_map(|&inst| {
        function
            .operands(inst)
            .iter()
            .filter(is_payload)
            .map(move |payload| (payload, function.insts[inst].origin.span))
    });
    if let Some((first, first_span)) = uses.next()
        && let Some((_, span)) = uses.find(|(other, _)| *other != first)
    {
        let message = match stage {
            Amplification => "an amplification shader can send only one type of payload",
            _ => "an intersection shader can report only one type of attributes",
        };
        reports.error(span, message).note(first_span, "another type is used here");
    }
}

fn rule(module: &Module, function: &Function, inst: InstId) -> Option<Rule> {
    let rule = |what, stages| Some(Rule { what, stages });
    let only = |stages: &[Stage]| StageSet::of(stages);
    match function.insts[inst].op {
        Op::Access | Op::Load | Op::Store | Op::Atomic(_) => match function.operand(inst, 0) {
            Value::Global(global) => variable_rule(module, &module.globals[global]),
            _ => None,
        },
        Op::Descriptor(global) => variable_rule(module, &module.globals[global]),
        Op::Image(image) if image.takes_derivatives() => {
            rule("a level of detail that comes from derivatives", PIXEL.union(GROUPS))
        }
        Op::Discard => rule("`discard` and `clip`", PIXEL),
        Op::Interpolate(_) => rule("evaluating an attribute", PIXEL),
        Op::Derivative(_) => rule("derivatives", PIXEL.union(GROUPS)),
        Op::IsHelper => rule("`IsHelperLane`", PIXEL),
        Op::Barrier(Barrier { scope: MemoryScope::Workgroup, .. }) => rule("a group barrier", GROUPS),
        Op::Barrier(Barrier { waits: true, .. }) => rule("a group barrier", GROUPS.union(only(&[Hull]))),
        Op::Command(Command::EmitVertex { .. } | Command::EndPrimitive { .. }) => rule("a stream", only(&[Geometry])),
        Op::Command(Command::SetMeshOutputs) => rule("`SetMeshOutputCounts`", only(&[Mesh])),
        Op::Command(Command::TraceRay) => rule("`TraceRay`", only(&[RayGeneration, ClosestHit, Miss])),
        Op::Command(Command::CallShader) => rule("`CallShader`", only(&[RayGeneration, ClosestHit, Miss, Callable])),
        Op::Command(Command::ReportHit) => rule("`ReportHit`", only(&[Intersection])),
        Op::Terminate(Terminator::DispatchMesh) => rule("`DispatchMesh`", only(&[Amplification])),
        Op::Terminate(Terminator::IgnoreHit) => rule("`IgnoreHit`", only(&[AnyHit])),
        Op::Terminate(Terminator::AcceptHitAndEndSearch) => rule("`AcceptHitAndEndSearch`", only(&[AnyHit])),
        _ => None,
    }
}

fn variable_rule(module: &Module, global: &Global) -> Option<Rule> {
    use BuiltIn::*;
    let rule = |what, stages| Some(Rule { what, stages });
    match &global.space {
        Space::Workgroup => rule("`groupshared` memory", GROUPS),
        Space::Input(StageVariable { builtin: Some(builtin), .. }) => match builtin {
            LaunchIdKHR | LaunchSizeKHR => rule("the rays' dispatch", RAY_TRACING),
            WorldRayOriginKHR | WorldRayDirectionKHR | RayTminKHR | RayTmaxKHR | IncomingRayFlagsKHR => {
                rule("the current ray", RAYS)
            }
            ObjectRayOriginKHR
            | ObjectRayDirectionKHR
            | ObjectToWorldKHR
            | WorldToObjectKHR
            | InstanceId
            | InstanceCustomIndexKHR
            | RayGeometryIndexKHR => rule("the object that a ray hit", HITS),
            HitKindKHR => rule("`HitKind`", StageSet::of(&[AnyHit, ClosestHit])),
            PrimitiveId => rule("the primitive's index", HITS.union(StageSet::of(&[Hull, Domain, Geometry, Fragment]))),
            NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId | LocalInvocationIndex
            | NumSubgroups | SubgroupId => rule("a thread group's numbers", GROUPS),
            FragCoord | FrontFacing | HelperInvocation | PointCoord | SampleId | SamplePosition => {
                rule("a pixel's built-in", PIXEL)
            }
            _ => None,
        },
        Space::Resource(descriptor) if descriptor.place == crate::gpu::resource::DescriptorPlace::ShaderRecord => {
            rule("a shader record", RAY_TRACING)
        }
        Space::Resource(_) => match module.types.as_handle(module.types.innermost(global.ty))? {
            Handle::Image { kind, .. } if kind.dimension == Dimension::Subpass => rule("a subpass input", PIXEL),
            _ => None,
        },
        _ => None,
    }
}

fn check_atomic(module: &Module, function: &Function, inst: InstId, op: AtomicOp, reports: &mut Reports) {
    let data = &function.insts[inst];
    let is_shared = match function.root(function.operand(inst, 0)) {
        Value::Global(global) => matches!(module.globals[global].space, Space::Workgroup | Space::TaskPayload),
        Value::Inst(root) => match module.types.as_handle(module.value_type(function, function.operand(root, 0))) {
            Some(Handle::Buffer { kind, .. }) => BufferKind::is_writable(kind),
            Some(Handle::Image { kind, .. }) => kind.access != Access::Read,
            _ => true,
        },
        _ => false,
    };
    let kind = data.ty.lane_kind();
    let is_for_floats = matches!(op, AtomicOp::Add | AtomicOp::Min | AtomicOp::Max | AtomicOp::Exchange);
    if !is_shared {
        reports.error(
            data.origin.span,
            "an atomic operation needs a place in a writable resource or in `groupshared` memory",
        );
    } else if kind.is_float() && !is_for_floats {
        reports
            .error(data.origin.span, "Vulkan has no such atomic operation on a float")
            .help("declare the memory as `uint`");
    }
}
