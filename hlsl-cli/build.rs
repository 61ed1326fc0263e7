//! Links `hlslc` statically where glibc allows it, because loading its libraries takes as long as compiling a small
//! shader. Over the 117 small shaders of `docs/performance.md`, that saves a release build 15% of its CPU time.
//!
//! `-C target-feature=+crt-static` does the same, but a package cannot ask for that, and the macro cannot be built so.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Each library that rustc names, and the archives that stand in for it.
const LIBRARIES: [(&str, &[&str]); 7] = [
    ("c", &["libc.a", "libgcc.a", "libgcc_eh.a"]),
    ("gcc_s", &["libgcc_eh.a"]),
    ("m", &["libm.a"]),
    ("dl", &["libdl.a"]),
    ("pthread", &["libpthread.a"]),
    ("rt", &["librt.a"]),
    ("util", &["libutil.a"]),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_plain_build = variable("TARGET").ends_with("-linux-gnu")
        && variable("TARGET") == variable("HOST")
        && variable("RUSTC_LINKER").is_empty()
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    let scripts =
        is_plain_build.then(|| LIBRARIES.iter().map(|(_, archives)| script(archives)).collect::<Option<Vec<_>>>());
    let Some(scripts) = scripts.flatten() else { return Ok(()) };
    // The linker finds these scripts before the shared libraries whose names they have.
    let folder = PathBuf::from(variable("OUT_DIR"));
    for ((name, _), script) in LIBRARIES.iter().zip(scripts) {
        fs::write(folder.join(format!("lib{name}.so")), script)?;
    }
    for argument in ["-static", "-no-pie", &format!("-L{}", folder.display())] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// A linker script that names `archives`, or `None` if one is not installed.
fn script(archives: &[&str]) -> Option<String> {
    let find = |name| {
        let output = Command::new("cc").arg(format!("-print-file-name={name}")).output().ok()?;
        let path = String::from_utf8(output.stdout).ok()?;
        Path::new(path.trim()).is_absolute().then(|| format!("\"{}\"", path.trim()))
    };
    Some(format!("GROUP({})", archives.iter().map(find).collect::<Option<Vec<_>>>()?.join(" ")))
}
