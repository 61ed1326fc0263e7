//! Finds the comment that documents a declaration, given the span of its name.
//!
//! The lexer drops comments, so they are read again from the source text. Reflection passes them on, and they become
//! the documentation of generated Rust items.

use super::{File, Sources, Span};

/// A longer line is taken to be generated. Scanning it for each of its declarations would take quadratic time.
const MAX_LINE_BYTES: usize = 2000;

impl Sources {
    /// The comment that trails the declaration whose name is at `span`, or else the comment lines just above it.
    pub fn documentation(&self, span: Span) -> Option<String> {
        let (file, name) = self.locate(self.outermost(span))?;
        let file = &self.files[file];
        let line = file.line_of(name.start);
        let range = file.line_range(line);
        if range.len() > MAX_LINE_BYTES {
            return None;
        }
        let starts_the_line = !file.text.get(range.start..name.start)?.contains([';', '{']);
        let lines = match trailing_comment(file.text.get(name.start..range.end)?) {
            Some(comment) => vec![comment],
            None if starts_the_line => comments_above(file, line),
            None => return None,
        };
        let lines: Vec<_> = lines.into_iter().map(without_markers).collect();
        let text = lines.join("\n");
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }
}

/// The comment at the end of `rest`, unless another declaration stands before it.
fn trailing_comment(rest: &str) -> Option<&str> {
    let start = [rest.find("//"), rest.find("/*")].into_iter().flatten().min()?;
    let (code, comment) = rest.split_at(start);
    let is_last = code.split_once([';', '{']).is_none_or(|(_, after)| after.trim().is_empty());
    let end = if comment.starts_with("/*") { comment.find("*/")? } else { comment.len() };
    is_last.then_some(&comment[..end])
}

/// The comment lines directly above `line`, looking past lines that hold only attributes.
fn comments_above(file: &File, line: u32) -> Vec<&str> {
    let texts = (1..line).rev().map(|line| file.text[file.line_range(line)].trim());
    let (mut lines, mut in_block) = (Vec::new(), false);
    for text in texts.skip_while(|text| text.starts_with('[') && text.ends_with(']')) {
        if in_block || (text.ends_with("*/") && !text.starts_with("//")) {
            in_block = !text.contains("/*");
            if !in_block && !text.starts_with("/*") {
                // This block comment starts after code, so it documents that code.
                return Vec::new();
            }
        } else if !text.starts_with("//") {
            break;
        }
        lines.push(text);
    }
    lines.reverse();
    lines
}

/// One line of a comment without its slashes and stars. A line with no letter or digit, such as `//-----`, becomes
/// empty.
fn without_markers(line: &str) -> &str {
    let text = line.trim_end_matches("*/").trim_start_matches(['/', '*']);
    let text = text.strip_prefix(['!', '<']).unwrap_or(text).trim();
    if text.chars().any(char::is_alphanumeric) { text } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn documentation(text: &str) -> Option<String> {
        let mut sources = Sources::default();
        sources.add_file("a.hlsl".into(), text.into(), Span::NONE);
        let start = text.find("NAME").unwrap() as u32 + 1;
        sources.documentation(Span { start, end: start + 4, ..Span::NONE })
    }

    #[test]
    fn finds_the_comment_of_a_declaration() {
        let cases = [
            ("// Other.\n\n/// One.\r\n/// Two.\n[[vk::offset(4)]]\nfloat NAME;", Some("One.\nTwo.")),
            ("// Above.\nfloat NAME : A; //< Trailing.", Some("Trailing.")),
            ("/**\n * Block.\n */\nstruct NAME {", Some("Block.")),
            ("//------\n// Ruled.\n//------\nfloat NAME;", Some("Ruled.")),
            ("float NAME; /* Metres. */", Some("Metres.")),
            ("float a; // Of a.\nfloat NAME;", None),
            ("float a; /* Of a. */\nfloat NAME;", None),
            ("float NAME; float b; // Of b.", None),
            ("// Of S.\nstruct S { float NAME; };", None),
        ];
        for (text, expected) in cases {
            assert_eq!(documentation(text).as_deref(), expected, "{text}");
        }
    }
}
