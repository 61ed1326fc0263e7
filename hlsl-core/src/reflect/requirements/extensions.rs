//! Completes a list of Vulkan's extensions with all that they depend on.
//!
//! An extension is left out where the version of Vulkan has made it core, and raises the version where it needs to.

use super::Requirements;
use super::registry::VULKAN_EXTENSIONS;

/// Stands for the version of an extension that never became part of core Vulkan.
pub(super) const NEVER: u32 = u32::MAX;

pub(super) struct VulkanExtension {
    name: &'static str,
    is_instance: bool,
    /// The oldest minor version of Vulkan that can have it.
    oldest: u32,
    /// The minor version that made it core.
    promoted: u32,
    /// What it depends on in the oldest version.
    depends: &'static [&'static str],
}

pub(super) const fn device(
    name: &'static str,
    oldest: u32,
    promoted: u32,
    depends: &'static [&'static str],
) -> VulkanExtension {
    VulkanExtension { name, is_instance: false, oldest, promoted, depends }
}

pub(super) const fn instance(
    name: &'static str,
    oldest: u32,
    promoted: u32,
    depends: &'static [&'static str],
) -> VulkanExtension {
    VulkanExtension { is_instance: true, ..device(name, oldest, promoted, depends) }
}

fn find(name: &str) -> &'static VulkanExtension {
    let index = VULKAN_EXTENSIONS.binary_search_by_key(&name, |extension| extension.name);
    &VULKAN_EXTENSIONS[index.unwrap_or_else(|_| panic!("`tools/vulkan_tables.py` does not list {name}"))]
}

impl Requirements {
    /// Replaces `self.extensions` by those of them that the version lacks, with their dependencies. Those in `kept`
    /// are needed even in a version that has made them core.
    pub(super) fn complete_extensions(&mut self, kept: &[&'static str]) {
        let asked = [&std::mem::take(&mut self.extensions), kept].concat();
        self.vulkan[1] = asked.iter().map(|name| find(name).oldest).fold(self.vulkan[1], u32::max);
        for name in asked {
            self.add_with_dependencies(name, kept.contains(&name));
        }
    }

    pub(super) fn add_with_dependencies(&mut self, name: &'static str, is_kept: bool) {
        let extension = find(name);
        let list = if extension.is_instance { &mut self.instance_extensions } else { &mut self.extensions };
        if (is_kept || self.vulkan[1] < extension.promoted) && !list.contains(&name) {
            list.push(name);
            extension.depends.iter().for_each(|dependency| self.add_with_dependencies(dependency, false));
        }
    }
}
