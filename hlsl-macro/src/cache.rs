//! Remembers the result of each call on disk, because rustc runs every macro again after any edit.
//!
//! An entry holds a key, a checksum, the result, and the contents of every file that the compiler read or failed to
//! find. It is used only if the key and all those files are byte for byte as they were. `build.rs` chooses the folder,
//! and empties it when the compiler is rebuilt. Entries that go unused are removed. Any failure here only costs a
//! compilation.
//!
//! The folder also has source files, from which rustc includes some generated items. Each is named after its contents.

use std::fs::FileTimes;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, SystemTime};
use std::{env, fs, io, process};

use hlsl_core::{Files, Folder};

use crate::project;

/// Each edit of a call leaves an entry behind. One that has not been used for this long is removed.
const MAX_AGE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Past this size, the entries that were used longest ago are removed.
const MAX_BYTES: u64 = 256 << 20;

/// An entry's time of last use is kept only this exactly, so that most hits write nothing.
const AGE_STEP: Duration = Duration::from_secs(60 * 60);

/// The folder that `build.rs` chose, or the same one under this build's `target` if the project has moved since.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let built = Path::new(env!("HLSL_CACHE"));
    let moved = || {
        // That is `build/hlsl-macro-HASH/out/hlsl-cache`.
        let within_profile = built.strip_prefix(built.ancestors().nth(4)?).ok()?;
        let output = project::output_folder()?;
        output.ancestors().map(|folder| folder.join(within_profile)).find(|it| it.parent().is_some_and(Path::exists))
    };
    moved().unwrap_or_else(|| built.into())
});

/// The result of a call as the cache stores it, which is a list of byte strings.
pub(crate) type Payload = Vec<Vec<u8>>;

/// Reads files under a folder for the compiler, and records each request so that the cache can check it later.
pub(crate) struct RecordingFiles {
    folder: Folder,
    /// It becomes `None` after a request that cannot be checked later, such as listing a folder. Nothing is stored
    /// then.
    reads: Mutex<Option<Vec<Read>>>,
}

struct Read {
    path: String,
    /// It is `None` for a file that does not exist.
    bytes: Option<Vec<u8>>,
}

impl RecordingFiles {
    pub fn new(root: &Path) -> Self {
        Self { folder: Folder::new(root), reads: Mutex::new(Some(Vec::new())) }
    }

    fn note(&self, read: Option<Read>) {
        let mut reads = self.reads.lock().expect("nothing panics while it holds the lock");
        match (reads.as_mut(), read) {
            (Some(reads), Some(read)) if reads.iter().all(|known| known.path != read.path) => reads.push(read),
            (Some(_), Some(_)) => {}
            _ => *reads = None,
        }
    }
}

impl Files for RecordingFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let result = self.folder.read(path);
        self.note(
            path.to_str()
                .zip(outcome(&result))
                .map(|(path, bytes)| Read { path: path.into(), bytes: bytes.map(Vec::from) }),
        );
        result
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.note(None);
        self.folder.list(folder)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.folder.canonical(path)
    }
}

/// The file's bytes, or `Some(None)` if it does not exist. Any other failure gives `None`, since it may not happen
/// again.
fn outcome(result: &io::Result<Vec<u8>>) -> Option<Option<&[u8]>> {
    match result {
        Ok(bytes) => Some(Some(bytes)),
        Err(error) => (error.kind() == io::ErrorKind::NotFound).then_some(None),
    }
}

/// The cache entry of one call.
pub(crate) struct Cache {
    path: PathBuf,
    key: String,
}

/// A result that is still valid, with the files that it was made from.
pub(crate) struct Hit {
    pub payload: Payload,
    pub files: Vec<PathBuf>,
}

impl Cache {
    /// `call` is everything that the result depends on, except the files that the compiler reads.
    pub fn open(call: &str) -> Self {
        // An editor's macro server may go on running an old build of the macro, so each host has its own entries.
        Self::new(&FOLDER, format!("{:?}\n{call}", env::current_exe().ok()))
    }

    fn new(folder: &Path, key: String) -> Self {
        Self { path: folder.join(format!("{:032x}", hash(key.as_bytes()))), key }
    }

    /// The stored result, if the entry is whole and its files under `root` have not changed.
    pub fn load(&self, root: &Path) -> Option<Hit> {
        let (entry, folder, mut files) = (fs::read(&self.path).ok()?, Folder::new(root), Vec::new());
        let [key, checksum, payload, reads] = split(&entry)?[..] else { return None };
        if key != self.key.as_bytes() || checksum != hash(payload).to_le_bytes() {
            return None;
        }
        for read in split(reads)? {
            let parts = split(read)?;
            let path = Path::new(str::from_utf8(parts.first()?).ok()?);
            if outcome(&folder.read(path))? != parts.get(1).copied() {
                return None;
            }
            files.extend(parts.get(1).map(|_| path.into()));
        }
        self.mark_as_used();
        Some(Hit { payload: split(payload)?.into_iter().map(Vec::from).collect(), files })
    }

    fn mark_as_used(&self) -> Option<()> {
        let is_stale = fs::metadata(&self.path).ok()?.modified().ok()?.elapsed().ok()? > AGE_STEP;
        is_stale.then(|| fs::File::options().write(true).open(&self.path)?.set_modified(SystemTime::now()))?.ok()
    }

    pub fn store(&self, recorder: RecordingFiles, payload: &Payload) -> Option<()> {
        let read = |Read { path, bytes }| join(&[path.into_bytes()].into_iter().chain(bytes).collect::<Vec<_>>());
        let (reads, payload): (Payload, _) =
            (recorder.reads.into_inner().ok()??.into_iter().map(read).collect(), join(payload));
        let checksum = hash(&payload).to_le_bytes().into();
        let entry = join(&[self.key.clone().into_bytes(), checksum, payload, join(&reads)]);
        write(&self.path, &entry, FileTimes::new()).ok()?;
        // An editor's macro server lives for days, so it prunes again from time to time.
        static STORED: AtomicU32 = AtomicU32::new(0);
        if STORED.fetch_add(1, Ordering::Relaxed).is_multiple_of(256) {
            prune(self.path.parent()?, MAX_BYTES);
        }
        Some(())
    }
}

/// The path of a file for `include!` that holds `code`, if there should be one and can be.
pub(crate) fn source_file(code: &str) -> Option<String> {
    project::takes_items_from_files().then(|| source_file_in(&FOLDER, code))??.into_os_string().into_string().ok()
}

fn source_file_in(folder: &Path, code: &str) -> Option<PathBuf> {
    let path = folder.join(format!("{:032x}.rs", hash(code.as_bytes())));
    let is_in_use = || last_use(&path, &fs::metadata(&path).ok()?)?.elapsed().ok().map(|age| age <= AGE_STEP);
    if fs::read(&path).ok().as_deref() != Some(code.as_bytes()) || is_in_use() == Some(false) {
        // Cargo builds a crate again if it includes a file that is newer than the start of its last build.
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
        write(&path, code.as_bytes(), FileTimes::new().set_modified(long_ago)).ok()?;
    }
    Some(path)
}

/// An entry has this as its time of change, but a source file must keep that time fixed.
fn last_use(path: &Path, metadata: &fs::Metadata) -> Option<SystemTime> {
    if path.extension().is_some_and(|it| it == "rs") { metadata.accessed().ok() } else { metadata.modified().ok() }
}

/// Another rustc may be reading or writing the same file, so it appears whole or not at all.
fn write(path: &Path, bytes: &[u8], times: FileTimes) -> io::Result<()> {
    let own = path.with_extension(process::id().to_string());
    // The folders above it are Cargo's, and are not made again where they are gone.
    drop(path.parent().map(fs::create_dir));
    let mut file = fs::File::create(&own)?;
    file.write_all(bytes)?;
    file.set_times(times)?;
    drop(file);
    fs::rename(own, path)
}

/// Removes the entries that are too old, and the oldest of the others until they fit into `max_bytes`.
fn prune(folder: &Path, max_bytes: u64) {
    let describe = |entry: fs::DirEntry| {
        let (metadata, path) = (entry.metadata().ok()?, entry.path());
        Some((last_use(&path, &metadata)?.elapsed().unwrap_or_default(), metadata.len(), path))
    };
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    entries.sort();
    let mut total = 0;
    for (age, bytes, path) in entries {
        total += bytes;
        if age > MAX_AGE || total > max_bytes {
            drop(fs::remove_file(path));
        }
    }
}

/// Each step can be undone, so a change to one block always shows. Unoptimised, the standard hasher is too slow for
/// megabytes of text.
fn hash(bytes: &[u8]) -> u128 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    let step = |state: u128, block: [u8; 16]| {
        let mixed = (state ^ u128::from_le_bytes(block)).wrapping_mul(ODD);
        mixed ^ mixed >> 64
    };
    let ((mut blocks, rest), mut last, mut state) = (bytes.as_chunks(), [0; 16], bytes.len() as u128);
    while let [block, later @ ..] = blocks {
        (state, blocks) = (step(state, *block), later);
    }
    last[..rest.len()].copy_from_slice(rest);
    step(state, last)
}

/// Concatenates `parts`, each after its length.
fn join(parts: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for part in parts {
        bytes.extend_from_slice(&(part.len() as u64).to_le_bytes());
        bytes.extend_from_slice(part);
    }
    bytes
}

/// Undoes [`join`]. Returns `None` if the lengths do not add up.
fn split(mut bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let mut parts = Vec::new();
    while !bytes.is_empty() {
        let (length, rest) = bytes.split_first_chunk()?;
        let part;
        (part, bytes) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        parts.push(part);
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A stored entry whose compilation read `a.hlsl` and did not find `b.hlsl`.
    fn stored(name: &str) -> (PathBuf, Cache) {
        let root = env::temp_dir().join(format!("hlsl-cache-{name}-{}", process::id()));
        fs::create_dir_all(&root).unwrap();
        fs::write(root.join("a.hlsl"), "float a;").unwrap();
        let (recorder, cache) = (RecordingFiles::new(&root), Cache::new(&root.join("cache"), "call".into()));
        assert!(recorder.read(Path::new("a.hlsl")).is_ok() && recorder.read(Path::new("b.hlsl")).is_err());
        cache.store(recorder, &vec![b"words".into()]).unwrap();
        let hit = cache.load(&root).unwrap();
        assert_eq!((hit.payload, hit.files), (vec![b"words".into()], vec!["a.hlsl".into()]));
        (root, cache)
    }

    #[test]
    fn an_edited_file_a_new_one_or_another_call_misses() {
        for (name, file) in [("edited", "a.hlsl"), ("new", "b.hlsl")] {
            let (root, cache) = stored(name);
            assert!(Cache::new(&root.join("cache"), "other call".into()).load(&root).is_none());
            fs::write(root.join(file), "float b;").unwrap();
            assert!(cache.load(&root).is_none(), "{name}");
            fs::remove_dir_all(root).unwrap();
        }
    }

    #[test]
    fn unused_entries_are_removed_and_a_hit_counts_as_use() {
        let (root, cache) = stored("pruned");
        let folder = cache.path.parent().unwrap();
        let age = |path: &Path, age| {
            fs::File::options().write(true).open(path).unwrap().set_modified(SystemTime::now() - age).unwrap();
        };
        for (name, since) in [("expired", MAX_AGE * 2), ("older", AGE_STEP * 3), ("newer", AGE_STEP * 2)] {
            fs::write(folder.join(name), [0; 1000]).unwrap();
            age(&folder.join(name), since);
        }
        age(&cache.path, MAX_AGE * 3);
        cache.load(&root).unwrap();
        let left = || ["expired", "older", "newer"].map(|name| folder.join(name).exists());
        prune(folder, MAX_BYTES);
        assert_eq!(left(), [false, true, true]);
        prune(folder, 1500);
        assert_eq!(left(), [false, false, true]);
        assert!(cache.load(&root).is_some());
        fs::remove_dir_all(root).unwrap();
    }

    #[test]
    fn a_source_file_stays_old_for_cargo_and_new_for_pruning() {
        let (root, cache) = stored("source");
        let folder = cache.path.parent().unwrap();
        let path = source_file_in(folder, "const A: u8 = 1;").unwrap();
        assert_ne!(path, source_file_in(folder, "const A: u8 = 2;").unwrap());
        assert!(fs::metadata(&path).unwrap().modified().unwrap().elapsed().unwrap() > MAX_AGE);
        prune(folder, MAX_BYTES);
        let unused = FileTimes::new().set_accessed(SystemTime::now() - MAX_AGE * 2);
        fs::File::options().write(true).open(&path).unwrap().set_times(unused).unwrap();
        prune(folder, MAX_BYTES);
        assert!(!path.exists());
        fs::remove_dir_all(&root).unwrap();
        assert_eq!(source_file_in(folder, "const A: u8 = 1;"), None, "the items must then be written at the call");
    }

    #[test]
    fn damage_never_gives_other_words() {
        let (root, cache) = stored("damaged");
        let whole = fs::read(&cache.path).unwrap();
        for index in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[index] ^= 1;
            for damaged in [&flipped, &whole[..index]] {
                fs::write(&cache.path, damaged).unwrap();
                assert!(
                    cache.load(&root).is_none_or(|hit| hit.payload == [b"words"] && hit.files.len() == 1),
                    "byte {index}"
                );
            }
        }
        fs::remove_dir_all(root).unwrap();
    }
}
