//! Reads the arguments that are lists, one item at a time: `defines(...)`, `export(...)`, `hit_groups(...)` and so on.

use hlsl_core::{Options, Stage};
use proc_macro2::{Delimiter, TokenTree};

use super::values::{self, Item, Named, expect_string, place_of};
use super::{File, Parser, Permutation, Shared, Spanned};
use crate::inline;

/// The traits that every generated struct has already.
const ALWAYS_DERIVED: &[&str] = &["Clone", "Copy", "Debug", "Default", "PartialEq", "Pod", "Zeroable"];

/// Why a define cannot take its value from Rust, and what to do instead.
pub(crate) const NO_RUST_CONSTANTS: &str = "the macro runs before rustc knows the value of any Rust constant\n\
    help: keep the value in HLSL, and read it from Rust: a `static const` is in the generated module, and a `#define` \
    is there with `export(NAME)`";

impl Parser<'_> {
    pub(super) fn define(&mut self, define: &Named) -> Option<()> {
        let value = if define.is_bare() { "1".into() } else { macro_value(define.value("4", self.problems)?) };
        if ["crate::", "self::", "super::", "Self::"].iter().any(|root| value.starts_with(root)) {
            self.problems
                .error(define.place, format!("`{value}` cannot be the value of a define: {NO_RUST_CONSTANTS}"));
        }
        let last = value.rsplit("::").next().unwrap_or(&value);
        let is_capital = |it: char| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_';
        if last.starts_with(|first: char| first.is_ascii_uppercase()) && last.chars().all(is_capital) {
            self.arguments.named_values.push(Spanned { value: last.into(), span: define.place.last });
        }
        self.arguments.flags.push(format!("-D{}={value}", define.key().value));
        Some(())
    }

    pub(super) fn entry(&mut self, entry: &Named) -> Option<()> {
        let (name, function) = (entry.key(), entry.string(self.problems)?);
        match Stage::named(&name.value) {
            Some(stage) => self.arguments.entries.push((stage, function.value)),
            None => self.problems.unknown(name.span, "stage", &name.value, Stage::NAMES),
        }
        Some(())
    }

    pub(super) fn permutation(&mut self, named: &Named) -> Option<()> {
        let name = named.key();
        let values = match if named.is_bare() { &[] } else { named.value("[1, 4]", self.problems)? } {
            [] => vec![None, Some("1".into())],
            [TokenTree::Group(list)] if list.delimiter() == Delimiter::Bracket => {
                let numbered = |text: String| match text.as_str() {
                    "false" => "0".into(),
                    "true" => "1".into(),
                    _ => text,
                };
                values::items(list.stream()).iter().map(|value| Some(numbered(macro_value(value)))).collect()
            }
            _ => Vec::new(),
        };
        if values.is_empty() {
            self.problems.error(named.place, format!("list the values, as in `{} = [1, 4]`", name.value));
        } else if (1..values.len()).any(|index| values[..index].contains(&values[index])) {
            self.problems.error(named.place, format!("`{}` has one value twice", name.value));
        } else if self.arguments.permutations.iter().any(|known| known.name.value == name.value) {
            self.problems.error(name.span, format!("`{}` is listed twice", name.value));
        }
        self.arguments.permutations.push(Permutation { name, values });
        Some(())
    }

    pub(super) fn vertex_format(&mut self, named: &Named) -> Option<()> {
        let format = named.value("unorm8x4", self.problems)?;
        self.arguments
            .vertex_formats
            .push((named.key(), Spanned { value: values::text(format), span: format[0].span() }));
        Some(())
    }

    pub(super) fn per_instance(&mut self, named: &Named) -> Option<()> {
        if !named.is_bare() {
            self.problems.error(named.place, "expected only the name of a vertex input");
        }
        self.arguments.per_instance.push(named.key());
        Some(())
    }

    pub(super) fn shared(&mut self, path: &Item) -> Option<()> {
        match &path[..] {
            [.., TokenTree::Punct(colon), TokenTree::Ident(name)] if colon.as_char() == ':' => {
                self.arguments.shared.push(Shared { name: name.clone(), path: path.clone() });
            }
            _ => self.problems.error(place_of(path), "expected the path of a set or struct, such as `frame::Set0`"),
        }
        Some(())
    }

    pub(super) fn file(&mut self, item: &Item) -> Option<File> {
        let (label, path) = match Named::new(item)
            .filter(|_| !matches!(&item[..], [_, TokenTree::Punct(it), ..] if it.as_char() == '!'))
        {
            Some(named) if !named.is_bare() => (Some(named.key().value), named.string(self.problems)?),
            _ => (None, expect_string(item, self.problems)?),
        };
        if label.is_some() {
            self.arguments.flags.push("--ray-pipeline".into());
        }
        Some(File { label, path: self.expand(path)? })
    }

    /// Adds `flag`, which stands for `item`, unless the compiler refuses it.
    fn checked_flag(&mut self, flag: String, item: &[TokenTree], complaint: &str) -> Option<()> {
        if Options::new().flags([&flag]).is_err() {
            self.problems.error(place_of(item), complaint);
            return None;
        }
        self.arguments.flags.push(flag);
        Some(())
    }

    pub(super) fn export(&mut self, item: &Item) -> Option<()> {
        let text = compact(item);
        let name = Spanned { value: text.split('=').next()?.into(), span: item[0].span() };
        self.checked_flag(format!("--export={text}"), item, "expected `NAME`, `MACRO = TYPE` or `Struct = MEMORY`")?;
        self.arguments.exports.push(name);
        Some(())
    }

    pub(super) fn image_format(&mut self, item: &Item) -> Option<()> {
        let text = compact(item);
        let name = Spanned { value: text.split('=').next()?.into(), span: item[0].span() };
        let complaint = "expected a storage image and its format, as in `target = rgba8unorm`\n\
            help: formats are spelled as in WGSL or as in `vk::image_format`, and `unknown` leaves it to the view";
        self.checked_flag(format!("--image-format={text}"), item, complaint)?;
        self.arguments.images.push(name);
        Some(())
    }

    pub(super) fn hit_group(&mut self, group: &Named) -> Option<()> {
        let members: Vec<_> = group.list("closest_hit, any_hit", self.problems).iter().map(|it| compact(it)).collect();
        self.arguments.flags.push(format!("--hit-group={}={}", group.key().value, members.join(",")));
        Some(())
    }

    pub(super) fn rename(&mut self, named: &Named) -> Option<()> {
        match named.value("Constants", self.problems)? {
            [TokenTree::Ident(new)] => self.arguments.renames.push((named.key(), compact(&[new.clone().into()]))),
            other => self.problems.error(place_of(other), "expected a name"),
        }
        Some(())
    }

    pub(super) fn derive(&mut self, path: &Item) -> Option<()> {
        match path.last() {
            Some(TokenTree::Ident(name)) if ALWAYS_DERIVED.iter().any(|known| name == known) => {}
            Some(TokenTree::Ident(_)) => self.arguments.derives.push(path.clone()),
            _ => self.problems.error(place_of(path), "expected the path of a derive macro, such as `serde::Serialize`"),
        }
        Some(())
    }
}

/// The text of `tokens`, with no spaces and no `r#`.
fn compact(tokens: &[TokenTree]) -> String {
    tokens.iter().map(ToString::to_string).collect::<String>().replace("r#", "").replace(' ', "")
}

/// The text of a define's value. A string stands for its contents, and other tokens for themselves.
fn macro_value(tokens: &[TokenTree]) -> String {
    values::string(tokens).map_or_else(|| inline::on_one_line(tokens), |text| text.value)
}
