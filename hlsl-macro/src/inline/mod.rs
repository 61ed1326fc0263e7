//! Turns the Rust tokens of inline HLSL back into text, and maps places in that text back to tokens.
//!
//! Rust's lexer drops white space, but the preprocessor needs it: a directive ends with its line, and `F(x)` differs
//! from `F (x)`. So each token is written at the line and column of its span. Where spans tell nothing, `guess`
//! supplies the white space.

mod guess;
mod tokens;

use std::ops::Range;

use proc_macro2::{Group, Span, TokenTree};

use self::tokens::{Kind, Token};
use crate::problem::Place;

pub(crate) struct Inline {
    /// The HLSL. As far as possible, each token has the line and column that it has in the Rust file.
    pub text: String,
    /// The end of a directive was guessed, so an error may come from the guess and not from the shader.
    pub is_guessed: bool,
    /// The bytes of each token in `text`, with its span.
    spans: Vec<(Range<usize>, Span)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    line: usize,
    column: usize,
}

/// Where a token starts and ends in its Rust file.
#[derive(Clone, Copy)]
struct Extent {
    start: Position,
    end: Position,
}

impl Extent {
    /// Returns `None` where the span has no length, as under rust-analyzer, which puts every token at one place.
    fn of(span: Span) -> Option<Self> {
        let position = |span: proc_macro::Span| Position { line: span.line(), column: span.column() };
        let (start, end) = (position(span.unwrap()), position(span.unwrap().end()));
        (start < end).then_some(Self { start, end })
    }
}

/// What goes between two tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    None,
    /// At least one space, and enough to reach this column.
    Column(usize),
    /// At least one line break, and enough white space to reach this position.
    Line(Option<Position>),
}

impl Inline {
    /// Writes out `body`. `file` is the name of the Rust file, for debug information.
    pub fn new(body: &Group, file: Option<&str>) -> Self {
        let tokens = tokens::flatten(body.stream());
        let extents: Vec<_> = tokens.iter().map(|token| Extent::of(token.span)).collect();
        let mut writer = Writer::default();
        if let Some(file) = file {
            writer.put(&format!("#line 2 \"{}\"\n", file.replace('\\', "/")));
        }
        writer.write(&tokens, &extents, Extent::of(body.span()))
    }

    /// The tokens that cover these bytes of the text.
    pub fn place(&self, bytes: &Range<usize>) -> Option<Place> {
        let first =
            self.spans.partition_point(|(range, _)| range.end <= bytes.start).min(self.spans.len().checked_sub(1)?);
        let last = self.spans.partition_point(|(range, _)| range.start < bytes.end).saturating_sub(1).max(first);
        Some(Place { first: self.spans[first].1, last: self.spans[last].1 })
    }
}

/// Writes tokens on one line, as the value of a define.
pub(crate) fn on_one_line(trees: &[TokenTree]) -> String {
    let tokens = tokens::flatten(trees.iter().cloned().collect());
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        text += if index > 0 && guess::needs_space(&tokens[index - 1], token) { " " } else { "" };
        text += &token.text;
    }
    text
}

#[derive(Default)]
struct Writer {
    text: String,
    /// The line and the column at which the next character goes, both counted from 0.
    line: usize,
    column: usize,
    line_has_tokens: bool,
    directive: Option<OpenDirective>,
    /// The extent of the last token that the user wrote inside the braces, as opposed to one that a wrapper macro
    /// spliced in.
    last_own: Option<Extent>,
    has_guessed: bool,
}

/// The directive on the current line.
struct OpenDirective {
    /// The index of its `#`.
    start: usize,
    guess: Option<guess::Directive>,
}

impl Writer {
    fn write(mut self, tokens: &[Token], extents: &[Option<Extent>], body: Option<Extent>) -> Inline {
        let is_own = |extent: &Extent| body.is_some_and(|body| body.start <= extent.start && extent.end <= body.end);
        let mut spans = Vec::with_capacity(tokens.len());
        for (index, token) in tokens.iter().enumerate() {
            let before = index.checked_sub(1).and_then(|before| extents[before]);
            let own = extents[index].filter(is_own);
            let gap = match (before, extents[index]) {
                (_, Some(this)) if own.is_some() => self.own_gap(this, before.is_some_and(|it| is_own(&it))),
                (Some(before), Some(this)) if !is_own(&before) && before.end <= this.start => spliced_gap(before, this),
                _ => self.guessed_gap(tokens, index),
            };
            self.skip(gap);
            if !std::mem::replace(&mut self.line_has_tokens, true) && token.text == "#" {
                self.directive = Some(OpenDirective { start: index, guess: None });
            }
            let start = self.text.len();
            self.put_token(token, extents[index].zip(extents.get(index + 1).copied().flatten()));
            spans.push((start..self.text.len(), token.span));
            self.last_own = own.or(self.last_own);
        }
        Inline { text: self.text, is_guessed: self.has_guessed && body.is_none(), spans }
    }

    /// The gap before a token that the user wrote inside the braces.
    fn own_gap(&self, this: Extent, follows_own: bool) -> Gap {
        match self.last_own {
            Some(last) if last.end == this.start && follows_own => Gap::None,
            Some(last) if last.end.line == this.start.line => Gap::Column(this.start.column),
            _ => Gap::Line(Some(this.start)),
        }
    }

    /// The gap before a token whose span does not tell it.
    fn guessed_gap(&mut self, tokens: &[Token], index: usize) -> Gap {
        let Some(before) = index.checked_sub(1) else { return Gap::None };
        let Some(OpenDirective { start, guess }) = &mut self.directive else {
            return if tokens[index].text == "#" { Gap::Line(None) } else { space(&tokens[before], &tokens[index]) };
        };
        self.has_guessed = true;
        let guess = guess.get_or_insert_with(|| guess::directive(&tokens[*start..]));
        match index - *start {
            offset if offset >= guess.length => Gap::Line(None),
            offset if Some(offset) == guess.body => Gap::Column(0),
            _ => space(&tokens[before], &tokens[index]),
        }
    }

    fn skip(&mut self, gap: Gap) {
        match gap {
            Gap::None => {}
            Gap::Column(column) => self.put(&" ".repeat(column.saturating_sub(self.column + 1).max(1))),
            Gap::Line(position) => {
                let Position { line, column } = position.unwrap_or(Position { line: 0, column: 0 });
                self.put(&"\n".repeat(line.saturating_sub(self.line + 1).max(self.line_has_tokens.into())));
                self.put(&" ".repeat(column.saturating_sub(1)));
            }
        }
    }

    /// Writes one token. `neighbours` holds its extent and that of the next token.
    fn put_token(&mut self, token: &Token, neighbours: Option<(Extent, Extent)>) {
        if token.kind != Kind::Comment {
            return self.put(&token.text);
        }
        let ends_line = neighbours.is_none_or(|(this, next)| this.end.line != next.start.line);
        if ends_line && !token.text.contains('\n') {
            // A trailing backslash would make the next line a part of the comment.
            self.put(&format!("///{}\n", token.text.trim_end_matches(|it: char| it == '\\' || it.is_whitespace())));
        } else {
            self.put(&format!("/**{} */", token.text.replace("*/", "* /")));
        }
    }

    fn put(&mut self, text: &str) {
        self.text += text;
        for byte in text.bytes() {
            self.column += 1;
            if byte == b'\n' {
                (self.line, self.column, self.line_has_tokens, self.directive) = (self.line + 1, 0, false, None);
            }
        }
    }
}

/// The gap between two tokens that a wrapper macro has spliced in from one place.
fn spliced_gap(before: Extent, this: Extent) -> Gap {
    match before.end {
        end if end == this.start => Gap::None,
        end if end.line == this.start.line => Gap::Column(0),
        _ => Gap::Line(None),
    }
}

fn space(before: &Token, token: &Token) -> Gap {
    if guess::needs_space(before, token) { Gap::Column(0) } else { Gap::None }
}
