//! Parses the tokens of a macro call into [`Arguments`].
//!
//! An argument that `hlslc` has a flag for becomes that flag, so the macro and the command line cannot differ. Parsing
//! goes on after a mistake, so that one build reports them all.

mod values;

use hlsl_core::{Options, Stage};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

pub(crate) use self::values::Spanned;
use self::values::{Item, Named, expect_string, place_of};
use crate::inline;
use crate::problem::{Place, Problems};

/// The arguments that every call may have.
const COMMON_ARGUMENTS: &[&str] = &[
    "file",
    "source",
    "entry",
    "stage",
    "defines",
    "include_dirs",
    "target",
    "bindings",
    "optimize",
    "debug",
    "discard",
    "args",
];
/// The arguments that need `mod NAME`.
const MODULE_ARGUMENTS: &[&str] =
    &["entries", "files", "header", "shared", "permutations", "vertex_formats", "per_instance", "keep_unused"];
const TARGETS: &[&str] = &["vulkan1_0", "vulkan1_1", "vulkan1_2", "vulkan1_3", "vulkan1_4", "wgpu"];

#[derive(Default)]
pub(crate) struct Arguments {
    pub module: Option<Module>,
    pub input: Option<Input>,
    pub stage: Option<Stage>,
    pub entries: Vec<(Stage, String)>,
    /// The flags of `hlslc` that the arguments stand for.
    pub flags: Vec<String>,
    pub shared: Vec<Shared>,
    pub permutations: Vec<Permutation>,
    pub vertex_formats: Vec<(Spanned<String>, Spanned<String>)>,
    pub per_instance: Vec<Spanned<String>>,
    pub keep_unused: bool,
    /// The environment variables that paths and flags name with `${NAME}`.
    pub variables: Vec<String>,
}

/// The `mod NAME` argument.
pub(crate) struct Module {
    /// Its attributes, its visibility and the word `mod`.
    pub head: TokenStream,
    pub name: Ident,
}

/// Where the HLSL comes from.
pub(crate) enum Input {
    File(Spanned<String>),
    Files(Vec<Spanned<String>>),
    Header(Spanned<String>),
    Text(Spanned<String>),
    Tokens(Group),
}

/// A set or struct of another module, which this module uses in place of its own item of that name.
pub(crate) struct Shared {
    pub path: Vec<TokenTree>,
    pub name: Ident,
}

/// A define, with the values that it takes in different variants.
pub(crate) struct Permutation {
    pub name: Spanned<String>,
    /// A value of `None` leaves the macro undefined.
    pub values: Vec<Option<String>>,
}

impl Arguments {
    pub fn parse(input: TokenStream, problems: &mut Problems) -> Self {
        let mut parser = Parser { arguments: Self::default(), problems, names: Vec::new() };
        parser.arguments.flags.push("--bindings=checked".into());
        for item in values::items(input) {
            parser.item(&item);
        }
        parser.check_together();
        parser.arguments
    }
}

struct Parser<'a> {
    arguments: Arguments,
    problems: &'a mut Problems,
    /// The names of the arguments so far.
    names: Vec<Spanned<String>>,
}

impl Parser<'_> {
    fn item(&mut self, item: &Item) {
        let keyword = item.iter().position(|token| matches!(token, TokenTree::Ident(word) if word == "mod"));
        match (&item[..], keyword, Named::new(item)) {
            ([TokenTree::Group(body)], ..) if body.delimiter() == Delimiter::Brace => {
                self.set_input(Input::Tokens(body.clone()), body.span().into());
            }
            (_, Some(keyword), _) if !matches!(&item[..keyword], [.., TokenTree::Punct(_)]) => {
                self.module(item, keyword)
            }
            (.., Some(argument)) => {
                self.names.push(argument.key());
                self.named(&argument);
            }
            _ if values::string(item).is_some() => {
                self.problems
                    .error(place_of(item), "write `file = \"...\"` for a path, or `source = \"...\"` for HLSL");
            }
            _ => {
                self.problems.error(place_of(item), "expected an argument such as `file = \"...\"`, or HLSL in braces")
            }
        }
    }

    fn module(&mut self, item: &Item, keyword: usize) {
        let (head, rest) = item.split_at(keyword + 1);
        let name = match rest {
            [TokenTree::Ident(name)] => name.clone(),
            [TokenTree::Ident(name), extra, ..] => {
                self.problems.error(extra.span(), "expected `,` after the module's name");
                name.clone()
            }
            _ => {
                self.problems.error(place_of(item), "expected a name after `mod`");
                Ident::new("unnamed", Span::mixed_site())
            }
        };
        if self.arguments.module.is_some() {
            self.problems.error(place_of(item), "one call makes one module");
        }
        self.arguments.module = Some(Module { head: head.iter().cloned().collect(), name });
    }

    /// Applies one named argument. Lists add up and otherwise the last wins, so a caller can add to the arguments of a
    /// wrapper macro.
    fn named(&mut self, argument: &Named) -> Option<()> {
        let (arguments, problems) = (&mut self.arguments, &mut *self.problems);
        let flags = &mut arguments.flags;
        match argument.key().value.as_str() {
            "file" => self.path_input(argument, Input::File)?,
            "header" => self.path_input(argument, Input::Header)?,
            "files" => {
                let paths = self.paths(argument);
                self.set_input(Input::Files(paths), argument.place);
            }
            "source" => {
                let text = argument.string(problems)?;
                self.set_input(Input::Text(text), argument.place);
            }
            "entry" => flags.extend(["-E".into(), argument.string(problems)?.value]),
            "stage" => arguments.stage = Stage::named(argument.word("stage", Stage::NAMES, problems)?),
            "include_dirs" => {
                let paths = self.paths(argument);
                self.arguments.flags.extend(paths.into_iter().flat_map(|path| ["-I".into(), path.value]));
            }
            "target" => flags
                .push(format!("-fspv-target-env={}", argument.word("target", TARGETS, problems)?.replace('_', "."))),
            "bindings" => {
                flags.push(format!("--bindings={}", argument.word("choice", &["auto", "as_written"], problems)?))
            }
            "optimize" => flags.push(if argument.bool(problems)? { "-O3" } else { "-Od" }.into()),
            "debug" if argument.bool(problems)? => flags.push("-fspv-debug=vulkan-with-source".into()),
            "debug" => flags.retain(|flag| !flag.starts_with("-fspv-debug")),
            "discard" => match argument.word("choice", &["demote", "terminate"], problems)? {
                "demote" => flags.push("--demote-on-discard".into()),
                _ => flags.retain(|flag| flag != "--demote-on-discard"),
            },
            "keep_unused" => arguments.keep_unused = argument.bool(problems)?,
            "args" => self.args(argument)?,
            "defines" => self.each(argument, "A, B = 4", Self::define),
            "entries" => self.each(argument, "vertex = \"VSMain\"", Self::entry),
            "permutations" => self.each(argument, "SKINNED, LIGHTS = [1, 4]", Self::permutation),
            "vertex_formats" => self.each(argument, "color = unorm8x4", Self::vertex_format),
            "per_instance" => self.each(argument, "offset", Self::per_instance),
            "shared" => argument.list("frame::Set0", problems).into_iter().for_each(|path| self.shared(path)),
            other => problems.unknown(
                argument.name.span(),
                "argument",
                other,
                &[COMMON_ARGUMENTS, MODULE_ARGUMENTS].concat(),
            ),
        }
        Some(())
    }

    /// Calls `read` with each item of a list such as `defines(A, B = 4)`.
    fn each(&mut self, argument: &Named, example: &str, read: fn(&mut Self, &Named) -> Option<()>) {
        for item in argument.list(example, self.problems) {
            match Named::new(&item) {
                Some(named) => _ = read(self, &named),
                None => self
                    .problems
                    .error(place_of(&item), format!("expected a name, as in `{}({example})`", argument.name)),
            }
        }
    }

    fn set_input(&mut self, input: Input, place: Place) {
        if self.arguments.input.replace(input).is_some() {
            self.problems.error(
                place,
                "the HLSL is given twice\nhelp: for several files, write `mod NAME, files(\"a\", \"b\")`",
            );
        }
    }

    fn path_input(&mut self, argument: &Named, input: fn(Spanned<String>) -> Input) -> Option<()> {
        let path = argument.string(self.problems)?;
        let path = self.expand(path)?;
        self.set_input(input(path), argument.place);
        Some(())
    }

    fn paths(&mut self, argument: &Named) -> Vec<Spanned<String>> {
        let items = argument.list("\"...\"", self.problems);
        items.iter().filter_map(|item| expect_string(item, self.problems).and_then(|path| self.expand(path))).collect()
    }

    /// Replaces each `${NAME}` by that environment variable.
    fn expand(&mut self, Spanned { value: text, span }: Spanned<String>) -> Option<Spanned<String>> {
        let (mut value, mut rest) = (String::new(), text.as_str());
        while let Some((before, after)) = rest.split_once("${")
            && let Some((name, later)) = after.split_once('}')
        {
            let Ok(found) = std::env::var(name) else {
                let help = if name == "OUT_DIR" {
                    "\nhelp: Cargo sets it only for a crate that has a build script"
                } else {
                    ""
                };
                self.problems.error(span, format!("the environment variable `{name}` is not set{help}"));
                return None;
            };
            self.arguments.variables.push(name.into());
            value = value + before + &found;
            rest = later;
        }
        Some(Spanned { value: value + rest, span })
    }

    fn args(&mut self, argument: &Named) -> Option<()> {
        let Spanned { value: text, span } = argument.string(self.problems)?;
        let flags =
            values::split_flags(&text).into_iter().map(|value| Some(self.expand(Spanned { value, span })?.value));
        let flags = flags.collect::<Option<Vec<_>>>()?;
        match Options::new().flags(&flags) {
            Ok(_) => self.arguments.flags.extend(flags),
            Err(error) => self.problems.error(span, error.to_string()),
        }
        Some(())
    }

    fn define(&mut self, define: &Named) -> Option<()> {
        let value = if define.is_bare() { "1".into() } else { macro_value(define.value("4", self.problems)?) };
        self.arguments.flags.push(format!("-D{}={value}", define.key().value));
        Some(())
    }

    fn entry(&mut self, entry: &Named) -> Option<()> {
        let (name, function) = (entry.key(), entry.string(self.problems)?);
        match Stage::named(&name.value) {
            Some(stage) => self.arguments.entries.push((stage, function.value)),
            None => self.problems.unknown(name.span, "stage", &name.value, Stage::NAMES),
        }
        Some(())
    }

    fn permutation(&mut self, named: &Named) -> Option<()> {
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

    fn vertex_format(&mut self, named: &Named) -> Option<()> {
        let format = named.value("unorm8x4", self.problems)?;
        self.arguments
            .vertex_formats
            .push((named.key(), Spanned { value: values::text(format), span: format[0].span() }));
        Some(())
    }

    fn per_instance(&mut self, named: &Named) -> Option<()> {
        if !named.is_bare() {
            self.problems.error(named.place, "expected only the name of a vertex input");
        }
        self.arguments.per_instance.push(named.key());
        Some(())
    }

    fn shared(&mut self, path: Item) {
        match &path[..] {
            [.., TokenTree::Punct(colon), TokenTree::Ident(name)] if colon.as_char() == ':' => {
                self.arguments.shared.push(Shared { name: name.clone(), path });
            }
            _ => self.problems.error(place_of(&path), "expected the path of a set or struct, such as `frame::Set0`"),
        }
    }

    /// Reports arguments that do not go together, and a call that gives no HLSL.
    fn check_together(&mut self) {
        const EXCLUSIVE: &[[&str; 2]] = &[
            ["entries", "entry"],
            ["entries", "stage"],
            ["files", "entries"],
            ["files", "stage"],
            ["header", "entry"],
            ["header", "entries"],
            ["header", "stage"],
            ["header", "permutations"],
        ];
        let given = |name: &str| self.names.iter().find(|known| known.value == name).map(|known| known.span);
        for [first, second] in EXCLUSIVE {
            if let (Some(_), Some(span)) = (given(first), given(second)) {
                self.problems.error(span, format!("`{second}` does not go with `{first}`"));
            }
        }
        for name in MODULE_ARGUMENTS.iter().filter(|_| self.arguments.module.is_none()) {
            if let Some(span) = given(name) {
                self.problems.error(span, format!("`{name}` needs a module\nhelp: start with `mod NAME,`"));
            }
        }
        let has_none =
            self.arguments.input.as_ref().is_none_or(|input| matches!(input, Input::Files(paths) if paths.is_empty()));
        if has_none && !self.problems.has_errors() {
            self.problems.error(
                Span::call_site(),
                "no HLSL is given\nhelp: add `file = \"...\"`, `source = \"...\"` or `{ ... }`",
            );
        }
    }
}

/// The text of a define's value. A string stands for its contents, and other tokens for themselves.
fn macro_value(tokens: &[TokenTree]) -> String {
    values::string(tokens).map_or_else(|| inline::on_one_line(tokens), |text| text.value)
}
