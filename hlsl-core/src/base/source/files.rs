//! Reads source files: a path goes in, and bytes or decoded text come out.
//!
//! The compiler does all its input through [`Files`], so a caller can serve files from memory or record which are read.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::limits;

/// Where the compiler reads sources and includes from.
pub trait Files: Sync {
    /// The bytes of the file at `path`. [`io::ErrorKind::NotFound`] lets the search for an include go on.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names of the files and folders in `folder`, in any order. It is asked only when an include is not
    /// found, to match one whose letter case differs or to suggest one.
    fn list(&self, folder: &Path) -> Vec<String> {
        let _ = folder;
        Vec::new()
    }

    /// A path that is the same for every path to one file, so that `#pragma once` knows a header again.
    fn canonical(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // A device file may never end, so reading stops just past the limit. UTF-16 takes two bytes for one of text.
        let most = 2 * limits::SOURCE_BYTES as u64 + 4;
        let file = fs::File::open(path)?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize);
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    }
}

/// Decodes a file as its byte order mark says, or else as UTF-8. Invalid bytes become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
