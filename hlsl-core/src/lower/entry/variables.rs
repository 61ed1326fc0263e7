//! Declares the stage variables of an entry point as IR globals, with their decorations.

use spirv::{BuiltIn, Decoration};

use crate::base::handle::Handle;
use crate::base::order::Order;
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::gpu::number::NumberKind;
use crate::gpu::raw::RawDecoration;
use crate::interface::stage_io::{EntryPoint, Flow, Mapping, Place, Rate, Storage, Variable};
use crate::ir::{self, Adjustment, Port, Space, StageVariable, Wiring};
use crate::language::types::{Scalar, Type, TypeKind};
use crate::lower::Context;

pub(super) struct Variables {
    /// The global of each variable, in the order of the interface's handles.
    ports: Vec<Port>,
    /// Those that stay in the module whether it uses them or not.
    pub kept: Vec<ir::GlobalId>,
}

impl Variables {
    pub fn declare(context: &mut Context<'_>, module: &mut ir::Module, entry_point: &EntryPoint) -> Self {
        let mut variables = Self { ports: Vec::new(), kept: Vec::new() };
        let mut builtins: Vec<(&Variable, ir::GlobalId)> = Vec::new();
        for (_, variable) in entry_point.variables.iter() {
            let is_same = |other: &Variable| (other.flow, other.builtin()) == (variable.flow, variable.builtin());
            let id = builtins.iter().find(|(other, _)| is_same(other)).map(|&(_, id)| id).unwrap_or_else(|| {
                let id = declare(context, module, variable);
                builtins.extend(variable.builtin().map(|_| (variable, id)));
                // The next stage may read an output that nothing is written to.
                if context.options.preserve_interface
                    || (variable.flow == Flow::Out && feeds_a_stage(variable, entry_point))
                {
                    variables.kept.push(id);
                    module.globals[id].keep = true;
                }
                id
            });
            module.globals[id].precise |= variable.precise;
            module.requirements.capabilities.extend(&variable.requirements.capabilities);
            module.requirements.extensions.extend_from_slice(&variable.requirements.extensions);
            let packed_at = match variable.place {
                Place::Builtin { storage: Storage::Array(..), offset, .. } => Some(offset),
                _ => None,
            };
            let adjustment = adjustment(context, module, variable, entry_point.stage);
            if let (Adjustment::Subtract(base), true) = (adjustment, context.options.preserve_interface) {
                variables.kept.push(base);
            }
            variables.ports.push(Port { global: id, packed_at, adjustment });
        }
        variables.kept.order();
        variables.kept.dedup();
        variables
    }

    pub fn wiring(&self, mapping: &Mapping) -> Wiring {
        match mapping {
            Mapping::Variable(id) => Wiring::Port(self.ports[id.index()]),
            Mapping::Parts(parts) => Wiring::Parts(parts.iter().map(|part| self.wiring(part)).collect()),
            Mapping::Nowhere => Wiring::Nowhere,
        }
    }
}

fn feeds_a_stage(output: &Variable, entry_point: &EntryPoint) -> bool {
    entry_point.stage == Stage::Mesh || (output.location().is_some() && entry_point.stage != Stage::Fragment)
}

fn declare(context: &mut Context<'_>, module: &mut ir::Module, variable: &Variable) -> ir::GlobalId {
    let mut ty = match variable.place {
        Place::Location { .. } => stored_type(context, module, variable.ty),
        Place::Builtin { storage: Storage::Lanes(kind, lanes), .. } => ir::Type::vector(kind, lanes),
        Place::Builtin { storage: Storage::Array(kind, length), .. } => {
            module.types.array(ir::Type::scalar(kind), Some(length))
        }
    };
    if let Rate::Vertex(length) | Rate::Primitive(length) = variable.rate {
        ty = module.types.array(ty, Some(length));
    }
    let decorations = decorations(context, variable);
    let spelling = variable.semantic.as_ref().map(|semantic| &semantic.spelling);
    let semantic = spelling.filter(|_| context.options.stage_io.reflect).cloned();
    if let (Flow::In, Some(builtin), [], None) = (variable.flow, variable.builtin(), &decorations[..], &semantic) {
        return builtin_input(module, builtin, ty, variable.span);
    }
    let described = StageVariable { builtin: variable.builtin(), inherits_flat: variable.inherits_flat, semantic };
    let (prefix, space) = match variable.flow {
        Flow::In => ("in", Space::Input(described)),
        Flow::Out => ("out", Space::Output(described)),
    };
    // Engines that reflect on DXC's modules find the semantic of a vertex input in this name.
    let name = format!("{prefix}.var.{}", spelling.unwrap_or(&variable.name));
    module.globals.push(ir::Global { decorations, ..ir::Global::new(name, variable.span, ty, space) })
}

/// The one input that intrinsics and all entry points share for a built-in.
fn builtin_input(module: &mut ir::Module, builtin: BuiltIn, ty: ir::Type, span: Span) -> ir::GlobalId {
    match ir::Builder::new(module, ir::Function { span, ..Default::default() }).builtin_input(builtin, ty) {
        ir::Value::Global(id) => id,
        _ => unreachable!("a built-in is a global"),
    }
}

/// Between stages a `bool` is a `uint`.
fn stored_type(context: &mut Context<'_>, module: &mut ir::Module, ty: Type) -> ir::Type {
    if let TypeKind::Array { element, length } = context.program.types.kind(ty) {
        let element = stored_type(context, module, element);
        return module.types.array(element, length);
    }
    match ty.numeric() {
        Some(numeric) if numeric.scalar.kind() == NumberKind::Bool => {
            context.ty(module, Type::new(Scalar::Uint, numeric.shape))
        }
        _ => context.ty(module, ty),
    }
}

fn decorations(context: &Context<'_>, variable: &Variable) -> Vec<RawDecoration> {
    let (location, blend_index) = match variable.place {
        Place::Location { location, blend_index, .. } => (Some(location), blend_index),
        Place::Builtin { .. } => (None, None),
    };
    let is_located = location.is_some();
    let is_sampled = is_located
        || matches!(
            variable.builtin(),
            Some(BuiltIn::FragCoord | BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR)
        );
    let is_relaxed = context.program.types.first_scalar(variable.ty).is_some_and(|scalar| scalar.is_min_precision());
    let interpolation = variable.interpolation;
    let flags = [
        (Decoration::Flat, is_located && interpolation.flat),
        (Decoration::NoPerspective, is_located && interpolation.no_perspective),
        (Decoration::Centroid, is_sampled && interpolation.centroid && !interpolation.sample),
        (Decoration::Sample, is_sampled && interpolation.sample),
        (Decoration::RelaxedPrecision, is_located && is_relaxed),
        (Decoration::Patch, variable.rate == Rate::Patch),
        (Decoration::PerPrimitiveEXT, matches!(variable.rate, Rate::Primitive(_) | Rate::PrimitiveInput)),
    ];
    let numbers =
        [(Decoration::Location, location), (Decoration::Index, blend_index), (Decoration::Stream, variable.stream)];
    let numbers = numbers.into_iter().filter_map(|(decoration, number)| Some((decoration, vec![number?])));
    let flags = flags.into_iter().filter(|&(_, is_set)| is_set).map(|(decoration, _)| (decoration, Vec::new()));
    let is_given = |decoration| variable.decorations.iter().any(|given| given.decoration == decoration);
    let own = numbers.chain(flags).filter(|(decoration, _)| !is_given(*decoration));
    own.map(|(decoration, literals)| RawDecoration { decoration, literals })
        .chain(variable.decorations.iter().cloned())
        .collect()
}

fn adjustment(context: &Context<'_>, module: &mut ir::Module, variable: &Variable, stage: Stage) -> Adjustment {
    let options = &context.options.stage_io;
    let mut subtract = |base| Adjustment::Subtract(builtin_input(module, base, ir::Type::U32, variable.span));
    match variable.builtin() {
        Some(BuiltIn::Position) if options.invert_y && variable.flow == Flow::Out && stage != Stage::Hull => {
            Adjustment::NegateY
        }
        Some(BuiltIn::FragCoord) if options.dx_position_w => Adjustment::ReciprocalW,
        Some(BuiltIn::VertexIndex) if options.nonzero_base_vertex => subtract(BuiltIn::BaseVertex),
        Some(BuiltIn::InstanceIndex) if options.nonzero_base_instance => subtract(BuiltIn::BaseInstance),
        _ => Adjustment::None,
    }
}
