//! Decides which reflected structs become Rust structs, and names them. `fields` writes each one.
//!
//! An HLSL struct that is used under two layouts becomes two Rust structs, and the second has a suffix such as
//! `Storage`. The structs of descriptors and push constants are named first, so no other can take their names. A shared
//! struct is checked and not generated.

use hlsl_core::reflect::{Contents, Data, DataKind, Descriptor, DescriptorKind, Memory, Reflection};

use super::code::Code;
use super::derives::{self, Derives};
use super::fields::{Definition, Field, Pointer, Sizes};
use super::items::Items;
use super::names::{Namespace, documentation};
use super::same_types::{Identity, TypeId, add_type};
use super::sets::Set;
use super::signature::Signatures;
use super::types::{Parameter, RustType};
use crate::arguments::Shared;

pub(super) struct Structs<'a> {
    reflection: &'a Reflection,
    pub signatures: Signatures<'a>,
    /// A plan for each of the reflection's structs, in the same order.
    plans: Vec<Plan<'a>>,
    /// What the functions of `functions(...)` take and give.
    arguments: Vec<Data>,
}

#[derive(Clone, Default)]
struct Plan<'a> {
    name: Option<String>,
    alignment: u32,
    shared: Option<&'a Shared>,
    /// Whether this module defines it. It does not if only a shared set or struct holds it.
    is_defined: bool,
}

impl<'a> Structs<'a> {
    /// Names the structs of the descriptors, push constants and shader records.
    pub fn new(reflection: &'a Reflection, sets: &[Set], types: &mut Namespace) -> Self {
        let plans = vec![Plan::default(); reflection.structs.len()];
        let mut structs = Self { reflection, signatures: Signatures::new(reflection), plans, arguments: Vec::new() };
        // Where a type has two layouts, the one in a uniform buffer keeps its name.
        for (is_uniform, suffix) in [(true, ""), (false, "Storage")] {
            for is_shared in [false, true] {
                let descriptors =
                    sets.iter().filter(|set| set.shared.is_some() == is_shared).flat_map(|set| &set.descriptors);
                let descriptors = descriptors.filter(|it| (it.kind == DescriptorKind::UniformBuffer) == is_uniform);
                descriptors.flat_map(|it| contents(it)).for_each(|data| structs.name(data, suffix, types));
            }
        }
        blocks(reflection).for_each(|data| structs.name(data, "Push", types));
        structs
    }

    /// Names the structs that no descriptor holds.
    pub fn name_unbound(&mut self, types: &mut Namespace) {
        for unbound in &self.reflection.unbound {
            let suffix = match unbound.memory {
                Memory::Uniform => "Uniform",
                Memory::Storage => "Storage",
                Memory::ByteAddress => "Bytes",
                _ => "Pointee",
            };
            self.name(&unbound.data, suffix, types);
        }
    }

    /// Names the struct that a function takes or gives, unless it has a name already.
    pub fn add_argument(&mut self, data: &Data, suffix: &str, types: &mut Namespace) {
        self.name(data, suffix, types);
        self.arguments.push(data.clone());
    }

    pub fn has_name(&self, index: usize) -> bool {
        self.plans[index].name.is_some()
    }

    /// Decides which structs this module defines. It must follow every call of [`Self::share`].
    pub fn define_all(&mut self, sets: &[Set]) {
        let (reflection, arguments) = (self.reflection, std::mem::take(&mut self.arguments));
        let own =
            sets.iter().filter(|set| set.shared.is_none()).flat_map(|set| &set.descriptors).flat_map(|it| contents(it));
        own.chain(blocks(reflection))
            .chain(reflection.unbound.iter().map(|it| &it.data))
            .chain(&arguments)
            .for_each(|data| self.define(data));
    }

    /// The first struct that this module defines for HLSL's `name`.
    pub fn defined(&self, name: &str) -> Option<usize> {
        let is_for_name = |&index: &usize| self.plans[index].is_defined && self.reflection.structs[index].name == name;
        let mut defined = (0..self.plans.len()).filter(is_for_name);
        defined.clone().find(|&index| self.rust_name(index) == name).or_else(|| defined.next())
    }

    pub fn rust_name(&self, index: usize) -> &str {
        self.plans[index].name.as_deref().expect("it has been named")
    }

    pub fn is_shared(&self, index: usize) -> bool {
        self.plans[index].shared.is_some()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.plans.iter().filter_map(|plan| plan.name.as_deref())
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
        self.plans[index].alignment = self.definition(index, None).alignment();
    }

    /// Takes the struct that `item` names from its module. Returns false if this module has no such struct.
    pub fn share(&mut self, item: &'a Shared) -> bool {
        let plan = self.plans.iter_mut().find(|plan| plan.name.as_ref().is_some_and(|name| item.name == name));
        plan.map(|plan| plan.shared = Some(item)).is_some()
    }

    /// Marks the struct in `data`, and those inside it, as defined by this module.
    fn define(&mut self, data: &Data) {
        let Some(index) = innermost_struct(data) else { return };
        if self.plans[index].shared.is_none() && !std::mem::replace(&mut self.plans[index].is_defined, true) {
            self.reflection.structs[index].members.iter().for_each(|member| self.define(&member.data));
        }
    }

    pub fn rust_type(&self, data: &Data) -> RustType {
        RustType::of(data, &|index| {
            let Plan { name, alignment, .. } = &self.plans[index];
            // A set's generic parameter would hide a struct of its name.
            let path = name.as_deref().map_or("", |name| if name == "B" { "self::B" } else { name });
            RustType::plain(path.into(), self.reflection.structs[index].size, *alignment)
        })
    }

    /// `enums` gives the path of each enum. Without it, the definition serves only to tell its alignment.
    fn definition(&self, index: usize, enums: Option<&dyn Fn(usize) -> Code>) -> Definition<'a> {
        let definition = &self.reflection.structs[index];
        let fields = definition.members.iter().map(|member| {
            let (type_name, offset) = (self.reflection.type_name(&member.data), member.offset);
            let documentation =
                documentation(member.documentation.as_deref(), &format!("`{type_name}` at byte {offset}."));
            let mut ty = self.rust_type(&member.data);
            let pointer = member.data.innermost().pointee.filter(|_| enums.is_some()).map(|index| Pointer {
                pointee: self.rust_type(&self.reflection.pointees[index].data).code,
                dimensions: dimensions(&member.data),
            });
            match (&pointer, member.data.enumeration.zip(enums)) {
                (Some(Pointer { pointee, dimensions: 0 }), _) => ty.parameter = Parameter::Address(pointee.clone()),
                (_, Some((index, path))) if matches!(ty.parameter, Parameter::Same) => {
                    ty.parameter = Parameter::Enum(path(index))
                }
                _ => {}
            }
            Field { name: &member.name, documentation, offset, ty, bit_fields: &member.bit_fields, pointer }
        });
        let ours = format!("HLSL's `{}`, in {} bytes.", definition.name, definition.size);
        Definition {
            name: self.rust_name(index).into(),
            documentation: documentation(definition.documentation.as_deref(), &ours),
            size: definition.size,
            fields: fields.collect(),
        }
    }

    /// `enums` gives the path of each enum, and `values` are the names of the module's constants.
    pub fn generate(
        &self,
        derives: &Derives,
        enums: &dyn Fn(usize) -> Code,
        values: &Namespace,
        identity: Identity,
        items: &mut Items,
    ) {
        let mut sizes = Sizes::default();
        for (index, Plan { shared, is_defined, .. }) in self.plans.iter().enumerate() {
            let signature = self.signatures.structure(index);
            if let Some(shared) = shared {
                items.at_call += &shared.as_type(signature, "a member's name, type or offset");
            } else if *is_defined {
                let (definition, mut own) = (self.definition(index, Some(enums)), Items::default());
                definition.generate(derives, values, &mut sizes, &mut own);
                own.steady += &derives::signed(&definition.name, signature);
                add_type(items, TypeId::Struct(index), identity, &definition.name, own);
            }
        }
        items.steady += &sizes.assertion();
    }
}

fn contents(descriptor: &Descriptor) -> impl Iterator<Item = &Data> {
    descriptor.resources.iter().filter_map(|resource| match &resource.contents {
        Contents::Single(data) | Contents::Elements { element: data, .. } => Some(data),
        _ => None,
    })
}

fn blocks(reflection: &Reflection) -> impl Iterator<Item = &Data> {
    reflection.push_constants.iter().chain(&reflection.shader_records).map(|block| &block.data)
}

pub(super) fn innermost_struct(data: &Data) -> Option<usize> {
    if let DataKind::Struct(index) = data.innermost().kind { Some(index) } else { None }
}

fn dimensions(data: &Data) -> usize {
    if let DataKind::Array { element, .. } = &data.kind { 1 + dimensions(element) } else { 0 }
}
