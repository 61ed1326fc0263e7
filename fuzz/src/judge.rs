//! Decides whether the compiler did right by one input.

use hlsl_core::Severity;

use crate::seeds::Seed;

/// What went wrong, in one line.
pub struct Failure(pub String);

impl Failure {
    /// Its words without the names and numbers that differ from one input to the next.
    pub fn kind(&self) -> String {
        let is_plain =
            |word: &&str| word.starts_with("Op") || word.ends_with(".rs,") || word.chars().all(char::is_alphabetic);
        self.0.split_whitespace().filter(is_plain).take(16).collect::<Vec<_>>().join(" ")
    }
}

/// The module that `input` gives, if there is one to validate.
pub fn compile(input: &Seed) -> Result<Option<Vec<u32>>, Failure> {
    let output = input.compile();
    for diagnostic in &output.diagnostics {
        // What is not there has no place.
        let is_placed = diagnostic.location.is_some() || diagnostic.message.contains("no entry point");
        match diagnostic.severity {
            Severity::Internal => return Err(Failure(diagnostic.message.replace('\n', " "))),
            Severity::Error if !is_placed => return Err(Failure(format!("no place: {}", diagnostic.message))),
            _ => {}
        }
    }
    // Inline SPIR-V goes into the module as it is written, right or wrong.
    let is_ours =
        || !["::ext_", "::Spirv", "vk/"].iter().any(|mark| String::from_utf8_lossy(&input.text).contains(mark));
    Ok(output.value.map(|shader| shader.words).filter(|_| is_ours()))
}

/// What is wrong with the compiler's answer to `input`, its module included.
pub fn failure(input: &Seed) -> Option<Failure> {
    match compile(input) {
        Ok(words) => {
            let complaint = hlsl_tests::validation(&input.flags, &words?).err()?;
            Some(Failure(complaint.lines().take(2).collect::<Vec<_>>().join(" ")))
        }
        Err(failure) => Some(failure),
    }
}
