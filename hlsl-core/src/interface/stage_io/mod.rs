//! Chooses the entry points, and describes the variables and execution modes that join each to its pipeline.
//!
//! A checked function and its stage go in, and an [`EntryPoint`] comes out. HLSL passes inputs and outputs as
//! parameters and results, while Vulkan wants a variable for each. So `flatten` takes them apart into [`Variable`]s and
//! resolves their semantics, `locations` numbers them, and a [`Call`] tells lowering how to build a wrapper that calls
//! the function.

mod flatten;
mod geometry;
mod link;
mod locations;
mod mesh;
mod modes;
mod select;
mod signature;
mod system_values;

pub(crate) use link::link;
pub(crate) use select::{Selected, declared, select, stage_of_path};

use self::system_values::Meaning;
use crate::base::diagnostic::Reports;
use crate::base::handle::{Arena, handle};
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::front::typed::{Extent, FunctionId, GlobalId, Program};
use crate::gpu::number::NumberKind;
use crate::gpu::raw::{ExecutionMode, RawDecoration, RawRequirements};
use crate::language::attributes::{Interpolation, Semantic};
use crate::language::types::Type;
use crate::options::Options;

handle!(VariableId);

/// The interface of one entry point.
#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    pub stage: Stage,
    pub function: FunctionId,
    pub workgroup_size: Option<[Extent; 3]>,
    pub modes: Vec<ExecutionMode>,
    /// Its inputs and outputs. Each kind is in the order of declaration, and the result is the first output.
    pub variables: Arena<VariableId, Variable>,
    pub call: Call,
    /// A hull shader's patch-constant function.
    pub patch_call: Option<Call>,
}

/// A scalar, vector or matrix, or an array of them, that enters or leaves a stage.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// The name of its parameter or field. A result has the name of its function.
    pub name: String,
    pub span: Span,
    pub flow: Flow,
    /// Its semantic. Inside a struct that has a semantic, the index counts on from that of the struct.
    pub semantic: Option<Semantic>,
    /// What its semantic or `vk::builtin` was resolved to.
    meaning: Meaning,
    /// Its type for one vertex. Linking may give it more components than were declared.
    pub ty: Type,
    pub place: Place,
    pub rate: Rate,
    pub interpolation: Interpolation,
    /// It is flat only because a struct around it is `nointerpolation`.
    pub inherits_flat: bool,
    pub precise: bool,
    /// Where a geometry shader has several streams, the one that it belongs to.
    pub stream: Option<u32>,
    pub decorations: Vec<RawDecoration>,
    pub requirements: RawRequirements,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Flow {
    In,
    Out,
}

/// Where a variable is found: at a numbered location, or in a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Location {
        location: u32,
        /// The value of `vk::index`, for dual-source blending.
        blend_index: Option<u32>,
        /// The location is stated by `vk::location`.
        is_explicit: bool,
    },
    /// A built-in, which several variables may share. If it is an array, `offset` is the first element that this
    /// variable takes.
    Builtin { builtin: spirv::BuiltIn, storage: Storage, offset: u32 },
}

/// The type that Vulkan gives a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// A scalar or a vector with this many components.
    Lanes(NumberKind, u8),
    Array(NumberKind, u32),
}

/// How many values a variable has: one for each invocation, patch, vertex or primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rate {
    Invocation,
    Patch,
    /// The variable is an array with an element for each of this many vertices.
    Vertex(u32),
    /// The variable is an array with an element for each of this many primitives of a mesh shader.
    Primitive(u32),
    /// The variable is a pixel shader's input, which a mesh shader writes once for each primitive.
    PrimitiveInput,
}

/// How the wrapper of an entry point calls a function.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub function: FunctionId,
    pub arguments: Vec<Argument>,
    pub result: Option<Mapping>,
}

/// What the wrapper passes for one parameter.
#[derive(Clone, Debug)]
pub(crate) enum Argument {
    /// A `uniform` parameter, which is read from this global.
    Uniform(GlobalId),
    /// An ordinary parameter. An `in` parameter has no `output`, and an `out` parameter has no `input`.
    Plain { input: Option<Mapping>, output: Option<Mapping> },
    /// An array of `count` vertices, read from variables that have an element for each. Any further elements are zero.
    Vertices { vertex: Mapping, count: u32 },
    /// The one element of such an array that belongs to this invocation of a hull shader.
    OwnVertex(Mapping),
    /// A geometry shader's stream, with the mapping of a vertex.
    Stream { number: Option<u32>, vertex: Mapping },
    /// An array that all the invocations of a mesh shader write to, with the mapping of one element.
    MeshOutput(Mapping),
    /// A payload or other struct that passes between shaders whole, as one variable.
    Shared(SharedData),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SharedData {
    TaskPayload,
    RayPayload,
    HitAttributes,
    CallableData,
}

/// Which variables hold the parts of a value.
#[derive(Clone, Debug)]
pub(crate) enum Mapping {
    Variable(VariableId),
    /// A mapping for each field of a struct, or for each element of an array of structs.
    Parts(Vec<Mapping>),
    /// No variable holds the value. It reads as zero, and writes to it are dropped.
    Nowhere,
}

impl Variable {
    pub fn location(&self) -> Option<u32> {
        if let Place::Location { location, .. } = self.place { Some(location) } else { None }
    }

    pub fn builtin(&self) -> Option<spirv::BuiltIn> {
        if let Place::Builtin { builtin, .. } = self.place { Some(builtin) } else { None }
    }

    /// What messages call the variable: its semantic, or else its name.
    fn label(&self) -> &str {
        self.semantic.as_ref().map_or(&self.name, |semantic| &semantic.spelling)
    }
}

/// Computes the interface of an entry point. Returns `None` after reporting an error.
pub(crate) fn describe(
    program: &Program,
    selected: Selected,
    options: &Options,
    reports: &mut Reports,
) -> Option<EntryPoint> {
    let errors = reports.error_count();
    let Selected { function: id, stage } = selected;
    let function = &program.functions[id];
    let mut modes = modes::of_attributes(function, stage, reports);
    let workgroup_size = modes::workgroup_size(function, stage, reports);
    let mut flattener = flatten::Flattener::new(program, stage, reports);
    let (call, patch_call) = signature::calls(&mut flattener, id, &mut modes);
    let mut variables = flattener.variables;
    if reports.error_count() == errors {
        locations::assign(&mut variables, &program.types, stage, &options.stage_io, reports);
        modes::add_for_outputs(&variables, function, &mut modes, reports);
    }
    let name = options.entry_point_name.clone().unwrap_or_else(|| function.name.clone());
    let entry_point = EntryPoint { name, stage, function: id, workgroup_size, modes, variables, call, patch_call };
    (reports.error_count() == errors).then_some(entry_point)
}
