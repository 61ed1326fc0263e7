//! Compiles a module's files again while the program runs.
//!
//! With the `reload` feature, each module that `hlsl!` makes from files has a `reload` function. It reads them from
//! the project's folder, so it is for development.

extern crate std;

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;
use std::path::{Path, PathBuf};

use hlsl_core::{Compiler, Disk, Files, Options, Source, Stage};

use crate::layout::{Binding, Layout};
use crate::shader::Shader;
use crate::usage::Usage;

/// Shaders that fit the module's types, layouts and requirements, and so can take the place of its own.
#[derive(Clone, Debug)]
pub struct Reloaded {
    built: Vec<Shader<'static>>,
    code: Vec<Code>,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
    /// The usage of each binding, by its set and its number.
    usages: BTreeMap<[u32; 2], Usage>,
}

#[derive(Clone, Debug)]
struct Code {
    spirv: Vec<u32>,
    wgsl: Option<String>,
}

impl Reloaded {
    pub(crate) fn unchanged(built: &[Shader<'static>], layout: Layout) -> Self {
        let usages = layout.sets.iter().copied().flatten().map(|it| ([it.set, it.binding], layout.usage(it))).collect();
        let code = built.iter().map(|it| Code { spirv: it.spirv.to_vec(), wgsl: it.wgsl.map(Into::into) }).collect();
        Self { built: built.to_vec(), code, warnings: Vec::new(), files: Vec::new(), usages }
    }

    /// What the entry points now do with `binding`. An edit may use a resource in any way that its type allows, so a
    /// program that derives barriers from [`Binding::usage`] must ask again here.
    pub fn usage(&self, binding: &Binding) -> Usage {
        self.usages.get(&[binding.set, binding.binding]).copied().unwrap_or_default()
    }

    /// The entry points, in the order of the module's `SHADERS`.
    pub fn shaders(&self) -> Vec<Shader<'_>> {
        let each = self.built.iter().zip(&self.code);
        each.map(|(built, Code { spirv, wgsl })| Shader {
            spirv,
            wgsl: wgsl.as_deref(),
            // The lines are those of the code that was built.
            #[cfg(feature = "cpu")]
            lines: if built.spirv == spirv { built.lines } else { crate::lines::Lines::NONE },
            ..*built
        })
        .collect()
    }

    /// The compiler's warnings, as `hlslc` prints them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every file that was read. These are the files to watch for changes.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

/// Why the files cannot take the place of the module's shaders. It displays the compiler's errors, or each change.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    messages: Vec<String>,
    needs_rebuild: bool,
    files: Vec<PathBuf>,
}

impl Error {
    /// Whether the files compile, but need something new of the host, so that the program must be built again.
    pub fn needs_rebuild(&self) -> bool {
        self.needs_rebuild
    }

    /// Every file that was read. These are the files to watch for changes.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.needs_rebuild {
            true => write!(
                f,
                "the shader's interface has changed, so the program must be built again:\n  {}",
                self.messages.join("\n  ")
            ),
            false => f.write_str(&self.messages.join("\n")),
        }
    }
}

/// It prints as `Display` does, because this is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

/// Everything that is needed to compile a module again, and to check that the result still fits.
#[doc(hidden)]
pub struct Recipe {
    pub root: &'static str,
    /// The folder of the build output, such as `target`, with its whole path at build time.
    pub target: &'static str,
    /// The label and the path of each file. A label may be empty.
    pub files: &'static [(&'static str, &'static str)],
    pub flags: &'static [&'static str],
    /// The `-D` flags of each variant.
    pub variants: &'static [&'static [&'static str]],
    pub stage: Option<&'static str>,
    /// The stage and the function of each entry point that was named.
    pub entries: &'static [(&'static str, &'static str)],
    pub outline: &'static str,
}

impl Recipe {
    pub(crate) fn reload(&self, variant: usize, built: &[Shader<'static>]) -> Result<Reloaded, Error> {
        let (options, folder) = (self.options(variant), self.project());
        let sources: Vec<_> = self.files.iter().map(|&(label, path)| self.source(label, path)).collect();
        let output = Compiler::new(&options).files(&folder).pipeline(&sources);
        let files = output.files.iter().map(|path| folder.locate(path)).collect();
        let messages = output.diagnostics.iter().map(ToString::to_string).collect();
        let Some(pipeline) = output.value else { return Err(Error { messages, needs_rebuild: false, files }) };
        let mut changes = pipeline.reflection.changes_since(self.outline);
        if pipeline.shaders.len() != built.len() {
            changes.push(format!("there were {} entry points, and are now {}", built.len(), pipeline.shaders.len()));
        }
        changes.extend(built.iter().zip(&pipeline.shaders).flat_map(|(built, now)| shader_changes(built, now)));
        if !changes.is_empty() {
            return Err(Error { messages: changes, needs_rebuild: true, files });
        }
        let code = pipeline.shaders.into_iter().map(|it| Code { spirv: it.words, wgsl: it.wgsl }).collect();
        let usages = pipeline.reflection.descriptors.iter().map(|it| {
            let hlsl_core::reflect::Usage { reads, writes, atomics, .. } = it.usage;
            ([it.set, it.binding], Usage { reads, writes, atomics })
        });
        Ok(Reloaded { built: built.to_vec(), code, warnings: messages, files, usages: usages.collect() })
    }

    /// Finds out from the program's own path whether the project has been moved or copied since it was built.
    fn project(&self) -> Project {
        let (root, target) = (PathBuf::from(self.root), Path::new(self.target));
        let moved = || {
            let (program, from) = (std::env::current_exe().ok()?, target.parent()?);
            let to = program.ancestors().find(|folder| folder.file_name() == target.file_name())?.parent()?;
            let is_there = to.join(root.strip_prefix(from).ok()?).join("Cargo.toml").exists();
            is_there.then(|| Move { from: from.into(), to: to.into() })
        };
        Project { moved: moved(), root }
    }

    fn options(&self, variant: usize) -> Options {
        let mut options = Options::new();
        options
            .flags(self.flags.iter().chain(self.variants[variant]).copied())
            .expect("the macro has read these flags");
        if let Some(stage) = self.stage.and_then(Stage::named) {
            options.stage(stage);
        }
        options
    }

    fn source(&self, label: &str, path: &str) -> Source {
        let file = if label.is_empty() { Source::file(path) } else { Source::file(path).label(label) };
        let entries = self.entries.iter().filter_map(|&(stage, function)| Some((Stage::named(stage)?, function)));
        entries.fold(file, |source, (stage, function)| source.entry(stage, function))
    }
}

/// The files of a project, wherever it lies now.
struct Project {
    root: PathBuf,
    moved: Option<Move>,
}

struct Move {
    from: PathBuf,
    to: PathBuf,
}

impl Project {
    fn locate(&self, path: &Path) -> PathBuf {
        let path = self.root.join(path);
        let moved = self.moved.as_ref().and_then(|Move { from, to }| Some(to.join(path.strip_prefix(from).ok()?)));
        moved.unwrap_or(path)
    }
}

impl Files for Project {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        Disk.read(&self.locate(path))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(&self.locate(folder))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        Disk.canonical(&self.locate(path))
    }
}

/// A sentence for each way in which `now` cannot take the place of `built`.
fn shader_changes(built: &Shader, now: &hlsl_core::Shader) -> Vec<String> {
    let (name, entry) = (built.entry_point.to_string_lossy(), &now.entry_points[0]);
    if entry.name != name || format!("{:?}", entry.stage) != format!("{:?}", built.stage) {
        return vec![format!("the entry point `{name}` is now the {} shader `{}`", entry.stage, entry.name)];
    }
    let mut changes = Vec::new();
    if let (Some(was), Some(is)) = (built.workgroup_size, entry.workgroup_size)
        && was != is
    {
        changes.push(format!("the workgroup size of `{name}` was {was:?}, and is now {is:?}"));
    }
    if now.requires.vulkan > built.requires.vulkan {
        changes.push(format!("`{name}` now needs Vulkan {}.{}", now.requires.vulkan[0], now.requires.vulkan[1]));
    }
    let features = now.requires.features.iter().filter(|feature| !built.requires.features.contains(feature));
    let is_known =
        |extension: &str| built.requires.extensions.iter().any(|known| known.to_bytes() == extension.as_bytes());
    let properties = now.requires.properties.iter().filter(|property| !built.requires.properties.contains(property));
    let needs = features.chain(properties).chain(now.requires.extensions.iter().filter(|it| !is_known(it)));
    let of_wgpu = now.requires.wgpu_features.iter().filter(|feature| !built.requires.wgpu_features.contains(feature));
    changes.extend(needs.chain(of_wgpu).map(|need| format!("`{name}` now needs `{need}`")));
    for (limit, &value) in &now.requires.wgpu_limits {
        let was = built.requires.wgpu_limits.iter().find(|it| it.name == *limit).map_or(0, |it| it.value);
        if value > was {
            changes.push(format!("`{name}` now needs a `{limit}` of {value}"));
        }
    }
    if now.requires.subgroup_operations & !built.requires.subgroup_operations != 0 {
        changes.push(format!("`{name}` now needs another class of subgroup operations"));
    }
    changes
}
