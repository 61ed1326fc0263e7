//! What the modules for the graphics libraries have in common: applying overrides, and the checks that come before a
//! library is called.

// Each library uses only some of this.
#![allow(dead_code)]

use alloc::vec::Vec;
use core::fmt::Debug;

use crate::format::Format;
use crate::layout::{Binding, DescriptorKind, Layout};

impl Binding {
    /// How many bytes to bind of a buffer that is given with no size. `None` is the rest of the buffer.
    pub(crate) fn default_range(&self) -> Option<u64> {
        let is_bounded = self.kind == DescriptorKind::UniformBuffer || self.dynamic && self.is_one_value;
        (is_bounded && self.size > 0).then_some(self.size.into())
    }

    /// Panics if this is a storage image that the shader declares in another format than `actual`. `convert` gives the
    /// library's name for a format.
    pub(crate) fn assert_format<F: PartialEq + Debug>(&self, actual: F, convert: impl Fn(Format) -> F) {
        // Where several declarations share the binding, each may have another format.
        let declared = self.image.and_then(|image| image.format).filter(|_| self.aliases.is_empty()).map(convert);
        if let Some(declared) = declared.filter(|declared| *declared != actual) {
            let name = self.name;
            panic!(
                "the shader declares `{name}` as {declared:?}, but the view is {actual:?}; state its format with `image_formats({name} = ...)`"
            );
        }
    }

    /// Whether the two describe the same resources, whatever their overrides are.
    fn is_same(&self, other: &Self) -> bool {
        (self.binding, self.signature, self.aliases) == (other.binding, other.signature, other.aliases)
    }
}

/// A set's bindings with the overrides applied. An override for another set is ignored.
#[track_caller]
pub(crate) fn overridden(bindings: &[Binding], overrides: &[Binding]) -> Vec<Binding> {
    let mut bindings = bindings.to_vec();
    let set = bindings.first().map(|binding| binding.set);
    for changed in overrides.iter().filter(|changed| Some(changed.set) == set) {
        let Some(binding) = bindings.iter_mut().find(|binding| binding.is_same(changed)) else {
            panic!("the override for `{}` is from another module's set {}", changed.name, changed.set);
        };
        *binding = *changed;
    }
    if let Some(array) = bindings.iter().rev().skip(1).find(|binding| binding.variable_count) {
        panic!("`{}` cannot have a variable count, because it is not the last binding of its set", array.name);
    }
    bindings
}

/// Panics unless a layout that was made from `bindings` fits a set whose bindings are `offered`.
#[track_caller]
pub(crate) fn assert_same_set(bindings: &[Binding], offered: &[Binding]) {
    let fits =
        bindings.len() == offered.len() && bindings.iter().zip(offered).all(|(ours, theirs)| ours.is_same(theirs));
    assert!(fits, "this layout was made for another module's set");
}

/// The one of a layout's `bindings` that was made from `generated`.
#[track_caller]
pub(crate) fn find_binding<'a>(bindings: &'a [Binding], generated: &Binding) -> &'a Binding {
    let found = bindings.get(bindings.partition_point(|binding| binding.binding < generated.binding));
    let found = found.filter(|binding| binding.is_same(generated));
    found.unwrap_or_else(|| panic!("this layout was not made for the set that has `{}`", generated.name))
}

/// For each set of `layout`, the one of `given` that was made from it, if any was.
#[track_caller]
pub(crate) fn given_layouts<'a, T>(
    layout: &Layout,
    given: &[&'a T],
    bindings: fn(&T) -> &[Binding],
) -> Vec<Option<&'a T>> {
    let mut sets = alloc::vec![None; layout.sets.len()];
    for &set in given {
        let Some(first) = bindings(set).first() else { continue };
        assert_same_set(bindings(set), layout.sets.get(first.set as usize).unwrap_or(&&[][..]));
        sets[first.set as usize] = Some(set);
    }
    sets
}
