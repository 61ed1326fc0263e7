//! Splits the text of one file into tokens, on demand.
//!
//! Comments and white space only set flags on the next token. A backslash at the end of a line, which is called a
//! splice, joins that line to the next even inside a token. The lexer never fails: what it cannot read becomes an
//! `Invalid` token, which is an error only if it survives preprocessing.

use super::token::{Token, TokenKind};
use crate::base::source::{ExpansionId, Span};
use crate::base::symbol::{Symbols, word};

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    bytes: &'a [u8],
    length: usize,
    /// The offset of the next byte.
    pub at: usize,
    /// The address of the first byte.
    base: u32,
    /// The spacing flags for the next token, from the white space since the last.
    flags: u8,
    /// The token being read holds a splice.
    is_spliced: bool,
    /// Where a `/*` that is never closed starts.
    pub open_comment: Option<usize>,
    /// Where a backslash has drawn a line of code into a `//` comment.
    pub continued_comments: Vec<usize>,
}

// Whether each byte can be part of a name. A `const` would be copied at each use without the optimiser.
static WORD_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// Files that were concatenated have one of these in the middle, so it counts as white space.
const BYTE_ORDER_MARK: &str = "\u{feff}";

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, base: u32) -> Self {
        let (bytes, flags) = (text.as_bytes(), Token::STARTS_LINE);
        let (length, open_comment, continued_comments) = (bytes.len(), None, Vec::new());
        Self { text, bytes, length, at: 0, base, flags, is_spliced: false, open_comment, continued_comments }
    }

    /// Lexes text that lies in no file, such as a `-D` or the result of `##`. Every token gets `span`.
    pub fn all(text: &str, span: Span, symbols: &mut Symbols) -> Vec<Token> {
        let (mut lexer, mut tokens) = (Lexer::new(text, 0), Vec::new());
        loop {
            let token = lexer.next(symbols);
            if token.is(TokenKind::End) {
                return tokens;
            }
            tokens.push(Token { span, flags: token.flags & Token::AFTER_SPACE, ..token });
        }
    }

    pub fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.base + start as u32, end: self.base + end as u32, expansion: ExpansionId::NONE }
    }

    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_space(true);
        self.token(symbols)
    }

    /// The next token of a directive, or `End` where its line ends.
    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_space(false);
        self.token(symbols)
    }

    pub fn rest_of_line(&mut self, symbols: &mut Symbols) -> Vec<Token> {
        let mut tokens = Vec::new();
        loop {
            let token = self.next_in_line(symbols);
            if token.is(TokenKind::End) {
                return tokens;
            }
            tokens.push(token);
        }
    }

    /// Reads `"name"` or `<name>`, with its delimiters. A backslash in it separates folders and escapes nothing.
    pub fn header_name(&mut self) -> Option<(&'a str, Span)> {
        self.skip_space(false);
        let start = self.at;
        let close = match self.byte(start) {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let mut end = start + 1;
        while self.byte(end) != close {
            if matches!(self.byte(end), 0 | b'\n' | b'\r') {
                return None;
            }
            end += 1;
        }
        self.at = end + 1;
        Some((&self.text[start..self.at], self.span(start, self.at)))
    }

    /// Skips to just after the next `#` that starts a line. Returns false if the file ends first.
    pub fn skip_to_directive(&mut self) -> bool {
        let continued_comments = self.continued_comments.len();
        loop {
            self.skip_line();
            self.skip_space(true);
            self.continued_comments.truncate(continued_comments);
            if self.at >= self.length {
                return false;
            }
            if self.bytes[self.at] == b'#' {
                self.at += 1;
                return true;
            }
        }
    }

    /// Passes over the rest of this line without making tokens.
    pub fn skip_line(&mut self) {
        let (bytes, length, mut at) = (self.bytes, self.length, self.at);
        while at < length {
            at = match bytes[at] {
                b'\n' | b'\r' => break,
                b'/' if matches!(self.byte(at + 1), b'/' | b'*') => self.comment_end(at),
                b'"' | b'\'' => self.quote_end(at).unwrap_or_else(|line_end| line_end),
                b'\\' => self.splice_end(at).unwrap_or(at + 1),
                _ => at + 1,
            };
        }
        self.at = at;
    }

    /// The byte at `at`, or 0 past the end.
    fn byte(&self, at: usize) -> u8 {
        if at < self.length { self.bytes[at] } else { 0 }
    }

    /// Where the next line starts, if the backslash at `at` is the last thing on its line.
    fn splice_end(&self, mut at: usize) -> Option<usize> {
        at += 1;
        while matches!(self.byte(at), b' ' | b'\t') {
            at += 1;
        }
        match self.byte(at) {
            b'\r' if self.byte(at + 1) == b'\n' => Some(at + 2),
            b'\r' | b'\n' => Some(at + 1),
            _ => None,
        }
    }

    /// The first offset from `at` that is not in a splice.
    fn past_splices(&self, mut at: usize) -> usize {
        while self.byte(at) == b'\\'
            && let Some(end) = self.splice_end(at)
        {
            at = end;
        }
        at
    }

    fn skip_space(&mut self, across_lines: bool) {
        let (bytes, length, mut at) = (self.bytes, self.length, self.at);
        while at < length {
            match bytes[at] {
                // Old editors end a file with 0x1a.
                b' ' | b'\t' | 0x0b | 0x0c | 0x1a => at += 1,
                b'\n' | b'\r' if across_lines => {
                    self.flags |= Token::STARTS_LINE;
                    at += 1;
                }
                b'/' if matches!(self.byte(at + 1), b'/' | b'*') => at = self.comment_end(at),
                b'\\' => {
                    let Some(end) = self.splice_end(at) else { break };
                    at = end;
                    continue;
                }
                0xef if self.text[at..].starts_with(BYTE_ORDER_MARK) => at += BYTE_ORDER_MARK.len(),
                _ => break,
            }
            self.flags |= Token::AFTER_SPACE;
        }
        self.at = at;
    }

    fn comment_end(&mut self, start: usize) -> usize {
        let (bytes, length, mut at) = (self.bytes, self.length, start + 2);
        if bytes[start + 1] == b'/' {
            let mut swallows_code = false;
            while at < length {
                match bytes[at] {
                    b'\n' | b'\r' => break,
                    b'\\' => {
                        let next_line = self.splice_end(at);
                        if !swallows_code && next_line.is_some_and(|start| self.starts_code(start)) {
                            swallows_code = true;
                            self.continued_comments.push(at);
                        }
                        at = next_line.unwrap_or(at + 1);
                    }
                    _ => at += 1,
                }
            }
            return at;
        }
        while at < length {
            if bytes[at] == b'*' && self.byte(at + 1) == b'/' {
                return at + 2;
            }
            at += 1;
        }
        self.open_comment = Some(start);
        length
    }

    /// Whether the line at `start` is neither blank nor a `//` comment.
    fn starts_code(&self, start: usize) -> bool {
        let line = self.text[start..].trim_start_matches([' ', '\t']);
        !(line.is_empty() || line.starts_with(['\n', '\r', '\\']) || line.starts_with("//"))
    }

    /// The end of the quoted text at `start`. If the quote is not closed, the error holds the end of its line.
    fn quote_end(&mut self, start: usize) -> Result<usize, usize> {
        let (quote, mut at) = (self.bytes[start], start + 1);
        while at < self.length {
            match self.bytes[at] {
                b'\n' | b'\r' => return Err(at),
                b'\\' => match self.splice_end(at) {
                    Some(end) => (at, self.is_spliced) = (end, true),
                    None => at += 2,
                },
                byte if byte == quote => return Ok(at + 1),
                _ => at += 1,
            }
        }
        Err(self.length)
    }

    fn token(&mut self, symbols: &mut Symbols) -> Token {
        let (start, flags) = (self.at, self.flags);
        self.flags = 0;
        self.is_spliced = false;
        if start >= self.length {
            return Token::new(TokenKind::End, self.span(start, start));
        }
        let kind = match self.bytes[start] {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => self.word(),
            b'0'..=b'9' => self.number(),
            b'.' if self.byte(start + 1).is_ascii_digit() => self.number(),
            b'\n' | b'\r' => return Token::new(TokenKind::End, self.span(start, start)),
            quote @ (b'"' | b'\'') => self.quoted(quote),
            byte => match self.punctuator(byte) {
                TokenKind::Invalid => self.other(start),
                kind => return Token { kind, flags, symbol: word::NONE, span: self.span(start, self.at) },
            },
        };
        let symbol = match self.is_spliced {
            false => symbols.intern_part(self.text, start, self.at),
            true => symbols.intern(&self.without_splices(start)),
        };
        Token { kind, flags, symbol, span: self.span(start, self.at) }
    }

    fn without_splices(&self, mut at: usize) -> String {
        let mut text = String::new();
        while let Some(character) = self.text.get(at..self.at).and_then(|rest| rest.chars().next()) {
            text.push(character);
            at = self.past_splices(at + character.len_utf8());
        }
        text
    }

    fn word(&mut self) -> TokenKind {
        let (bytes, length, mut at) = (self.bytes, self.length, self.at);
        loop {
            while at < length && WORD_BYTES[bytes[at] as usize] {
                at += 1;
            }
            match self.byte(at) {
                b'\\' if WORD_BYTES[self.byte(self.past_splices(at)) as usize] => {
                    (at, self.is_spliced) = (self.past_splices(at), true);
                }
                0x80.. if self.character(at).is_alphanumeric() => at += self.character(at).len_utf8(),
                _ => break,
            }
        }
        self.at = at;
        TokenKind::Word
    }

    /// Reads everything that may belong to a number. The parser checks its form.
    fn number(&mut self) -> TokenKind {
        let is_hexadecimal = matches!(self.byte(self.at + 1), b'x' | b'X');
        let mut previous = 0;
        loop {
            let at = self.past_splices(self.at);
            let byte = self.byte(at);
            let continues = match byte {
                // `1.xxx` is a swizzle of 1.
                b'.' => !matches!(self.byte(at + 1), b'x' | b'r'),
                b'+' | b'-' if is_hexadecimal => matches!(previous, b'p' | b'P'),
                b'+' | b'-' => matches!(previous, b'e' | b'E'),
                b'#' => previous == b'.' && self.text[at..].starts_with("#INF"),
                _ => WORD_BYTES[byte as usize],
            };
            if !continues {
                return TokenKind::Number;
            }
            self.is_spliced |= at != self.at;
            (self.at, previous) = (at + 1, byte);
        }
    }

    fn quoted(&mut self, quote: u8) -> TokenKind {
        let kind;
        (self.at, kind) = match self.quote_end(self.at) {
            Ok(end) if quote == b'"' => (end, TokenKind::String),
            Ok(end) => (end, TokenKind::Character),
            Err(line_end) => (line_end, TokenKind::Invalid),
        };
        kind
    }

    fn character(&self, at: usize) -> char {
        self.text[at..].chars().next().unwrap_or_default()
    }

    /// Reads a token that starts with no ASCII letter, digit or punctuator: a Unicode name, or a stray character.
    fn other(&mut self, start: usize) -> TokenKind {
        let character = self.character(start);
        self.at = start + character.len_utf8();
        if character.is_alphabetic() { self.word() } else { TokenKind::Invalid }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let at = self.past_splices(self.at);
        let is_next = self.byte(at) == byte;
        if is_next {
            self.at = at + 1;
        }
        is_next
    }

    /// Gives `with` and consumes `byte` if that comes next. Otherwise gives `without`.
    fn either(&mut self, byte: u8, with: TokenKind, without: TokenKind) -> TokenKind {
        if self.eat(byte) { with } else { without }
    }

    fn punctuator(&mut self, first: u8) -> TokenKind {
        use TokenKind::*;
        self.at += 1;
        match first {
            b'(' => OpenParen,
            b')' => CloseParen,
            b'[' => OpenBracket,
            b']' => CloseBracket,
            b'{' => OpenBrace,
            b'}' => CloseBrace,
            b';' => Semicolon,
            b',' => Comma,
            b'?' => Question,
            b'~' => Tilde,
            b'.' if self.byte(self.at) == b'.' && self.byte(self.at + 1) == b'.' => {
                self.at += 2;
                Ellipsis
            }
            b'.' => Dot,
            b':' => self.either(b':', ColonColon, Colon),
            b'#' => self.either(b'#', HashHash, Hash),
            b'=' => self.either(b'=', EqualEqual, Assign),
            b'!' => self.either(b'=', NotEqual, Bang),
            b'*' => self.either(b'=', StarAssign, Star),
            b'/' => self.either(b'=', SlashAssign, Slash),
            b'%' => self.either(b'=', PercentAssign, Percent),
            b'^' => self.either(b'=', CaretAssign, Caret),
            b'+' if self.eat(b'+') => PlusPlus,
            b'+' => self.either(b'=', PlusAssign, Plus),
            b'-' if self.eat(b'-') => MinusMinus,
            b'-' if self.eat(b'>') => Arrow,
            b'-' => self.either(b'=', MinusAssign, Minus),
            b'&' if self.eat(b'&') => AndAnd,
            b'&' => self.either(b'=', AmpersandAssign, Ampersand),
            b'|' if self.eat(b'|') => OrOr,
            b'|' => self.either(b'=', PipeAssign, Pipe),
            b'<' if self.eat(b'<') => self.either(b'=', ShiftLeftAssign, ShiftLeft),
            b'<' => self.either(b'=', LessEqual, Less),
            b'>' if self.eat(b'>') => self.either(b'=', ShiftRightAssign, ShiftRight),
            b'>' => self.either(b'=', GreaterEqual, Greater),
            _ => Invalid,
        }
    }
}
