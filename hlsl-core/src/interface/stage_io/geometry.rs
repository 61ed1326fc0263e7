//! Handles the parameters that only a geometry shader has: its array of input vertices and its output streams.
//!
//! Each becomes an [`Argument`], and together they give the execution modes for the input and output primitives.

use spirv::ExecutionMode as Mode;

use super::flatten::{Flattener, Site};
use super::signature::item;
use super::system_values::Point;
use super::{Argument, Mapping, Rate, modes};
use crate::base::diagnostic::Lint;
use crate::base::limits;
use crate::front::typed::{Function, InputPrimitive, Parameter, ParameterRole};
use crate::gpu::raw::ExecutionMode;
use crate::language::types::{Object, StreamTopology, Type, TypeKind};

const MAX_STREAMS: usize = 4;

/// What the parameters so far have shown.
pub(super) struct Geometry {
    stream_count: usize,
    streams_seen: u32,
    input: Option<Mode>,
    output: Option<Mode>,
}

impl Geometry {
    pub fn new(flattener: &Flattener<'_>, function: &Function) -> Self {
        let is_stream =
            |it: &&Parameter| matches!(flattener.program.types.as_object(it.ty), Some(Object::Stream { .. }));
        Self {
            stream_count: function.parameters.iter().filter(is_stream).count(),
            streams_seen: 0,
            input: None,
            output: None,
        }
    }

    /// The argument for a stream or an array of vertices, or `None` for an ordinary parameter.
    pub fn argument(&mut self, flattener: &mut Flattener<'_>, parameter: &Parameter) -> Option<Argument> {
        match (flattener.program.types.kind(parameter.ty), parameter.role) {
            (TypeKind::Object(Object::Stream { topology, element }), _) => {
                Some(self.stream(flattener, parameter, topology, element))
            }
            (kind, ParameterRole::Primitive(primitive)) => Some(self.vertices(flattener, parameter, primitive, kind)),
            // Once one parameter has named the primitive, another array of that length holds vertices too.
            (kind @ TypeKind::Array { length: Some(length), .. }, ParameterRole::Plain) => {
                let primitive = PRIMITIVES.iter().find(|row| Some(row.mode) == self.input && row.vertices == length)?;
                Some(self.vertices(flattener, parameter, primitive.primitive, kind))
            }
            _ => None,
        }
    }

    fn stream(
        &mut self,
        flattener: &mut Flattener<'_>,
        parameter: &Parameter,
        topology: StreamTopology,
        vertex: Type,
    ) -> Argument {
        let number = (self.stream_count > 1).then_some(self.streams_seen);
        self.streams_seen += 1;
        if self.stream_count > MAX_STREAMS {
            flattener.reports.error(parameter.span, format!("a geometry shader has at most {MAX_STREAMS} streams"));
        } else if number.is_some() && topology != StreamTopology::Point {
            flattener.reports.error(parameter.span, "where there are several streams, each must be a `PointStream`");
        }
        self.output = Some(match topology {
            StreamTopology::Point => Mode::OutputPoints,
            StreamTopology::Line => Mode::OutputLineStrip,
            StreamTopology::Triangle => Mode::OutputTriangleStrip,
        });
        let site = Site { point: Point::GeometryOut, rate: Rate::Invocation, stream: number };
        Argument::Stream { number, vertex: flattener.flatten(item(parameter, vertex), site) }
    }

    fn vertices(
        &mut self,
        flattener: &mut Flattener<'_>,
        parameter: &Parameter,
        primitive: InputPrimitive,
        kind: TypeKind,
    ) -> Argument {
        let Primitive { keyword, vertices, mode, .. } = PRIMITIVES[primitive as usize];
        if self.input.replace(mode).is_some_and(|earlier| earlier != mode) {
            flattener.reports.error(parameter.span, "the inputs of a geometry shader must all name one primitive");
        }
        let help = format!("write `{}[{vertices}]`", parameter.name);
        let TypeKind::Array { element, length: Some(length @ ..=limits::STAGE_VARIABLES) } = kind else {
            flattener
                .reports
                .error(parameter.span, format!("a `{keyword}` input must be an array of {vertices}"))
                .help(help);
            return Argument::Vertices { vertex: Mapping::Nowhere, count: 0 };
        };
        if length != vertices {
            let message = format!("a `{keyword}` input has {vertices} vertices, but this array has {length}");
            flattener.reports.warn(Lint::InputPrimitive, parameter.span, message).help(help);
        }
        let site = Site::new(Point::GeometryVertexIn, Rate::Vertex(vertices));
        Argument::Vertices { vertex: flattener.flatten(item(parameter, element), site), count: vertices }
    }

    pub fn add_modes(&self, flattener: &mut Flattener<'_>, function: &Function, modes: &mut Vec<ExecutionMode>) {
        let needs = [
            (self.input, "an input primitive", "triangle Vertex input[3]"),
            (self.output, "a stream", "inout TriangleStream<Vertex> stream"),
        ];
        for (mode, what, example) in needs {
            match mode {
                Some(mode) => modes::add(modes, mode, &[]),
                None => {
                    let message = format!("the geometry shader `{}` needs {what}", function.name);
                    flattener
                        .reports
                        .error(function.span, message)
                        .help(format!("add a parameter such as `{example}`"));
                }
            }
        }
    }
}

struct Primitive {
    primitive: InputPrimitive,
    keyword: &'static str,
    vertices: u32,
    mode: Mode,
}

/// The input primitives, in the order of `InputPrimitive`'s variants.
#[rustfmt::skip]
const PRIMITIVES: [Primitive; 5] = [
    Primitive { primitive: InputPrimitive::Point, keyword: "point", vertices: 1, mode: Mode::InputPoints },
    Primitive { primitive: InputPrimitive::Line, keyword: "line", vertices: 2, mode: Mode::InputLines },
    Primitive { primitive: InputPrimitive::Triangle, keyword: "triangle", vertices: 3, mode: Mode::Triangles },
    Primitive { primitive: InputPrimitive::LineAdjacency, keyword: "lineadj", vertices: 4, mode: Mode::InputLinesAdjacency },
    Primitive { primitive: InputPrimitive::TriangleAdjacency, keyword: "triangleadj", vertices: 6, mode: Mode::InputTrianglesAdjacency },
];
