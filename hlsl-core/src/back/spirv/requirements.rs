//! What a module needs of a device: capabilities, extensions and a version of SPIR-V.

use rspirv::dr::Operand;
use spirv::Capability;

use super::tables::{self, Extension};
use crate::base::diagnostic::Reports;
use crate::base::source::Span;
use crate::options::{Options, Target};

/// The versions of SPIR-V that the versions of Vulkan take. The number is the minor one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Version {
    V1_0 = 0,
    V1_3 = 3,
    V1_4 = 4,
    V1_5 = 5,
    V1_6 = 6,
}

impl Version {
    pub fn of(target: Target) -> Self {
        match target {
            Target::Vulkan1_0 => Self::V1_0,
            Target::Vulkan1_1 | Target::Wgpu | Target::Wgsl | Target::Web => Self::V1_3,
            Target::Vulkan1_1Spirv1_4 => Self::V1_4,
            Target::Vulkan1_2 => Self::V1_5,
            Target::Vulkan1_3 | Target::Vulkan1_4 => Self::V1_6,
        }
    }

    pub fn oldest_target(self) -> Target {
        match self {
            Self::V1_0 => Target::Vulkan1_0,
            Self::V1_3 => Target::Vulkan1_1,
            Self::V1_4 => Target::Vulkan1_1Spirv1_4,
            Self::V1_5 => Target::Vulkan1_2,
            Self::V1_6 => Target::Vulkan1_3,
        }
    }

    /// The version of Vulkan that a user should ask for to get at least this.
    fn vulkan(self) -> &'static str {
        match self {
            Self::V1_0 => "1.0",
            Self::V1_3 => "1.1",
            Self::V1_4 | Self::V1_5 => "1.2",
            Self::V1_6 => "1.3",
        }
    }
}

pub(super) struct Requirements {
    /// The version that is being written.
    pub version: Version,
    pub capabilities: Vec<Capability>,
    /// The numbers of those that inline SPIR-V names and SPIR-V's grammar does not have yet.
    pub unknown_capabilities: Vec<u32>,
    pub extensions: Vec<UsedExtension>,
    /// Those that `vk::ext_extension` names. `-fspv-extension` need not allow them.
    pub stated_extensions: Vec<String>,
    /// The newest version that something needs, if that is newer than `version`.
    pub unmet: Option<Unmet>,
    /// Where each capability after the first was first needed.
    causes: Vec<Span>,
    /// What inline SPIR-V needs one of several capabilities for. The source must declare one.
    alternatives: Vec<Alternatives>,
    /// The place of the code that is being emitted, which is blamed for a new requirement.
    pub span: Span,
}

pub(super) struct UsedExtension {
    pub name: String,
    span: Span,
}

struct Alternatives {
    capabilities: Vec<Capability>,
    feature: String,
    span: Span,
}

pub(super) struct Unmet {
    pub version: Version,
    feature: String,
    span: Span,
}

impl Requirements {
    pub fn new(version: Version) -> Self {
        Self {
            version,
            capabilities: vec![Capability::Shader],
            unknown_capabilities: Vec::new(),
            extensions: Vec::new(),
            stated_extensions: Vec::new(),
            unmet: None,
            causes: Vec::new(),
            alternatives: Vec::new(),
            span: Span::NONE,
        }
    }

    pub fn capability(&mut self, capability: Capability) {
        if self.capabilities.contains(&capability) {
            return;
        }
        self.capabilities.push(capability);
        self.causes.push(self.span);
        let oldest = tables::oldest_version(capability);
        if oldest > self.version {
            self.at_least(oldest, &format!("the capability `{capability:?}`"));
        }
        if let Some(extension) = tables::extension_of_capability(capability) {
            self.extension(extension);
        }
    }

    pub fn capabilities(&mut self, capabilities: &[Capability]) {
        for capability in capabilities {
            self.capability(*capability);
        }
    }

    pub fn extension(&mut self, extension: Extension) {
        if extension.core_since.is_none_or(|core| self.version < core) {
            self.named_extension(extension.name);
        }
    }

    pub fn named_extension(&mut self, name: &str) {
        if !self.extensions.iter().any(|used| used.name == name) {
            self.extensions.push(UsedExtension { name: name.into(), span: self.span });
        }
    }

    pub fn at_least(&mut self, version: Version, feature: &str) {
        if version > self.unmet.as_ref().map_or(self.version, |unmet| unmet.version) {
            self.unmet = Some(Unmet { version, feature: feature.into(), span: self.span });
        }
    }

    /// Notes that `feature` needs one of `capabilities`. An empty list needs nothing.
    pub fn one_of(&mut self, capabilities: Vec<Capability>, feature: impl std::fmt::Debug) {
        if !capabilities.is_empty() && !capabilities.iter().any(|capability| self.capabilities.contains(capability)) {
            self.alternatives.push(Alternatives { capabilities, feature: format!("{feature:?}"), span: self.span });
        }
    }

    /// Whether `capability` is declared, or implied by one that is.
    fn has(&self, capability: Capability) -> bool {
        let mut pending = self.capabilities.clone();
        while let Some(next) = pending.pop() {
            if next == capability {
                return true;
            }
            pending.extend(Operand::Capability(next).required_capabilities());
        }
        false
    }

    /// Reports what is missing, and what the options rule out.
    pub fn check(&self, options: &Options, reports: &mut Reports) {
        let is_missing = |needs: &&Alternatives| !needs.capabilities.iter().any(|capability| self.has(*capability));
        if let Some(Alternatives { capabilities, feature, span }) = self.alternatives.iter().find(is_missing) {
            reports
                .error(*span, format!("`{feature}` needs the capability `{:?}`", capabilities[0]))
                .help(format!("add `[[vk::ext_capability({})]]`", capabilities[0] as u32));
        }
        if let Some(Unmet { version, feature, span }) = &self.unmet {
            let vulkan = version.vulkan();
            reports
                .error(*span, format!("{feature} needs Vulkan {vulkan}"))
                .help(format!("ask for it with `-fspv-target-env=vulkan{vulkan}`, or name no target"));
        }
        for (capability, span) in self.capabilities[1..].iter().zip(&self.causes) {
            if !options.target_features().native_spirv
                && !super::wgpu::has(*capability)
                && !super::wgpu::is_implied(*capability)
            {
                reports.error(*span, format!("wgpu has no `{capability:?}`, which this needs"));
            }
        }
        for UsedExtension { name, span } in &self.extensions {
            if !options.allows_extension(name) && !self.stated_extensions.contains(name) {
                reports
                    .error(*span, format!("this needs the extension `{name}`, which is not among those allowed"))
                    .help(format!("add `-fspv-extension={name}`"));
            }
        }
    }
}
