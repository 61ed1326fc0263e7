//! The forms of output: a module as a C array of its bytes, and the files that it was made from as a rule for `make`
//! and Ninja.

use std::path::{Path, PathBuf};

pub(crate) fn c_header(words: &[u32], variable: &str) -> String {
    let line = |bytes: &[u8]| bytes.iter().map(|byte| format!(" {byte:#04x},")).collect::<String>();
    let lines: Vec<_> = hlsl_core::bytes_of(words).chunks(16).map(line).collect();
    format!("const unsigned char {variable}[] = {{\n{}\n}};\n", lines.join("\n"))
}

pub(crate) fn make_rule(target: &Path, files: &[PathBuf]) -> String {
    let escape = |path: &Path| path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    let files: Vec<_> = files.iter().map(|file| escape(file)).collect();
    format!("{}: {}\n", escape(target), files.join(" \\\n  "))
}
