//! The options of a compilation.
//!
//! Callers fill in [`Options`] through DXC's flags and a few methods, and every stage reads it. The fields are private
//! to the crate, so one can be added without breaking a caller. To add a flag, add a field here and a row in
//! `flags.rs`.

mod bindings;
mod flags;
mod host;
mod target;
mod unused_flags;

use std::path::PathBuf;

pub use self::bindings::Bindings;
pub(crate) use self::bindings::{BindingOptions, RegisterClass, RegisterSlot, Slot};
pub use self::flags::FlagError;
pub(crate) use self::host::{ExportForm, HitGroup, HostOptions};
pub use self::host::{FunctionRequest, Memory};
pub use self::target::Target;
pub(crate) use self::target::{Reader, TargetFeatures};
use crate::base::lint::Warnings;
use crate::base::stage::Stage;
use crate::gpu::layout::MatrixOrder;

const DEMOTION: &str = "SPV_EXT_demote_to_helper_invocation";

/// How to compile.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub(crate) entry: Option<String>,
    pub(crate) profile: Option<Profile>,
    pub(crate) defines: Vec<Define>,
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) version: LanguageVersion,
    /// The operands of `##` are expanded before they are joined, as FXC does.
    pub(crate) legacy_macro_expansion: bool,
    /// Set by `-enable-16bit-types`: `half` and the `min16` types really have 16 bits.
    pub(crate) native_16bit: bool,
    /// The storage order of a matrix that states none.
    pub(crate) matrix_order: MatrixOrder,
    pub(crate) warnings: Warnings,
    /// `None` asks for the oldest Vulkan that can run the shader.
    pub(crate) target: Option<Target>,
    /// Set by `-Od` and `-O0`.
    pub(crate) unoptimized: bool,
    pub(crate) debug: DebugInfo,
    /// Set by `-Qstrip_debug`: the module has no names, and `debug` stays `None`.
    pub(crate) strips_debug: bool,
    pub(crate) denormals: Denormals,
    /// Set by `-Gis`, which asks for strict IEEE arithmetic.
    pub(crate) ieee_strict: bool,
    pub(crate) preserve_bindings: bool,
    pub(crate) preserve_interface: bool,
    /// The entry point's name in the module, if `-fspv-entrypoint-name` gives one.
    pub(crate) entry_point_name: Option<String>,
    /// The extensions that `-fspv-extension` names. An empty list allows all.
    pub(crate) allowed_extensions: Vec<String>,
    /// Set by `--demote-on-discard`.
    pub(crate) demote_on_discard: bool,
    pub(crate) vulkan_memory_model: bool,
    pub(crate) maximal_reconvergence: bool,
    pub(crate) unknown_image_format: bool,
    pub(crate) finite_math_only: bool,
    /// Checks the IR between passes, to find bugs of the compiler.
    pub(crate) validate_ir: bool,
    pub(crate) stage_io: StageIoOptions,
    pub(crate) layout: LayoutChoice,
    /// Set by `-fspv-use-legacy-buffer-matrix-order`: a matrix in a byte-address buffer is row-major.
    pub(crate) legacy_buffer_matrix_order: bool,
    pub(crate) bindings: BindingOptions,
    /// Reflection lists every declared resource, used or not.
    pub(crate) keep_unused: bool,
    /// Each module gets a table of its lines beside it.
    pub(crate) source_map: bool,
    pub(crate) host: HostOptions,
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

    /// Gives each module of SPIR-V a source map. It is for the macro's feature `cpu`.
    #[doc(hidden)]
    pub fn source_map(&mut self, is_wanted: bool) -> &mut Self {
        self.source_map = is_wanted;
        self
    }

    /// Whether the two differ in nothing but how they define `macros`.
    pub(crate) fn equals_but_for(&self, other: &Self, macros: &[&str]) -> bool {
        let counts = |define: &&Define| !macros.contains(&define.macro_name());
        self.defines.iter().filter(counts).eq(other.defines.iter().filter(counts))
            && *other == Self { defines: other.defines.clone(), ..self.clone() }
    }

    /// The target, if one has been set.
    #[doc(hidden)]
    pub fn chosen_target(&self) -> Option<Target> {
        self.target
    }

    pub(crate) fn target_features(&self) -> TargetFeatures {
        TargetFeatures::of(self.target)
    }

    /// Whether a module may use the SPIR-V extension `name`. `-fspv-extension=KHR` allows all of Khronos's.
    pub(crate) fn allows_extension(&self, name: &str) -> bool {
        let allows = |allowed: &String| allowed == name || (allowed == "KHR" && name.starts_with("SPV_KHR_"));
        // Demotion is used only where it is asked for, or where `IsHelperLane` cannot do without it.
        self.allowed_extensions.is_empty() || name == DEMOTION || self.allowed_extensions.iter().any(allows)
    }

    fn names_extension(&self, name: &str) -> bool {
        self.allowed_extensions.iter().any(|allowed| allowed == name)
    }

    /// Whether every `discard` demotes its invocation to a helper, and does not end it.
    pub(crate) fn demotes(&self) -> bool {
        let features = self.target_features();
        features.demotion || (features.native_spirv && (self.demote_on_discard || self.names_extension(DEMOTION)))
    }

    pub(crate) fn has_byte_dot(&self) -> bool {
        self.target_features().byte_dot || self.names_extension("SPV_KHR_integer_dot_product")
    }
}

/// The rules for packing buffers, which the `-fvk-use-*-layout` flags choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum LayoutChoice {
    #[default]
    Relaxed,
    DirectX,
    OpenGl,
    Scalar,
}

/// A target profile such as `ps_6_0`, which `-T` gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Profile {
    /// It is `None` for a library, where every `[shader("...")]` function is an entry point.
    pub stage: Option<Stage>,
    /// It only sets the predefined macros. No feature is refused for needing a later model.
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

/// A macro that `-D` defines.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Define {
    /// The macro's name, followed by its parameter list if it has one.
    pub name: String,
    pub value: String,
}

impl Define {
    /// The macro's name without its parameter list.
    pub fn macro_name(&self) -> &str {
        let name = self.name.trim_start();
        name.split(['(', ' ', '\t']).next().unwrap_or(name)
    }
}

/// The version of HLSL, which `-HV` chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum LanguageVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    /// HLSL 202x, in which unsuffixed literals are `int` and `float`.
    Next,
}

/// How much debug information a module carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum DebugInfo {
    #[default]
    None,
    /// Only source lines, which `-Zi` asks for.
    Lines,
    /// Full information for a debugger, which `-fspv-debug=vulkan` and `vulkan-with-source` ask for.
    NonSemantic { with_source: bool },
}

/// What `-denorm` asks to be done with a subnormal `float`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Denormals {
    #[default]
    Any,
    Preserve,
    FlushToZero,
}

/// The options that affect the inputs and outputs of a stage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StageIoOptions {
    /// Locations follow the alphabetical order of semantics, as `-fvk-stage-io-order=alpha` asks.
    pub alphabetical: bool,
    /// The Y of the position that a shader writes is negated.
    pub invert_y: bool,
    /// A pixel shader reads `SV_Position.w` as in Direct3D, which is the reciprocal of Vulkan's.
    pub dx_position_w: bool,
    /// `SV_VertexID` counts from 0 as in Direct3D, and not from the draw's base vertex.
    pub nonzero_base_vertex: bool,
    /// `SV_InstanceID` counts from 0 as in Direct3D, and not from the draw's first instance.
    pub nonzero_base_instance: bool,
    /// Semantics are kept in the module as decorations, as `-fspv-reflect` asks.
    pub reflect: bool,
}
