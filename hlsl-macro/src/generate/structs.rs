//! Decides which reflected structs become Rust structs, and names them. `fields` writes each one.
//!
//! An HLSL struct that is used under two layouts becomes two Rust structs, and the second has a suffix such as
//! `Storage`. A shared struct is checked and not generated.

use hlsl_core::reflect::{Contents, Data, DataKind, Descriptor, DescriptorKind, Reflection};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Facade;
use super::fields::{Definition, Field, RustType};
use super::names::{Namespace, documentation};
use super::sets::Set;
use super::signature::Signatures;
use crate::arguments::Shared;
use crate::problem::Problems;

pub(super) struct Structs<'a> {
    facade: &'a Facade,
    reflection: &'a Reflection,
    pub signatures: Signatures,
    /// A plan for each of the reflection's structs, in the same order.
    plans: Vec<Plan<'a>>,
}

#[derive(Clone, Default)]
struct Plan<'a> {
    name: Option<Ident>,
    alignment: u32,
    shared: Option<&'a Shared>,
    /// Whether this module defines it. It does not if only a shared set or struct holds it.
    is_defined: bool,
}

impl<'a> Structs<'a> {
    pub fn new(
        facade: &'a Facade,
        reflection: &'a Reflection,
        sets: &[Set],
        shared: &'a [Shared],
        types: &mut Namespace,
        problems: &mut Problems,
    ) -> Self {
        let plans = vec![Plan::default(); reflection.structs.len()];
        let mut structs = Self { facade, reflection, signatures: Signatures::new(reflection), plans };
        let of_sets = |is_shared: bool, is_uniform: bool| {
            let descriptors =
                sets.iter().filter(move |set| set.shared.is_some() == is_shared).flat_map(|set| &set.descriptors);
            descriptors
                .filter(move |it| (it.kind == DescriptorKind::UniformBuffer) == is_uniform)
                .flat_map(|it| contents(it))
        };
        let blocks = || reflection.push_constants.iter().chain(&reflection.shader_records).map(|block| &block.data);
        // Where a type has two layouts, the one in a uniform buffer keeps its name.
        of_sets(false, true).chain(of_sets(true, true)).for_each(|data| structs.name(data, "", types));
        of_sets(false, false).chain(of_sets(true, false)).for_each(|data| structs.name(data, "Storage", types));
        blocks().for_each(|data| structs.name(data, "Push", types));
        for item in shared.iter().filter(|item| !sets.iter().any(|set| set.name == item.name)) {
            structs.share(item, problems);
        }
        of_sets(false, true).chain(of_sets(false, false)).chain(blocks()).for_each(|data| structs.define(data));
        structs
    }

    /// Names the struct in `data` and those inside it. `suffix` is added where another layout of the struct has the
    /// name.
    fn name(&mut self, data: &Data, suffix: &str, types: &mut Namespace) {
        let Some(index) = innermost_struct(data).filter(|&index| self.plans[index].name.is_none()) else { return };
        let definition = &self.reflection.structs[index];
        let is_second_layout = self
            .plans
            .iter()
            .zip(&self.reflection.structs)
            .any(|(plan, other)| plan.name.is_some() && other.name == definition.name);
        self.plans[index].name =
            Some(types.claim(&format!("{}{}", definition.name, if is_second_layout { suffix } else { "" })));
        for member in &definition.members {
            self.name(&member.data, suffix, types);
        }
        self.plans[index].alignment = self.definition(index).alignment();
    }

    fn share(&mut self, item: &'a Shared, problems: &mut Problems) {
        match self.plans.iter_mut().find(|plan| plan.name.as_ref() == Some(&item.name)) {
            Some(plan) => plan.shared = Some(item),
            None => {
                let names: Vec<_> =
                    self.plans.iter().filter_map(|plan| Some(plan.name.as_ref()?.to_string())).collect();
                let names: Vec<_> = names.iter().map(String::as_str).collect();
                problems.unknown(item.name.span(), "set or struct of this shader:", &item.name.to_string(), &names);
            }
        }
    }

    /// Marks the struct in `data`, and those inside it, as defined by this module.
    fn define(&mut self, data: &Data) {
        let Some(index) = innermost_struct(data) else { return };
        if self.plans[index].shared.is_none() && !std::mem::replace(&mut self.plans[index].is_defined, true) {
            self.reflection.structs[index].members.iter().for_each(|member| self.define(&member.data));
        }
    }

    pub fn rust_type(&self, data: &Data) -> RustType {
        RustType::of(self.facade, data, &|index| {
            let Plan { name, alignment, .. } = &self.plans[index];
            // With `self::`, no generic parameter can hide it.
            RustType::plain(quote!(self::#name), self.reflection.structs[index].size, *alignment)
        })
    }

    fn definition(&self, index: usize) -> Definition<'a> {
        let definition = &self.reflection.structs[index];
        let fields = definition.members.iter().map(|member| {
            let (type_name, offset) = (self.reflection.type_name(&member.data), member.offset);
            let documentation =
                documentation(member.documentation.as_deref(), &format!("`{type_name}` at byte {offset}."));
            Field {
                name: &member.name,
                documentation,
                offset,
                ty: self.rust_type(&member.data),
                bit_fields: &member.bit_fields,
            }
        });
        let ours = format!("HLSL's `{}`, in {} bytes.", definition.name, definition.size);
        Definition {
            name: self.plans[index].name.clone().expect("it has been named"),
            documentation: documentation(definition.documentation.as_deref(), &ours),
            size: definition.size,
            fields: fields.collect(),
        }
    }

    pub fn definitions(&self) -> TokenStream {
        let (facade, mut tokens) = (self.facade, TokenStream::new());
        for (index, Plan { name, shared, is_defined, .. }) in self.plans.iter().enumerate() {
            let signature = self.signatures.structure(index);
            if let Some(shared) = shared {
                tokens.extend(shared.as_struct(facade, signature));
            } else if *is_defined {
                tokens.extend(self.definition(index).items(facade));
                tokens.extend(quote!(impl #facade::Signed for #name { const SIGNATURE: u64 = #signature; }));
            }
        }
        tokens
    }
}

fn contents(descriptor: &Descriptor) -> impl Iterator<Item = &Data> {
    descriptor.resources.iter().filter_map(|resource| match &resource.contents {
        Contents::Single(data) | Contents::Elements { element: data, .. } => Some(data),
        _ => None,
    })
}

fn innermost_struct(data: &Data) -> Option<usize> {
    match &data.kind {
        DataKind::Array { element, .. } => innermost_struct(element),
        DataKind::Struct(index) => Some(*index),
        _ => None,
    }
}
