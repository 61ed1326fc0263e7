//! Makes Cargo build the crate again when a file or a variable changes.
//!
//! Stable Rust has no call for that, but rustc tells Cargo of whatever `include_bytes!` and `env!` read.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use proc_macro2::TokenStream;

use crate::{generate, project};

/// The files that earlier calls in this crate have named. Most shaders share their headers, and rustc would read, hash
/// and store each again.
static NAMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// An item that names `files` and `variables`. Later calls rely on it, so no `cfg` of the user's may apply to it.
pub(crate) fn item(files: &[PathBuf], variables: &[String]) -> TokenStream {
    let mut named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
    // A run of rustc compiles one crate, but an editor's macro server sees many, and each many times.
    if project::output_folder().is_none() {
        named.clear();
    }
    let (root, mut reads) = (project::root(), String::new());
    for path in files.iter().filter_map(|path| std::path::absolute(root.join(path)).ok()) {
        let path = path.to_string_lossy();
        if named.insert(path.to_string()) {
            reads += &format!("::core::include_bytes!({path:?});");
        }
    }
    for name in variables {
        reads += &format!("::core::env!({name:?});");
    }
    if reads.is_empty() { TokenStream::new() } else { generate::parse(&format!("const _: () = {{ {reads} }};")) }
}
