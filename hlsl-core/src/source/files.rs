//! How files reach the compiler.

use std::io;
use std::path::Path;

/// Where the compiler reads sources and includes from.
pub trait Files: Sync {
    /// The bytes of the file at `path`. [`io::ErrorKind::NotFound`] lets the search for an include go on.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}
