//! Decides, for each stage, what the parameters and the result of an entry point stand for.
//!
//! A function goes in, and a [`Call`] with an [`Argument`] for each parameter comes out. Ordinary parameters are
//! flattened into variables. Patches and ray payloads are handled here, and the special parameters of geometry and mesh
//! shaders in their own modules.

use spirv::BuiltIn;

use super::flatten::{Flattener, Item, Site};
use super::geometry::Geometry;
use super::modes::{self, MAX_CONTROL_POINTS};
use super::system_values::{Meaning, Point, SYSTEM_VALUES, meaning_at};
use super::{Argument, Call, Mapping, Rate, SharedData, mesh};
use crate::base::diagnostic::Lint;
use crate::base::stage::Stage;
use crate::front::typed::{FunctionId, Parameter, ParameterRole};
use crate::gpu::raw::ExecutionMode;
use crate::language::types::{Direction, Object, Type};

/// The call of the entry point, and for a hull shader also the call of its patch-constant function.
pub(super) fn calls(
    flattener: &mut Flattener<'_>,
    id: FunctionId,
    modes: &mut Vec<ExecutionMode>,
) -> (Call, Option<Call>) {
    let plain = |input, output: Option<Point>| Sites {
        input: Site::new(input, if input == Point::DomainIn { Rate::Patch } else { Rate::Invocation }),
        output: output.map(|output| Site::new(output, Rate::Invocation)),
    };
    let function = &flattener.program.functions[id];
    let call = match flattener.stage {
        Stage::Vertex => call(flattener, id, plain(Point::VertexIn, Some(Point::VertexOut)), &mut |_, _| None),
        Stage::Fragment => call(flattener, id, plain(Point::PixelIn, Some(Point::PixelOut)), &mut |_, _| None),
        Stage::Compute => call(flattener, id, plain(Point::ComputeIn, None), &mut |_, _| None),
        Stage::Amplification => call(flattener, id, plain(Point::AmplificationIn, None), &mut |_, _| None),
        Stage::Hull => return hull(flattener, id),
        Stage::Domain => {
            call(flattener, id, plain(Point::DomainIn, Some(Point::DomainOut)), &mut |flattener, parameter| {
                let patch = patch_of(flattener, parameter).filter(|patch| patch.is_output)?;
                Some(Argument::Vertices {
                    vertex: vertices(flattener, parameter, patch, Point::DomainPointIn),
                    count: patch.length,
                })
            })
        }
        Stage::Geometry => {
            let mut geometry = Geometry::new(flattener, function);
            let call = call(flattener, id, plain(Point::GeometryIn, None), &mut |flattener, it| {
                geometry.argument(flattener, it)
            });
            geometry.add_modes(flattener, function, modes);
            call
        }
        Stage::Mesh => {
            let mut outputs = mesh::Outputs::new(flattener, function);
            let call =
                call(flattener, id, plain(Point::MeshIn, None), &mut |flattener, it| outputs.argument(flattener, it));
            outputs.add_modes(flattener, function, modes);
            call
        }
        _ => ray_call(flattener, id),
    };
    (call, None)
}

/// Where a stage's ordinary inputs and outputs stand. `output` is `None` if the stage has no ordinary outputs.
#[derive(Clone, Copy)]
struct Sites {
    input: Site,
    output: Option<Site>,
}

/// Gives the argument for a parameter that is special to one stage, or `None` for an ordinary parameter.
type SpecialArgument<'a> = &'a mut dyn FnMut(&mut Flattener<'_>, &Parameter) -> Option<Argument>;

pub(super) fn item(parameter: &Parameter, ty: Type) -> Item<'_> {
    Item { name: &parameter.name, span: parameter.span, ty, attributes: &parameter.attributes }
}

fn call(flattener: &mut Flattener<'_>, id: FunctionId, sites: Sites, special: SpecialArgument<'_>) -> Call {
    let function = &flattener.program.functions[id];
    let mut arguments = Vec::new();
    for parameter in &function.parameters {
        arguments.push(match (special(flattener, parameter), parameter.role) {
            (Some(argument), _) => argument,
            (None, ParameterRole::Uniform(Some(global))) => Argument::Uniform(global),
            (None, ParameterRole::Plain | ParameterRole::Uniform(None)) => {
                let is_input = parameter.direction != Direction::Out;
                let input = is_input.then(|| flattener.flatten(item(parameter, parameter.ty), sites.input));
                Argument::Plain { input, output: (parameter.direction != Direction::In).then_some(Mapping::Nowhere) }
            }
            (None, _) => {
                let message =
                    format!("`{}` has a modifier that means nothing in {} shaders", parameter.name, flattener.stage);
                flattener.reports.error(parameter.span, message);
                Argument::Plain { input: None, output: None }
            }
        });
    }
    let attributes = &function.result_attributes;
    let result = Item { name: &function.name, span: function.span, ty: function.result, attributes };
    let result = (function.result != Type::VOID).then(|| output(flattener, result, sites.output));
    for (parameter, argument) in function.parameters.iter().zip(&mut arguments) {
        if let Argument::Plain { output: Some(mapping), .. } = argument {
            *mapping = output(flattener, item(parameter, parameter.ty), sites.output);
        }
    }
    Call { function: id, arguments, result }
}

fn output(flattener: &mut Flattener<'_>, item: Item<'_>, site: Option<Site>) -> Mapping {
    if let Some(site) = site {
        return flattener.flatten(item, site);
    }
    let help = match flattener.stage {
        Stage::Geometry => "its outputs go through a stream, such as `inout TriangleStream<Vertex> stream`",
        Stage::Mesh => "its outputs are arrays, such as `out vertices Vertex vertices[64]`",
        _ => "write to a buffer or a texture instead",
    };
    let message = format!("{} shaders have no result and no plain `out` parameter", flattener.stage);
    flattener.reports.error(item.span, message).help(help);
    Mapping::Nowhere
}

/// The type of an `InputPatch` or `OutputPatch` parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Patch {
    is_output: bool,
    element: Type,
    length: u32,
}

fn patch_of(flattener: &Flattener<'_>, parameter: &Parameter) -> Option<Patch> {
    let Object::Patch { is_output, element, length } = flattener.program.types.as_object(parameter.ty)? else {
        return None;
    };
    Some(Patch { is_output, element, length })
}

fn vertices(flattener: &mut Flattener<'_>, parameter: &Parameter, patch: Patch, point: Point) -> Mapping {
    if !(1..=MAX_CONTROL_POINTS).contains(&patch.length) {
        flattener.reports.error(parameter.span, format!("a patch has from 1 to {MAX_CONTROL_POINTS} control points"));
    }
    flattener.flatten(item(parameter, patch.element), Site::new(point, Rate::Vertex(patch.length)))
}

fn hull(flattener: &mut Flattener<'_>, id: FunctionId) -> (Call, Option<Call>) {
    let function = &flattener.program.functions[id];
    let length = function.entry.output_control_points.map_or(1, |count| count.value);
    let input = Site::new(Point::HullIn, Rate::Invocation);
    let mut inputs = HullInputs { patch: None };
    let sites = Sites { input, output: Some(Site::new(Point::HullPointOut, Rate::Vertex(length))) };
    let main = call(flattener, id, sites, &mut |flattener, parameter| inputs.argument(flattener, parameter));

    let example = "patchconstantfunc(\"constants\")";
    let patch_function =
        modes::required(function.entry.patch_constant_function, example, function, Stage::Hull, flattener.reports);
    let written = Patch { is_output: true, element: function.result, length };
    let mut special = |flattener: &mut Flattener<'_>, parameter: &Parameter| match patch_of(flattener, parameter) {
        Some(patch) if patch.is_output => {
            if patch != written {
                let wanted = format!("OutputPatch<{}, {length}>", flattener.program.types.name(function.result));
                let message = format!("`{}` must be what `{}` writes: `{wanted}`", parameter.name, function.name);
                flattener.reports.error(parameter.span, message);
            }
            Some(Argument::Vertices { vertex: main.result.clone().unwrap_or(Mapping::Nowhere), count: length })
        }
        _ => inputs.argument(flattener, parameter),
    };
    let sites = Sites { input, output: Some(Site::new(Point::PatchOut, Rate::Patch)) };
    let patch_call = patch_function.map(|patch_function| call(flattener, patch_function.value, sites, &mut special));
    (main, patch_call)
}

/// The input patch of a hull shader. Its patch-constant function reads the same variables, so they are made once.
struct HullInputs {
    patch: Option<(Patch, Mapping)>,
}

impl HullInputs {
    fn argument(&mut self, flattener: &mut Flattener<'_>, parameter: &Parameter) -> Option<Argument> {
        let Some(patch) = patch_of(flattener, parameter).filter(|patch| !patch.is_output) else {
            return self.position_outside_patch(flattener, parameter);
        };
        let (first, mapping) =
            self.patch.get_or_insert_with(|| (patch, vertices(flattener, parameter, patch, Point::HullPointIn)));
        if *first != patch {
            let wanted = format!("InputPatch<{}, {}>", flattener.program.types.name(first.element), first.length);
            let message = format!("`{}` must be the hull shader's input patch: `{wanted}`", parameter.name);
            flattener.reports.error(parameter.span, message);
        }
        Some(Argument::Vertices { vertex: mapping.clone(), count: patch.length })
    }

    /// Handles an `SV_Position` parameter outside the patch, which glslang allows.
    fn position_outside_patch(&self, flattener: &mut Flattener<'_>, parameter: &Parameter) -> Option<Argument> {
        let semantic = parameter.attributes.semantic.as_ref()?;
        let Meaning::Builtin(BuiltIn::Position, _) = meaning_at(SYSTEM_VALUES, &semantic.name, Point::HullPointIn)?
        else {
            return None;
        };
        let (patch, _) = self.patch.as_ref().filter(|_| parameter.direction == Direction::In)?;
        let message = "outside a patch, `SV_Position` is that of the invocation's own control point, which DXC refuses";
        flattener.reports.warn(Lint::GlslangDialect, semantic.span, message);
        let patch = Patch { element: parameter.ty, ..*patch };
        Some(Argument::OwnVertex(vertices(flattener, parameter, patch, Point::HullPointIn)))
    }
}

fn ray_call(flattener: &mut Flattener<'_>, id: FunctionId) -> Call {
    use SharedData::*;
    let (function, stage) = (&flattener.program.functions[id], flattener.stage);
    let (shared, parameters): (&[SharedData], _) = match stage {
        Stage::AnyHit | Stage::ClosestHit => (&[RayPayload, HitAttributes], "inout Payload payload, Attributes hit"),
        Stage::Miss => (&[RayPayload], "inout Payload payload"),
        Stage::Callable => (&[CallableData], "inout Data data"),
        _ => (&[], ""),
    };
    let help = format!("declare it as `void {}({parameters})`", function.name);
    if function.result != Type::VOID || function.parameters.len() != shared.len() {
        let message = format!("`{}` does not have the signature that {stage} shaders need", function.name);
        flattener.reports.error(function.span, message).help(&help);
    }
    for (parameter, &data) in function.parameters.iter().zip(shared) {
        let (direction, keyword) =
            if data == HitAttributes { (Direction::In, "in") } else { (Direction::InOut, "inout") };
        if parameter.direction != direction {
            flattener.reports.error(parameter.span, format!("`{}` must be `{keyword}`", parameter.name)).help(&help);
        }
        check_shared(flattener, parameter);
    }
    Call { function: id, arguments: shared.iter().map(|&data| Argument::Shared(data)).collect(), result: None }
}

/// Reports a payload that holds a resource or another object.
pub(super) fn check_shared(flattener: &mut Flattener<'_>, parameter: &Parameter) {
    if flattener.program.types.summary(parameter.ty).has_object {
        let message = format!("`{}` passes between shaders, so it can hold only numbers", parameter.name);
        flattener.reports.error(parameter.span, message);
    }
}
