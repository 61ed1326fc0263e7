//! The names that every shader starts with: built-in types, intrinsics, constants and the descriptor heaps.
//!
//! They are looked up only after the shader's own names, so a shader may declare any of them again.

use std::rc::Rc;

use super::scopes::ScopeId;
use crate::base::handle::{Arena, Handle, handle, table};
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

handle!(IntrinsicsId);

impl IntrinsicsId {
    /// The entry with no rows, which most names have.
    const NONE: Self = Self(0);
}

/// The rows of the intrinsic tables that share one name.
#[derive(Default)]
struct Intrinsics {
    root: Option<Rc<[&'static Intrinsic]>>,
    vk: Option<Rc<[&'static Intrinsic]>>,
    methods: Vec<&'static Intrinsic>,
}

/// The tables are indexed by symbol, and filled as names are looked up.
pub(in crate::front::check) struct Builtins<'a> {
    symbols: &'a Symbols,
    tokens: &'a [Token],
    intrinsics: Arena<IntrinsicsId, Intrinsics>,
    intrinsics_by_name: Vec<Option<IntrinsicsId>>,
    /// What each name means outside `vk`, once it has been looked up.
    meanings: Vec<Option<Option<Builtin>>>,
    pub ray_desc: Type,
    pub triangle_attributes: Type,
    /// The member in `texture.mips[level][coordinate]`.
    pub mips: Option<Symbol>,
    /// The operators that HLSL does not let a shader overload.
    pub fixed_operators: [Option<Symbol>; 3],
}

impl<'a> Builtins<'a> {
    pub fn new(tokens: &'a [Token], symbols: &'a Symbols, types: &mut Types) -> Self {
        let mut intrinsics = Arena::default();
        intrinsics.push(Intrinsics::default());
        let (float2, float3) = (Type::vector(Scalar::Float, 2), Type::vector(Scalar::Float, 3));
        let ray = [("Origin", float3), ("TMin", Type::FLOAT), ("Direction", float3), ("TMax", Type::FLOAT)];
        Self {
            symbols,
            tokens,
            intrinsics,
            intrinsics_by_name: table(None, symbols.len()),
            meanings: table(None, symbols.len()),
            ray_desc: plain_struct(types, "RayDesc", &ray),
            triangle_attributes: plain_struct(
                types,
                "BuiltInTriangleIntersectionAttributes",
                &[("barycentrics", float2)],
            ),
            mips: symbols.get("mips"),
            fixed_operators: ["operator=", "operator++", "operator--"].map(|name| symbols.get(name)),
        }
    }

    pub fn find(&mut self, namespace: Namespace, name: Symbol) -> Option<Builtin> {
        if matches!(namespace, Namespace::Vk) {
            return self.search(namespace, name);
        }
        if let Some(known) = self.meanings.as_slice()[name.index()] {
            return known;
        }
        let found = self.search(namespace, name);
        self.meanings[name.index()] = Some(found);
        found
    }

    fn search(&mut self, namespace: Namespace, name: Symbol) -> Option<Builtin> {
        let text = self.symbols.text(name);
        let (ty, constants) = match namespace {
            Namespace::Root => (self.type_in_dialect(text), CONSTANTS),
            Namespace::Vk => (BuiltinType::named_in_vk(text), VK_CONSTANTS),
        };
        match (ty, text) {
            (Some(ty), _) => Some(Builtin::Type(ty)),
            _ if self.is_function(name, namespace) => Some(Builtin::Function),
            (_, "ResourceDescriptorHeap") => Some(Builtin::Heap(Heap::Resource)),
            (_, "SamplerDescriptorHeap") => Some(Builtin::Heap(Heap::Sampler)),
            _ if !matches!(text.as_bytes(), [b'A'..=b'Z', ..]) => None,
            _ => constants.iter().find(|(name, _)| *name == text).map(|&(_, value)| Builtin::Constant(value)),
        }
    }

    fn intrinsics(&mut self, name: Symbol) -> &Intrinsics {
        let known = &mut self.intrinsics_by_name.as_mut_slice()[name.index()];
        if let Some(id) = *known {
            return &self.intrinsics[id];
        }
        let rows = intrinsics::named(self.symbols.text(name));
        let id = if rows.is_empty() { IntrinsicsId::NONE } else { self.intrinsics.push(Intrinsics::new(rows)) };
        *known = Some(id);
        &self.intrinsics[id]
    }

    /// The intrinsic functions of this name, if there are any.
    pub fn functions(&mut self, name: Symbol, namespace: Namespace) -> &Option<Rc<[&'static Intrinsic]>> {
        match namespace {
            Namespace::Root => &self.intrinsics(name).root,
            Namespace::Vk => &self.intrinsics(name).vk,
        }
    }

    pub fn is_function(&mut self, name: Symbol, namespace: Namespace) -> bool {
        self.functions(name, namespace).is_some()
    }

    /// The methods of this name that `object` has.
    pub fn methods(&mut self, name: Symbol, object: Object) -> Vec<&'static Intrinsic> {
        self.intrinsics(name).methods.iter().copied().filter(|row| row.receiver.accepts(object)).collect()
    }

    /// The names of the intrinsic functions and constants outside `vk`, for suggestions.
    pub fn value_names<'n>() -> impl Iterator<Item = &'n str> {
        let functions = intrinsics::all().filter(|row| row.receiver == Receiver::None && !row.name.starts_with("vk::"));
        functions.map(|row| row.name).chain(CONSTANTS.iter().map(|&(name, _)| name)).map(|name| -> &'n str { name })
    }

    /// glslang has two meanings for Direct3D 9's sampler types, and a flag to choose. We go by how the shader samples.
    fn type_in_dialect(&self, name: &str) -> Option<BuiltinType> {
        let samples_with_functions = || self.uses_intrinsic(|first| matches!(first, Slot::Combined(_)));
        let samples_with_methods = || self.uses_intrinsic(|first| matches!(first, Slot::Sampler { .. }));
        match BuiltinType::named(name)? {
            BuiltinType::Texture(kind) if kind.combined && !samples_with_functions() => {
                Some(BuiltinType::Sampler { comparison: false })
            }
            _ if name == "sampler" && samples_with_functions() && !samples_with_methods() => {
                Some(BuiltinType::Texture(Texture::combined(Dimension::D2).kind))
            }
            other => Some(other),
        }
    }

    /// Whether the source names an intrinsic whose first parameter `is_wanted`. A name's symbol is no proof, since it
    /// may come from a macro that is never used.
    fn uses_intrinsic(&self, is_wanted: fn(&Slot) -> bool) -> bool {
        let rows = intrinsics::all().filter(|row| row.parameters.first().is_some_and(is_wanted));
        let mut names: Vec<_> = rows.filter_map(|row| self.symbols.get(row.name)).collect();
        names.dedup();
        !names.is_empty() && self.tokens.iter().any(|token| names.contains(&token.symbol))
    }
}

impl Intrinsics {
    fn new(rows: Vec<&'static Intrinsic>) -> Self {
        let (mut root, mut vk, mut methods) = (Vec::new(), Vec::new(), Vec::new());
        for row in rows {
            match row.receiver {
                Receiver::None if row.name.starts_with("vk::") => vk.push(row),
                Receiver::None => root.push(row),
                _ => methods.push(row),
            }
        }
        let shared = |rows: Vec<_>| (!rows.is_empty()).then(|| rows.into());
        Self { root: shared(root), vk: shared(vk), methods }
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
