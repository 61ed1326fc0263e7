//! Parses the tokens of a macro call into [`Arguments`].
//!
//! An argument that `hlslc` has a flag for becomes that flag, so the macro and the command line cannot differ. Parsing
//! goes on after a mistake, so that one build reports them all.

mod functions;
mod lists;
mod values;

use hlsl_core::{Options, Stage, Target};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

pub(crate) use self::functions::Function;
pub(crate) use self::lists::NO_RUST_CONSTANTS;
pub(crate) use self::values::Spanned;
use self::values::{Item, Named, expect_string, place_of};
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
    "image_formats",
    "args",
];
/// The arguments that need `mod NAME`.
const MODULE_ARGUMENTS: &[&str] = &[
    "entries",
    "files",
    "header",
    "shared",
    "permutations",
    "vertex_formats",
    "per_instance",
    "keep_unused",
    "export",
    "derive",
    "rename",
    "hit_groups",
    "dir",
    "exclude",
    "functions",
];
const TARGETS: &[&str] = &["vulkan1_0", "vulkan1_1", "vulkan1_2", "vulkan1_3", "vulkan1_4", "wgpu", "wgsl", "web"];

#[derive(Clone, Default)]
pub(crate) struct Arguments {
    pub module: Option<Module>,
    pub input: Option<Input>,
    pub stage: Option<Stage>,
    pub entry: Option<String>,
    pub entries: Vec<(Stage, String)>,
    /// The flags of `hlslc` that the arguments stand for.
    pub flags: Vec<String>,
    pub shared: Vec<Shared>,
    pub permutations: Vec<Permutation>,
    pub vertex_formats: Vec<(Spanned<String>, Spanned<String>)>,
    pub per_instance: Vec<Spanned<String>>,
    pub keep_unused: bool,
    /// The names in `export`, and those in `image_formats`. The rest of each is in `flags`.
    pub exports: Vec<Spanned<String>>,
    pub images: Vec<Spanned<String>>,
    pub functions: Vec<Function>,
    /// The path of each derive macro.
    pub derives: Vec<Vec<TokenTree>>,
    /// Names in HLSL, each with the name to use in its place.
    pub renames: Vec<(Spanned<String>, String)>,
    /// The patterns of what a folder leaves out.
    pub excluded: Vec<Spanned<String>>,
    /// The input is one of a folder's shaders, so it may be a header, and need not have all that the arguments name.
    pub is_in_folder: bool,
    /// The values of defines that are spelled as a Rust constant is.
    pub named_values: Vec<Spanned<String>>,
    /// The environment variables that paths and flags name with `${NAME}`.
    pub variables: Vec<String>,
}

/// The `mod NAME` argument.
#[derive(Clone)]
pub(crate) struct Module {
    /// Its attributes, its visibility and the word `mod`.
    pub head: TokenStream,
    pub name: Ident,
}

/// Where the HLSL comes from.
#[derive(Clone)]
pub(crate) enum Input {
    File(Spanned<String>),
    Files(Vec<File>),
    Folder(Spanned<String>),
    Header(Spanned<String>),
    Text(Spanned<String>),
    Tokens(Group),
}

/// One item of `files(...)`.
#[derive(Clone)]
pub(crate) struct File {
    /// The name for its entry point, if one is given.
    pub label: Option<String>,
    pub path: Spanned<String>,
}

/// A set, struct or enum of another module, which this module uses in place of its own item of that name.
#[derive(Clone)]
pub(crate) struct Shared {
    pub path: Vec<TokenTree>,
    pub name: Ident,
}

/// A define, with the values that it takes in different variants.
#[derive(Clone)]
pub(crate) struct Permutation {
    pub name: Spanned<String>,
    /// A value of `None` leaves the macro undefined.
    pub values: Vec<Option<String>>,
}

impl Arguments {
    /// The target, which `args` may name too.
    pub fn target(&self) -> Option<Target> {
        Options::new().flags(&self.flags).ok()?.chosen_target()
    }

    pub fn is_wgsl(&self) -> bool {
        matches!(self.target(), Some(Target::Wgsl | Target::Web))
    }

    pub fn parse(input: TokenStream, problems: &mut Problems) -> Self {
        let mut parser = Parser { arguments: Self::default(), problems, names: Vec::new() };
        parser.arguments.flags.push("--bindings=checked".into());
        for item in values::items(input) {
            parser.item(&item);
        }
        parser.check_together();
        parser.arguments
    }

    /// Every name in the arguments that stands for something in the shader.
    pub fn names_in_shader(&self) -> impl Iterator<Item = Spanned<String>> {
        let keys = self.vertex_formats.iter().map(|(name, _)| name).chain(self.renames.iter().map(|(name, _)| name));
        let shared = self.shared.iter().map(|it| Spanned { value: it.name.to_string(), span: it.name.span() });
        keys.chain(&self.per_instance).chain(&self.exports).chain(&self.images).cloned().chain(shared)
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
                let files = argument.list("\"...\"", problems).iter().filter_map(|item| self.file(item)).collect();
                self.set_input(Input::Files(files), argument.place);
            }
            "dir" => self.path_input(argument, Input::Folder)?,
            "exclude" => {
                let patterns = self.paths(argument);
                self.arguments.excluded.extend(patterns);
            }
            "source" => {
                let text = argument.string(problems)?;
                self.set_input(Input::Text(text), argument.place);
            }
            "entry" => flags.extend(["-E".into(), arguments.entry.insert(argument.string(problems)?.value).clone()]),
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
            "rename" => self.each(argument, "_ = Constants", Self::rename),
            "hit_groups" => {
                flags.push("--ray-pipeline".into());
                self.each(argument, "mesh(closest_hit, any_hit)", Self::hit_group);
            }
            "functions" => self.functions(argument),
            "shared" => self.each_item(argument, "frame::Set0", Self::shared),
            "export" => self.each_item(argument, "TILE, Light = storage", Self::export),
            "image_formats" => self.each_item(argument, "target = rgba8unorm", Self::image_format),
            "derive" => self.each_item(argument, "serde::Serialize", Self::derive),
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

    /// Like [`Self::each`], for a list whose items may start with a path.
    fn each_item(&mut self, argument: &Named, example: &str, read: fn(&mut Self, &Item) -> Option<()>) {
        argument.list(example, self.problems).iter().for_each(|item| _ = read(self, item));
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
            ["header", "hit_groups"],
            ["dir", "entries"],
            ["dir", "stage"],
            ["dir", "hit_groups"],
            ["dir", "functions"],
            ["files", "functions"],
        ];
        let given = |name: &str| self.names.iter().find(|known| known.value == name).map(|known| known.span);
        for [first, second] in EXCLUSIVE {
            if let (Some(_), Some(span)) = (given(first), given(second)) {
                self.problems.error(span, format!("`{second}` does not go with `{first}`"));
            }
        }
        if let (Some(span), None) = (given("exclude"), given("dir")) {
            self.problems.error(span, "`exclude` goes with `dir`");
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
