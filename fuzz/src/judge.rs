//! Decides whether the compiler did right by one input.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use hlsl_core::Severity;

use crate::seeds::Seed;

pub enum Verdict {
    Module,
    /// There is no module to validate.
    Refused,
    Failure(Failure),
}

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

#[derive(Default)]
pub struct Judge {
    /// Most mutants that compile give a module seen before, and `spirv-val` is most of the cost.
    valid: HashSet<u64>,
}

impl Judge {
    pub fn judge(&mut self, input: &Seed) -> Verdict {
        let output = input.compile();
        for diagnostic in &output.diagnostics {
            // What is not there has no place.
            let is_placed = diagnostic.location.is_some() || diagnostic.message.contains("no entry point");
            match diagnostic.severity {
                Severity::Internal => return Verdict::Failure(Failure(diagnostic.message.replace('\n', " "))),
                Severity::Error if !is_placed => {
                    return Verdict::Failure(Failure(format!("no place: {}", diagnostic.message)));
                }
                _ => {}
            }
        }
        let Some(shader) = output.value else { return Verdict::Refused };
        // Inline SPIR-V goes into the module as it is written, right or wrong.
        if String::from_utf8_lossy(&input.text).contains("ext_") {
            return Verdict::Refused;
        }
        let mut hasher = DefaultHasher::new();
        shader.words.hash(&mut hasher);
        if !self.valid.contains(&hasher.finish()) {
            if let Err(complaint) = hlsl_tests::validation(&input.flags, &shader.words) {
                return Verdict::Failure(Failure(complaint.lines().take(2).collect::<Vec<_>>().join(" ")));
            }
            self.valid.insert(hasher.finish());
        }
        Verdict::Module
    }
}
