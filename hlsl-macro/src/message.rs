//! Converts a diagnostic of the compiler into the text and the target that rustc should show.
//!
//! A [`Message`] holds no span, so a warning can be stored in the cache and shown again.

use std::ops::Range;
use std::path::Path;

use hlsl_core::{Diagnostic, Source};

pub(crate) struct Message {
    pub target: Target,
    pub text: String,
}

/// What rustc underlines.
pub(crate) enum Target {
    /// The Rust tokens that lie at these bytes of the inline text.
    Tokens(Range<usize>),
    /// The literal or braces that give the source with this index. The message's text then has its own snippet.
    Source(usize),
    /// The value of a define, by its index in `Arguments::named_values`.
    NamedValue(usize),
}

impl Message {
    /// `tokens` is the path of the source that was made from Rust tokens, if there is one.
    pub fn new(diagnostic: &Diagnostic, sources: &[Source], tokens: Option<&Path>) -> Self {
        let location = diagnostic.location.as_ref();
        if let Some(location) = location.filter(|location| Some(&*location.path) == tokens) {
            let text = diagnostic.notes.iter().fold(diagnostic.message.clone(), |text, note| text + "\n" + note);
            return Self { target: Target::Tokens(location.bytes.clone()), text };
        }
        let rendered = diagnostic.to_string();
        let holds_it =
            sources.iter().position(|source| location.is_some_and(|location| location.path == source.path()));
        let mentioned = || sources.iter().position(|source| rendered.contains(&*source.path().to_string_lossy()));
        // rustc puts its own "error: " in front.
        let text = rendered.split_once(": ").map_or(rendered.as_str(), |(_, rest)| rest).trim_end().into();
        Self { target: Target::Source(holds_it.or_else(mentioned).unwrap_or(0)), text }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.target {
            Target::Tokens(bytes) => format!("{}..{} {}", bytes.start, bytes.end, self.text).into(),
            Target::Source(index) => format!("{index} {}", self.text).into(),
            Target::NamedValue(index) => format!("={index} {}", self.text).into(),
        }
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (target, text) = str::from_utf8(bytes).ok()?.split_once(' ')?;
        let target = match target.split_once("..") {
            Some((start, end)) => Target::Tokens(start.parse().ok()?..end.parse().ok()?),
            None if target.starts_with('=') => Target::NamedValue(target[1..].parse().ok()?),
            None => Target::Source(target.parse().ok()?),
        };
        Some(Self { target, text: text.into() })
    }
}
