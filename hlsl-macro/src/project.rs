//! Finds where the crate that is being compiled lies, and where its build output goes.
//!
//! Cargo rebuilds nothing when a project is moved together with its `target` folder, so a path that was fixed at build
//! time may be stale. The cache and `reload` find their way again from what is here.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The folder of the crate's `Cargo.toml`.
pub(crate) fn root() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default()
}

/// The arguments of the program that runs the macro.
static ARGUMENTS: LazyLock<Vec<OsString>> = LazyLock::new(|| env::args_os().collect());

/// The folder that rustc writes to. Under an editor's macro server there is none.
pub(crate) fn output_folder() -> Option<&'static Path> {
    static FOLDER: LazyLock<Option<&Path>> =
        LazyLock::new(|| ARGUMENTS.iter().skip_while(|argument| *argument != "--out-dir").nth(1).map(Path::new));
    *FOLDER
}

/// Whether generated items had better come from files, which is when rustc keeps its work for the next build.
///
/// That is not so for Clippy, which would judge them as the user's own code, nor in an edition before 2021, which could
/// not read them.
pub(crate) fn takes_items_from_files() -> bool {
    static DOES: LazyLock<bool> = LazyLock::new(|| {
        let has = |start: &str| ARGUMENTS.iter().any(|it| it.as_encoded_bytes().starts_with(start.as_bytes()));
        let is_rustc =
            ARGUMENTS.first().is_some_and(|program| Path::new(program).file_stem() == Some("rustc".as_ref()));
        is_rustc && has("incremental=") && has("--edition=") && !has("--edition=201")
    });
    *DOES
}

/// The outermost folder of the build output that does not hold `root`. That is `target` in a usual project.
pub(crate) fn target_folder(root: &Path) -> Option<PathBuf> {
    output_folder()?.ancestors().take_while(|folder| !root.starts_with(folder)).last().map(PathBuf::from)
}
