//! Writes an interface as lines of text, and compares a later interface with them.
//!
//! Hot reloading uses this. The macro embeds the outline in the program, and a shader that is compiled again is refused
//! if it needs something that the outline lacks. Each line is a subject, a tab and a value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Contents, Count, Data, DataKind, Reflection, Resource};
use crate::base::stage::Stage;

impl Reflection {
    /// Everything that a host relies on, with a line for each fact. The form may change in any release.
    #[doc(hidden)]
    pub fn outline(&self) -> String {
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

    /// A sentence for each thing that this interface needs of a host and the one with `outline` did not. Needing less
    /// is not a change.
    #[doc(hidden)]
    pub fn changes_since(&self, outline: &str) -> Vec<String> {
        let known: FxHashSet<_> = outline.lines().collect();
        let earlier: FxHashMap<_, _> = outline.lines().filter_map(|line| line.split_once('\t')).collect();
        let now = self.outline();
        let changed = now.lines().filter(|line| !known.contains(line)).filter_map(|line| line.split_once('\t'));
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
        match data.kind {
            DataKind::Array { stride, .. } => format!("`{}` with a stride of {stride}", self.type_name(data)),
            _ => format!("`{}`", self.type_name(data)),
        }
    }
}
