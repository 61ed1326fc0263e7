//! The shaders to mutate, each with flags under which it compiles.

use std::path::{Path, PathBuf};
use std::{fs, io};

use hlsl_core::{CheckedFunctions, Compiler, Disk, Files, Output, Pipeline, Shader, Source};

/// Larger files make each run slow, and find no more.
const LARGEST: usize = 16 << 10;

const PROFILES: [&str; 5] = ["-T lib_6_8", "", "-T ps_6_8", "-T vs_6_8", "-T cs_6_8"];

const EXTENSIONS: [&str; 14] =
    ["hlsl", "vert", "frag", "comp", "geom", "tesc", "tese", "mesh", "task", "rgen", "rint", "rahit", "rchit", "rmiss"];

#[derive(Clone)]
pub struct Seed {
    /// Its includes are sought beside this.
    pub path: PathBuf,
    pub text: Vec<u8>,
    pub flags: String,
}

impl Seed {
    pub fn compile(&self) -> Output<Shader> {
        Compiler::new(&hlsl_tests::options(&self.flags)).files(self).compile(&Source::file(&self.path))
    }

    pub fn pipeline(&self) -> Output<Pipeline> {
        Compiler::new(&hlsl_tests::options(&self.flags)).files(self).pipeline(&[Source::file(&self.path)])
    }

    pub fn compile_sharing(&self, checked: &CheckedFunctions) -> Output<Shader> {
        let options = hlsl_tests::options(&self.flags);
        Compiler::new(&options).files(self).sharing(checked).compile(&Source::file(&self.path))
    }

    /// The text, under a line that says how to compile it.
    pub fn with_flags(&self) -> Vec<u8> {
        [format!("// {} (from {})\n", self.flags, self.path.display()).as_bytes(), &self.text].concat()
    }
}

impl Files for Seed {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let is_header = path.extension().is_some_and(|it| it == "hlsli" || it == "hlsl" || it == "h");
        match path == self.path {
            true => Ok(self.text.clone()),
            false if is_header => Disk.read(path),
            false => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

/// The shader files under `folders`, and the strings of Rust files there, that compile.
pub fn collect<'a>(folders: impl Iterator<Item = &'a PathBuf>) -> io::Result<Vec<Seed>> {
    let mut seeds = Vec::new();
    for folder in folders {
        add_folder(folder, &mut seeds).map_err(|error| io::Error::other(format!("{}: {error}", folder.display())))?;
    }
    if seeds.is_empty() { Err(io::Error::other("no shader compiles")) } else { Ok(seeds) }
}

fn add_folder(folder: &Path, seeds: &mut Vec<Seed>) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if path.is_dir() => add_folder(&path, seeds)?,
            Some("rs") => {
                seeds.extend(strings(&fs::read_to_string(&path)?).filter_map(|text| seed(&path, text.into())))
            }
            Some(extension) if EXTENSIONS.contains(&extension) => seeds.extend(seed(&path, fs::read(&path)?)),
            _ => {}
        }
    }
    Ok(())
}

/// Roughly the string literals of a Rust file that hold a function.
fn strings(rust: &str) -> impl Iterator<Item = String> {
    let raw = rust.split("r#\"").skip(1).filter_map(|rest| rest.split("\"#").next()).map(str::to_owned);
    let unescaped = rust.replace("\\\"", "\0").replace("\\n", "\n");
    let plain: Vec<_> = unescaped.split('"').map(|text| text.replace('\0', "\"")).collect();
    raw.chain(plain).filter(|text| text.contains(") {") || text.contains(") :"))
}

fn seed(path: &Path, text: Vec<u8>) -> Option<Seed> {
    let mut seed = Seed { path: path.to_owned(), text: without_comment_lines(&text), flags: String::new() };
    if seed.text.len() > LARGEST {
        return None;
    }
    for profile in PROFILES {
        seed.flags = profile.into();
        if seed.compile().value.is_some() {
            return Some(seed);
        }
    }
    None
}

/// A mutation in a comment changes nothing.
fn without_comment_lines(text: &[u8]) -> Vec<u8> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.filter(|line| !line.trim_ascii_start().starts_with(b"//")).flatten().copied().collect()
}
