//! Tells the cases where their shaders are: `trybuild` builds them in a folder of its own.

fn main() {
    println!("cargo::rustc-env=UI_SHADERS={}/shaders", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
}
