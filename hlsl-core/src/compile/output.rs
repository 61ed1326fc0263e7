//! What a compilation gives back.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use crate::back::spirv::SourceMap;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::stage::{Stage, WaveSize};
use crate::options::Slot;
use crate::reflect::{Reflection, Requirements, Usage};

/// A module of SPIR-V or of WGSL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    /// The SPIR-V. It is empty where the target is WGSL.
    pub words: Vec<u32>,
    /// The WGSL, where that is the target.
    pub wgsl: Option<String>,
    /// Its entry points.
    pub entry_points: Vec<EntryPoint>,
    /// What it needs of a device.
    pub requires: Requirements,
    /// It is empty unless the options ask for it.
    #[doc(hidden)]
    pub source_map: SourceMap,
    pub(super) usages: BTreeMap<Slot, Usage>,
}

/// Modules, with the interface that they have together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pipeline {
    /// The modules.
    pub shaders: Vec<Shader>,
    /// What they take from the host.
    pub reflection: Reflection,
    /// A module for each of the reflection's functions.
    #[doc(hidden)]
    pub functions: Vec<Shader>,
}

impl Pipeline {
    pub(super) fn new(mut shaders: Vec<Shader>, mut reflection: Reflection) -> Self {
        reflection.set_usage(&shaders.iter().map(|shader| &shader.usages).collect::<Vec<_>>());
        shaders.iter_mut().for_each(|shader| shader.requires.add_for_layout(&reflection));
        Self { shaders, reflection, functions: Vec::new() }
    }
}

/// An entry point of a [`Shader`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// Of a compute, mesh or amplification shader, with specialization constants at their defaults.
    pub workgroup_size: Option<[u32; 3]>,
    /// What its `[WaveSize]` asks for.
    pub wave_size: Option<WaveSize>,
}

/// A result, with all that was said and read on the way to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Output<T> {
    /// Absent exactly when one of `diagnostics` is more than a warning.
    pub value: Option<T>,
    /// Errors and warnings, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
    /// Each file that was read, once. A build script prints `cargo::rerun-if-changed` for each.
    pub files: Vec<PathBuf>,
}

impl<T> Output<T> {
    /// The value without its warnings, or every diagnostic as one error.
    pub fn into_result(self) -> Result<T, Error> {
        self.value.ok_or(Error { diagnostics: self.diagnostics })
    }
}

/// Why a shader did not compile. It displays as `hlslc` prints it.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// At least one error, and any warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}

/// As `Display`, because this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

pub(super) fn internal_error<T>(what: &str) -> Output<T> {
    let message = format!("internal compiler error: {what}");
    let note = "this is a bug in the compiler, not in the shader; please report it";
    let rendered = format!("error: {message}\n  = note: {note}");
    let diagnostic = Diagnostic {
        severity: Severity::Internal,
        message,
        location: None,
        notes: vec![format!("note: {note}")],
        rendered,
    };
    Output { value: None, diagnostics: vec![diagnostic], files: Vec::new() }
}
