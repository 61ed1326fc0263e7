//! Writes a module's words as the bytes of a `.spv` file, or as a C array of those bytes. Both are little-endian.

pub(crate) fn binary(words: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(words.len() * 4);
    for word in words {
        bytes.extend_from_slice(&word.to_le_bytes());
    }
    bytes
}

pub(crate) fn c_header(words: &[u32], variable: &str) -> String {
    let line = |bytes: &[u8]| bytes.iter().map(|byte| format!(" {byte:#04x},")).collect::<String>();
    let lines: Vec<_> = binary(words).chunks(16).map(line).collect();
    format!("const unsigned char {variable}[] = {{\n{}\n}};\n", lines.join("\n"))
}
