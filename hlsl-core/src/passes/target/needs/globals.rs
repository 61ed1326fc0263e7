//! What an entry point's variables need.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Decoration, ImageFormat};

use super::limits::Footprint;
use super::{ALL, BROWSERS, Need, SPIRV, SPIRV_AND_BROWSERS, WGSL, lacked_by, optional};
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::gpu::number::NumberKind;
use crate::gpu::resource::{Access, BufferKind, DescriptorPlace, Dimension, TextureKind};
use crate::ir::{Descriptor, Global, GlobalId, Handle, Module, Space};

pub(in crate::passes::target) fn of_globals(module: &Module, stage: Stage, globals: &[GlobalId]) -> Vec<(Need, Span)> {
    let mut all = Vec::new();
    for global in globals.iter().map(|&id| &module.globals[id]) {
        let mut needs = Vec::new();
        let kind = module.types.first_lanes(global.ty).map(|lanes| lanes.lane_kind());
        match &global.space {
            Space::Input(variable) | Space::Output(variable) => {
                let is_output = matches!(global.space, Space::Output(_));
                needs.extend(variable.builtin.and_then(|builtin| of_builtin(builtin, stage, is_output)));
                needs.extend(global.decorations.iter().filter_map(|raw| of_decoration(raw.decoration)));
                if is_output && variable.builtin == Some(BuiltIn::ClipDistance) {
                    let of_vertex = if stage == Stage::Mesh { module.types.part(global.ty, 0) } else { global.ty };
                    if module.types.summary(of_vertex).leaves > 8 {
                        needs.push(lacked_by(ALL, "more than 8 clip distances"));
                    }
                }
                if stage == Stage::Mesh
                    && is_output
                    && variable.builtin.is_none()
                    && !module.types.part(global.ty, 0).has_lanes()
                {
                    needs.push(lacked_by(ALL, "matrices or arrays among a mesh shader's outputs"));
                }
            }
            Space::Specialization { id: 0x1_0000.., .. } => needs.push(lacked_by(ALL, "constant ids above 65,535")),
            Space::Specialization { .. } if kind.is_some_and(|kind| kind.bits() != 32 && kind != NumberKind::F16) => {
                needs.push(lacked_by(WGSL, "specialization constants of this width"));
            }
            Space::Resource(descriptor) => of_resource(module, stage, global, descriptor, &mut needs),
            Space::TaskPayload if Footprint::of(&module.types, global.ty).size < 4 => {
                needs.push(lacked_by(ALL, "payloads of less than 4 bytes"));
            }
            Space::Raw(_) => needs.push(lacked_by(ALL, "inline SPIR-V")),
            _ if module.types.as_handle(global.ty) == Some(Handle::RayQuery) => needs.push(ray_queries()),
            _ => {}
        }
        all.extend(needs.into_iter().map(|need| (need, global.span)));
    }
    // Only the views of a descriptor heap can still share a binding here.
    let mut places = FxHashSet::default();
    for &id in globals {
        if let Some(Descriptor { place: DescriptorPlace::Slot { set, binding }, .. }) = module.descriptor(id)
            && !places.insert((set, binding))
            && module.types.is_aggregate(module.globals[id].ty)
        {
            all.push((lacked_by(ALL, "heap that holds several types of resource"), module.globals[id].span));
        }
    }
    all.extend(repeated_constant_id(module).map(|constant| {
        (lacked_by(ALL, "way to give two constants one id").help("give each an id of its own"), constant.span)
    }));
    all.extend(beside_an_array(module, globals).map(|buffer| {
        let need = lacked_by(ALL, "way to bind a constant buffer in a set that holds an array of resources");
        (need.help("move one of the two to another set, or use a `StructuredBuffer`"), buffer.span)
    }));
    all
}

/// A specialization constant that has the id of an earlier one. All the entry points of a module share the ids.
fn repeated_constant_id(module: &Module) -> Option<&Global> {
    let mut ids = FxHashSet::default();
    let mut globals = module.globals.as_slice().iter();
    globals.find(|global| matches!(global.space, Space::Specialization { id, .. } if !ids.insert(id)))
}

/// A constant buffer whose set also has an array of resources, which no bind group may hold together.
fn beside_an_array<'m>(module: &'m Module, globals: &[GlobalId]) -> Option<&'m Global> {
    let set_of = |id: GlobalId| match module.descriptor(id)?.place {
        DescriptorPlace::Slot { set, .. } => Some(set),
        _ => None,
    };
    let arrays = globals.iter().filter(|&&id| module.types.is_aggregate(module.globals[id].ty));
    let sets: Vec<_> = arrays.filter_map(|&id| set_of(id)).collect();
    let in_those = globals.iter().filter(|&&id| set_of(id).is_some_and(|set| sets.contains(&set)));
    in_those.map(|&id| &module.globals[id]).find(|global| {
        matches!(module.types.as_handle(global.ty), Some(Handle::Buffer { kind: BufferKind::Constant, .. }))
    })
}

fn of_builtin(builtin: BuiltIn, stage: Stage, is_output: bool) -> Option<Need> {
    use BuiltIn::*;
    let (is_pixel, is_group) =
        (stage == Stage::Fragment, matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification));
    Some(match builtin {
        Position | FragCoord | FragDepth | FrontFacing | SampleId | VertexIndex | InstanceIndex => return None,
        GlobalInvocationId | LocalInvocationId | LocalInvocationIndex | WorkgroupId | NumWorkgroups => return None,
        PrimitiveTriangleIndicesEXT | PrimitiveLineIndicesEXT | PrimitivePointIndicesEXT | CullPrimitiveEXT => {
            return None;
        }
        PrimitiveId if is_pixel => optional("PRIMITIVE_INDEX"),
        SubgroupSize | SubgroupLocalInvocationId if is_pixel || is_group => optional("SUBGROUP"),
        NumSubgroups | SubgroupId => optional("SUBGROUP"),
        ClipDistance if is_output => optional("CLIP_DISTANCES"),
        SampleMask => lacked_by(SPIRV, "`SV_Coverage`"),
        ViewIndex => lacked_by(BROWSERS, "`SV_ViewID`").feature("MULTIVIEW"),
        DrawIndex => lacked_by(SPIRV_AND_BROWSERS, "`DrawIndex`").feature("SHADER_DRAW_INDEX"),
        BaryCoordKHR | BaryCoordNoPerspKHR => lacked_by(BROWSERS, "`SV_Barycentrics`").feature("SHADER_BARYCENTRICS"),
        other => lacked_by(ALL, format!("built-in `{other:?}` for this stage")),
    })
}

fn of_decoration(decoration: Decoration) -> Option<Need> {
    use Decoration::*;
    Some(match decoration {
        Location | Flat | NoPerspective | Centroid | Sample | RelaxedPrecision | Invariant | PerPrimitiveEXT => {
            return None;
        }
        Index => optional("DUAL_SOURCE_BLENDING"),
        PerVertexKHR => lacked_by(ALL, "way to take `GetAttributeAtVertex` from this compiler"),
        other => lacked_by(WGSL, format!("decoration `{other:?}`")),
    })
}

fn of_resource(module: &Module, stage: Stage, global: &Global, descriptor: &Descriptor, needs: &mut Vec<Need>) {
    let is_array = module.types.is_aggregate(global.ty);
    let Some(handle) = module.types.as_handle(module.types.innermost(global.ty)) else {
        return needs.push(lacked_by(ALL, "inline SPIR-V"));
    };
    let is_writable = match handle {
        Handle::Image { kind, texel } => {
            needs.extend(of_image(kind, descriptor));
            needs.extend((texel.bits() == 64).then(|| match kind.access {
                Access::Read => lacked_by(ALL, "64-bit textures but writable ones"),
                _ => lacked_by(BROWSERS, "64-bit textures").feature("TEXTURE_INT64_ATOMIC"),
            }));
            kind.access != Access::Read
        }
        Handle::Buffer { kind, .. } => kind.is_writable(),
        Handle::AccelerationStructure | Handle::RayQuery => return needs.push(ray_queries()),
        Handle::Sampler => false,
    };
    if module.types.is_ordered_view(module.types.innermost(global.ty)) {
        needs.push(lacked_by(ALL, "rasterizer-ordered views"));
    }
    if is_writable && stage == Stage::Vertex {
        needs.push(lacked_by(BROWSERS, "writable resources in a vertex shader").feature("VERTEX_WRITABLE_STORAGE"));
    }
    if descriptor.place == DescriptorPlace::PushConstant {
        needs.push(optional("IMMEDIATES"));
    }
    if is_array {
        let is_buffer = matches!(handle, Handle::Buffer { .. });
        needs.push(
            match is_buffer {
                // naga accepts these, but makes invalid SPIR-V of them, on which a driver can crash.
                true if matches!(handle, Handle::Buffer { kind: BufferKind::Constant, .. }) => {
                    lacked_by(ALL, "arrays of constant buffers")
                }
                true => lacked_by(SPIRV_AND_BROWSERS, "arrays of buffers").feature("BUFFER_BINDING_ARRAY"),
                false => lacked_by(BROWSERS, "arrays of textures or samplers").feature("TEXTURE_BINDING_ARRAY"),
            }
            .help("`-fspv-flatten-resource-arrays` gives each element of a fixed array its own binding"),
        );
        if is_writable || (is_buffer && !matches!(handle, Handle::Buffer { kind: BufferKind::Constant, .. })) {
            needs.push(
                lacked_by(SPIRV_AND_BROWSERS, "arrays of storage resources").feature("STORAGE_RESOURCE_BINDING_ARRAY"),
            );
        }
    }
}

fn ray_queries() -> Need {
    lacked_by(SPIRV_AND_BROWSERS, "ray queries").feature("EXPERIMENTAL_RAY_QUERY")
}

fn of_image(kind: TextureKind, descriptor: &Descriptor) -> Option<Need> {
    let is_storage = kind.access != Access::Read;
    Some(match kind.dimension {
        Dimension::Buffer => lacked_by(ALL, "texel buffers; use a structured buffer")
            .help("with `target = wgsl`, one of 32-bit scalars or vectors becomes a storage buffer"),
        Dimension::Subpass => lacked_by(SPIRV, "subpass inputs").help("or load from a texture"),
        Dimension::D1 if kind.arrayed => lacked_by(ALL, "one-dimensional array textures"),
        _ if kind.multisampled && kind.arrayed => lacked_by(ALL, "multisampled array textures"),
        _ if kind.combined => lacked_by(SPIRV, "combined image samplers").help("or declare a texture and a sampler"),
        _ if is_storage && descriptor.format == ImageFormat::Unknown => {
            lacked_by(ALL, "storage textures without a format; state one with `vk::image_format`")
        }
        _ if is_storage && descriptor.format == ImageFormat::R64i => {
            lacked_by(ALL, "textures of signed 64-bit integers")
        }
        _ if is_storage && kind.multisampled => lacked_by(ALL, "multisampled storage textures"),
        _ => return None,
    })
}
