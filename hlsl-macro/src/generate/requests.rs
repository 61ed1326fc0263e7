//! Holds the names in the call's arguments against the reflection, and applies `rename`.

use std::borrow::Cow;

use hlsl_core::Pipeline;
use hlsl_core::reflect::{Contents, Reflection};

use super::code::{Code, lines};
use super::structs::Structs;
use crate::arguments::{Arguments, Shared, Spanned};
use crate::problem::Problems;

/// Reports each name in `export` and `image_formats` that the compiler could not serve.
pub(super) fn check(reflection: &Reflection, arguments: &Arguments, problems: &mut Problems) {
    let resources = reflection.descriptors.iter().flat_map(|descriptor| &descriptor.resources);
    let images = resources.filter(|it| matches!(it.contents, Contents::Image(_))).map(|it| it.name.as_str());
    for Spanned { value: name, span } in arguments.images.iter().filter(|it| reflection.unmatched.contains(&it.value)) {
        problems.absent(*span, "storage image", name, &images.clone().collect::<Vec<_>>());
    }
    for Spanned { value: name, span } in &arguments.exports {
        if reflection.ambiguous.contains(name) {
            problems.error(*span, format!("`{name}` does not have the same value in all files and variants"));
        } else if reflection.unmatched.contains(name) && arguments.is_in_folder {
            problems.absent(*span, "export", name, &[]);
        } else if reflection.unmatched.contains(name) {
            let help = "help: a macro or constant must have a value that is known at compile time, and a struct needs its \
                memory, as in `Light = storage`; the others are `uniform`, `byte_address` and `address`";
            problems.error(*span, format!("there is nothing called `{name}` to export\n{help}"));
        }
    }
}

/// Reports the shared items that the shader does not have. In a folder that is no error, so they get their checks.
pub(super) fn unused_shared(shared: &[&Shared], structs: &Structs, problems: &mut Problems) -> Code {
    for item in shared {
        let names: Vec<_> = structs.names().collect();
        problems.absent(item.name.span(), "set or struct of this shader:", &item.name.to_string(), &names);
    }
    lines(shared.iter().map(|item| item.as_unused()))
}

/// The pipeline with new names for the resources and structs that `rename` lists.
pub(super) fn renamed<'a>(pipeline: &'a Pipeline, arguments: &Arguments, problems: &mut Problems) -> Cow<'a, Pipeline> {
    let mut pipeline = Cow::Borrowed(pipeline);
    for (old, new) in &arguments.renames {
        let Reflection { descriptors, structs, .. } = &mut pipeline.to_mut().reflection;
        let resources = descriptors.iter_mut().flat_map(|it| &mut it.resources).map(|it| &mut it.name);
        let mut names: Vec<_> = resources.chain(structs.iter_mut().map(|it| &mut it.name)).collect();
        if !names.iter().any(|name| **name == old.value) {
            problems.absent(
                old.span,
                "resource or struct",
                &old.value,
                &names.iter().map(|it| it.as_str()).collect::<Vec<_>>(),
            );
        }
        names.iter_mut().filter(|name| ***name == old.value).for_each(|name| name.clone_from(new));
    }
    pipeline
}
