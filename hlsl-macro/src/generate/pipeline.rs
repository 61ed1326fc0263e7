//! Generates the `Pipeline` struct, through which generic code takes the module, and the `reload` function.
//!
//! For reloading it embeds the paths, the flags and an outline of the interface. Only a module that comes from files
//! gets those, and only with the feature `reload`.

use hlsl_core::Pipeline;

use super::Call;
use super::code::{Code, list, optional, string, strings};
use crate::arguments::Input;
use crate::project;

pub(super) fn items(name: &str, pipeline: &Pipeline, call: &Call) -> Code {
    let has_key = !call.arguments.permutations.is_empty();
    let (requires, variants) = match (pipeline.shaders.is_empty(), has_key) {
        (true, _) => ("__hlsl::ANY_DEVICE", "&[]".into()),
        (_, true) => {
            ("REQUIRES", list((0..call.variants.len()).map(|index| format!("&shaders(Variant::ALL[{index}])"))))
        }
        (_, false) => ("REQUIRES", "&SHADERS".into()),
    };
    let recipe = if cfg!(feature = "reload") { recipe(pipeline, call) } else { None };
    let reload = if recipe.is_some() { reload(name, has_key) } else { Code::new() };
    let recipe = recipe.unwrap_or_default();
    format!(
        "#[doc = \"This module as a type, for code that is generic over `hlsl::Pipeline`.\"]
        pub struct {name};

        impl __hlsl::Pipeline for {name} {{
            const PARTS: __hlsl::Parts = __hlsl::Parts {{
                name: ::core::module_path!(), layout: LAYOUT, requires: {requires}, variants: &[{variants}]
            }};
            {recipe}
        }}

        {reload}"
    )
}

fn reload(name: &str, has_key: bool) -> Code {
    let (parameter, index) = if has_key { ("variant: Variant", "variant.index()") } else { ("", "0") };
    format!(
        "__hlsl::__if_reload! {{
            #[doc = \"Compiles the files again, as they are now. \
                It refuses a shader that this module's types no longer fit.\"]
            pub fn reload({parameter}) -> ::core::result::Result<__hlsl::reload::Reloaded, __hlsl::reload::Error> {{
                <{name} as __hlsl::Pipeline>::reload_variant({index})
            }}
        }}"
    )
}

fn recipe(pipeline: &Pipeline, call: &Call) -> Option<Code> {
    let arguments = call.arguments;
    let pair = |first: &str, second: &str| format!("({}, {})", string(first), string(second));
    let files = match arguments.input.as_ref()? {
        Input::File(path) => pair("", &path.value),
        Input::Files(files) => list(files.iter().map(|it| pair(it.label.as_deref().unwrap_or(""), &it.path.value))),
        Input::Folder(_) | Input::Header(_) | Input::Text(_) | Input::Tokens(_) => return None,
    };
    let (root, outline) = (string(&call.root.to_string_lossy()), string(&pipeline.reflection.outline()));
    let target = string(&project::target_folder(call.root).unwrap_or_default().to_string_lossy());
    let (flags, variants) = (strings(&arguments.flags), list(call.variants.iter().map(strings)));
    let stage = optional(arguments.stage.map(|stage| string(stage.name())));
    let entries = list(arguments.entries.iter().map(|(stage, name)| pair(stage.name(), name)));
    Some(format!(
        "__hlsl::__if_reload! {{
            const RECIPE: __hlsl::Option<__hlsl::reload::Recipe> = __hlsl::StdSome(__hlsl::reload::Recipe {{
                root: {root},
                target: {target},
                files: &[{files}],
                flags: {flags},
                variants: &[{variants}],
                stage: {stage},
                entries: &[{entries}],
                outline: {outline},
            }});
        }}"
    ))
}
