//! The forms of output: a module as the little-endian bytes of a `.spv` file or as a C array of those bytes, and the files
//! that it was made from as a rule for `make` and Ninja.

use std::path::{Path, PathBuf};

pub(crate) fn binary(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

pub(crate) fn c_header(words: &[u32], variable: &str) -> String {
    let line = |bytes: &[u8]| bytes.iter().map(|byte| format!(" {byte:#04x},")).collect::<String>();
    let lines: Vec<_> = binary(words).chunks(16).map(line).collect();
    format!("const unsigned char {variable}[] = {{\n{}\n}};\n", lines.join("\n"))
}

pub(crate) fn make_rule(target: &Path, files: &[PathBuf]) -> String {
    let escape = |path: &Path| path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    let files: Vec<_> = files.iter().map(|file| escape(file)).collect();
    format!("{}: {}\n", escape(target), files.join(" \\\n  "))
}
