//! Generates a struct for each descriptor set: `Set0`, `Set1` and so on.
//!
//! The struct has a field for each binding, typed by the resource's kind and contents, so a wrong or missing resource
//! fails to compile. A set that is shared from another module is checked and not generated.

use std::collections::BTreeMap;

use hlsl_core::reflect::{Contents, Count, Descriptor, DescriptorKind, Reflection};
use proc_macro2::Span;

use super::UNNAMED;
use super::bindings::{binding, dimension};
use super::code::{Code, list};
use super::derives;
use super::items::Items;
use super::names::{Namespace, constant_case, documentation};
use super::structs::Structs;
use super::types::{RustType, array};
use crate::arguments::Shared;
use crate::problem::Problems;

/// The bound on a set's number, since a layout lists every set up to the last. Devices can bind 4 to 32.
const MAX_SETS: u32 = 4096;

pub(super) struct Set<'a> {
    pub index: u32,
    pub name: String,
    pub descriptors: Vec<&'a Descriptor>,
    pub shared: Option<&'a Shared>,
}

/// Lists the sets that are used or shared, in order, and claims their names.
pub(super) fn plan<'a>(
    reflection: &'a Reflection,
    shared: &'a [Shared],
    types: &mut Namespace,
    problems: &mut Problems,
) -> Vec<Set<'a>> {
    let mut sets = BTreeMap::new();
    let new = |index| Set { index, name: format!("Set{index}"), descriptors: Vec::new(), shared: None };
    for descriptor in &reflection.descriptors {
        sets.entry(descriptor.set).or_insert_with(|| new(descriptor.set)).descriptors.push(descriptor);
    }
    for item in shared {
        if let Some(index) = item.name.to_string().strip_prefix("Set").and_then(|index| index.parse().ok()) {
            sets.entry(index).or_insert_with(|| new(index)).shared = Some(item);
        }
    }
    if let Some(index) = sets.split_off(&MAX_SETS).keys().next() {
        problems.error(Span::call_site(), format!("set {index} is past the limit of {MAX_SETS} sets"));
    }
    sets.into_values().inspect(|set| _ = types.claim(&set.name)).collect()
}

impl Set<'_> {
    pub fn generate(&self, reflection: &Reflection, structs: &Structs, items: &mut Items) {
        if let Some(shared) = self.shared {
            items.at_call += &shared.as_set(&self.descriptors, &structs.signatures);
            return;
        }
        let (Self { name, index, .. }, mut field_names) = (self, Namespace::default());
        let [mut declarations, mut clones, mut arms] = [const { Code::new() }; 3];
        let mut fields = Vec::new();
        for (position, descriptor) in self.descriptors.iter().enumerate() {
            let field = field_names.claim(&descriptor.resources[0].name);
            let pattern = if position + 1 < self.descriptors.len() { position.to_string() } else { "_".into() };
            declarations +=
                &format!("{} pub {field}: {},", describe(descriptor), field_type(reflection, structs, descriptor));
            clones += &format!("{field}: __hlsl::StdClone::clone(&self.{field}),");
            arms += &format!("{pattern} => &self.{field},");
            fields.push(field);
        }
        let is_borrowing = self.descriptors.iter().any(|it| it.count == Count::Unbounded);
        let (lifetime, any) = if is_borrowing { ("'a, ", "'_, ") } else { ("", "") };
        let (generics, ty, plain) =
            ("<B: __hlsl::Backend>", format!("{name}<{any}B>"), format!("{name}<{any}__hlsl::NoBackend>"));
        let debug = derives::debug(generics, &ty, &format!("__hlsl::debug_set(self, f, \"{name}\")"));
        let [constants, functions] = self.members(&fields, reflection, structs);
        if !functions.is_empty() {
            items.at_call += &format!("impl {plain} {{ {functions} }}");
        }
        items.steady += &format!(
            "
            #[doc = \"The resources of descriptor set {index}.\"]
            pub struct {name}<{lifetime}B: __hlsl::Backend = __hlsl::NoBackend> {{
                {declarations}
            }}

            impl {plain} {{ {constants} }}
            impl{generics} __hlsl::StdClone for {ty} {{ fn clone(&self) -> Self {{ Self {{ {clones} }} }} }}
            {debug}
            impl{generics} __hlsl::DescriptorSet for {ty} {{
                type Backend = B;
                const INDEX: u32 = {index};
                const BINDINGS: &'static [__hlsl::Binding] = {name}::LAYOUT;
                fn field(&self, slot_index: usize) -> &dyn __hlsl::Descriptors<B> {{ match slot_index {{ {arms} }} }}
            }}"
        );
    }

    /// `LAYOUT` with a constant for each binding, and a function for each array.
    fn members(&self, fields: &[String], reflection: &Reflection, structs: &Structs) -> [Code; 2] {
        let mut functions = Code::new();
        let mut names = Namespace::with(&["LAYOUT", "INDEX", "BINDINGS"]);
        let constants: Vec<_> =
            self.descriptors.iter().map(|it| names.claim(&constant_case(&it.resources[0].name))).collect();
        let mut code = format!(
            "#[doc = \"Its bindings, in order.\"]
            pub const LAYOUT: &'static [__hlsl::Binding] = &[{}];",
            list(constants.iter().map(|constant| format!("Self::{constant}")))
        );
        for ((descriptor, constant), field) in self.descriptors.iter().zip(&constants).zip(fields) {
            let (label, value) = (&descriptor.resources[0].name, binding(&structs.signatures, descriptor));
            code += &format!(
                "#[doc = \"The binding of `{field}`.\"]
                pub const {constant}: __hlsl::Binding = {value};"
            );
            if descriptor.count != Count::One {
                let (function, ty) =
                    (names.claim(&format!("{label}_at")), element_type(reflection, structs, descriptor));
                let docs = documentation(None, &format!("A resource for one slot of `{label}`, to write by itself."));
                functions += &format!(
                    "{docs} pub fn {function}<B: __hlsl::Backend>(slot_index: u32, new_element: {ty})
                    -> __hlsl::Element<B> {{
                        __hlsl::element(&{}::{constant}, slot_index, new_element)
                    }}",
                    self.name
                );
            }
        }
        if let Some(index) = self.descriptors.iter().position(|it| it.resources[0].name == UNNAMED) {
            code += &format!(
                "#[doc = \"The binding of `cbuffer _`.\"]
                pub const {}: __hlsl::Binding = Self::{};",
                names.claim("CONSTANTS"),
                constants[index]
            );
        }
        [code, functions]
    }
}

fn describe(descriptor: &Descriptor) -> Code {
    let declarations = list(descriptor.resources.iter().map(|it| format!("`{} {}`", it.type_name, it.name)));
    let ours = format!("Binding {}: {declarations}.", descriptor.binding);
    documentation(descriptor.resources[0].documentation.as_deref(), &ours)
}

fn field_type(reflection: &Reflection, structs: &Structs, descriptor: &Descriptor) -> Code {
    let element = element_type(reflection, structs, descriptor);
    match descriptor.count {
        Count::One => element,
        Count::Array(count) => array(&element, count),
        _ => format!("&'a [{element}]"),
    }
}

fn element_type(reflection: &Reflection, structs: &Structs, descriptor: &Descriptor) -> Code {
    let first = &descriptor.resources[0];
    let (name, parameters) = match (&first.contents, descriptor.kind) {
        // The types in a heap change whenever the shader's code does, so its field takes any resource.
        _ if first.is_heap || !descriptor.has_one_type(&reflection.structs) => ("AnyResource", Code::new()),
        (Contents::Single(data), DescriptorKind::UniformBuffer) => ("UniformBuffer", structs.rust_type(data).code),
        (Contents::Single(data), _) => ("StorageBuffer", structs.rust_type(data).code),
        (Contents::Elements { element, stride, .. }, _) => {
            ("StorageBuffer", format!("[{}]", structs.rust_type(element).padded_to(*stride)))
        }
        (Contents::Image(image), kind) => {
            let texel = RustType::scalar(image.texel).code;
            let shaped = format!("__hlsl::dimension::{}, {texel}", dimension(image));
            match kind {
                DescriptorKind::UniformTexelBuffer => ("TexelBuffer", texel),
                DescriptorKind::StorageTexelBuffer => ("StorageTexelBuffer", texel),
                DescriptorKind::StorageImage => ("StorageTexture", shaped),
                DescriptorKind::InputAttachment => ("InputAttachment", shaped),
                DescriptorKind::CombinedImageSampler => ("CombinedTexture", shaped),
                _ => ("Texture", shaped),
            }
        }
        (Contents::Sampler { comparison: true, .. }, _) => ("ComparisonSampler", Code::new()),
        (Contents::Sampler { .. }, _) => ("Sampler", Code::new()),
        _ => ("AccelerationStructure", Code::new()),
    };
    format!("__hlsl::{name}<B, {parameters}>")
}
