//! The tables of system values (`SV_...`) and of the names that `vk::builtin` takes.
//!
//! A row says what a name means at some points of a signature, so a name with several meanings has several rows. Names
//! match in any letter case. To add a system value, add a row to [`SYSTEM_VALUES`].

use spirv::{BuiltIn, ExecutionMode};

use self::Point::*;
use super::{Flow, Storage};
use crate::base::limits;
use crate::gpu::number::NumberKind::{Bool, F32, U32};

/// A part of one stage's signature, such as the inputs of a pixel shader. DXC calls this a signature point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Point {
    VertexIn,
    VertexOut,
    /// The inputs of a hull shader or its patch-constant function, other than patches.
    HullIn,
    HullPointIn,
    HullPointOut,
    PatchOut,
    /// The inputs of a domain shader, other than its patch.
    DomainIn,
    DomainPointIn,
    DomainOut,
    /// The inputs of a geometry shader, other than its vertices.
    GeometryIn,
    GeometryVertexIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    ComputeIn,
    AmplificationIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
}

impl Point {
    pub fn flow(self) -> Flow {
        match self {
            VertexOut | HullPointOut | PatchOut | DomainOut | GeometryOut | PixelOut | MeshVertexOut
            | MeshPrimitiveOut => Flow::Out,
            _ => Flow::In,
        }
    }

    /// Whether only built-ins can stand here.
    pub fn takes_only_builtins(self) -> bool {
        matches!(self, HullIn | GeometryIn | ComputeIn | AmplificationIn | MeshIn)
    }

    pub fn description(self) -> &'static str {
        match self {
            VertexIn => "an input of a vertex shader",
            VertexOut => "an output of a vertex shader",
            HullIn => "an input of a hull shader beside its patch",
            HullPointIn => "a part of a hull shader's input patch",
            HullPointOut => "an output of a hull shader",
            PatchOut => "an output of a patch-constant function",
            DomainIn => "an input of a domain shader beside its patch",
            DomainPointIn => "a part of a domain shader's patch",
            DomainOut => "an output of a domain shader",
            GeometryIn => "an input of a geometry shader beside its vertices",
            GeometryVertexIn => "a part of a geometry shader's input vertices",
            GeometryOut => "an output of a geometry shader",
            PixelIn => "an input of a pixel shader",
            PixelOut => "an output of a pixel shader",
            ComputeIn => "an input of a compute shader",
            AmplificationIn => "an input of an amplification shader",
            MeshIn => "an input of a mesh shader",
            MeshVertexOut => "a part of a mesh shader's vertices",
            MeshPrimitiveOut => "a part of a mesh shader's primitives",
        }
    }
}

/// What a semantic stands for at one point.
#[derive(Clone, Copy, Debug)]
pub(super) enum Meaning {
    /// It is this Vulkan built-in, which has this type.
    Builtin(BuiltIn, Storage),
    /// It is the fragment's depth, with a promise about which way the shader moves it.
    ConservativeDepth(ExecutionMode),
    /// It is a render target, whose location is the semantic's index.
    RenderTarget,
    /// It is passed at a location, like a user's own semantic.
    Varying,
    /// It is always zero.
    Zero,
}

pub(super) struct Row {
    pub name: &'static str,
    pub points: &'static [Point],
    pub meaning: Meaning,
}

const fn builtin(name: &'static str, points: &'static [Point], builtin: BuiltIn, storage: Storage) -> Row {
    Row { name, points, meaning: Meaning::Builtin(builtin, storage) }
}

const fn varying(name: &'static str, points: &'static [Point]) -> Row {
    Row { name, points, meaning: Meaning::Varying }
}

const fn pixel_output(name: &'static str, meaning: Meaning) -> Row {
    Row { name, points: &[PixelOut], meaning }
}

const BOOL: Storage = Storage::Lanes(Bool, 1);
const UINT: Storage = Storage::Lanes(U32, 1);
const UINT3: Storage = Storage::Lanes(U32, 3);
pub(super) const FLOAT: Storage = Storage::Lanes(F32, 1);
const FLOAT3: Storage = Storage::Lanes(F32, 3);
const FLOAT4: Storage = Storage::Lanes(F32, 4);
/// The type of the clip and cull arrays. This length is only a bound: the real one is the total of their variables.
const DISTANCES: Storage = Storage::Array(F32, limits::STAGE_VARIABLES);

/// The points at which vertices pass from one stage to the next.
const VERTICES: &[Point] =
    &[VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, MeshVertexOut];
/// The points at which a position or a clip distance is ordinary data, because it is not on its way to the rasterizer.
const POSITION_AS_DATA: &[Point] = &[VertexIn, PatchOut, DomainIn];
/// The points at which a layer or viewport index is ordinary data, which a later stage may pass on.
const LAYER_AS_DATA: &[Point] =
    &[VertexIn, HullPointIn, HullPointOut, PatchOut, DomainIn, DomainPointIn, GeometryVertexIn];
/// The points at which a layer or viewport index is the built-in.
const LAYER_AS_BUILTIN: &[Point] = &[VertexOut, DomainOut, GeometryOut, MeshPrimitiveOut, PixelIn];
const WORKGROUPS: &[Point] = &[ComputeIn, AmplificationIn, MeshIn];
const PATCHES: &[Point] = &[PatchOut, DomainIn];

#[rustfmt::skip]
pub(super) static SYSTEM_VALUES: &[Row] = &[
    builtin("SV_Position", VERTICES, BuiltIn::Position, FLOAT4),
    builtin("SV_Position", &[PixelIn], BuiltIn::FragCoord, FLOAT4),
    varying("SV_Position", POSITION_AS_DATA),
    builtin("SV_ClipDistance", VERTICES, BuiltIn::ClipDistance, DISTANCES),
    builtin("SV_ClipDistance", &[PixelIn], BuiltIn::ClipDistance, DISTANCES),
    varying("SV_ClipDistance", POSITION_AS_DATA),
    builtin("SV_CullDistance", VERTICES, BuiltIn::CullDistance, DISTANCES),
    builtin("SV_CullDistance", &[PixelIn], BuiltIn::CullDistance, DISTANCES),
    varying("SV_CullDistance", POSITION_AS_DATA),
    builtin("SV_RenderTargetArrayIndex", LAYER_AS_BUILTIN, BuiltIn::Layer, UINT),
    varying("SV_RenderTargetArrayIndex", LAYER_AS_DATA),
    builtin("SV_ViewportArrayIndex", LAYER_AS_BUILTIN, BuiltIn::ViewportIndex, UINT),
    varying("SV_ViewportArrayIndex", LAYER_AS_DATA),
    builtin("SV_ViewID", &[VertexIn, HullIn, DomainIn, GeometryIn, MeshIn, PixelIn], BuiltIn::ViewIndex, UINT),
    builtin("SV_PrimitiveID", &[HullIn, DomainIn, GeometryIn, GeometryOut, MeshPrimitiveOut, PixelIn], BuiltIn::PrimitiveId, UINT),
    builtin("SV_ShadingRate", &[VertexOut, GeometryOut, MeshPrimitiveOut], BuiltIn::PrimitiveShadingRateKHR, UINT),
    builtin("SV_ShadingRate", &[PixelIn], BuiltIn::ShadingRateKHR, UINT),
    varying("SV_ShadingRate", &[HullPointIn, HullPointOut, DomainPointIn, GeometryVertexIn]),

    builtin("SV_VertexID", &[VertexIn], BuiltIn::VertexIndex, UINT),
    builtin("SV_InstanceID", &[VertexIn], BuiltIn::InstanceIndex, UINT),
    varying("SV_InstanceID", VERTICES),
    varying("SV_InstanceID", &[PixelIn]),
    builtin("SV_StartVertexLocation", &[VertexIn], BuiltIn::BaseVertex, UINT),
    builtin("SV_StartInstanceLocation", &[VertexIn], BuiltIn::BaseInstance, UINT),

    builtin("SV_OutputControlPointID", &[HullIn], BuiltIn::InvocationId, UINT),
    builtin("SV_TessFactor", PATCHES, BuiltIn::TessLevelOuter, Storage::Array(F32, 4)),
    builtin("SV_InsideTessFactor", PATCHES, BuiltIn::TessLevelInner, Storage::Array(F32, 2)),
    builtin("SV_DomainLocation", &[DomainIn], BuiltIn::TessCoord, FLOAT3),
    builtin("SV_GSInstanceID", &[GeometryIn], BuiltIn::InvocationId, UINT),

    builtin("SV_IsFrontFace", &[PixelIn], BuiltIn::FrontFacing, BOOL),
    varying("SV_IsFrontFace", &[GeometryOut]),
    builtin("SV_SampleIndex", &[PixelIn], BuiltIn::SampleId, UINT),
    builtin("SV_Coverage", &[PixelIn, PixelOut], BuiltIn::SampleMask, Storage::Array(U32, 1)),
    builtin("SV_InnerCoverage", &[PixelIn], BuiltIn::FullyCoveredEXT, BOOL),
    builtin("SV_Barycentrics", &[PixelIn], BuiltIn::BaryCoordKHR, FLOAT3),
    pixel_output("SV_Target", Meaning::RenderTarget),
    builtin("SV_Depth", &[PixelOut], BuiltIn::FragDepth, FLOAT),
    pixel_output("SV_DepthGreaterEqual", Meaning::ConservativeDepth(ExecutionMode::DepthGreater)),
    pixel_output("SV_DepthLessEqual", Meaning::ConservativeDepth(ExecutionMode::DepthLess)),
    builtin("SV_StencilRef", &[PixelOut], BuiltIn::FragStencilRefEXT, UINT),

    builtin("SV_DispatchThreadID", WORKGROUPS, BuiltIn::GlobalInvocationId, UINT3),
    builtin("SV_GroupID", WORKGROUPS, BuiltIn::WorkgroupId, UINT3),
    builtin("SV_GroupThreadID", WORKGROUPS, BuiltIn::LocalInvocationId, UINT3),
    builtin("SV_GroupIndex", WORKGROUPS, BuiltIn::LocalInvocationIndex, UINT),
    builtin("SV_CullPrimitive", &[MeshPrimitiveOut], BuiltIn::CullPrimitiveEXT, BOOL),
    // A pixel is shaded only if its primitive was not culled.
    Row { name: "SV_CullPrimitive", points: &[PixelIn], meaning: Meaning::Zero },
];

#[rustfmt::skip]
pub(super) static VULKAN_BUILTINS: &[Row] = &[
    builtin("PointSize", VERTICES, BuiltIn::PointSize, FLOAT),
    // A pixel shader has no such built-in, but often shares its input struct with the stage that writes it.
    Row { name: "PointSize", points: &[PixelIn], meaning: Meaning::Zero },
    builtin("PointCoord", &[PixelIn], BuiltIn::PointCoord, Storage::Lanes(F32, 2)),
    builtin("HelperInvocation", &[PixelIn], BuiltIn::HelperInvocation, BOOL),
    builtin("BaseVertex", &[VertexIn], BuiltIn::BaseVertex, UINT),
    builtin("BaseInstance", &[VertexIn], BuiltIn::BaseInstance, UINT),
    builtin("DrawIndex", &[VertexIn, AmplificationIn, MeshIn], BuiltIn::DrawIndex, UINT),
    builtin("DeviceIndex", &[VertexIn, HullIn, DomainIn, GeometryIn, PixelIn], BuiltIn::DeviceIndex, UINT),
    builtin("DeviceIndex", WORKGROUPS, BuiltIn::DeviceIndex, UINT),
];

/// The semantics of Direct3D 9 that glslang still takes, and DXC refuses.
pub(super) static LEGACY_SEMANTICS: &[Row] = &[pixel_output("COLOR", Meaning::RenderTarget)];

/// What `name` means at `point`, if `table` has a row for that.
pub(super) fn meaning_at(table: &'static [Row], name: &str, point: Point) -> Option<Meaning> {
    rows(table, name).find(|row| row.points.contains(&point)).map(|row| row.meaning)
}

pub(super) fn is_system_value(name: &str) -> bool {
    name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"))
}

/// The rows of `table` for `name`, in any letter case.
pub(super) fn rows<'a>(table: &'static [Row], name: &'a str) -> impl Iterator<Item = &'static Row> + 'a {
    table.iter().filter(move |row| row.name.len() == name.len() && row.name.eq_ignore_ascii_case(name))
}
