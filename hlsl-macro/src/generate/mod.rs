//! Generates the Rust items of a `mod NAME` call from a compiled pipeline and its reflection.
//!
//! The items are written as text, which the cache stores and rustc's own lexer reads. That is many times as fast as
//! building tokens in unoptimised code. They name everything by its full path, and text from a shader reaches them only
//! as a checked identifier or a string, so no shader can break or inject code. Their documentation is written as
//! attributes, because rust-analyzer keeps a slash of each `///` that a macro parses from text.
//!
//! rustc works through every item again after an edit, so few and small ones matter more than anything here. Each
//! function, constant, array length and `&[...]` in a constant is a body that it must check.

mod bindings;
mod code;
mod constants;
mod derives;
mod entries;
mod fields;
mod formats;
mod functions;
mod identity;
mod items;
mod layout;
mod module;
mod names;
mod pipeline;
mod rays;
mod requests;
mod same_types;
mod sets;
mod shared;
mod signature;
mod structs;
mod targets;
mod types;
mod values;
mod variants;
mod vertex;

use std::path::Path;

use hlsl_core::Pipeline;

use self::code::{Code, lines};
use self::derives::Derives;
use self::identity::Identities;
use self::items::Items;
pub(crate) use self::module::{from_text, ident, module, parse};
pub(crate) use self::names::Namespace;
pub(crate) use self::same_types::SameTypes;
use self::structs::Structs;
use self::values::Values;
use self::variants::VariantKey;
use crate::arguments::Arguments;
use crate::problem::Problems;

/// Types that generated code names without a path.
const PRIMITIVES: &[&str] =
    &["bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64", "usize", "str"];

/// The name under which a generated module imports `hlsl::__private`. The items are text, and `$crate` cannot
/// be written as text.
const FACADE_ALIAS: &str = "__hlsl";

/// The name that is commonly given to a `cbuffer` whose name does not matter.
const UNNAMED: &str = "_";

/// The constants and functions that a generated module may have. No constant of a shader takes their names.
#[rustfmt::skip]
const OWN_VALUES: &[&str] = &[
    "COLOR_TARGETS", "ENTRY_POINT", "LAYOUT", "RAY_GROUPS", "RECORD", "REQUIRES", "SHADER", "SHADERS", "SPIRV", "STAGE",
    "PREFERRED_WAVE_SIZE", "VERTEX_BUFFERS", "WAVE_SIZES", "WGSL", "WORKGROUP_SIZE",
    "reload", "shader", "shaders", "spirv", "wgsl",
];

/// What the generator needs to know about the call of the macro.
pub(crate) struct Call<'a> {
    pub arguments: &'a Arguments,
    /// The folder of the crate's `Cargo.toml`.
    pub root: &'a Path,
    /// The `-D` flags of each variant.
    pub variants: &'a [Vec<String>],
}

/// Generates the items of a module.
pub(crate) fn items(compiled: &Pipeline, call: &Call, problems: &mut Problems) -> String {
    let (arguments, derives) = (call.arguments, &Derives::new(call.arguments));
    requests::check(&compiled.reflection, arguments, problems);
    let pipeline = &*requests::renamed(compiled, arguments, problems);
    let reflection = &pipeline.reflection;

    // Names are claimed in a fixed order, so that a kind of item that is added to a shader takes no name from another.
    let mut types = Namespace::with(&[PRIMITIVES, &[FACADE_ALIAS]].concat());
    let sets = sets::plan(reflection, &arguments.shared, &mut types, problems);
    let key = VariantKey::new(&arguments.permutations, &mut types).map_or_else(Code::new, |key| key.items());
    let specialization = constants::specialization(&reflection.constants, &mut types);
    let vertex = vertex::inputs(reflection, arguments, derives, &mut types, problems);
    let mut structs = Structs::new(reflection, &sets, &mut types);
    let mut items = Items::default();
    entries::generate(pipeline, arguments, derives, vertex, &mut types, &mut items);
    structs.name_unbound(&mut types);
    let marker = types.claim("Pipeline");
    let rays = reflection.ray_table.as_ref();
    let rays = rays.map_or_else(Code::new, |table| rays::items(reflection, table, derives, &types.claim("hit_groups")));
    let functions = functions::plan(pipeline, &arguments.functions, &mut structs, &mut types);

    let mut shared: Vec<_> =
        arguments.shared.iter().filter(|item| !sets.iter().any(|set| item.name == set.name)).collect();
    shared.retain(|item| !structs.share(item));
    structs.define_all(&sets);
    let (layout, taken) = layout::items(reflection, &sets, &structs);
    let mut taken: Vec<_> = taken.iter().map(String::as_str).collect();
    taken.push(&marker);
    taken.extend_from_slice(OWN_VALUES);
    let mut values = Values::new(reflection, derives, &structs, types, &taken);
    shared.retain(|item| !values.share(item));
    let unused = requests::unused_shared(&shared, &structs, problems);
    let alias = structs.defined(UNNAMED).map_or_else(Code::new, |index| {
        format!(
            "#[doc = \"The contents of `cbuffer _`.\"]
            pub type {} = {};",
            values.claim_type("Constants"),
            structs.rust_name(index)
        )
    });
    let functions = functions::Generator { reflection, structs: &structs, values: &mut values }.items(&functions);

    let identities = Identities { reflection, structs: &structs, values: &values };
    let identity = &|ty| arguments.is_in_folder.then(|| identities.of(ty));
    structs.generate(derives, &|index| values.enum_path(index, 0), values.value_names(), identity, &mut items);
    for set in &sets {
        set.generate(reflection, &structs, &mut items);
    }
    values.generate(&structs, identity, &mut items);
    let generic = pipeline::items(&marker, compiled, call);
    items.at_call += &lines([key, alias, specialization, generic, functions, unused]);
    items.steady += &lines([layout, rays]);
    items.into_text()
}
