//! The source's own structure: imports run one way, and only the SPIR-V back end names an opcode.
//!
//! Files are read as Rust tokens, so `use` lines and inline paths both count, and comments and strings do not.

use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

/// The modules of a crate, each of which may import only those before it.
struct Layers {
    folder: &'static str,
    order: &'static [&'static str],
    /// Modules that a layer may not import even though they come before it.
    hidden_from: &'static [(&'static str, &'static [&'static str])],
}

#[rustfmt::skip]
const CORE: Layers = Layers {
    folder: "hlsl-core/src",
    order: &[
        "base::handle", "base::limits", "base::order", "base::stage", "base::symbol", "base::lint", "base::source",
        "base::diagnostic", "gpu", "options", "language",
        "front::preprocess", "front::syntax", "front::typed", "front::check", "front::prune",
        "interface", "ir", "lower", "passes", "back", "reflect", "compile",
    ],
    hidden_from: &[
        ("ir", &["options", "language", "front", "interface"]),
        ("passes", &["language", "front", "interface"]),
        ("back", &["language", "front", "interface"]),
    ],
};

#[rustfmt::skip]
const MACRO: Layers = Layers {
    folder: "hlsl-macro/src",
    order: &[
        "problem", "project", "inline", "arguments", "message", "cache", "generate", "watch", "folder", "task", "job",
        "expand",
    ],
    hidden_from: &[],
};

#[rustfmt::skip]
const FACADE: Layers = Layers {
    folder: "src",
    order: &[
        "data", "dimension", "format", "lines", "shader", "specialize", "vertex", "usage", "rays", "layout", "targets",
        "glue", "backend", "resources", "reload", "pipeline",
        "ash_0_38", "vulkano_0_35", "wgpu_30", "wgpu_31", "cpu", "private",
    ],
    hidden_from: &[],
};

const CPU: Layers = Layers {
    folder: "hlsl-cpu/src",
    order: &["input", "program", "decode", "checks", "execute", "report"],
    hidden_from: &[("checks", &["decode"]), ("execute", &["decode"])],
};

/// The back end, and the module that carries the inline SPIR-V that a shader's author wrote.
const MAY_NAME_OPCODES: &[&str] = &["back::spirv", "gpu::raw"];

#[test]
fn imports_run_one_way() {
    let mut faults = Vec::new();
    for layers in [CORE, MACRO, FACADE, CPU] {
        let files = files_in(layers.folder);
        for layer in layers.order {
            assert!(files.iter().any(|file| is_within(&file.module, layer)), "{} has no `{layer}`", layers.folder);
        }
        faults.extend(files.iter().flat_map(|file| layers.faults(file)));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn only_the_spirv_back_end_names_an_opcode() {
    let files = files_in(CORE.folder);
    let (allowed, others): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| MAY_NAME_OPCODES.iter().any(|module| is_within(&file.module, module)));
    assert!(allowed.into_iter().any(File::names_an_opcode), "the search finds no opcode even in the back end");
    let guilty: Vec<_> = others.into_iter().filter(|file| file.names_an_opcode()).map(|file| &file.module).collect();
    assert!(guilty.is_empty(), "these modules name a SPIR-V opcode: {guilty:#?}");
}

#[test]
fn an_import_that_runs_back_is_found() {
    let faults = |module: &str, text: &str| CORE.faults(&File::new(module.into(), text)).len();
    for (module, text) in [
        ("options", "use crate::compile::Shader;"),
        ("base::source::lines", "use crate::{base::{limits, diagnostic::Reports}};"),
        ("front::syntax::ast", "use super::super::check::*;"),
        ("front::typed", "mod tests { use super::super::check as later; }"),
        ("interface::layout", "fn f() { let _: Vec<crate::ir::Type>; }"),
        ("ir::op", "use crate::options::Options;"),
        ("passes", "use crate::language::types;"),
        ("back::spirv", "use crate::front::typed::Program;"),
        ("reflect", "use crate::Stage;"),
        ("language", "use crate::front;"),
        ("newcomer", ""),
        ("base::newcomer", ""),
    ] {
        assert_eq!(faults(module, text), 1, "{module}: {text}");
    }
    let forward = "use super::preprocess::{self, Token}; mod tests { use super::*; } // crate::compile";
    assert_eq!(faults("front::syntax", forward), 0);
}

#[test]
fn an_opcode_is_found_however_it_is_imported() {
    let names_one = |text| File::new("lower".into(), text).names_an_opcode();
    for text in ["use spirv::{BuiltIn, Op as Code};", "rspirv::spirv::Op::Nop", "use spirv::*;", "GlslStd450Op::Sin"] {
        assert!(names_one(text), "{text}");
    }
    assert!(!names_one("use spirv::BuiltIn; use crate::ir::Op; // spirv::Op"));
}

impl Layers {
    fn rank(&self, path: &str) -> Option<usize> {
        self.order.iter().position(|layer| is_within(path, layer))
    }

    /// A sentence for each import of `file` that breaks the order.
    fn faults(&self, file: &File) -> Vec<String> {
        let (folder, module) = (self.folder, &file.module);
        let Some(rank) = self.rank(module) else {
            // `lib.rs`, and a `mod.rs` that only gathers layers, may name what is inside them and nothing else.
            if !self.order.iter().any(|layer| is_within(layer, module)) {
                return vec![format!("{folder}: `{module}` is in no layer; add it to this test's order")];
            }
            let outside = file.imports().filter(|path| !is_within(path, module));
            return outside.map(|path| format!("{folder}: `{module}` imports `{path}`, which is outside it")).collect();
        };
        let hidden = self.hidden_from.iter().filter(|(layer, _)| is_within(module, layer)).flat_map(|row| row.1);
        let fault = |path: &str| {
            let reason = match self.rank(path) {
                None => "which is in no layer; name the module that defines it",
                Some(other) if other > rank => "which comes after it",
                _ if hidden.clone().any(|layer| is_within(path, layer)) => "which it must not know",
                _ => return None,
            };
            Some(format!("{folder}: `{module}` imports `{path}`, {reason}"))
        };
        file.imports().filter_map(fault).collect()
    }
}

/// Whether `path` is `module` or lies inside it. The crate's root is the empty path.
fn is_within(path: &str, module: &str) -> bool {
    module.is_empty() || path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

struct File {
    /// Its path from the crate's root, such as `front::syntax::ast`.
    module: String,
    /// Every path that it spells. One that starts with `self` or `super` is rewritten to start with `crate`.
    paths: Vec<String>,
}

impl File {
    fn new(module: String, text: &str) -> Self {
        let mut paths = Vec::new();
        let scope: Vec<_> = ["crate"].into_iter().chain(module.split_terminator("::")).map(String::from).collect();
        collect_paths(text.parse().unwrap(), &scope, &[], &mut paths);
        Self { module, paths }
    }

    /// The paths that lead into its own crate, from that crate's root.
    fn imports(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().filter_map(|path| path.strip_prefix("crate::"))
    }

    fn names_an_opcode(&self) -> bool {
        self.paths.iter().any(|path| {
            let from_library = path.strip_prefix("rspirv::").unwrap_or(path);
            ["spirv::Op", "spirv::*"].iter().any(|name| is_within(from_library, name))
                || path.split("::").any(|segment| segment == "GlslStd450Op")
        })
    }
}

/// Adds the paths in `stream`, which stands in the module `scope`. In the braces of a `use`, `prefix` leads each.
fn collect_paths(stream: TokenStream, scope: &[String], prefix: &[String], paths: &mut Vec<String>) {
    let tokens: Vec<_> = stream.into_iter().collect();
    let is = |token: &TokenTree, text: &str| !matches!(token, TokenTree::Group(_)) && token.to_string() == text;
    let (mut rest, mut path) = (&tokens[..], prefix.to_vec());
    while let [token, after @ ..] = rest {
        rest = after;
        match (token, after) {
            // The paths in `quote!` belong to the generated code, and `pub(in path)` imports nothing.
            (_, [bang, _, later @ ..]) if (is(token, "quote") || is(token, "quote_spanned")) && is(bang, "!") => {
                rest = later;
            }
            (TokenTree::Group(group), _) if group.stream().into_iter().next().is_some_and(|it| is(&it, "in")) => {}
            (_, [name, TokenTree::Group(body), later @ ..]) if is(token, "mod") => {
                collect_paths(body.stream(), &[scope, &[name.to_string()]].concat(), &[], paths);
                rest = later;
            }
            (TokenTree::Ident(word), [first, second, later @ ..]) if is(first, ":") && is(second, ":") => {
                extend_path(&mut path, &word.to_string(), scope);
                rest = later;
                continue;
            }
            (TokenTree::Group(group), _) => collect_paths(group.stream(), scope, &path, paths),
            _ if !path.is_empty() && (matches!(token, TokenTree::Ident(_)) || is(token, "*")) => {
                extend_path(&mut path, &token.to_string(), scope);
                paths.push(path.join("::"));
                // The new name in `Item as Name` is no path.
                rest = if after.first().is_some_and(|next| is(next, "as")) { &after[2..] } else { after };
            }
            // Generic arguments follow, as in `crate::ir::Arena::<T>`.
            _ if path.len() > prefix.len() => paths.push(path.join("::")),
            _ => {}
        }
        path = prefix.to_vec();
    }
}

fn extend_path(path: &mut Vec<String>, segment: &str, scope: &[String]) {
    if path.is_empty() && matches!(segment, "self" | "super") {
        path.extend_from_slice(scope);
    }
    match segment {
        "self" => {}
        "super" => drop(path.pop()),
        _ => path.push(segment.into()),
    }
}

/// Every Rust file under `folder`, which is a crate's `src` as seen from the repository's root.
fn files_in(folder: &str) -> Vec<File> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let (mut pending, mut files) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let relative = path.strip_prefix(&root).unwrap().with_extension("");
            let names = relative.iter().map(|name| name.to_str().unwrap());
            let names: Vec<_> = names.filter(|name| !matches!(*name, "mod" | "lib")).collect();
            // Each version of wgpu includes this folder by its path.
            let module = match &names[..] {
                ["wgpu", inner @ ..] => [&["wgpu_31", "glue"], inner].concat().join("::"),
                _ => names.join("::"),
            };
            files.push(File::new(module, &fs::read_to_string(&path).unwrap()));
        }
    }
    files
}
