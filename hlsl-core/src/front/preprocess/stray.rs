//! Reports a character that cannot appear in code.
//!
//! Most such characters were pasted in and are invisible or look like ASCII, so the message names the character and
//! says what to type instead.

use crate::base::diagnostic::Reports;
use crate::base::source::Span;

/// Reports an invalid token whose spelling is `text`.
pub(super) fn report(text: &str, span: Span, reports: &mut Reports) {
    let character = text.chars().next().unwrap_or_default();
    let (what, help) = match character {
        '"' | '\'' => {
            reports.error(span, format!("this `{character}` is not closed on its line"));
            return;
        }
        '\u{a0}' | '\u{202f}' => ("a non-breaking space", "replace it with a plain space"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => ("a zero-width character", "delete it"),
        _ if character.is_whitespace() => ("a Unicode space", "replace it with a plain space"),
        '\u{201c}'..='\u{201f}' => ("a curly quote", "replace it with `\"`"),
        '\u{2018}'..='\u{201b}' => ("a curly quote", "replace it with `'`"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "replace it with `-`"),
        '\u{d7}' => ("a multiplication sign", "replace it with `*`"),
        '\u{37e}' | '\u{ff1b}' => ("a look-alike of the semicolon", "replace it with `;`"),
        '\u{ff01}'..='\u{ff5e}' => ("a full-width character", "replace it with its ASCII form"),
        '\u{fffd}' => ("a byte that is not UTF-8", "delete it, or save the file as UTF-8"),
        '\0' => ("a NUL character", "if the file is UTF-16 with no byte order mark, save it with one or as UTF-8"),
        '\\' => ("a stray backslash", "it joins two lines only as the last character of the first"),
        _ => {
            reports.error(span, format!("unexpected character `{}`", character.escape_debug()));
            return;
        }
    };
    reports.error(span, format!("{what} (U+{:04X}) cannot stand in code", u32::from(character))).help(help);
}
