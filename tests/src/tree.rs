//! Files in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use hlsl_core::{Compiler, Dump, Files, Output, Shader, Source};

use crate::options;

/// Files by path, whose letter case counts. The first is the one to compile.
pub struct Tree {
    main: PathBuf,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Tree {
    /// A tree of one file.
    pub fn new(path: &str, contents: impl AsRef<[u8]>) -> Self {
        Self { main: path.into(), files: BTreeMap::new() }.with(path, contents)
    }

    /// Adds a file.
    #[must_use]
    pub fn with(mut self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.files.insert(path.into(), contents.as_ref().to_vec());
        self
    }

    /// Compiles the first file.
    pub fn compile(&self, flags: &str) -> Output<Shader> {
        Compiler::new(&options(flags)).files(self).compile(&Source::file(&self.main))
    }

    /// Takes the first file through one stage.
    pub fn dump(&self, flags: &str, dump: Dump) -> Output<String> {
        Compiler::new(&options(flags)).files(self).dump(&Source::file(&self.main), dump)
    }
}

impl Files for Tree {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let first = |path: &PathBuf| Some(path.strip_prefix(folder).ok()?.iter().next()?.to_str()?.to_owned());
        let mut names: Vec<_> = self.files.keys().filter_map(first).collect();
        names.dedup();
        names
    }
}
