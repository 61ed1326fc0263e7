//! Finds the shaders under the folder of a `dir = "..."` call, and gives each its place in a tree of modules.
//!
//! The graphics stages that share a name, such as `sky.vert` and `sky.frag`, are one module. Whether a plain `.hlsl`
//! file is a shader or a header shows only in its text, so those are listed here and tested when they are compiled.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hlsl_core::{Stage, stage_of_path};

use crate::arguments::Spanned;
use crate::generate::Namespace;
use crate::problem::Problems;

/// A link to a folder above would otherwise nest for ever.
const MAX_DEPTH: usize = 32;

/// A module for a folder.
#[derive(Default)]
pub(crate) struct Tree {
    pub folders: Vec<(String, Tree)>,
    pub shaders: Vec<Shader>,
}

/// A module for one file, or for several that are linked.
pub(crate) struct Shader {
    pub name: String,
    /// The paths start at the crate's folder.
    pub paths: Vec<String>,
}

struct Search<'a> {
    root: &'a Path,
    folder: &'a Spanned<String>,
    /// Each pattern to exclude, and whether it has matched anything.
    patterns: Vec<(&'a Spanned<String>, bool)>,
    problems: &'a mut Problems,
}

impl Tree {
    pub fn new(root: &Path, folder: &Spanned<String>, excluded: &[Spanned<String>], problems: &mut Problems) -> Self {
        let patterns = excluded.iter().map(|pattern| (pattern, false)).collect();
        let mut search = Search { root, folder, patterns, problems };
        let tree = search.folder(&[]);
        let has_failed = search.problems.has_errors();
        for (pattern, _) in search.patterns.iter().filter(|(_, has_matched)| !has_matched && !has_failed) {
            search.problems.error(pattern.span, format!("nothing in `{}` matches `{}`", folder.value, pattern.value));
        }
        tree
    }

    /// The shaders of its folders, and then its own.
    pub fn all_shaders(&self) -> Vec<&Shader> {
        let mut shaders = Vec::new();
        for (_, below) in &self.folders {
            shaders.append(&mut below.all_shaders());
        }
        shaders.extend(&self.shaders);
        shaders
    }
}

impl Search<'_> {
    /// `inner` holds the names that lead from the call's folder to this one.
    fn folder(&mut self, inner: &[&str]) -> Tree {
        let path = [&[self.folder.value.trim_end_matches('/')], inner].concat().join("/");
        let entries = match fs::read_dir(self.root.join(&path)) {
            Ok(entries) if inner.len() < MAX_DEPTH => entries,
            Ok(_) => return self.fail(format!("folders are nested more than {MAX_DEPTH} deep at `{path}`")),
            Err(error) => return self.fail(format!("cannot read the folder `{path}`: {error}")),
        };
        let mut names: Vec<_> = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| !name.starts_with('.') && !self.is_excluded(&[inner, &[name]].concat()));
        names.sort();
        let (mut tree, mut modules, mut by_stem) =
            (Tree::default(), Namespace::default(), BTreeMap::<_, Vec<_>>::new());
        for name in &names {
            if self.root.join(&path).join(name).is_dir() && !self.problems.has_errors() {
                let below = self.folder(&[inner, &[name]].concat());
                if !below.folders.is_empty() || !below.shaders.is_empty() {
                    tree.folders.push((modules.claim(name), below));
                }
            } else if stage_of_path(Path::new(name)).is_some() || name.to_ascii_lowercase().ends_with(".hlsl") {
                by_stem.entry(name.split('.').next().unwrap_or(name)).or_default().push(name.as_str());
            }
        }
        for (stem, files) in by_stem {
            let mut add = |name: &str, files: &[&str]| {
                let paths = files.iter().map(|file| format!("{path}/{file}")).collect();
                tree.shaders.push(Shader { name: modules.claim(name), paths });
            };
            let (linked, alone) = split_linked(files);
            if !linked.is_empty() {
                add(stem, &linked);
            }
            for file in &alone {
                let is_only = linked.is_empty() && alone.len() == 1;
                add(if is_only { stem } else { file.strip_suffix(".hlsl").unwrap_or(file) }, &[file]);
            }
        }
        tree
    }

    fn fail(&mut self, message: String) -> Tree {
        self.problems.error(self.folder.span, message);
        Tree::default()
    }

    /// A pattern with a `/` is held against the whole path, and any other against its last name.
    fn is_excluded(&mut self, path: &[&str]) -> bool {
        let mut is_excluded = false;
        for (pattern, has_matched) in &mut self.patterns {
            let parts: Vec<_> = pattern.value.trim_end_matches('/').split('/').collect();
            let names = if parts.len() == 1 { &path[path.len() - 1..] } else { path };
            if parts.len() == names.len() && parts.iter().zip(names).all(|(part, name)| matches(part, name)) {
                (is_excluded, *has_matched) = (true, true);
            }
        }
        is_excluded
    }
}

/// Parts the files that share a name into those that make one graphics pipeline, in its order, and the rest.
fn split_linked(files: Vec<&str>) -> (Vec<&str>, Vec<&str>) {
    let stage = |file: &&str| stage_of_path(Path::new(file)).filter(|&stage| stage <= Stage::Fragment);
    let (mut linked, alone): (Vec<_>, Vec<_>) = files.iter().partition(|file| stage(file).is_some());
    linked.sort_by_key(stage);
    let are_distinct = linked.windows(2).all(|pair| stage(&pair[0]) != stage(&pair[1]));
    if linked.len() > 1 && are_distinct { (linked, alone) } else { (Vec::new(), files) }
}

/// Whether `name` fits `pattern`, in which `*` stands for any run of characters.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

/// Whether HLSL text seems to have an entry point: a function called `entry`, or an attribute that marks one.
pub(crate) fn has_entry_point(text: &str, entry: &str) -> bool {
    let is_called = |code: &str, name: &str| {
        code.match_indices(name).any(|(at, _)| {
            !code[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_')
                && code[at + name.len()..].trim_start().starts_with('(')
        })
    };
    let mut lines = text.lines().map(|line| line.split("//").next().unwrap_or(line));
    lines.any(|code| {
        is_called(code, entry) || code.contains('[') && (is_called(code, "shader") || is_called(code, "numthreads"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_run() {
        for (pattern, name, expected) in [
            ("inc", "inc", true),
            ("inc", "include", false),
            ("*.inc.hlsl", "a.inc.hlsl", true),
            ("a*a", "a", false),
            ("*old*copy*", "my_old_copy_2", true),
            ("*copy*old*", "my_old_copy_2", false),
        ] {
            assert_eq!(matches(pattern, name), expected, "{pattern} {name}");
        }
    }

    #[test]
    fn a_header_has_no_entry_point() {
        assert!(has_entry_point("float4 main () : SV_Target", "main") && has_entry_point("[shader(\"miss\")]", "main"));
        assert!(!has_entry_point("float domain(float x); // called by main()\nfloat shader(int i);", "main"));
    }
}
