//! What a compilation is given.

use std::path::{Path, PathBuf};

use crate::base::stage::Stage;

/// A file or a string of HLSL, and which of its functions to compile.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub(super) path: PathBuf,
    pub(super) text: Option<String>,
    pub(super) entry_points: EntryPoints,
    pub(super) label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum EntryPoints {
    /// As the options and the source say.
    Found,
    Named(Vec<(Stage, String)>),
    None,
}

impl Source {
    /// The file at `path`.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), text: None, entry_points: EntryPoints::Found, label: None }
    }

    /// `text`, as if it were the file at `path`: messages name that path, and includes are sought beside it.
    pub fn text(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::file(path) }
    }

    /// The path of its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds an entry point, in place of those that the options or the source would choose.
    #[must_use]
    pub fn entry(mut self, stage: Stage, name: impl Into<String>) -> Self {
        match &mut self.entry_points {
            EntryPoints::Named(named) => named.push((stage, name.into())),
            other => *other = EntryPoints::Named(vec![(stage, name.into())]),
        }
        self
    }

    /// Gives its one entry point a name within a pipeline, where many may be called `main`.
    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Asks for no entry point. Reflection then lists all that is declared, for every stage.
    #[must_use]
    pub fn header(self) -> Self {
        Self { entry_points: EntryPoints::None, ..self }
    }
}

/// A stage's result as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dump {
    /// The preprocessed source.
    Preprocessed,
    /// The syntax tree. The form of this and the rest may change in any release.
    Ast,
    /// The checked program.
    Typed,
    /// The IR, before any pass.
    Lowered,
    /// The IR, as the emitter gets it.
    Ir,
    /// The IR after each pass that changed it.
    Passes,
    /// A line for each header that is read, with a dot for each level of nesting.
    Includes,
}
