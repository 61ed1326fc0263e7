//! What steers a compilation. Callers set it through DXC's flags and a few methods, so the fields stay private.

mod bindings;
mod flags;
mod target;

use std::path::PathBuf;

pub use self::bindings::Bindings;
pub(crate) use self::bindings::{BindingOptions, RegisterClass, RegisterSlot, Slot};
pub use self::flags::FlagError;
pub use self::target::Target;
pub(crate) use self::target::TargetFeatures;
use crate::base::lint::Warnings;
use crate::base::stage::Stage;
use crate::gpu::layout::MatrixOrder;

/// How to compile.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub(crate) entry: Option<String>,
    pub(crate) profile: Option<Profile>,
    pub(crate) defines: Vec<Define>,
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) version: LanguageVersion,
    /// The operands of `##` are expanded first, as under FXC.
    pub(crate) legacy_macro_expansion: bool,
    pub(crate) native_16bit: bool,
    pub(crate) matrix_order: MatrixOrder,
    pub(crate) warnings: Warnings,
    /// `None` asks for the oldest Vulkan that can run the shader.
    pub(crate) target: Option<Target>,
    /// `-Od` and `-O0`.
    pub(crate) unoptimized: bool,
    pub(crate) debug: DebugInfo,
    /// `-Gis`.
    pub(crate) ieee_strict: bool,
    pub(crate) preserve_bindings: bool,
    pub(crate) preserve_interface: bool,
    /// `-fspv-entrypoint-name`.
    pub(crate) entry_point_name: Option<String>,
    /// `-fspv-extension`. Empty allows all.
    pub(crate) allowed_extensions: Vec<String>,
    pub(crate) vulkan_memory_model: bool,
    pub(crate) maximal_reconvergence: bool,
    pub(crate) unknown_image_format: bool,
    pub(crate) finite_math_only: bool,
    /// Checks the IR between passes, to find bugs of the compiler.
    pub(crate) validate_ir: bool,
    pub(crate) stage_io: StageIoOptions,
    pub(crate) layout: LayoutChoice,
    /// `-fspv-use-legacy-buffer-matrix-order`: a matrix in a byte-address buffer is row-major.
    pub(crate) legacy_buffer_matrix_order: bool,
    pub(crate) bindings: BindingOptions,
    pub(crate) keep_unused: bool,
}

impl Options {
    /// DXC's defaults, but for the target: the oldest Vulkan that can run the shader.
    pub fn new() -> Self {
        Self::default()
    }

    /// As `-E`.
    pub fn entry(&mut self, name: impl Into<String>) -> &mut Self {
        self.entry = Some(name.into());
        self
    }

    /// As `-T`, without a shader model.
    pub fn stage(&mut self, stage: Stage) -> &mut Self {
        let model = self.profile.map_or(ShaderModel::LATEST, |profile| profile.model);
        self.profile = Some(Profile { stage: Some(stage), model });
        self
    }

    /// As `-D name=value`.
    pub fn define(&mut self, name: impl Into<String>, value: impl Into<String>) -> &mut Self {
        self.defines.push(Define { name: name.into(), value: value.into() });
        self
    }

    /// As `-I`.
    pub fn include_dir(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.include_dirs.push(path.into());
        self
    }

    /// As `-fspv-target-env`.
    pub fn target(&mut self, target: Target) -> &mut Self {
        self.target = Some(target);
        self
    }

    /// As `--bindings`.
    pub fn bindings(&mut self, bindings: Bindings) -> &mut Self {
        self.bindings.mode = bindings;
        self
    }

    /// Whether reflection lists every resource that is declared, and not only those that the entry points name.
    pub fn keep_unused(&mut self, keep: bool) -> &mut Self {
        self.keep_unused = keep;
        self
    }

    /// Whether the two differ in nothing but how they define `macros`.
    pub(crate) fn equals_but_for(&self, other: &Self, macros: &[&str]) -> bool {
        let counts = |define: &&Define| !macros.contains(&define.macro_name());
        self.defines.iter().filter(counts).eq(other.defines.iter().filter(counts))
            && *other == Self { defines: other.defines.clone(), ..self.clone() }
    }

    pub(crate) fn target_features(&self) -> TargetFeatures {
        TargetFeatures::of(self.target)
    }

    pub(crate) fn allows_extension(&self, name: &str) -> bool {
        let allows = |allowed: &String| allowed == name || (allowed == "KHR" && name.starts_with("SPV_KHR_"));
        self.allowed_extensions.is_empty() || self.allowed_extensions.iter().any(allows)
    }
}

/// `-fvk-use-*-layout`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum LayoutChoice {
    #[default]
    Relaxed,
    DirectX,
    OpenGl,
    Scalar,
}

/// `-T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Profile {
    /// `None` for a library, where every `[shader("...")]` function is an entry point.
    pub stage: Option<Stage>,
    /// Only the predefined macros see it.
    pub model: ShaderModel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShaderModel {
    pub major: u8,
    pub minor: u8,
}

impl ShaderModel {
    pub const LATEST: Self = Self { major: 6, minor: 8 };
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Define {
    /// With its parameter list, if it has one.
    pub name: String,
    pub value: String,
}

impl Define {
    /// Without its parameter list.
    pub fn macro_name(&self) -> &str {
        let name = self.name.trim_start();
        name.split(['(', ' ', '\t']).next().unwrap_or(name)
    }
}

/// `-HV`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum LanguageVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    /// `202x`: unsuffixed literals are `int` and `float`.
    Next,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum DebugInfo {
    #[default]
    None,
    /// `-Zi`: plain `OpLine`.
    Lines,
    /// `-fspv-debug=vulkan` and `vulkan-with-source`.
    NonSemantic { with_source: bool },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StageIoOptions {
    /// `-fvk-stage-io-order=alpha`.
    pub alphabetical: bool,
    pub invert_y: bool,
    pub dx_position_w: bool,
    pub nonzero_base_vertex: bool,
    pub nonzero_base_instance: bool,
    /// `-fspv-reflect`: semantics are kept as decorations.
    pub reflect: bool,
}
