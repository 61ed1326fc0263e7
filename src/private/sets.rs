//! Builds the constants that describe descriptor sets and layouts, and prints generated sets.
//!
//! Each function adds one thing to a value. rustc checks and evaluates a call far sooner than a chain of methods.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use crate::backend::Backend;
use crate::dimension::Dimension;
use crate::format::Format;
use crate::layout::*;
use crate::resources::{AnyResource, DescriptorSet, Element};
use crate::shader::Stages;
use crate::usage::Usage;

/// A binding of one resource. `flags` has the [`Usage`] in its three lowest bits, and the others are named below.
#[expect(clippy::too_many_arguments)]
pub const fn binding(
    name: &'static str,
    set: u32,
    binding: u32,
    kind: DescriptorKind,
    stages: Stages,
    signature: u64,
    size: u32,
    flags: u32,
) -> Binding {
    Binding {
        name,
        set,
        binding,
        kind,
        count: Count::One,
        stages,
        usage: Usage::from_bits(flags),
        access: match flags & 0x18 {
            0 => Access::Read,
            0x8 => Access::Write,
            _ => Access::ReadWrite,
        },
        size,
        is_one_value: flags & 0x20 != 0,
        image: None,
        comparison: flags & 0x40 != 0,
        filtering: flags & 0x80 == 0,
        atomic: flags & 0x100 != 0,
        dynamic: false,
        update_after_bind: false,
        update_unused_while_pending: false,
        partially_bound: false,
        variable_count: false,
        immutable_sampler: None,
        mutable_kinds: &[],
        signature,
        aliases: &[],
    }
}

pub const fn with_length(mut binding: Binding, length: u32) -> Binding {
    binding.count = Count::Array(length);
    binding
}

pub const fn unbounded(mut binding: Binding) -> Binding {
    binding.count = Count::Unbounded { capacity: 1024 };
    binding
}

pub const fn with_image(mut binding: Binding, dimension: Dimension, texel: Texel, format: Option<Format>) -> Binding {
    binding.image = Some(Image { dimension, texel, format });
    binding
}

pub const fn with_aliases(binding: Binding, aliases: &'static [u64]) -> Binding {
    Binding { aliases, ..binding }
}

pub const fn with_mutable_kinds(binding: Binding, mutable_kinds: &'static [DescriptorKind]) -> Binding {
    Binding { mutable_kinds, ..binding }
}

/// The binding of a shared set that has this number.
pub const fn find(mut set: &[Binding], number: u32) -> Option<&Binding> {
    while let [first, rest @ ..] = set {
        if first.binding == number {
            return Some(first);
        }
        set = rest;
    }
    None
}

/// Whether a binding of a shared set has a resource with this signature.
pub const fn holds(binding: &Binding, signature: u64) -> bool {
    let mut index = 0;
    while index < binding.aliases.len() && binding.aliases[index] != signature {
        index += 1;
    }
    binding.signature == signature || index < binding.aliases.len()
}

pub const NO_SETS: Layout = layout(&[]);

pub const fn layout(sets: &'static [&'static [Binding]]) -> Layout {
    Layout { sets, push_constants: None, shared: &[] }
}

pub const fn with_push_range(layout: Layout, stages: Stages, offset: u32, size: u32) -> Layout {
    Layout { push_constants: Some(PushRange { stages, offset, size }), ..layout }
}

pub const fn with_shared(layout: Layout, shared: &'static [SharedUsage]) -> Layout {
    Layout { shared, ..layout }
}

pub const fn push_constants<T>(stages: Stages, offset: u32, size: u32, gap_start: u32) -> PushConstants<T> {
    PushConstants { range: PushRange { stages, offset, size }, gap_start, contents: PhantomData }
}

pub fn element<B: Backend>(binding: &'static Binding, slot: u32, resource: impl Into<AnyResource<B>>) -> Element<B> {
    Element { binding, slot, resource: resource.into() }
}

/// Formats a set for `Debug`.
pub fn debug_set<S: DescriptorSet>(set: &S, f: &mut Formatter<'_>, name: &str) -> fmt::Result {
    let mut output = f.debug_struct(name);
    for (index, binding) in S::BINDINGS.iter().enumerate() {
        output.field(binding.name, &set.field(index));
    }
    output.finish()
}
