//! Sorts a module's items into those that rustc must see at the call, and those that may come from a file.
//!
//! rustc checks an item afresh whenever the macro call that made it moves, unless it is included from a file. But such
//! an item counts as the user's own code: lints look at it, and messages point into that file. So structs of data,
//! `unsafe`, and functions whose arguments can be wrong stay at the call. Constants, sets and trait impls, which are
//! most of the work, are *steady*, and must give no lint anything to find. `ui-tests/strict` holds them to that.

use super::code::Code;

/// Parts the text of a module into pieces, of which every second one is steady. A literal has it only escaped.
const SEPARATOR: char = '\0';

#[derive(Default)]
pub(super) struct Items {
    pub at_call: Code,
    pub steady: Code,
}

impl Items {
    /// Adds a module. `head` is all that comes before its braces, and `imports` are what its items need.
    pub fn add_module(&mut self, head: &str, imports: &str, inner: Self) {
        match inner.at_call.is_empty() {
            true => self.steady += &format!("{head} {{ {imports} {} }}", inner.steady),
            false => self.at_call += &format!("{head} {{ {imports} {} }}", inner.into_text()),
        }
    }

    /// Both kinds as one text, which [`rust_of`] can read.
    pub fn into_text(self) -> String {
        format!("{}{SEPARATOR}{}{SEPARATOR}", self.at_call, self.steady)
    }
}

/// Turns the text of [`Items`] into Rust. `file_of` may give the path of a file that holds some steady items.
pub(super) fn rust_of(text: &str, file_of: &dyn Fn(&str) -> Option<String>) -> Code {
    let mut code = Code::new();
    for (index, piece) in text.split(SEPARATOR).enumerate() {
        match (index % 2 == 1 && !piece.is_empty()).then(|| file_of(piece)).flatten() {
            Some(path) => code += &format!("::core::include!({path:?});"),
            None => code += piece,
        }
    }
    code
}
