//! Finds where the crate that is being compiled lies, and where its build output goes.
//!
//! Cargo rebuilds nothing when a project is moved together with its `target` folder, so a path that was fixed at build
//! time may be stale. The cache and `reload` find their way again from what is here.

use std::env;
use std::path::{Path, PathBuf};

/// The folder of the crate's `Cargo.toml`.
pub(crate) fn root() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default()
}

/// The folder that rustc writes to. Under an editor's macro server there is none.
pub(crate) fn output_folder() -> Option<PathBuf> {
    env::args_os().skip_while(|argument| argument != "--out-dir").nth(1).map(PathBuf::from)
}

/// The outermost folder of the build output that does not hold `root`. That is `target` in a usual project.
pub(crate) fn target_folder(root: &Path) -> Option<PathBuf> {
    output_folder()?.ancestors().take_while(|folder| !root.starts_with(folder)).last().map(PathBuf::from)
}
