//! Tokens, as the lexer makes them and the parser reads them.
//!
//! A token is small and `Copy`. Keywords are not a kind of their own: they are `Word`s whose symbol is one of `word`'s.

use crate::base::source::Span;
use crate::base::symbol::{Symbol, Symbols, word};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub flags: u8,
    /// The spelling of a word or a literal. For any other token, `word::NONE`.
    pub symbol: Symbol,
    pub span: Span,
}

impl Token {
    pub const AFTER_SPACE: u8 = 1;
    pub const STARTS_LINE: u8 = 2;
    /// The token names a macro that was being expanded when it was read, so it never expands. This is C's rule against
    /// recursion.
    pub const NO_EXPAND: u8 = 4;
    pub const SPACING: u8 = Self::AFTER_SPACE | Self::STARTS_LINE;

    pub const fn new(kind: TokenKind, span: Span) -> Self {
        Self { kind, flags: 0, symbol: word::NONE, span }
    }

    // This compares numbers, because a derived `==` is a call at `opt-level = 0`.
    pub fn is(&self, kind: TokenKind) -> bool {
        self.kind as u8 == kind as u8
    }

    pub fn is_word(&self, word: Symbol) -> bool {
        self.symbol.0 == word.0
    }

    pub fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    /// This token with the white space of `other` before it.
    pub fn spaced_like(self, other: &Token) -> Self {
        Self { flags: self.flags & !Self::SPACING | other.flags & Self::SPACING, ..self }
    }

    pub fn text<'a>(&self, symbols: &'a Symbols) -> &'a str {
        if self.is_word(word::NONE) { self.kind.text() } else { symbols.text(self.symbol) }
    }
}

/// The text of `tokens`, with one space wherever there was any white space.
pub(super) fn spell(tokens: &[Token], symbols: &Symbols) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.has(Token::SPACING) && !text.is_empty() {
            text.push(' ');
        }
        text += token.text(symbols);
    }
    text
}

macro_rules! token_kinds {
    ($($(#[$doc:meta])* $kind:ident = $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum TokenKind {
            $($(#[$doc])* $kind,)*
        }

        impl TokenKind {
            /// The spelling of a punctuator.
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$kind => $text,)*
                }
            }
        }
    };
}

token_kinds! {
    /// A name or a keyword.
    Word = "",
    /// Anything that starts like a number. The parser finds out whether it is one.
    Number = "",
    String = "",
    Character = "",
    /// A stray character or an unclosed quote. It is an error only if it survives preprocessing.
    Invalid = "",
    /// The end of the input, or of a directive's line.
    End = "",
    OpenParen = "(", CloseParen = ")", OpenBracket = "[", CloseBracket = "]", OpenBrace = "{", CloseBrace = "}",
    Semicolon = ";", Comma = ",", Dot = ".", Ellipsis = "...", Question = "?", Colon = ":", ColonColon = "::",
    Hash = "#", HashHash = "##", Arrow = "->",
    Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%", Ampersand = "&", Pipe = "|", Caret = "^",
    Tilde = "~", Bang = "!", PlusPlus = "++", MinusMinus = "--", AndAnd = "&&", OrOr = "||",
    Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=", EqualEqual = "==", NotEqual = "!=",
    ShiftLeft = "<<",
    /// After preprocessing this is only the first half, and a `Greater` follows, so each can close a template.
    ShiftRight = ">>",
    Assign = "=", PlusAssign = "+=", MinusAssign = "-=", StarAssign = "*=", SlashAssign = "/=", PercentAssign = "%=",
    AmpersandAssign = "&=", PipeAssign = "|=", CaretAssign = "^=", ShiftLeftAssign = "<<=", ShiftRightAssign = ">>=",
}

impl TokenKind {
    /// How tightly the token binds as a binary operator, from 1 for `||` upwards. It is 0 for any other token.
    pub fn precedence(self) -> u8 {
        match self {
            Self::OrOr => 1,
            Self::AndAnd => 2,
            Self::Pipe => 3,
            Self::Caret => 4,
            Self::Ampersand => 5,
            Self::EqualEqual | Self::NotEqual => 6,
            Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual => 7,
            Self::ShiftLeft | Self::ShiftRight => 8,
            Self::Plus | Self::Minus => 9,
            Self::Star | Self::Slash | Self::Percent => 10,
            _ => 0,
        }
    }
}
