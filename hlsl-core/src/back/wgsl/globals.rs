//! Declares the module's variables, but for the inputs and outputs, which belong to an entry point.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use spirv::{Decoration, ImageFormat};

use super::declarations::Declarations;
use super::expression::Expression;
use crate::gpu::number::NumberKind;
use crate::gpu::resource::{Access, BufferKind, DescriptorPlace, Dimension, TextureKind};
use crate::ir::{Descriptor, Global, GlobalId, Handle, Op, Space, Type, TypeKind};
use crate::options::Reader;

pub(super) struct Globals {
    pub text: String,
    /// How the code names each variable.
    pub names: FxHashMap<GlobalId, Expression>,
    /// The arrays of buffers whose elements are structs around their real contents.
    pub wrapped: BTreeSet<GlobalId>,
    /// Whether a barrier has any buffer, and any texture, whose writes it must order.
    pub has_writable_buffer: bool,
    pub has_writable_texture: bool,
}

/// The one member of the struct around a buffer's elements.
pub(super) const ELEMENTS: &str = "elements";

pub(super) fn declare(out: &mut Declarations) -> Globals {
    let module = out.ir;
    let mut used = BTreeSet::new();
    let (mut atomic_textures, mut has_barrier) = (BTreeSet::new(), false);
    for entry in &module.entry_points {
        let function = &module.functions[entry.function];
        used.extend(function.used_globals());
        used.extend(entry.size_constants());
        for inst in function.order() {
            has_barrier |= matches!(function.insts[inst].op, Op::Barrier(_));
            if function.insts[inst].op == Op::TexelPointer {
                atomic_textures.extend(function.global_behind(function.operand(inst, 0)));
            }
        }
    }
    used.retain(|&id| !matches!(module.globals[id].space, Space::Input(_) | Space::Output(_)));
    // The variables take their names before the structs, because a host looks for them.
    let names = used.iter().map(|&id| (id, Expression::primary(out.names.unique(&module.globals[id].name)))).collect();
    let (text, wrapped, has_writable_buffer, has_writable_texture) = Default::default();
    let mut globals = Globals { text, names, wrapped, has_writable_buffer, has_writable_texture };
    let mut used: Vec<_> = used.into_iter().collect();
    used.sort_by_key(|&id| match module.descriptor(id).map(|descriptor| descriptor.place) {
        Some(DescriptorPlace::Slot { set, binding }) => (0, set, binding),
        _ => (1, 0, 0),
    });
    for id in used {
        let (global, name) = (&module.globals[id], globals.names[&id].text.clone());
        let line = match &global.space {
            // A ray query is a variable of the entry point.
            _ if module.types.as_handle(global.ty) == Some(Handle::RayQuery) => continue,
            Space::Resource(descriptor) => globals.resource(out, id, descriptor, atomic_textures.contains(&id)),
            Space::Specialization { id, default } => {
                let (ty, default) = (out.ty(global.ty), out.number(*default));
                let initializer = if default.is_constant { format!(" = {default}") } else { String::new() };
                format!("@id({id}) override {name}: {ty}{initializer}")
            }
            Space::Table(constant) => match out.constant(*constant) {
                // One with an infinity is spelled out where it is read.
                table if !table.is_constant => {
                    globals.names.insert(id, table);
                    continue;
                }
                // What is read from a variable does not count as uniform, but a constant may be copied at each use.
                table if has_barrier => {
                    globals.names.insert(id, Expression { is_constant: true, ..Expression::primary(&name) });
                    format!("const {name} = {table}")
                }
                table => format!("var<private> {name} = {table}"),
            },
            Space::Workgroup => format!("var<workgroup> {name}: {}", out.ty(global.ty)),
            Space::TaskPayload => format!("var<task_payload> {name}: {}", out.ty(global.ty)),
            _ => format!("var<private> {name}: {}", out.ty(global.ty)),
        };
        globals.text += &format!("{line};\n");
    }
    globals
}

impl Globals {
    fn resource(&mut self, out: &mut Declarations, id: GlobalId, descriptor: &Descriptor, has_atomics: bool) -> String {
        let (global, types) = (&out.ir.globals[id], &out.ir.types);
        let is_array = types.is_aggregate(global.ty);
        let (mut attributes, mut space) = (String::new(), "");
        if let DescriptorPlace::Slot { set, binding } = descriptor.place {
            attributes = format!("@group({set}) @binding({binding}) ");
        }
        let mut ty = match types.as_handle(types.innermost(global.ty)).expect("a resource is a handle") {
            Handle::Buffer { kind, contents } => {
                space = match (descriptor.place, kind) {
                    (DescriptorPlace::PushConstant, _) => "<immediate>",
                    (_, BufferKind::Constant) => "<uniform>",
                    _ if kind.is_writable() => "<storage, read_write>",
                    _ => "<storage, read>",
                };
                self.has_writable_buffer |= kind.is_writable();
                let is_left = descriptor.globally_coherent && !out.ir.is_coherent_by_atomics(id);
                if is_left && kind.is_writable() && out.reader == Reader::NagaWgsl {
                    attributes += "@coherent ";
                }
                let contents = descriptor.stored.unwrap_or(contents);
                let ty = out.ty(contents);
                if is_array && !matches!(types.kind(contents), TypeKind::Struct(_)) {
                    self.wrapped.insert(id);
                    out.add_struct(&format!("{}_buffer", global.name), &[format!("{ELEMENTS}: {ty}")])
                } else {
                    ty
                }
            }
            Handle::Image { kind, .. } if kind.access != Access::Read => {
                let access = if has_atomics { "atomic" } else { storage_access(global) };
                self.has_writable_texture |= access != "read" && access != "write";
                format!("texture_storage_{}<{}, {access}>", shape(kind), format_name(descriptor.format))
            }
            Handle::Image { kind, .. } if descriptor.is_depth == Some(true) => format!("texture_depth_{}", shape(kind)),
            Handle::Image { kind, texel } => format!("texture_{}<{}>", shape(kind), out.scalar(sampled_kind(texel))),
            Handle::Sampler if descriptor.is_comparison => "sampler_comparison".into(),
            Handle::Sampler => "sampler".into(),
            Handle::AccelerationStructure | Handle::RayQuery => {
                out.extensions.insert("wgpu_ray_query");
                "acceleration_structure".into()
            }
        };
        if is_array {
            out.extensions.insert("wgpu_binding_array");
            let count = element_count(out, global.ty).map_or(String::new(), |count| format!(", {count}"));
            ty = format!("binding_array<{ty}{count}>");
        }
        format!("{attributes}var{space} {}: {ty}", self.names[&id])
    }
}

fn sampled_kind(texel: NumberKind) -> NumberKind {
    if texel.is_float() { NumberKind::F32 } else { texel }
}

/// An array of resources has one dimension, however many the source gives it.
fn element_count(out: &Declarations, ty: Type) -> Option<u32> {
    match out.ir.types.kind(ty) {
        TypeKind::Array { element, length } => Some(length?.saturating_mul(element_count(out, element)?)),
        _ => Some(1),
    }
}

fn storage_access(global: &Global) -> &'static str {
    let has = |decoration: Decoration| global.decorations.contains(&decoration.into());
    match (has(Decoration::NonReadable), has(Decoration::NonWritable)) {
        (true, _) => "write",
        (_, true) => "read",
        _ => "read_write",
    }
}

fn shape(kind: TextureKind) -> String {
    let dimension = match kind.dimension {
        Dimension::D1 => "1d",
        Dimension::D3 => "3d",
        Dimension::Cube => "cube",
        _ if kind.multisampled => "multisampled_2d",
        _ => "2d",
    };
    format!("{dimension}{}", if kind.arrayed { "_array" } else { "" })
}

/// WGSL's names differ from SPIR-V's in how they say the kind of number: `Rgba16f` is `rgba16float`.
fn format_name(format: ImageFormat) -> String {
    let name = format!("{format:?}").to_lowercase();
    if format == ImageFormat::R11fG11fB10f {
        return "rg11b10ufloat".into();
    }
    let (channels, kind) = name.split_at(name.rfind(|letter: char| letter.is_ascii_digit()).map_or(0, |last| last + 1));
    let kind = match kind {
        "" => "unorm",
        "f" => "float",
        "i" => "sint",
        "ui" => "uint",
        other => other,
    };
    format!("{channels}{kind}")
}
