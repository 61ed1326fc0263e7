//! Files under a folder other than the working one.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::source::{Disk, Files};

/// The file system, with relative paths starting at one folder. Messages and debug information keep them relative.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// Relative paths start at `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self(root.into())
    }
}

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(&self.0.join(path))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(&self.0.join(folder))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        Disk.canonical(&self.0.join(path))
    }
}
