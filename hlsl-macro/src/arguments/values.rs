//! Splits the macro's input at commas, and reads the values of single arguments.
//!
//! This knows the shapes that an argument can have, and not what any argument means. A value of the wrong shape is
//! reported with an example of the right one.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};

use crate::problem::{Place, Problems};

/// A value, and where it was written.
#[derive(Clone)]
pub(crate) struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// The tokens between two commas. There is always at least one.
pub(super) type Item = Vec<TokenTree>;

/// Splits at commas. A `macro_rules!` wrapper leaves invisible groups and stray commas; both are dropped.
pub(super) fn items(stream: TokenStream) -> Vec<Item> {
    fn add(stream: TokenStream, items: &mut Vec<Item>) {
        for token in stream {
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => add(group.stream(), items),
                TokenTree::Punct(punct) if punct.as_char() == ',' => items.push(Item::new()),
                token => items.last_mut().expect("there is always an item").push(token),
            }
        }
    }
    let mut items = vec![Item::new()];
    add(stream, &mut items);
    items.retain(|item| !item.is_empty());
    items
}

pub(super) fn place_of(tokens: &[TokenTree]) -> Place {
    let span = |token: Option<&TokenTree>| token.map_or_else(Span::call_site, TokenTree::span);
    Place { first: span(tokens.first()), last: span(tokens.last()) }
}

/// An argument of the form `name`, `name = value` or `name(list)`.
pub(super) struct Named<'a> {
    pub name: &'a Ident,
    /// What follows the name.
    rest: &'a [TokenTree],
    pub place: Place,
}

impl<'a> Named<'a> {
    pub fn new(item: &'a [TokenTree]) -> Option<Self> {
        let [TokenTree::Ident(name), rest @ ..] = item else { return None };
        Some(Self { name, rest, place: place_of(item) })
    }

    /// Its name, without the `r#` of a raw identifier.
    pub fn key(&self) -> Spanned<String> {
        Spanned { value: self.name.to_string().trim_start_matches("r#").into(), span: self.name.span() }
    }

    pub fn is_bare(&self) -> bool {
        self.rest.is_empty()
    }

    /// The tokens after `=`. `example` shows how the argument is written.
    pub fn value(&self, example: &str, problems: &mut Problems) -> Option<&'a [TokenTree]> {
        match self.rest {
            [TokenTree::Punct(equals), value @ ..] if equals.as_char() == '=' && !value.is_empty() => Some(value),
            _ => self.report_wrong_form(&format!(" = {example}"), problems),
        }
    }

    pub fn string(&self, problems: &mut Problems) -> Option<Spanned<String>> {
        expect_string(self.value("\"...\"", problems)?, problems)
    }

    /// Reads a value that must be one of `choices`, written without quotes.
    pub fn word(&self, what: &str, choices: &[&'static str], problems: &mut Problems) -> Option<&'static str> {
        let value = self.value(choices[0], problems)?;
        let typed = text(value);
        let found = choices.iter().copied().find(|choice| *choice == typed);
        match string(value) {
            _ if found.is_some() => {}
            Some(quoted) if choices.contains(&quoted.value.as_str()) => {
                problems.error(place_of(value), format!("write `{} = {}`, without quotes", self.name, quoted.value));
            }
            _ => problems.unknown(place_of(value), what, &typed, choices),
        }
        found
    }

    pub fn bool(&self, problems: &mut Problems) -> Option<bool> {
        self.word("value", &["true", "false"], problems).map(|word| word == "true")
    }

    /// The items in its parentheses.
    pub fn list(&self, example: &str, problems: &mut Problems) -> Vec<Item> {
        match self.rest {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Parenthesis => items(group.stream()),
            _ => self.report_wrong_form(&format!("({example})"), problems).unwrap_or_default(),
        }
    }

    fn report_wrong_form<T>(&self, form: &str, problems: &mut Problems) -> Option<T> {
        problems.error(self.place, format!("write this argument as `{}{form}`", self.name));
        None
    }
}

pub(super) fn string(tokens: &[TokenTree]) -> Option<Spanned<String>> {
    let [TokenTree::Literal(literal)] = tokens else { return None };
    let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) else { return None };
    Some(Spanned { value: text.value(), span: literal.span() })
}

pub(super) fn expect_string(tokens: &[TokenTree], problems: &mut Problems) -> Option<Spanned<String>> {
    let found = string(tokens);
    match tokens {
        _ if found.is_some() => {}
        [TokenTree::Literal(_), extra, ..] => problems.error(extra.span(), "expected `,` before this"),
        [_, TokenTree::Punct(bang), ..] if bang.as_char() == '!' => {
            let help = "help: other macros do not expand here, but a path may hold `${OUT_DIR}` or any other variable";
            problems.error(place_of(tokens), format!("expected a string literal\n{help}"));
        }
        _ => problems.error(place_of(tokens), "expected a string literal"),
    }
    found
}

pub(super) fn text(tokens: &[TokenTree]) -> String {
    tokens.iter().cloned().collect::<TokenStream>().to_string()
}

/// Splits a command line at white space, except inside double quotes.
pub(super) fn split_flags(text: &str) -> Vec<String> {
    let (mut flags, mut is_quoted) = (vec![String::new()], false);
    for character in text.chars() {
        match character {
            '"' => is_quoted = !is_quoted,
            _ if character.is_whitespace() && !is_quoted => flags.push(String::new()),
            _ => flags.last_mut().expect("there is always a flag").push(character),
        }
    }
    flags.retain(|flag| !flag.is_empty());
    flags
}
