//! The names of the built-in types. The parser asks whether a name is one, and the checker which.

use super::{Numeric, Scalar, Shape, SpirvTemplate, StreamTopology};
use crate::gpu::resource::Access;
use crate::gpu::resource::BufferKind;
use crate::gpu::resource::Dimension;
use crate::gpu::resource::TextureKind;
use crate::gpu::resource_names::TEXTURE_NAMES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuiltinType {
    Void,
    Auto,
    String,
    Numeric(Numeric),
    Vector,
    Matrix,
    Texture(TextureKind),
    Sampler {
        comparison: bool,
    },
    Buffer(BufferKind),
    AccelerationStructure,
    RayQuery,
    RayDesc,
    TriangleAttributes,
    Patch {
        is_output: bool,
    },
    Stream(StreamTopology),
    BufferPointer,
    Spirv(SpirvTemplate),
    /// `vk::ext_result_id<T>`, which is `T`: every value here is an id already.
    ResultId,
    /// A type that DXC knows and we refuse.
    Unsupported,
}

impl BuiltinType {
    /// Whether `<` after it opens template arguments.
    pub fn is_template(self) -> bool {
        use BuiltinType::*;
        matches!(
            self,
            Vector
                | Matrix
                | Texture(_)
                | Buffer(_)
                | RayQuery
                | Patch { .. }
                | Stream(_)
                | BufferPointer
                | Spirv(_)
                | ResultId
                | Unsupported
        )
    }

    /// The name of a template, without arguments.
    pub fn template_name(self) -> String {
        match self {
            Self::Vector => "vector".into(),
            Self::Matrix => "matrix".into(),
            Self::Texture(kind) => kind.name(),
            Self::Buffer(kind) => kind.name(),
            Self::Patch { is_output } => format!("{}Patch", if is_output { "Output" } else { "Input" }),
            Self::Stream(topology) => format!("{topology:?}Stream"),
            Self::BufferPointer => "vk::BufferPointer".into(),
            Self::Spirv(template) => format!("vk::{}", template.name()),
            other => format!("{other:?}"),
        }
    }

    /// The type that an unqualified `name` stands for, unless the shader declares that name itself.
    pub fn named(name: &str) -> Option<Self> {
        use BuiltinType::*;
        Some(match name {
            "void" => Void,
            "auto" => Auto,
            "string" => String,
            "vector" => Vector,
            "matrix" => Matrix,
            "SamplerState" | "sampler" => Sampler { comparison: false },
            "SamplerComparisonState" => Sampler { comparison: true },
            "ConstantBuffer" => Buffer(BufferKind::Constant),
            "TextureBuffer" => Buffer(BufferKind::Texture),
            "AppendStructuredBuffer" => Buffer(BufferKind::Append),
            "ConsumeStructuredBuffer" => Buffer(BufferKind::Consume),
            "RaytracingAccelerationStructure" => AccelerationStructure,
            "RayQuery" => RayQuery,
            "RayDesc" => RayDesc,
            "BuiltInTriangleIntersectionAttributes" => TriangleAttributes,
            "InputPatch" => Patch { is_output: false },
            "OutputPatch" => Patch { is_output: true },
            "PointStream" => Stream(StreamTopology::Point),
            "LineStream" => Stream(StreamTopology::Line),
            "TriangleStream" => Stream(StreamTopology::Triangle),
            "SubpassInput" => subpass_input(false),
            "SubpassInputMS" => subpass_input(true),
            "sampler1D" => combined("Texture1D")?,
            "sampler2D" => combined("Texture2D")?,
            "sampler3D" => combined("Texture3D")?,
            "samplerCUBE" => combined("TextureCube")?,
            "FeedbackTexture2D" | "FeedbackTexture2DArray" => Unsupported,
            "RAY_FLAG"
            | "RAYQUERY_FLAG"
            | "MEMORY_TYPE_FLAG"
            | "BARRIER_SEMANTIC_FLAG"
            | "COMMITTED_STATUS"
            | "CANDIDATE_TYPE"
            | "int8_t4_packed"
            | "uint8_t4_packed" => {
                return Self::named("uint");
            }
            _ => return numeric(name).map(Numeric).or_else(|| resource(name)),
        })
    }

    /// The type that `vk::name` stands for.
    pub fn named_in_vk(name: &str) -> Option<Self> {
        match name {
            "BufferPointer" => Some(Self::BufferPointer),
            "SubpassInput" | "SubpassInputMS" => Self::named(name),
            "ext_result_id" => Some(Self::ResultId),
            _ => match name.strip_prefix("Sampled") {
                Some(texture) => combined(&texture.replace("CUBE", "Cube")),
                None => SpirvTemplate::ALL.into_iter().find(|template| template.name() == name).map(Self::Spirv),
            },
        }
    }
}

const SCALAR_NAMES: &[(&str, Scalar)] = &[
    ("float", Scalar::Float),
    ("uint", Scalar::Uint),
    ("int", Scalar::Int),
    ("bool", Scalar::Bool),
    ("half", Scalar::Half),
    ("double", Scalar::Double),
    ("dword", Scalar::Uint),
    ("min16float", Scalar::Min16Float),
    ("min10float", Scalar::Min16Float),
    ("min16int", Scalar::Min16Int),
    ("min12int", Scalar::Min16Int),
    ("min16uint", Scalar::Min16Uint),
    ("float16_t", Scalar::Float16),
    ("float32_t", Scalar::Float),
    ("float64_t", Scalar::Double),
    ("int16_t", Scalar::Int16),
    ("int32_t", Scalar::Int),
    ("int64_t", Scalar::Int64),
    ("uint16_t", Scalar::Uint16),
    ("uint32_t", Scalar::Uint),
    ("uint64_t", Scalar::Uint64),
];

fn numeric(name: &str) -> Option<Numeric> {
    let (base, shape) = match name.as_bytes() {
        [b'A'..=b'Z' | b'_', ..] => return None,
        [base @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (base, Shape::Matrix { rows: rows - b'0', columns: columns - b'0' })
        }
        [base @ .., length @ b'1'..=b'4'] => (base, Shape::Vector(length - b'0')),
        base => (base, Shape::Scalar),
    };
    if !matches!(base, [b'f' | b'u' | b'i' | b'b' | b'h' | b'd' | b'm', .., b't' | b'l' | b'f' | b'e' | b'd']) {
        return None;
    }
    SCALAR_NAMES.iter().find(|(text, _)| text.as_bytes() == base).map(|&(_, scalar)| Numeric { scalar, shape })
}

fn resource(name: &str) -> Option<BuiltinType> {
    if !matches!(name.as_bytes(), [b'R' | b'T' | b'B' | b'S', ..]) {
        return None;
    }
    let (access, base) = [Access::ReadWrite, Access::RasterizerOrdered, Access::Read]
        .into_iter()
        .find_map(|access| Some((access, name.strip_prefix(access.prefix())?)))?;
    Some(match base {
        "StructuredBuffer" => BuiltinType::Buffer(BufferKind::Structured(access)),
        "ByteAddressBuffer" => BuiltinType::Buffer(BufferKind::ByteAddress(access)),
        _ => {
            let &(_, dimension, arrayed, multisampled) = TEXTURE_NAMES.iter().find(|row| row.0 == base)?;
            if dimension == Dimension::Cube && access != Access::Read {
                return None;
            }
            BuiltinType::Texture(TextureKind { dimension, arrayed, multisampled, access, combined: false })
        }
    })
}

fn combined(texture: &str) -> Option<BuiltinType> {
    match resource(texture)? {
        BuiltinType::Texture(kind) if kind.access == Access::Read && kind.dimension != Dimension::Buffer => {
            Some(BuiltinType::Texture(TextureKind { combined: true, ..kind }))
        }
        _ => None,
    }
}

fn subpass_input(multisampled: bool) -> BuiltinType {
    let dimension = Dimension::Subpass;
    BuiltinType::Texture(TextureKind { dimension, arrayed: false, multisampled, access: Access::Read, combined: false })
}
