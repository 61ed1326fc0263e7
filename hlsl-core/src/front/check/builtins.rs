//! The names that every shader starts with: intrinsics, constants, and two structs.

use std::rc::Rc;

use crate::base::handle::Handle;
use crate::base::source::Span;
use crate::base::symbol::{Symbol, Symbols};
use crate::gpu::resource::Dimension;
use crate::language::intrinsics::{self, Intrinsic, Receiver};
use crate::language::types::{BuiltinType, Field, FieldKind, Scalar, Texture, Type, Types};

pub(super) type Rows = Rc<Vec<&'static Intrinsic>>;

/// Tables by symbol, filled only for the names that the source spells.
pub(super) struct Builtins {
    rows: Vec<Option<Rows>>,
    type_names: Vec<Option<Option<BuiltinType>>>,
    pub ray_desc: Type,
    pub triangle_attributes: Type,
    samples_with_functions: bool,
    samples_with_methods: bool,
}

impl Builtins {
    pub fn new(symbols: &Symbols, types: &mut Types) -> Self {
        let mut rows: Vec<Option<Rows>> = vec![None; symbols.len()];
        let (mut samples_with_functions, mut samples_with_methods) = (false, false);
        for row in intrinsics::all() {
            let Some(symbol) = symbols.get(row.name.strip_prefix("vk::").unwrap_or(row.name)) else { continue };
            Rc::make_mut(rows[symbol.index()].get_or_insert_default()).push(row);
            samples_with_functions |= matches!(row.parameters, [intrinsics::Slot::Combined(_), ..]);
            samples_with_methods |= matches!(row.parameters, [intrinsics::Slot::Sampler { .. }, ..]);
        }
        let (float2, float3) = (Type::vector(Scalar::Float, 2), Type::vector(Scalar::Float, 3));
        let ray = [("Origin", float3), ("TMin", Type::FLOAT), ("Direction", float3), ("TMax", Type::FLOAT)];
        Self {
            rows,
            type_names: vec![None; symbols.len()],
            ray_desc: plain_struct(types, "RayDesc", &ray),
            triangle_attributes: plain_struct(
                types,
                "BuiltInTriangleIntersectionAttributes",
                &[("barycentrics", float2)],
            ),
            samples_with_functions,
            samples_with_methods,
        }
    }

    /// The functions and methods of this name.
    pub fn rows(&self, name: Symbol) -> Option<Rows> {
        self.rows[name.index()].clone()
    }

    pub fn is_function(&self, name: Symbol, in_vk: bool) -> bool {
        self.rows[name.index()].as_ref().is_some_and(|rows| rows.iter().any(|row| is_function(row, in_vk)))
    }

    pub fn type_named(&mut self, name: Symbol, symbols: &Symbols) -> Option<BuiltinType> {
        if let Some(known) = self.type_names.as_slice()[name.index()] {
            return known;
        }
        let found = self.in_dialect(symbols.text(name));
        self.type_names[name.index()] = Some(found);
        found
    }

    /// glslang has two meanings for Direct3D 9's sampler types, and a flag to choose. We go by how the shader samples.
    fn in_dialect(&self, name: &str) -> Option<BuiltinType> {
        match BuiltinType::named(name)? {
            BuiltinType::Texture(kind) if kind.combined && !self.samples_with_functions => {
                Some(BuiltinType::Sampler { comparison: false })
            }
            _ if name == "sampler" && self.samples_with_functions && !self.samples_with_methods => {
                Some(BuiltinType::Texture(Texture::combined(Dimension::D2).kind))
            }
            other => Some(other),
        }
    }
}

pub(super) fn is_function(row: &Intrinsic, in_vk: bool) -> bool {
    row.receiver == Receiver::None && row.name.starts_with("vk::") == in_vk
}

fn plain_struct(types: &mut Types, name: &str, fields: &[(&str, Type)]) -> Type {
    let (id, ty) = types.declare_struct(name.into(), Span::NONE);
    for &(name, ty) in fields {
        let (order, attributes) = Default::default();
        types.structs[id].fields.push(Field {
            name: name.into(),
            span: Span::NONE,
            ty,
            order,
            kind: FieldKind::Plain,
            attributes,
        });
    }
    types.complete_struct(id);
    ty
}

/// Each is a `uint`.
pub(super) const CONSTANTS: &[(&str, u32)] = &[
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAY_FLAG_FORCE_OMM_2_STATE", 0x400),
    ("RAYQUERY_FLAG_NONE", 0),
    ("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xFF),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("UAV_MEMORY", 0x1),
    ("GROUP_SHARED_MEMORY", 0x2),
    ("ALL_MEMORY", 0xF),
    ("GROUP_SYNC", 0x1),
    ("GROUP_SCOPE", 0x2),
    ("DEVICE_SCOPE", 0x4),
];

/// Each is a `uint` in `vk::`.
pub(super) const VK_CONSTANTS: &[(&str, u32)] = &[
    ("CrossDeviceScope", spirv::Scope::CrossDevice as u32),
    ("DeviceScope", spirv::Scope::Device as u32),
    ("WorkgroupScope", spirv::Scope::Workgroup as u32),
    ("SubgroupScope", spirv::Scope::Subgroup as u32),
    ("InvocationScope", spirv::Scope::Invocation as u32),
    ("QueueFamilyScope", spirv::Scope::QueueFamily as u32),
];
