//! Validates modules by the folder: starting `spirv-val` costs far more than checking one.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io, mem};

use crate::seeds::Seed;

const BATCH: usize = 200;

struct Pending {
    input: Seed,
    words: Vec<u32>,
}

pub struct Batches {
    folder: PathBuf,
    /// The hashes of the modules so far. Many mutants give the same one.
    seen: HashSet<u64>,
    /// By the validator's arguments.
    pending: BTreeMap<Vec<&'static str>, Vec<Pending>>,
}

impl Batches {
    /// `folder` is for this alone.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, seen: HashSet::new(), pending: BTreeMap::new() }
    }

    /// Takes the module of `input`. Returns the inputs, earlier ones too, whose modules may be invalid.
    pub fn add(&mut self, input: Seed, words: Vec<u32>) -> io::Result<Vec<Seed>> {
        let arguments = hlsl_tests::validator_arguments(&input.flags, &words);
        let mut hasher = DefaultHasher::new();
        (&arguments, &words).hash(&mut hasher);
        if !self.seen.insert(hasher.finish()) {
            return Ok(Vec::new());
        }
        let batch = self.pending.entry(arguments.clone()).or_default();
        batch.push(Pending { input, words });
        if batch.len() < BATCH { Ok(Vec::new()) } else { suspects(&self.folder, &arguments, mem::take(batch)) }
    }

    /// Returns the last inputs whose modules may be invalid.
    pub fn finish(self) -> io::Result<Vec<Seed>> {
        let mut all = Vec::new();
        for (arguments, batch) in self.pending {
            all.extend(suspects(&self.folder, &arguments, batch)?);
        }
        Ok(all)
    }
}

fn suspects(folder: &Path, arguments: &[&str], batch: Vec<Pending>) -> io::Result<Vec<Seed>> {
    fs::create_dir_all(folder)?;
    let name = |index: usize| format!("module-{index}.spv");
    for (index, pending) in batch.iter().enumerate() {
        fs::write(
            folder.join(name(index)),
            pending.words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(),
        )?;
    }
    let output = Command::new("spirv-val").args(arguments).arg(folder).output()?;
    fs::remove_dir_all(folder)?;
    if output.status.success() {
        return Ok(Vec::new());
    }
    // A validator that takes no folder names no module, and then each is checked alone.
    let said = String::from_utf8_lossy(&output.stderr);
    let is_suspect = |index| said.contains(&name(index)) || !said.contains("module-");
    Ok(batch
        .into_iter()
        .enumerate()
        .filter(|(index, _)| is_suspect(*index))
        .map(|(_, pending)| pending.input)
        .collect())
}
