//! Entry points: which functions they are, and the variables and modes that join each to its pipeline.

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

#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    /// In the module.
    pub name: String,
    pub stage: Stage,
    pub function: FunctionId,
    pub workgroup_size: Option<[Extent; 3]>,
    pub modes: Vec<ExecutionMode>,
    /// Inputs in the order of their declarations, and outputs likewise, with the result first.
    pub variables: Arena<VariableId, Variable>,
    pub call: Call,
    /// A hull shader's patch-constant function.
    pub patch_call: Option<Call>,
}

/// A scalar, vector or matrix, or an array of them, that enters or leaves a stage.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// Of its parameter or field. For a result, the function's.
    pub name: String,
    pub span: Span,
    pub flow: Flow,
    /// With the index that it takes as a part of a struct that has a semantic.
    pub semantic: Option<Semantic>,
    /// What its semantic or `vk::builtin` was resolved to.
    meaning: Meaning,
    /// For one vertex. After linking it may have more components than its declaration.
    pub ty: Type,
    pub place: Place,
    pub rate: Rate,
    pub interpolation: Interpolation,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Location {
        location: u32,
        /// `vk::index`, for dual-source blending.
        blend_index: Option<u32>,
        /// It is given by `vk::location`.
        is_explicit: bool,
    },
    /// Several variables may share one. `offset` is the first element that this one takes of an array.
    Builtin { builtin: spirv::BuiltIn, storage: Storage, offset: u32 },
}

/// The type that Vulkan gives a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Lanes(NumberKind, u8),
    Array(NumberKind, u32),
}

/// What there is one value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rate {
    Invocation,
    Patch,
    /// The variable is an array, with an element for each of so many vertices.
    Vertex(u32),
    /// Likewise for a mesh shader's primitives.
    Primitive(u32),
    /// A pixel shader's input that a mesh shader gives for each primitive.
    PrimitiveInput,
}

/// How the wrapper of an entry point calls a function.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub function: FunctionId,
    pub arguments: Vec<Argument>,
    pub result: Option<Mapping>,
}

#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Uniform(GlobalId),
    /// One is missing for an `in` or `out` parameter.
    Plain {
        input: Option<Mapping>,
        output: Option<Mapping>,
    },
    /// An array that is read from variables with an element for each of `count` vertices. Any further are zero.
    Vertices {
        vertex: Mapping,
        count: u32,
    },
    /// Like one element of `Vertices`: that of the hull shader's invocation.
    OwnVertex(Mapping),
    /// A geometry shader's stream, with the mapping of a vertex.
    Stream {
        number: Option<u32>,
        vertex: Mapping,
    },
    /// An array that all the invocations of a mesh shader write to, with the mapping of one element.
    MeshOutput(Mapping),
    /// One variable that the stage shares with another as it is.
    Shared(SharedData),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SharedData {
    TaskPayload,
    RayPayload,
    HitAttributes,
    CallableData,
}

/// Where the parts of a value lie.
#[derive(Clone, Debug)]
pub(crate) enum Mapping {
    Variable(VariableId),
    /// For each field of a struct, or element of an array of structs.
    Parts(Vec<Mapping>),
    /// It reads as zero, and what is written to it is dropped.
    Nowhere,
}

impl Variable {
    pub fn location(&self) -> Option<u32> {
        if let Place::Location { location, .. } = self.place { Some(location) } else { None }
    }

    pub fn builtin(&self) -> Option<spirv::BuiltIn> {
        if let Place::Builtin { builtin, .. } = self.place { Some(builtin) } else { None }
    }

    /// What a message calls it.
    fn label(&self) -> &str {
        self.semantic.as_ref().map_or(&self.name, |semantic| &semantic.spelling)
    }
}

/// The interface of an entry point, or `None` after an error.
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
