//! Parses the tokens of a `#define` into a [`Macro`], and keeps the table of macros.
//!
//! Parameters, `#` and `##` are resolved when the macro is defined, so expanding it looks up no parameter by name.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::token::{Token, TokenKind};
use crate::base::diagnostic::{Lint, Reports};
use crate::base::source::Span;
use crate::base::symbol::{Symbol, word};

pub(super) struct Macro {
    /// The span of its name, or `Span::NONE` if it is predefined or comes from the options.
    pub span: Span,
    pub kind: MacroKind,
    pub body: Vec<BodyToken>,
    /// Whether its body is more than parameters, so that a span can lie in one of its expansions.
    pub has_own_tokens: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MacroKind {
    /// A macro with no parameter list.
    Object,
    /// A macro with a parameter list. A variadic parameter counts as one of `parameters`.
    Function {
        parameters: usize,
        is_variadic: bool,
    },
    Line,
    File,
    Counter,
    IncludeLevel,
    /// The `_Pragma` operator.
    Pragma,
    /// `__has_feature` and the queries like it.
    Feature,
    /// `__has_include`, which means something only in `#if`.
    HasInclude,
}

/// One token of a macro's body.
#[derive(Clone, Copy)]
pub(super) struct BodyToken {
    pub token: Token,
    pub role: Role,
    /// It follows a `##`, so it is joined to what comes before it.
    pub is_pasted: bool,
}

/// How a token of a macro's body is replaced. A parameter is given by its index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The token is copied.
    Text,
    /// A parameter whose argument is expanded first.
    Expanded(usize),
    /// A parameter beside `##`, whose argument is not expanded.
    Verbatim(usize),
    /// A parameter after `#`, whose argument becomes a string.
    Quoted(usize),
    /// `__VA_OPT__`. This many tokens after it are dropped when there are no variadic arguments.
    Optional(usize),
}

/// What is wrong with a directive.
pub(super) struct DirectiveError {
    pub span: Span,
    pub message: String,
}

impl DirectiveError {
    pub fn at<T>(span: Span, message: impl Into<String>) -> Result<T, Self> {
        Err(Self { span, message: message.into() })
    }
}

impl Macro {
    pub fn new(span: Span, kind: MacroKind, body: Vec<BodyToken>) -> Self {
        let has_own_tokens = body.iter().any(|piece| !matches!(piece.role, Role::Expanded(_) | Role::Verbatim(_)));
        Self { span, kind, body, has_own_tokens }
    }

    /// Reads what follows the name in `#define`.
    pub fn parse(span: Span, tokens: &[Token]) -> Result<Self, DirectiveError> {
        let mut parameters = FxHashMap::default();
        let (kind, body) = match tokens {
            [open, rest @ ..] if open.is(TokenKind::OpenParen) && !open.has(Token::AFTER_SPACE) => {
                parameter_list(open.span, rest, &mut parameters)?
            }
            body => (MacroKind::Object, body),
        };
        let mut body = pieces(body, kind, &parameters)?;
        if matches!(kind, MacroKind::Function { is_variadic: true, .. }) {
            body = with_optional_parts(body)?;
        }
        Ok(Self::new(span, kind, body))
    }

    /// Whether the two have the same parameters and body, so that redefining one as the other is harmless.
    fn is_same_as(&self, other: &Self) -> bool {
        let same = |(a, b): (&BodyToken, &BodyToken)| {
            (a.role, a.is_pasted, a.token.kind) == (b.role, b.is_pasted, b.token.kind)
                && (a.role != Role::Text || a.token.symbol == b.token.symbol)
        };
        self.kind == other.kind && self.body.len() == other.body.len() && self.body.iter().zip(&other.body).all(same)
    }
}

/// Reads up to the closing parenthesis, and returns the body after it.
fn parameter_list<'a>(
    open: Span,
    mut tokens: &'a [Token],
    parameters: &mut FxHashMap<Symbol, usize>,
) -> Result<(MacroKind, &'a [Token]), DirectiveError> {
    let mut is_variadic = false;
    let span_of = |tokens: &[Token]| tokens.first().map_or(open, |token| token.span);
    loop {
        match tokens {
            [close, body @ ..] if close.is(TokenKind::CloseParen) => {
                return Ok((MacroKind::Function { parameters: parameters.len(), is_variadic }, body));
            }
            _ if parameters.is_empty() => {}
            [comma, rest @ ..] if comma.is(TokenKind::Comma) && !is_variadic => tokens = rest,
            _ => return DirectiveError::at(span_of(tokens), "expected `)` after the macro's parameters"),
        }
        let (name, rest) = match tokens {
            [dots, rest @ ..] if dots.is(TokenKind::Ellipsis) => (word::VA_ARGS, rest),
            [name, dots, rest @ ..] if name.is(TokenKind::Word) && dots.is(TokenKind::Ellipsis) => (name.symbol, rest),
            [name, rest @ ..] if name.is(TokenKind::Word) => (name.symbol, rest),
            _ => return DirectiveError::at(span_of(tokens), "expected the name of a macro parameter"),
        };
        is_variadic = tokens[tokens.len() - rest.len() - 1].is(TokenKind::Ellipsis);
        if parameters.insert(name, parameters.len()).is_some() {
            return DirectiveError::at(span_of(tokens), "the macro has two parameters of this name");
        }
        tokens = rest;
    }
}

fn pieces(
    mut tokens: &[Token],
    kind: MacroKind,
    parameters: &FxHashMap<Symbol, usize>,
) -> Result<Vec<BodyToken>, DirectiveError> {
    let is_function = matches!(kind, MacroKind::Function { .. });
    let parameter = |token: &Token| match token.kind {
        TokenKind::Word if is_function => parameters.get(&token.symbol).copied(),
        _ => None,
    };
    let (mut pieces, mut is_pasted) = (Vec::with_capacity(tokens.len()), false);
    while let [token, rest @ ..] = tokens {
        tokens = rest;
        let role = match token.kind {
            TokenKind::HashHash if pieces.is_empty() || rest.is_empty() => {
                return DirectiveError::at(token.span, "`##` needs a token on each side");
            }
            TokenKind::HashHash => {
                is_pasted = true;
                continue;
            }
            TokenKind::Hash if is_function => {
                let Some(index) = rest.first().and_then(parameter) else {
                    return DirectiveError::at(token.span, "`#` must be followed by one of the macro's parameters");
                };
                tokens = &rest[1..];
                Role::Quoted(index)
            }
            _ => match (parameter(token), rest) {
                (None, _) => Role::Text,
                (Some(index), [Token { kind: TokenKind::HashHash, .. }, ..]) => Role::Verbatim(index),
                (Some(index), _) if is_pasted => Role::Verbatim(index),
                (Some(index), _) => Role::Expanded(index),
            },
        };
        pieces.push(BodyToken { token: *token, role, is_pasted });
        is_pasted = false;
    }
    Ok(pieces)
}

/// Replaces each `__VA_OPT__(...)` by a marker that says how many of the following tokens were inside it.
fn with_optional_parts(pieces: Vec<BodyToken>) -> Result<Vec<BodyToken>, DirectiveError> {
    let (mut result, mut pieces) = (Vec::new(), pieces.into_iter());
    while let Some(piece) = pieces.next() {
        let index = result.len();
        result.push(piece);
        if !piece.token.is_word(word::VA_OPT) {
            continue;
        }
        let mut depth = usize::from(pieces.next().is_some_and(|open| open.token.is(TokenKind::OpenParen)));
        loop {
            let Some(inner) = pieces.next().filter(|_| depth > 0) else {
                return DirectiveError::at(piece.token.span, "`__VA_OPT__` takes its tokens in parentheses");
            };
            match inner.token.kind {
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen if depth == 1 => break,
                TokenKind::CloseParen => depth -= 1,
                _ => {}
            }
            result.push(inner);
        }
        result[index].role = Role::Optional(result.len() - index - 1);
    }
    Ok(result)
}

/// The bits that say what is known of a name. A scan over many tokens tests them without a call.
pub(super) mod state {
    pub const DEFINED: u8 = 1;
    /// It is a macro that expands only before a `(`.
    pub const TAKES_ARGUMENTS: u8 = 2;
    /// It is being expanded.
    pub const ACTIVE: u8 = 4;
    /// Something has looked this name up, so defining it differently could change the output.
    pub const CONSULTED: u8 = 8;
}

/// The macros that are defined. Both tables are indexed by the symbol of the name, and have one length.
#[derive(Default)]
pub(super) struct Macros {
    definitions: Box<[Option<Rc<Macro>>]>,
    states: Box<[u8]>,
}

impl Macros {
    pub fn get(&mut self, name: Symbol) -> Option<&Rc<Macro>> {
        if self.is_defined(name) { self.definitions[name.0 as usize].as_ref() } else { None }
    }

    pub fn is_defined(&mut self, name: Symbol) -> bool {
        let index = name.0 as usize;
        if index >= self.states.len() {
            self.grow(index + 1);
        }
        self.states[index] |= state::CONSULTED;
        self.states[index] & state::DEFINED != 0
    }

    /// The [`state`] of each of the first `count` symbols, and perhaps of more.
    pub fn states(&mut self, count: usize) -> &mut [u8] {
        if count > self.states.len() {
            self.grow(count);
        }
        &mut self.states
    }

    pub fn is_consulted(&self, name: Symbol) -> bool {
        self.states.get(name.0 as usize).is_some_and(|known| known & state::CONSULTED != 0)
    }

    pub fn is_active(&self, name: Symbol) -> bool {
        (name.0 as usize) < self.states.len() && self.states[name.0 as usize] & state::ACTIVE != 0
    }

    pub fn set_active(&mut self, name: Symbol, is_active: bool) {
        let known = &mut self.states[name.0 as usize];
        *known = if is_active { *known | state::ACTIVE } else { *known & !state::ACTIVE };
    }

    /// Carries out a `#define`, and warns if it replaces a different definition.
    pub fn define(&mut self, name: &Token, text: &str, definition: Macro, reports: &mut Reports) {
        if let Some(earlier) = self.get(name.symbol)
            && definition.span != Span::NONE
            && !earlier.is_same_as(&definition)
        {
            let origin = if earlier.span == Span::NONE { "by the compiler or its options" } else { "here" };
            reports
                .warn(Lint::MacroRedefined, name.span, format!("the macro `{text}` is defined again, differently"))
                .note(earlier.span, format!("it was defined {origin}"))
                .help(format!("put `#undef {text}` before it"));
        }
        self.set(name.symbol, Some(Rc::new(definition)));
    }

    pub fn set(&mut self, name: Symbol, definition: Option<Rc<Macro>>) {
        let index = name.0 as usize;
        let kind = match definition.as_deref() {
            Some(Macro { kind: MacroKind::Function { .. }, .. }) => state::DEFINED | state::TAKES_ARGUMENTS,
            Some(_) => state::DEFINED,
            None => 0,
        };
        let known = &mut self.states(index + 1)[index];
        *known = *known & (state::ACTIVE | state::CONSULTED) | kind;
        self.definitions[index] = definition;
    }

    fn grow(&mut self, least: usize) {
        let (mut definitions, mut states) =
            (std::mem::take(&mut self.definitions).into_vec(), std::mem::take(&mut self.states).into_vec());
        definitions.resize(2 * least, None);
        states.resize(2 * least, 0);
        (self.definitions, self.states) = (definitions.into(), states.into());
    }
}
