//! The names that every shader starts with: built-in types, intrinsics, constants and the descriptor heaps.
//!
//! They are looked up only after the shader's own names, so a shader may declare any of them again.

use std::rc::Rc;

use super::scopes::ScopeId;
use crate::base::handle::Handle;
use crate::base::source::Span;
use crate::base::symbol::{Symbol, Symbols};
use crate::front::preprocess::Token;
use crate::gpu::resource::Dimension;
use crate::language::intrinsics::{self, Intrinsic, Receiver, Slot};
use crate::language::types::{BuiltinType, Field, FieldKind, Heap, Object, Scalar, Texture, Type, Types};

/// The two namespaces that hold built-in names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::front::check) enum Namespace {
    Root,
    Vk,
}

impl Namespace {
    pub fn of(scope: ScopeId) -> Option<Self> {
        match scope {
            ScopeId::ROOT => Some(Self::Root),
            ScopeId::VK => Some(Self::Vk),
            _ => None,
        }
    }
}

/// What a built-in name stands for.
#[derive(Clone, Copy)]
pub(in crate::front::check) enum Builtin {
    Type(BuiltinType),
    Function,
    /// A `uint`, such as `RAY_FLAG_NONE`.
    Constant(u32),
    Heap(Heap),
}

/// The rows of the intrinsic tables that share one name.
#[derive(Clone, Default)]
struct Intrinsics {
    root: Rc<Vec<&'static Intrinsic>>,
    vk: Rc<Vec<&'static Intrinsic>>,
    methods: Vec<&'static Intrinsic>,
}

/// The tables are indexed by symbol, so they hold only the names that the source spells.
pub(in crate::front::check) struct Builtins {
    intrinsics: Vec<Option<Box<Intrinsics>>>,
    /// What each name means outside `vk`, once it has been looked up.
    meanings: Vec<Option<Option<Builtin>>>,
    pub ray_desc: Type,
    pub triangle_attributes: Type,
    /// The member in `texture.mips[level][coordinate]`.
    pub mips: Option<Symbol>,
    /// The operators that HLSL does not let a shader overload.
    pub fixed_operators: [Option<Symbol>; 3],
    samples_with_functions: bool,
    samples_with_methods: bool,
}

impl Builtins {
    pub fn new(tokens: &[Token], symbols: &Symbols, types: &mut Types) -> Self {
        let mut by_name: Vec<Option<Box<Intrinsics>>> = vec![None; symbols.len()];
        let (mut functions, mut methods) = (Vec::new(), Vec::new());
        for row in intrinsics::all() {
            let name_in_vk = row.name.strip_prefix("vk::");
            let Some(symbol) = symbols.get(name_in_vk.unwrap_or(row.name)) else { continue };
            let rows = by_name[symbol.index()].get_or_insert_default();
            match (row.receiver, name_in_vk) {
                (Receiver::None, None) => Rc::make_mut(&mut rows.root).push(row),
                (Receiver::None, Some(_)) => Rc::make_mut(&mut rows.vk).push(row),
                _ => rows.methods.push(row),
            }
            match row.parameters {
                [Slot::Combined(_), ..] if !functions.contains(&symbol) => functions.push(symbol),
                [Slot::Sampler { .. }, ..] if !methods.contains(&symbol) => methods.push(symbol),
                _ => {}
            }
        }
        // A name may have a symbol only because a macro that is never used mentions it.
        let is_used = |names: &[Symbol]| !names.is_empty() && tokens.iter().any(|token| names.contains(&token.symbol));
        let samples_with_functions = is_used(&functions);
        let samples_with_methods = samples_with_functions && is_used(&methods);
        let (float2, float3) = (Type::vector(Scalar::Float, 2), Type::vector(Scalar::Float, 3));
        let ray = [("Origin", float3), ("TMin", Type::FLOAT), ("Direction", float3), ("TMax", Type::FLOAT)];
        Self {
            intrinsics: by_name,
            meanings: vec![None; symbols.len()],
            ray_desc: plain_struct(types, "RayDesc", &ray),
            triangle_attributes: plain_struct(
                types,
                "BuiltInTriangleIntersectionAttributes",
                &[("barycentrics", float2)],
            ),
            mips: symbols.get("mips"),
            fixed_operators: ["operator=", "operator++", "operator--"].map(|name| symbols.get(name)),
            samples_with_functions,
            samples_with_methods,
        }
    }

    pub fn find(&mut self, namespace: Namespace, name: Symbol, symbols: &Symbols) -> Option<Builtin> {
        if matches!(namespace, Namespace::Vk) {
            return self.search(namespace, name, symbols.text(name));
        }
        if let Some(known) = self.meanings.as_slice()[name.index()] {
            return known;
        }
        let found = self.search(namespace, name, symbols.text(name));
        self.meanings[name.index()] = Some(found);
        found
    }

    fn search(&self, namespace: Namespace, name: Symbol, text: &str) -> Option<Builtin> {
        let (ty, constants) = match namespace {
            Namespace::Root => (self.type_in_dialect(text), CONSTANTS),
            Namespace::Vk => (BuiltinType::named_in_vk(text), VK_CONSTANTS),
        };
        match (ty, text) {
            (Some(ty), _) => Some(Builtin::Type(ty)),
            _ if self.is_function(name, namespace) => Some(Builtin::Function),
            (_, "ResourceDescriptorHeap") => Some(Builtin::Heap(Heap::Resource)),
            (_, "SamplerDescriptorHeap") => Some(Builtin::Heap(Heap::Sampler)),
            _ => constants.iter().find(|(name, _)| *name == text).map(|&(_, value)| Builtin::Constant(value)),
        }
    }

    /// The intrinsic functions of this name, if there are any.
    pub fn functions(&self, name: Symbol, namespace: Namespace) -> Option<&Rc<Vec<&'static Intrinsic>>> {
        let rows = self.intrinsics.as_slice()[name.index()].as_ref()?;
        let functions = match namespace {
            Namespace::Root => &rows.root,
            Namespace::Vk => &rows.vk,
        };
        (!functions.is_empty()).then_some(functions)
    }

    pub fn is_function(&self, name: Symbol, namespace: Namespace) -> bool {
        self.functions(name, namespace).is_some()
    }

    /// The methods of this name that `object` has.
    pub fn methods(&self, name: Symbol, object: Object) -> Vec<&'static Intrinsic> {
        let Some(rows) = &self.intrinsics[name.index()] else { return Vec::new() };
        rows.methods.iter().copied().filter(|row| row.receiver.accepts(object)).collect()
    }

    /// The names of the intrinsic functions and constants outside `vk`, for suggestions.
    pub fn value_names<'n>() -> impl Iterator<Item = &'n str> {
        let functions = intrinsics::all().filter(|row| row.receiver == Receiver::None && !row.name.starts_with("vk::"));
        functions.map(|row| row.name).chain(CONSTANTS.iter().map(|&(name, _)| name)).map(|name| -> &'n str { name })
    }

    /// glslang has two meanings for Direct3D 9's sampler types, and a flag to choose. We go by how the shader samples.
    fn type_in_dialect(&self, name: &str) -> Option<BuiltinType> {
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

/// The built-in `uint` constants.
const CONSTANTS: &[(&str, u32)] = &[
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
    ("NODE_INPUT_MEMORY", 0x4),
    ("NODE_OUTPUT_MEMORY", 0x8),
    ("ALL_MEMORY", 0xF),
    ("GROUP_SYNC", 0x1),
    ("GROUP_SCOPE", 0x2),
    ("DEVICE_SCOPE", 0x4),
    ("REORDER_SCOPE", 0x8),
];

/// The built-in `uint` constants in `vk`.
const VK_CONSTANTS: &[(&str, u32)] = &[
    ("CrossDeviceScope", spirv::Scope::CrossDevice as u32),
    ("DeviceScope", spirv::Scope::Device as u32),
    ("WorkgroupScope", spirv::Scope::Workgroup as u32),
    ("SubgroupScope", spirv::Scope::Subgroup as u32),
    ("InvocationScope", spirv::Scope::Invocation as u32),
    ("QueueFamilyScope", spirv::Scope::QueueFamily as u32),
];
