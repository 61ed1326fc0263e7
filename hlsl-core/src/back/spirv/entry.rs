//! Declares an entry point: its interface, its modes, and what its stage adds to the built-ins that it uses.

use rspirv::dr::Operand;
use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass, Word};

use super::raw::takes_ids;
use super::requirements::Version;
use super::types::Declarations;
use super::variables::Variables;
use super::writer::{ids, with_literals};
use super::{reconvergence, tables};
use crate::base::diagnostic::Reports;
use crate::base::stage::Stage;
use crate::gpu::number::NumberKind;
use crate::gpu::raw;
use crate::ir::{EntryPoint, Extent, Global, Space, Type};
use crate::options::{Denormals, Options};

/// The decorations that stages have added. Entry points may share a built-in.
pub(super) type Added = FxHashSet<(Word, Decoration)>;

pub(super) fn declare(
    out: &mut Declarations,
    variables: &mut Variables,
    added: &mut Added,
    options: &Options,
    entry: &EntryPoint,
    function: Word,
    reports: &mut Reports,
) {
    for &global in &entry.kept_variables {
        variables.used(out, global);
    }
    let name = out.writer.text(Op::EntryPoint, &entry.name);
    let mut operands =
        vec![Operand::ExecutionModel(tables::execution_model(entry.stage).0), Operand::IdRef(function), name];
    for id in variables.take_used() {
        let (global, variable) = (&out.ir.globals[id], variables.get(out, id));
        let is_stage_variable = matches!(variable.class, StorageClass::Input | StorageClass::Output);
        if is_stage_variable
            || (out.requirements.version >= Version::V1_4 && !matches!(global.space, Space::Specialization { .. }))
        {
            operands.push(Operand::IdRef(variable.id));
        }
        if let Some(decoration) = adapt_builtin(out, options, global, entry.stage)
            && !global.decorations.iter().any(|raw| raw.decoration == decoration)
            && added.insert((variable.id, decoration))
        {
            out.writer.decorate(variable.id, decoration, &[]);
        }
    }
    if operands.len() + entry.name.len() / 4 >= super::writer::LONGEST_INSTRUCTION {
        out.writer.too_long = Some(Op::EntryPoint);
    }
    let instruction = out.writer.statement(Op::EntryPoint, operands);
    out.writer.module.entry_points.push(instruction);

    out.requirements.span = out.ir.functions[entry.function].span;
    let mut modes = entry.modes.clone();
    modes.extend(entry.workgroup_size.and_then(|size| workgroup_size(out, variables, size, function)));
    let mut add = |mode, literals: &[u32]| modes.push(raw::ExecutionMode { mode, literals: literals.into() });
    if entry.stage == Stage::Fragment {
        add(ExecutionMode::OriginUpperLeft, &[]);
    }
    if options.maximal_reconvergence {
        add(ExecutionMode::MaximallyReconvergesKHR, &[]);
    }
    if options.ieee_strict {
        add(ExecutionMode::SignedZeroInfNanPreserve, &[32]);
    }
    match options.denormals {
        Denormals::Any => {}
        Denormals::Preserve => add(ExecutionMode::DenormPreserve, &[32]),
        Denormals::FlushToZero => add(ExecutionMode::DenormFlushToZero, &[32]),
    }
    reconvergence::drop_if_forbidden(&mut modes, out.ir, entry, reports);
    for (index, mode) in modes.iter().enumerate() {
        if !modes[..index].contains(mode) {
            declare_mode(out, function, mode);
        }
    }
}

fn declare_mode(out: &mut Declarations, function: Word, raw::ExecutionMode { mode, literals }: &raw::ExecutionMode) {
    out.requirements.capabilities(tables::capabilities_of_mode(*mode));
    out.requirements.one_of(Operand::ExecutionMode(*mode).required_capabilities(), mode);
    if let Some(extension) = tables::extension_of_mode(*mode) {
        out.requirements.extension(extension);
    }
    let first = vec![Operand::IdRef(function), Operand::ExecutionMode(*mode)];
    let instruction = if !literals.is_empty() && takes_ids(&first[1].additional_operands()) {
        out.requirements.at_least(Version::V1_3, "an execution mode that takes ids");
        let constants: Vec<_> = literals.iter().map(|&value| out.u32(value)).collect();
        out.writer.statement(Op::ExecutionModeId, [first, ids(&constants)].concat())
    } else {
        out.writer.statement(Op::ExecutionMode, with_literals(first, literals))
    };
    out.writer.module.execution_modes.push(instruction);
}

/// Requires what a built-in needs in `stage`, and gives the decoration that it needs there.
fn adapt_builtin(out: &mut Declarations, options: &Options, global: &Global, stage: Stage) -> Option<Decoration> {
    let (Space::Input(variable) | Space::Output(variable)) = &global.space else { return None };
    let builtin = variable.builtin?;
    out.requirements.span = global.span;
    match (tables::capabilities_of_builtin(builtin, stage), out.requirements.version >= Version::V1_5) {
        ([Capability::ShaderViewportIndexLayerEXT], true) => out.requirements.capability(Capability::ShaderLayer),
        ([_, Capability::ShaderViewportIndexLayerEXT], true) => {
            out.requirements.capabilities(&[Capability::MultiViewport, Capability::ShaderViewportIndex]);
        }
        (capabilities, _) => out.requirements.capabilities(capabilities),
    }
    let is_integer = out.ir.types.first_lanes(global.ty).is_some_and(|lanes| lanes.lane_kind().is_integer());
    if is_volatile(builtin, stage, out.requirements.version) {
        (!options.vulkan_memory_model).then_some(Decoration::Volatile)
    } else {
        (stage == Stage::Fragment && is_integer && matches!(global.space, Space::Input(_))).then_some(Decoration::Flat)
    }
}

/// Whether a built-in's value can change while `stage` runs.
pub(super) fn is_volatile(builtin: BuiltIn, stage: Stage, version: Version) -> bool {
    use BuiltIn::*;
    match builtin {
        HelperInvocation => version >= Version::V1_6,
        RayTmaxKHR => stage == Stage::Intersection,
        SubgroupSize
        | SubgroupLocalInvocationId
        | SubgroupEqMask
        | SubgroupGeMask
        | SubgroupGtMask
        | SubgroupLeMask
        | SubgroupLtMask => tables::execution_model(stage).1 == Capability::RayTracingKHR && stage != Stage::AnyHit,
        _ => false,
    }
}

/// Declares a size that is specialized, and gives the `LocalSize` mode if one is still needed.
fn workgroup_size(
    out: &mut Declarations,
    variables: &mut Variables,
    size: [Extent; 3],
    function: Word,
) -> Option<raw::ExecutionMode> {
    let defaults = size.map(|extent| match extent {
        Extent::Fixed(size) => size,
        Extent::Specialized(global) => match out.ir.globals[global].space {
            Space::Specialization { default, .. } => (default.bits as u32).max(1),
            _ => 1,
        },
    });
    let mode = raw::ExecutionMode { mode: ExecutionMode::LocalSize, literals: defaults.into() };
    if size.iter().all(|extent| matches!(extent, Extent::Fixed(_))) {
        return Some(mode);
    }
    let extents = size.map(|extent| match extent {
        Extent::Fixed(size) => out.u32(size),
        Extent::Specialized(global) if out.ir.globals[global].ty == Type::U32 => variables.get(out, global).id,
        Extent::Specialized(global) => {
            let (signed, zero, ty) = (variables.get(out, global).id, out.u32(0), out.ty(Type::U32));
            out.writer.intern(Op::SpecConstantOp, Some(ty), &[Op::IAdd as Word, signed, zero])
        }
    });
    // The built-in serves before Vulkan 1.3, but it sets the size of every entry point.
    if out.requirements.version < Version::V1_6 && out.ir.entry_points.len() == 1 {
        let ty = out.ty(Type::vector(NumberKind::U32, 3));
        let size = out.writer.declare(Op::SpecConstantComposite, Some(ty), ids(&extents));
        out.writer.decorate(size, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
        return Some(mode);
    }
    out.requirements.at_least(Version::V1_6, "a specialized `numthreads` in a library");
    let operands =
        [vec![Operand::IdRef(function), Operand::ExecutionMode(ExecutionMode::LocalSizeId)], ids(&extents)].concat();
    let instruction = out.writer.statement(Op::ExecutionModeId, operands);
    out.writer.module.execution_modes.push(instruction);
    None
}
