//! Reads `functions(...)`, whose items are spelled as in HLSL: `ggx`, `noise::value`, `mix3 = mix(float3, float3)`.

use hlsl_core::FunctionRequest;
use proc_macro2::{Delimiter, Punct, Spacing, TokenTree};

use super::Parser;
use super::values::{self, Item, Named, place_of};
use crate::inline;

/// One item of `functions(...)`.
#[derive(Clone)]
pub(crate) struct Function {
    /// The name of the Rust function.
    pub name: String,
    pub request: FunctionRequest,
}

impl Parser<'_> {
    pub(super) fn functions(&mut self, argument: &Named) {
        for item in rejoin(argument.list("ggx, fresnel", self.problems)) {
            let Some(function) = function(&item) else {
                let message = "expected a function, as in `ggx`, `noise::value` or `mix3 = mix(float3, float3, float)`";
                self.problems.error(place_of(&item), message);
                continue;
            };
            if function.request.parameters.is_none() && function.request.name.contains('<') {
                self.problems
                    .error(place_of(&item), "a template needs the types of its parameters, as in `twice<int>(int)`");
            } else if self.arguments.functions.iter().any(|known| known.name == function.name) {
                let name = &function.name;
                let message =
                    format!("`{name}` is listed twice\nhelp: give one another name, as in `other = {name}(float)`");
                self.problems.error(place_of(&item), message);
            }
            self.arguments.functions.push(function);
        }
    }
}

fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

/// Undoes the splitting at commas between `<` and `>`, which are no brackets to Rust's lexer.
fn rejoin(items: Vec<Item>) -> Vec<Item> {
    let count = |item: &Item, wanted| item.iter().filter(|token| is_punct(token, wanted)).count();
    let mut joined: Vec<Item> = Vec::new();
    for item in items {
        match joined.last_mut().filter(|last| count(last, '<') > count(last, '>')) {
            Some(open) => open.extend([Punct::new(',', Spacing::Alone).into()].into_iter().chain(item)),
            None => joined.push(item),
        }
    }
    joined
}

fn function(item: &[TokenTree]) -> Option<Function> {
    let (alias, item) = match item {
        [alias @ TokenTree::Ident(_), equals, rest @ ..] if is_punct(equals, '=') => (Some(alias), rest),
        _ => (None, item),
    };
    let (name, parameters) = match item {
        [name @ .., TokenTree::Group(list)] if list.delimiter() == Delimiter::Parenthesis => {
            (name, Some(rejoin(values::items(list.stream())).iter().map(|ty| hlsl(ty)).collect()))
        }
        _ => (item, None),
    };
    let path = &name[..name.iter().position(|token| is_punct(token, '<')).unwrap_or(name.len())];
    let is_path = path.iter().all(|token| matches!(token, TokenTree::Ident(_)) || is_punct(token, ':'));
    let last = path.last().filter(|last| is_path && matches!(last, TokenTree::Ident(_)))?;
    let rust_name = alias.unwrap_or(last).to_string().replace("r#", "");
    Some(Function { name: rust_name, request: FunctionRequest { name: hlsl(name), parameters } })
}

fn hlsl(tokens: &[TokenTree]) -> String {
    inline::on_one_line(tokens).replace("r#", "")
}
