//! Writes an interface as lines of text, and compares a later interface with them.
//!
//! Hot reloading uses this. The macro embeds the outline in the program, and a shader that is compiled again is refused
//! if it needs something that the outline lacks. Each line is a subject, a tab and a value.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::values::whole_name;
use super::{Contents, Count, Data, DataKind, Memory, NamedConstant, Reflection, Resource, Scalar};
use crate::base::stage::Stage;

/// A constant with more scalars than this is described by a hash.
const LISTED_SCALARS: usize = 16;

impl Reflection {
    /// Everything that a host relies on, with a line for each fact. The form may change in any release.
    #[doc(hidden)]
    pub fn outline(&self) -> String {
        self.needs() + &self.values(false)
    }

    /// The facts that ask something of the host. A later interface may lack any of these, but must not add one.
    fn needs(&self) -> String {
        let mut text = String::new();
        let mut fact = |subject: String, value: String| text += &format!("{subject}\t{value}\n");
        for descriptor in &self.descriptors {
            let place = format!("binding {} of set {}", descriptor.binding, descriptor.set);
            for resource in &descriptor.resources {
                let subject = if resource.is_heap { &resource.type_name } else { &resource.name };
                fact(format!("`{subject}`"), format!("{} on {place}", self.describe(resource)));
                if matches!(&resource.contents, Contents::Image(image) if image.is_sampled) {
                    fact(format!("the sampling of `{subject}`"), String::new());
                }
                if matches!(&resource.contents, Contents::Image(image) if image.is_atomic) {
                    fact(format!("the atomic use of `{subject}`"), String::new());
                }
                if matches!(&resource.contents, Contents::Sampler { filtering: false, .. }) {
                    fact(format!("the use of `{subject}` on integers"), String::new());
                }
            }
            for stage in &descriptor.stages {
                fact(format!("the {stage} stage's use of {place}"), String::new());
            }
        }
        for block in self.push_constants.iter().chain(&self.shader_records) {
            fact(format!("`{}`", block.name), format!("a block of {}", self.describe_data(&block.data)));
            for stage in &block.stages {
                fact(format!("the {stage} stage's use of `{}`", block.name), String::new());
            }
        }
        for definition in &self.structs {
            for member in &definition.members {
                let value = format!("{} at byte {}", self.describe_data(&member.data), member.offset);
                for part in &member.bit_fields {
                    let bits = format!("{} bits from bit {} of {value}", part.width, part.offset);
                    fact(format!("`{}::{}`", definition.name, part.name), bits);
                }
                fact(format!("`{}::{}`", definition.name, member.name), value);
            }
        }
        for unbound in &self.unbound {
            let place = match unbound.memory {
                Memory::Uniform => "in a uniform buffer",
                Memory::Storage => "in a structured buffer",
                Memory::ByteAddress => "in a byte-address buffer",
                Memory::Address => "behind an address",
            };
            fact(format!("`{}` {place}", self.type_name(&unbound.data)), format!("{} bytes", unbound.data.size));
        }
        for constant in &self.constants {
            fact(
                format!("`{}`", constant.name),
                format!("`{}` with constant id {}", constant.scalar.name(), constant.id),
            );
        }
        for input in self.entry_points.iter().filter(|it| it.stage == Stage::Vertex).flat_map(|it| &it.inputs) {
            let value = format!("{} at location {}", self.describe_data(&input.data), input.location);
            fact(format!("the vertex input `{}`", input.name), value);
        }
        text
    }

    /// The values that the host has copies of, or with `is_whole` every value. A later interface may add or lack any of
    /// these, but must not change one.
    fn values(&self, is_whole: bool) -> String {
        let mut text = String::new();
        for constant in self.named_constants.iter().filter(|it| is_whole || it.is_exported) {
            text +=
                &format!("the value of `{}`\t{}\n", whole_name(&constant.path, &constant.name), self.value(constant));
        }
        for name in self.ambiguous.iter().filter(|_| is_whole) {
            text += &format!("the value of `{name}`\tnot the same in all files\n");
        }
        for definition in self.enums.iter().filter(|it| is_whole || it.is_exported) {
            let name = whole_name(&definition.path, &definition.name);
            for enumerator in &definition.enumerators {
                text += &format!(
                    "the value of `{name}::{}`\t{}\n",
                    enumerator.name,
                    definition.scalar.spell(enumerator.bits)
                );
            }
        }
        text
    }

    fn value(&self, NamedConstant { data, scalars, .. }: &NamedConstant) -> String {
        let scalar = data.scalar().unwrap_or(Scalar::U64);
        if scalars.len() > LISTED_SCALARS {
            return format!("a `{}` with the hash {:016x}", self.type_name(data), FxBuildHasher.hash_one(scalars));
        }
        let scalars: Vec<_> = scalars.iter().map(|&bits| scalar.spell(bits)).collect();
        format!("`{}({})`", self.type_name(data), scalars.join(", "))
    }

    /// A sentence for each thing that this interface needs of a host and the one with `outline` did not. Needing less
    /// is not a change.
    #[doc(hidden)]
    pub fn changes_since(&self, outline: &str) -> Vec<String> {
        let known: FxHashSet<_> = outline.lines().collect();
        let earlier: FxHashMap<_, _> = outline.lines().filter_map(|line| line.split_once('\t')).collect();
        let (needs, values) = (self.needs(), self.values(true));
        let had_value = |line: &&str| line.split_once('\t').is_some_and(|(subject, _)| earlier.contains_key(subject));
        let now = needs.lines().chain(values.lines().filter(had_value));
        let changed = now.filter(|line| !known.contains(line)).filter_map(|line| line.split_once('\t'));
        let sentences = changed.map(|(subject, value)| match earlier.get(subject) {
            Some(was) => format!("{subject} was {was}, and is now {value}"),
            None if value.is_empty() => format!("{subject} is new"),
            None => format!("{subject} is new: {value}"),
        });
        sentences.collect()
    }

    fn describe(&self, resource: &Resource) -> String {
        let dimensions = match resource.count {
            Count::One => String::new(),
            Count::Array(count) => format!("[{count}]"),
            Count::Unbounded => "[]".into(),
        };
        let details = match &resource.contents {
            Contents::Elements { stride, .. } => format!(" with a stride of {stride}"),
            Contents::Image(image) if image.is_depth => " that is compared against".into(),
            Contents::Image(image) => image.format.iter().map(|it| format!(" ({it}, {:?})", resource.access)).collect(),
            _ => String::new(),
        };
        format!("`{}{dimensions}`{details}", resource.type_name)
    }

    fn describe_data(&self, data: &Data) -> String {
        let enumeration = data.innermost().enumeration.map(|index| format!(" (`{}`)", self.enums[index].name));
        let name = format!("`{}`{}", self.type_name(data), enumeration.unwrap_or_default());
        match data.kind {
            DataKind::Array { stride, .. } => format!("{name} with a stride of {stride}"),
            _ => name,
        }
    }
}
