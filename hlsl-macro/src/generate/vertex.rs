//! Generates `VertexInput`, `InstanceInput` and `VERTEX_BUFFERS` from a vertex shader's inputs.
//!
//! Each input is a field, of the shader's own type unless `vertex_formats` names a format. The structs and their
//! attribute lists come from the same offsets, so they cannot disagree.

use hlsl_core::Stage;
use hlsl_core::Target;
use hlsl_core::reflect::{Data, DataKind, Reflection, Scalar, StageVariable};

use super::code::{list, string};
use super::derives::Derives;
use super::fields::{Definition, Field, Sizes};
use super::formats::Format;
use super::items::Items;
use super::names::{Namespace, documentation};
use super::types::RustType;
use crate::arguments::{Arguments, Spanned};
use crate::problem::Problems;

/// The items that go into the module of one entry point.
#[derive(Default)]
pub(super) struct VertexItems {
    pub items: Items,
    /// The names that the outer module exports too, if this is its only vertex shader.
    pub exports: Vec<String>,
}

/// The items for each entry point, in order. They are empty for any stage but vertex.
pub(super) fn inputs(
    reflection: &Reflection,
    arguments: &Arguments,
    derives: &Derives,
    types: &mut Namespace,
    problems: &mut Problems,
) -> Vec<VertexItems> {
    let shaders = || reflection.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex);
    let all: Vec<_> = shaders().flat_map(|entry| &entry.inputs).collect();
    for name in arguments.vertex_formats.iter().map(|(name, _)| name).chain(&arguments.per_instance) {
        if !all.iter().any(|input| is_named(input, name)) {
            problems.absent(
                name.span,
                "vertex input",
                &name.value,
                &all.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(),
            );
        }
    }
    let mut builder = Builder { reflection, arguments, derives, problems };
    let each = reflection.entry_points.iter();
    let mut items: Vec<_> = each
        .map(|it| if it.stage == Stage::Vertex { builder.shader(&it.inputs) } else { VertexItems::default() })
        .collect();
    for item in &mut items {
        item.exports.retain(|_| shaders().count() == 1);
        item.exports.iter().for_each(|name| _ = types.claim(name));
    }
    items
}

/// Whether `name` refers to `input`. An argument may give an input's name or its semantic.
fn is_named(input: &StageVariable, name: &Spanned<String>) -> bool {
    let has_semantic =
        |semantic: &str| [semantic, semantic.strip_suffix('0').unwrap_or(semantic)].contains(&name.value.as_str());
    input.name == name.value || input.semantic.as_deref().is_some_and(has_semantic)
}

struct Builder<'a> {
    reflection: &'a Reflection,
    arguments: &'a Arguments,
    derives: &'a Derives,
    problems: &'a mut Problems,
}

impl Builder<'_> {
    fn shader(&mut self, inputs: &[StageVariable]) -> VertexItems {
        let (mut items, mut exports, mut sizes) = (Items::default(), Vec::new(), Sizes::default());
        for per_instance in [false, true] {
            let has_this_rate = |input: &&StageVariable| {
                self.arguments.per_instance.iter().any(|name| is_named(input, name)) == per_instance
            };
            let inputs: Vec<_> = inputs.iter().filter(has_this_rate).collect();
            if !inputs.is_empty() {
                let name = if per_instance { "InstanceInput" } else { "VertexInput" };
                self.buffer(name, &inputs, per_instance, &mut sizes, &mut items);
                exports.push(name.into());
            }
        }
        let (buffers, assertion) = (list(exports.iter().map(|name| format!("{name}::LAYOUT"))), sizes.assertion());
        items.steady += &format!(
            "{assertion}
            #[doc = \"The buffers that the vertex shader reads, in the order of their bindings.\"]
            pub const VERTEX_BUFFERS: &[__hlsl::VertexBuffer] = &[{buffers}];"
        );
        exports.push("VERTEX_BUFFERS".into());
        VertexItems { items, exports }
    }

    /// Generates the struct for one vertex buffer, with its `LAYOUT`.
    fn buffer(
        &mut self,
        name: &str,
        inputs: &[&StageVariable],
        per_instance: bool,
        sizes: &mut Sizes,
        items: &mut Items,
    ) {
        let (mut fields, mut attributes, mut end) = (Vec::new(), Vec::new(), 0u32);
        for input in inputs {
            let (ty, format, locations) = self.storage(input);
            // wgpu wants an attribute aligned to its size or to 4, whichever is less.
            let offset = end.next_multiple_of(ty.size.next_power_of_two().min(4).max(ty.alignment));
            let (label, format, part_size) = (&input.name, format.arguments(), ty.size / locations);
            for part in 0..locations {
                let (location, offset) = (input.location + part * part_size.div_ceil(16), offset + part * part_size);
                attributes.push(format!("__hlsl::vertex_attribute({}, {location}, {offset}, {format})", string(label)));
            }
            end = offset + ty.size;
            let semantic = input.semantic.iter().map(|semantic| format!(" : {semantic}")).collect::<String>();
            let ours = format!(
                "`{} {label}{semantic}` at location {}.",
                self.reflection.type_name(&input.data),
                input.location
            );
            let documentation = documentation(input.documentation.as_deref(), &ours);
            fields.push(Field { name: label, documentation, offset, ty, bit_fields: &[], pointer: None });
        }
        let size = end.next_multiple_of(fields.iter().map(|field| field.ty.alignment).fold(4, u32::max));
        let title =
            format!("What the vertex shader reads for each {}.", if per_instance { "instance" } else { "vertex" });
        items.steady += &format!(
            "impl {name} {{
                #[doc = \"Its stride and its attributes.\"]
                pub const LAYOUT: __hlsl::VertexBuffer = __hlsl::vertex_buffer({size}, {per_instance}, &[{}]);
            }}",
            list(attributes)
        );
        let definition = Definition { name: name.into(), documentation: documentation(None, &title), size, fields };
        definition.generate(self.derives, &Namespace::default(), sizes, items);
    }

    /// The field's type, the format of each of its attributes, and the number of attributes.
    fn storage(&mut self, input: &StageVariable) -> (RustType, Format, u32) {
        let (scalar, count, parts) = attributes_of(&input.data);
        let stated = self.arguments.vertex_formats.iter().rfind(|(name, _)| is_named(input, name));
        if let Some(format) = stated.and_then(|(_, format)| self.stated_format(format, input, scalar, parts)) {
            return (format.rust_type(), format, 1);
        }
        let ty = RustType::of(&input.data, &|_| unreachable!("a stage variable is no struct"));
        (ty, Format::of(scalar, count), parts)
    }

    fn stated_format(
        &mut self,
        name: &Spanned<String>,
        input: &StageVariable,
        scalar: Scalar,
        parts: u32,
    ) -> Option<Format> {
        let known = Format::vertex_names();
        if !known.contains(&name.value) {
            self.problems.unknown(
                name.span,
                "vertex format",
                &name.value,
                &known.iter().map(String::as_str).collect::<Vec<_>>(),
            );
            return None;
        }
        let (format, type_name) = (Format::named(&name.value), self.reflection.type_name(&input.data));
        if parts > 1 || !format.suits(scalar) {
            self.problems.error(
                name.span,
                format!("`{}` is a `{type_name}`, which cannot be read from `{}`", input.name, name.value),
            );
        } else if !format.is_in_wgpu() && (self.arguments.is_wgsl() || self.arguments.target() == Some(Target::Wgpu)) {
            self.problems
                .error(name.span, "wgpu has no such format with three components\nhelp: use the one with four");
        }
        Some(format)
    }
}

/// The scalar type and the number of components of each attribute, and the number of attributes.
pub(super) fn attributes_of(data: &Data) -> (Scalar, u8, u32) {
    match data.kind {
        DataKind::Scalar(scalar) => (scalar, 1, 1),
        DataKind::Vector(scalar, length) => (scalar, length, 1),
        DataKind::Matrix { scalar, rows, columns, .. } if rows == 1 || columns == 1 => (scalar, rows * columns, 1),
        DataKind::Matrix { scalar, rows, columns, .. } => (scalar, columns, rows.into()),
        DataKind::Array { ref element, length, .. } => {
            let (scalar, count, parts) = attributes_of(element);
            (scalar, count, parts * length)
        }
        _ => (Scalar::U64, 1, 1),
    }
}
