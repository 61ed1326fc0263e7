//! Handles the parameters that only a mesh shader has: its arrays of vertices, indices and primitives, and its payload.
//!
//! Each becomes an [`Argument`]. The lengths of the arrays and the topology give the execution modes.

use spirv::{BuiltIn, ExecutionMode as Mode};

use super::flatten::{Flattener, Site};
use super::signature::{check_shared, item};
use super::system_values::{Meaning, Point};
use super::{Argument, Flow, Mapping, Place, Rate, SharedData, Storage, Variable, modes};
use crate::base::limits;
use crate::base::stage::Stage;
use crate::front::typed::{Function, OutputTopology, Parameter, ParameterRole};
use crate::gpu::number::NumberKind;
use crate::gpu::raw::ExecutionMode;
use crate::language::types::{Direction, Type, TypeKind};

#[derive(Clone, Copy)]
struct Topology {
    mode: Mode,
    indices: BuiltIn,
    corners: u8,
}

/// What the parameters so far have shown. The three numbers are the lengths of the arrays.
pub(super) struct Outputs {
    topology: Option<Topology>,
    /// The roles of the parameters so far, each of which may appear once.
    seen: Vec<ParameterRole>,
    vertices: Option<u32>,
    indices: Option<u32>,
    primitives: Option<u32>,
}

impl Outputs {
    pub fn new(flattener: &mut Flattener<'_>, function: &Function) -> Self {
        let example = "outputtopology(\"triangle\")";
        let attribute =
            modes::required(function.entry.output_topology, example, function, Stage::Mesh, flattener.reports);
        let topology = attribute.and_then(|attribute| {
            let (mode, indices, corners) = match attribute.value {
                OutputTopology::Point => (Mode::OutputPoints, BuiltIn::PrimitivePointIndicesEXT, 1),
                OutputTopology::Line => (Mode::OutputLinesEXT, BuiltIn::PrimitiveLineIndicesEXT, 2),
                OutputTopology::Triangle => (Mode::OutputTrianglesEXT, BuiltIn::PrimitiveTriangleIndicesEXT, 3),
                _ => {
                    flattener
                        .reports
                        .error(attribute.span, "a mesh shader's topology is `point`, `line` or `triangle`");
                    return None;
                }
            };
            Some(Topology { mode, indices, corners })
        });
        Self { topology, seen: Vec::new(), vertices: None, indices: None, primitives: None }
    }

    /// The argument for an output array or the payload, or `None` for an ordinary parameter.
    pub fn argument(&mut self, flattener: &mut Flattener<'_>, parameter: &Parameter) -> Option<Argument> {
        let (keywords, direction) = match parameter.role {
            ParameterRole::Vertices => ("out vertices", Direction::Out),
            ParameterRole::Indices => ("out indices", Direction::Out),
            ParameterRole::Primitives => ("out primitives", Direction::Out),
            ParameterRole::Payload => ("in payload", Direction::In),
            _ => return None,
        };
        if self.seen.contains(&parameter.role) {
            flattener.reports.error(parameter.span, format!("a mesh shader has only one `{keywords}` parameter"));
        } else if parameter.direction != direction {
            flattener.reports.error(parameter.span, format!("`{}` must be `{keywords}`", parameter.name));
        }
        self.seen.push(parameter.role);
        if parameter.role == ParameterRole::Payload {
            check_shared(flattener, parameter);
            return Some(Argument::Shared(SharedData::TaskPayload));
        }
        let TypeKind::Array { element, length: Some(length @ 1..=limits::STAGE_VARIABLES) } =
            flattener.program.types.kind(parameter.ty)
        else {
            let message = format!("`{}` must be an array of at most {}", parameter.name, limits::STAGE_VARIABLES);
            flattener.reports.error(parameter.span, message);
            return Some(Argument::MeshOutput(Mapping::Nowhere));
        };
        let (count, site) = match parameter.role {
            ParameterRole::Vertices => (&mut self.vertices, Site::new(Point::MeshVertexOut, Rate::Vertex(length))),
            ParameterRole::Primitives => {
                (&mut self.primitives, Site::new(Point::MeshPrimitiveOut, Rate::Primitive(length)))
            }
            _ => return Some(Argument::MeshOutput(self.indices(flattener, parameter, element, length))),
        };
        *count = Some(length);
        Some(Argument::MeshOutput(flattener.flatten(item(parameter, element), site)))
    }

    fn indices(&mut self, flattener: &mut Flattener<'_>, parameter: &Parameter, element: Type, length: u32) -> Mapping {
        self.indices = Some(length);
        let Some(Topology { indices, corners, .. }) = self.topology else { return Mapping::Nowhere };
        if !element.numeric().is_some_and(|it| {
            it.scalar.is_integer() && it.shape.components() == u32::from(corners) && !it.shape.is_true_matrix()
        }) {
            let wanted = ["uint", "uint2", "uint3"][usize::from(corners) - 1];
            flattener.reports.error(
                parameter.span,
                format!("for this topology, `{}` must be an array of `{wanted}`", parameter.name),
            );
        }
        let storage = Storage::Lanes(NumberKind::U32, corners);
        Mapping::Variable(flattener.variables.push(Variable {
            name: parameter.name.clone(),
            span: parameter.span,
            flow: Flow::Out,
            semantic: None,
            meaning: Meaning::Builtin(indices, storage),
            ty: element,
            place: Place::Builtin { builtin: indices, storage, offset: 0 },
            // There is an element for each primitive, but Vulkan does not want the per-primitive decoration on indices.
            rate: Rate::Vertex(length),
            interpolation: Default::default(),
            inherits_flat: false,
            precise: false,
            stream: None,
            decorations: Vec::new(),
            requirements: Default::default(),
        }))
    }

    pub fn add_modes(&self, flattener: &mut Flattener<'_>, function: &Function, modes: &mut Vec<ExecutionMode>) {
        let needs = [
            (ParameterRole::Vertices, "out vertices Vertex vertices[64]"),
            (ParameterRole::Indices, "out indices uint3 triangles[126]"),
        ];
        for (_, example) in needs.into_iter().filter(|(role, _)| !self.seen.contains(role)) {
            let message = format!("the mesh shader `{}` needs a parameter such as `{example}`", function.name);
            flattener.reports.error(function.span, message);
        }
        let (Some(topology), Some(vertices), Some(indices)) = (self.topology, self.vertices, self.indices) else {
            return;
        };
        if let Some(primitives) = self.primitives.filter(|&primitives| primitives != indices) {
            let message =
                format!("`{}` has indices for {indices} primitives, but data for {primitives}", function.name);
            flattener.reports.error(function.span, message);
        }
        modes::add(modes, topology.mode, &[]);
        modes::add(modes, Mode::OutputVertices, &[vertices]);
        modes::add(modes, Mode::OutputPrimitivesEXT, &[indices]);
    }
}
