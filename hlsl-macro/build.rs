//! Gives the macro an empty folder for its cache.
//!
//! Cargo runs this again whenever a file of this package changes or `hlsl-core` is rebuilt, so no entry outlives the
//! compiler that made it.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets `OUT_DIR`")).join("hlsl-cache");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    println!("cargo::rustc-env=HLSL_CACHE={}", folder.display());
    Ok(())
}
