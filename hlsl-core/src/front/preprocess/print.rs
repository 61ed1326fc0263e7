//! Prints preprocessed tokens as text, for `-P`.
//!
//! Compiling that text gives the same result as compiling the source, so `#pragma pack_matrix` is kept and tokens that
//! would merge are spaced.

use super::{Preprocessed, Token, TokenKind};
use crate::base::source::{File, FileId, Sources};
use crate::base::symbol::{Symbols, word};
use crate::gpu::layout::MatrixOrder;

pub(crate) fn print(preprocessed: &Preprocessed, symbols: &Symbols) -> String {
    let mut text = String::new();
    let mut pragmas = preprocessed.tokens.matrix_orders.iter().peekable();
    let mut previous: Option<&Token> = None;
    for (index, token) in preprocessed.tokens.list.iter().enumerate() {
        while let Some(pragma) = pragmas.next_if(|pragma| pragma.from_token == index) {
            let order = if pragma.order == MatrixOrder::RowMajor { "row_major" } else { "column_major" };
            text += if previous.take().is_some() { "\n" } else { "" };
            text += &format!("#pragma pack_matrix({order})\n");
        }
        match previous {
            Some(_) if token.has(Token::STARTS_LINE) || token.is(TokenKind::End) => text.push('\n'),
            Some(previous) if token.has(Token::AFTER_SPACE) || could_merge(previous, token) => text.push(' '),
            _ => {}
        }
        text += if token.is(TokenKind::ShiftRight) { ">" } else { token.text(symbols) };
        previous = Some(token);
    }
    text
}

/// Whether two tokens that a macro brought together might be read as one.
fn could_merge(left: &Token, right: &Token) -> bool {
    let were_adjacent = left.span.expansion == right.span.expansion && left.span.end == right.span.start;
    let is_operator = |token: &Token| token.kind.text().starts_with(|first| "+-*/%&|^<>=!:#.".contains(first));
    let is_spelled = |token: &Token| !token.is_word(word::NONE);
    let are_alike = (is_spelled(left) && is_spelled(right)) || (is_operator(left) && is_operator(right));
    let extends_number =
        (left.is(TokenKind::Number) && is_operator(right)) || (left.is(TokenKind::Dot) && right.is(TokenKind::Number));
    !were_adjacent && !left.is(TokenKind::ShiftRight) && (are_alike || extends_number)
}

/// The headers that were read, in order, as Clang's `-H` prints them.
pub(crate) fn print_includes(sources: &Sources) -> String {
    let includer = |file: &FileId| sources.locate(sources.files[*file].included_at).map(|(file, _)| file);
    let line = |(id, file): (FileId, &File)| {
        let depth = std::iter::successors(includer(&id), includer).count();
        (depth > 0).then(|| format!("{} {}\n", ".".repeat(depth), file.path.display()))
    };
    sources.files.iter().filter_map(line).collect()
}
