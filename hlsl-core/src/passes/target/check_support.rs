//! Reports what wgpu cannot do at all, and what naga would drop without a word.

use spirv::{BuiltIn, ExecutionMode, ImageFormat};

use crate::base::diagnostic::Reports;
use crate::base::stage::Stage;
use crate::gpu::operation::{Command, ImageQuery, Wave};
use crate::gpu::resource::{Access, Dimension, TextureKind};
use crate::ir::{
    AtomicOp, EntryPoint, Extent, Function, Global, GlobalId, Handle, ImageOp, ImageOpKind, ImageOperand, InstId,
    Module, Op, Space, Value,
};
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let entry = &context.module.entry_points[context.entry_index()];
    check(context.module, &context.function, entry, context.reports);
    Ok(false)
}

fn check(module: &Module, function: &Function, entry: &EntryPoint, reports: &mut Reports) {
    let mut lacks = |span, what: &str| _ = reports.error(span, format!("wgpu has no {what}"));
    if let Some(what) = of_entry_point(entry) {
        return lacks(function.span, &what);
    }
    let kept = module.globals.iter().filter(|(_, global)| global.keep && matches!(global.space, Space::Resource(_)));
    let mut globals: Vec<_> = function
        .used_globals()
        .into_iter()
        .chain(entry.kept_variables.iter().copied())
        .chain(kept.map(|(id, _)| id))
        .collect();
    globals.sort();
    globals.dedup();
    let is_position = |&id: &GlobalId| matches!(&module.globals[id].space, Space::Output(it) if it.builtin == Some(BuiltIn::Position));
    if entry.stage == Stage::Vertex && !globals.iter().any(is_position) {
        lacks(function.span, "later stage that could give a position, so a vertex shader must write `SV_Position`");
    }
    let mut has_every_global = true;
    for global in globals.into_iter().map(|id| &module.globals[id]) {
        has_every_global &= of_global(module, global).inspect(|what| lacks(global.span, what)).is_none();
    }
    // The uses of a refused variable would only be refused again.
    if !has_every_global {
        return;
    }
    for inst in function.order() {
        of_instruction(module, function, inst).inspect(|what| lacks(function.insts[inst].origin.span, what));
    }
}

fn of_entry_point(entry: &EntryPoint) -> Option<String> {
    use ExecutionMode::*;
    let is_known = |mode| {
        matches!(
            mode,
            EarlyFragmentTests | DepthUnchanged | DepthGreater | DepthLess | DepthReplacing | OriginUpperLeft
        )
    };
    match entry.stage {
        Stage::Hull | Stage::Domain => Some("tessellation".into()),
        Stage::Geometry => Some("geometry shaders".into()),
        Stage::Vertex | Stage::Fragment | Stage::Compute => {
            let is_specialized =
                entry.workgroup_size.iter().flatten().any(|extent| matches!(extent, Extent::Specialized(_)));
            let mode =
                entry.modes.iter().find(|it| !is_known(it.mode)).map(|it| format!("execution mode `{:?}`", it.mode));
            mode.or(
                is_specialized.then(|| "way to take a workgroup size from a specialization constant in SPIR-V".into())
            )
        }
        other => Some(format!("way to take {other} shaders from SPIR-V")),
    }
}

fn of_global(module: &Module, global: &Global) -> Option<String> {
    use BuiltIn::*;
    let is_array = module.types.is_aggregate(global.ty);
    let what = match &global.space {
        _ if global.decorations.iter().any(|raw| raw.decoration == spirv::Decoration::PerVertexKHR) => {
            "way to take `GetAttributeAtVertex` from SPIR-V"
        }
        Space::Input(variable) | Space::Output(variable) => match variable.builtin? {
            Position | FragCoord | FragDepth | FrontFacing | PrimitiveId | SampleId | PointSize | VertexIndex
            | InstanceIndex | ViewIndex => return None,
            GlobalInvocationId | LocalInvocationId | LocalInvocationIndex | WorkgroupId | NumWorkgroups => return None,
            NumSubgroups
            | SubgroupId
            | SubgroupSize
            | SubgroupLocalInvocationId
            | BaryCoordKHR
            | BaryCoordNoPerspKHR => return None,
            ClipDistance if matches!(global.space, Space::Output(_)) => return None,
            other => return Some(format!("built-in `{other:?}` for this stage")),
        },
        Space::Specialization { id: 0x1_0000.., .. } => "constant ids above 65,535",
        Space::Resource(descriptor) => match module.types.as_handle(module.types.innermost(global.ty))? {
            Handle::Image { kind, .. } => of_image(kind, descriptor.format, is_array)?,
            Handle::Buffer { .. } if is_array => "way to take an array of buffers from SPIR-V",
            Handle::AccelerationStructure | Handle::RayQuery => "way to take ray queries from SPIR-V",
            Handle::Buffer { .. } | Handle::Sampler => return None,
        },
        _ => return None,
    };
    Some(what.into())
}

fn of_image(kind: TextureKind, format: ImageFormat, is_array: bool) -> Option<&'static str> {
    let is_storage = kind.access != Access::Read;
    Some(match kind.dimension {
        Dimension::Buffer => "texel buffers; use a structured buffer",
        Dimension::Subpass => "subpass inputs; load from a texture",
        Dimension::D1 if kind.arrayed => "one-dimensional array textures",
        _ if kind.combined => "combined image samplers; declare a texture and a sampler",
        _ if kind.access == Access::RasterizerOrdered => "rasterizer-ordered views",
        _ if is_storage && format == ImageFormat::Unknown => {
            "storage textures without a format; state one with `vk::image_format`"
        }
        _ if is_storage && kind.multisampled => "multisampled storage textures",
        _ if is_storage && is_array => "way to take an array of storage textures from SPIR-V",
        _ => return None,
    })
}

fn of_instruction(module: &Module, function: &Function, inst: InstId) -> Option<String> {
    let operands = function.operands(inst);
    let what = match function.insts[inst].op {
        Op::Image(image) => of_image_operation(module, function, inst, image)?,
        Op::TexelPointer => "way to take atomic operations on a texture from SPIR-V",
        Op::Atomic(AtomicOp::SignedMin | AtomicOp::SignedMax) => "signed minimum or maximum on a byte-address buffer",
        Op::Atomic(_) if is_in_vector(module, function, operands[0]) => {
            "atomic operations on a component of a vector or matrix"
        }
        Op::Atomic(_)
            if function.insts[inst].ty.lane_kind().is_float()
                && matches!(function.root(operands[0]), Value::Global(_)) =>
        {
            "atomic operations on a `groupshared` float"
        }
        Op::Dereference { .. } => "buffer addresses",
        Op::Interpolate(_) => "way to evaluate an attribute at another place",
        Op::IsHelper => "`IsHelperLane`",
        Op::Printf(_) => "`printf`",
        Op::Inline(_) => "inline SPIR-V",
        Op::Command(Command::DebugBreak) => "`DebugBreak`",
        Op::Wave(Wave::AllEqual) => "`WaveActiveAllEqual`",
        Op::Wave(Wave::IsFirstLane) => "`WaveIsFirstLane`",
        Op::Wave(Wave::CountBits(_)) => "way to count bits across a wave; use `WaveActiveSum` or `WavePrefixSum`",
        Op::Extract(_) | Op::Shuffle(_) | Op::Convert | Op::Bitcast
            if takes_layers(module, function, inst, operands[0]) =>
        {
            "way to take a texture's number of layers from SPIR-V"
        }
        _ => return None,
    };
    Some(what.into())
}

fn is_in_vector(module: &Module, function: &Function, pointer: Value) -> bool {
    let Some((Op::Access, access)) = function.definition(pointer) else { return false };
    let whole = function.operand(access, 0);
    let ty = module.value_type(function, whole);
    if matches!(whole, Value::Inst(_)) { module.types.pointee(ty) } else { ty }.is_vector()
}

/// naga gives the size of an array texture without its last lane.
fn takes_layers(module: &Module, function: &Function, user: InstId, size: Value) -> bool {
    let Some((Op::ImageQuery(ImageQuery::Size | ImageQuery::SizeOfLevel), query)) = function.definition(size) else {
        return false;
    };
    let handle = module.types.as_handle(module.value_type(function, function.operand(query, 0)));
    let last = function.insts[query].ty.lane_count() - 1;
    let is_used = match function.insts[user].op {
        Op::Extract(lane) => lane == u32::from(last),
        _ => true,
    };
    is_used && matches!(handle, Some(Handle::Image { kind, .. }) if kind.arrayed)
}

fn of_image_operation(module: &Module, function: &Function, inst: InstId, image: ImageOp) -> Option<&'static str> {
    use ImageOperand::*;
    let given = |operand| image.operands.position(operand).map(|position| function.operand(inst, position));
    let is_zero = |value| module.constants.splat(value).is_some_and(|number| number.as_f64() == 0.0);
    let is_in_array =
        |value| function.definition(value).is_some_and(|(_, descriptor)| !function.operands(descriptor).is_empty());
    let has_other_level = given(Lod).is_some_and(|lod| !is_zero(lod)) || given(Bias).or(given(GradientX)).is_some();
    let texture = module.types.as_handle(module.value_type(function, function.operand(inst, 0)));
    let has_integers = matches!(texture, Some(Handle::Image { texel, .. }) if !texel.is_float());
    Some(match image.kind {
        ImageOpKind::Load if is_in_array(function.operand(inst, 0)) => {
            "way to take a `Load` from an array of textures from SPIR-V; sample it"
        }
        ImageOpKind::QueryLod => "way to ask which level would be sampled",
        ImageOpKind::Sample if has_integers => "way to sample a texture of integers; use `Load`",
        _ if given(Compare).is_some() && has_integers => "way to compare against a texture of integers",
        _ if given(MinLod).is_some() => "clamp on the level of detail",
        _ if given(Offsets).is_some() || given(Offset).is_some_and(|it| !matches!(it, Value::Constant(_))) => {
            "offsets but a single constant one"
        }
        _ if given(Compare).is_some() && has_other_level => {
            "comparing sample with a bias, gradients or a level other than 0"
        }
        _ if given(Compare).and(given(Sampler)).is_some_and(is_in_array) => {
            "way to take an array of comparison samplers from SPIR-V"
        }
        _ => return None,
    })
}
