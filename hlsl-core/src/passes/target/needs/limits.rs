//! How much an entry point's code takes of each of wgpu's limits. What a layout takes is left to the host.

use spirv::{BuiltIn, Decoration, ExecutionMode};

use crate::base::stage::Stage;
use crate::ir::{EntryPoint, Extent, Global, GlobalId, Module, Space, Type, TypeKind, Types};

/// wgpu's default for each limit where that is not 0. Only a need above the default is worth stating.
const DEFAULTS: &[Limit] = &[
    Limit { name: "max_vertex_attributes", value: 16 },
    Limit { name: "max_inter_stage_shader_variables", value: 16 },
    Limit { name: "max_compute_workgroup_storage_size", value: 16_384 },
    Limit { name: "max_compute_invocations_per_workgroup", value: 256 },
    Limit { name: "max_compute_workgroup_size_x", value: 256 },
    Limit { name: "max_compute_workgroup_size_y", value: 256 },
    Limit { name: "max_compute_workgroup_size_z", value: 64 },
];

/// A field of `wgpu::Limits`, and the least value that will do.
pub(in crate::passes::target) struct Limit {
    pub name: &'static str,
    pub value: u32,
}

pub(in crate::passes::target) fn limits(module: &Module, entry: &EntryPoint, globals: &[GlobalId]) -> Vec<Limit> {
    let globals: Vec<_> = globals.iter().map(|&id| &module.globals[id]).collect();
    let mut limits = Vec::new();
    let default = |name| DEFAULTS.iter().find(|limit| limit.name == name).map_or(0, |limit| limit.value);
    let mut need = |name, value| limits.extend((value > default(name)).then_some(Limit { name, value }));
    let bytes = |is_counted: fn(&Space) -> bool| {
        let sizes =
            globals.iter().filter(|it| is_counted(&it.space)).map(|it| Footprint::of(&module.types, it.ty).size);
        u32::try_from(sizes.map(|size| size.next_multiple_of(16)).sum::<u64>()).unwrap_or(u32::MAX)
    };
    need("max_compute_workgroup_storage_size", bytes(|space| matches!(space, Space::Workgroup)));
    need("max_task_payload_size", bytes(|space| matches!(space, Space::TaskPayload)));

    let [x, y, z] = entry.workgroup_size.map_or([0; 3], |size| size.map(|extent| default_of(module, extent)));
    let (threads, longest) = (x.saturating_mul(y).saturating_mul(z), x.max(y).max(z));
    let variables = |is_output: bool| Variables::of(module, &globals, is_output);
    let mode = |wanted| entry.modes.iter().find(|it| it.mode == wanted).map_or(0, |it| it.literals[0]);
    match entry.stage {
        Stage::Vertex => {
            need("max_vertex_attributes", variables(false).end);
            need("max_inter_stage_shader_variables", variables(true).slots());
        }
        Stage::Fragment => need("max_inter_stage_shader_variables", variables(false).slots()),
        Stage::Amplification => {
            need("max_task_invocations_per_workgroup", threads);
            need("max_task_invocations_per_dimension", longest);
        }
        Stage::Mesh => {
            need("max_mesh_invocations_per_workgroup", threads);
            need("max_mesh_invocations_per_dimension", longest);
            need("max_mesh_output_vertices", mode(ExecutionMode::OutputVertices));
            need("max_mesh_output_primitives", mode(ExecutionMode::OutputPrimitivesEXT));
        }
        _ => {
            need("max_compute_invocations_per_workgroup", threads);
            need("max_compute_workgroup_size_x", x);
            need("max_compute_workgroup_size_y", y);
            need("max_compute_workgroup_size_z", z);
        }
    }
    limits
}

pub(super) fn default_of(module: &Module, extent: Extent) -> u32 {
    match extent {
        Extent::Fixed(value) => value,
        Extent::Specialized(id) => match module.globals[id].space {
            Space::Specialization { default, .. } => default.as_i64() as u32,
            _ => 0,
        },
    }
}

/// The inputs or the outputs of a stage.
#[derive(Default)]
struct Variables {
    /// One more than the highest location.
    end: u32,
    /// The slots that built-ins take from the same limit.
    built_in: u32,
}

impl Variables {
    fn of(module: &Module, globals: &[&Global], is_output: bool) -> Self {
        let mut all = Self::default();
        for global in globals {
            let variable = match &global.space {
                Space::Input(variable) if !is_output => variable,
                Space::Output(variable) if is_output => variable,
                _ => continue,
            };
            all.end =
                all.end.max(global.literal(Decoration::Location).map_or(0, |location| location.saturating_add(1)));
            all.built_in += match variable.builtin {
                None | Some(BuiltIn::Position | BuiltIn::FragCoord) => 0,
                Some(BuiltIn::ClipDistance) => module.types.summary(global.ty).leaves.div_ceil(4),
                Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR) => 3,
                Some(_) => 1,
            };
        }
        all
    }

    fn slots(&self) -> u32 {
        self.end.saturating_add(self.built_in)
    }
}

/// The size and alignment of a type by WGSL's rules.
pub(super) struct Footprint {
    pub size: u64,
    alignment: u64,
}

impl Footprint {
    pub fn of(types: &Types, ty: Type) -> Self {
        let repeated = |element, count: u32| {
            let Self { size, alignment } = Self::of(types, element);
            Self { size: size.next_multiple_of(alignment).saturating_mul(count.into()).min(u32::MAX.into()), alignment }
        };
        match types.kind(ty) {
            TypeKind::Scalar(kind) | TypeKind::Vector(kind, _) => {
                let (bytes, count) = (u64::from(kind.bytes()), u64::from(ty.lane_count()));
                Self { size: bytes * count, alignment: bytes * count.next_power_of_two() }
            }
            TypeKind::Matrix { row, rows } => repeated(row, rows.into()),
            TypeKind::Array { element, length } => repeated(element, length.unwrap_or(0)),
            TypeKind::Struct(id) => {
                let (mut end, mut alignment) = (0_u64, 1);
                for member in &types.structs[id].members {
                    let part = Self::of(types, member.ty);
                    let aligned = member.alignment.map_or(part.alignment, u64::from);
                    (end, alignment) = (end.next_multiple_of(aligned) + part.size, alignment.max(aligned));
                }
                Self { size: end.next_multiple_of(alignment), alignment }
            }
            _ => Self { size: 0, alignment: 1 },
        }
    }
}
