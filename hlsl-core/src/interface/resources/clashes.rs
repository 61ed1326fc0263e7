//! Reports resources that one entry point cannot use together.
//!
//! An entry point may use one block of push constants and one shader record. Two resources may share a binding only if
//! one descriptor can serve both. `bindings = as_written` turns that second check off, where the target allows aliases.

use rustc_hash::FxHashMap;

use super::{Interface, Resource, ResourceId, Role};
use crate::base::diagnostic::Reports;
use crate::front::typed::Program;
use crate::gpu::resource::DescriptorPlace;
use crate::options::{Bindings, Options, Slot};

pub(super) fn check_blocks(interface: &Interface, used: &[ResourceId], reports: &mut Reports) {
    let used = used.iter().map(|&id| &interface.resources[id]);
    for (place, what) in
        [(DescriptorPlace::PushConstant, "push constants"), (DescriptorPlace::ShaderRecord, "shader records")]
    {
        let mut blocks = used.clone().filter(|resource| resource.place == place);
        if let (Some(first), Some(second)) = (blocks.next(), blocks.next()) {
            reports
                .error(second.span, format!("an entry point can use only one block of {what}"))
                .note(first.span, format!("it also uses `{}`", first.name))
                .help("join them in one struct");
        }
    }
}

pub(super) fn check_bindings(
    interface: &Interface,
    used: &[ResourceId],
    program: &Program,
    options: &Options,
    reports: &mut Reports,
) {
    let used = used.iter().map(|&id| &interface.resources[id]);
    if options.bindings.mode == Bindings::AsWritten && options.target_features().aliased_bindings {
        return;
    }
    let mut holders: FxHashMap<Slot, &Resource> = FxHashMap::default();
    for resource in used.filter(|resource| !matches!(resource.role, Role::Heap(_))) {
        let Some(slot) = resource.slot() else { continue };
        let first = *holders.entry(slot).or_insert(resource);
        let can_share = options.target_features().aliased_bindings
            && first.kind(program).shared_with(resource.kind(program)).is_some();
        if !can_share && !std::ptr::eq(first, resource) {
            let (name, other, Slot { set, binding }) = (&resource.name, &first.name, slot);
            let report = reports
                .error(resource.span, format!("`{name}` and `{other}` are both on binding {binding} of set {set}"));
            report.note(first.span, format!("`{other}` is declared here"));
            if options.bindings.mode == Bindings::Checked && options.target_features().aliased_bindings {
                report.help("Vulkan ignores a register's letter; `bindings = auto` gives each letter its own numbers");
                report.help("`bindings = as_written` keeps these numbers, unchecked");
            } else {
                report.help("give one of them another register or `vk::binding`");
            }
        }
    }
}
