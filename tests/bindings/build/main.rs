//! Writes the seeded tests of byte layouts: random structs, shaders that read them, and the Rust that fills them.

mod round_trip;
mod types;

use std::path::PathBuf;
use std::{env, fs, io};

use crate::round_trip::Case;

/// The flags of each layout rule, and the module of tests that it gets.
const RULES: &[(&str, &str)] = &[
    ("relaxed", ""),
    ("directx", "-fvk-use-dx-layout"),
    ("opengl", "-fvk-use-gl-layout"),
    ("scalar", "-fvk-use-scalar-layout"),
    ("web", "-fspv-target-env=wgpu"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-env-changed=HLSL_LAYOUT_SEEDS");
    let seeds = env::var("HLSL_LAYOUT_SEEDS").map_or(6, |seeds| seeds.parse().expect("a number of seeds"));
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let mut tests = String::new();
    for (&(rule, flags), first_seed) in RULES.iter().zip((0..).step_by(1000)) {
        for seed in first_seed..first_seed + seeds {
            let case = Case::new(format!("{rule}_{seed}"), flags, seed);
            fs::write(folder.join(format!("{}.comp", case.name)), case.shader())?;
            tests += &case.test();
        }
    }
    fs::write(folder.join("round_trips.rs"), tests)?;
    // The test of reloading edits this one.
    fs::copy("shaders/reloaded.comp", folder.join("reloaded.comp"))?;
    println!("cargo::rerun-if-changed=shaders/reloaded.comp");
    Ok(())
}
