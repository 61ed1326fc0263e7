//! Generates a module for each entry point, with its code, name, stage and requirements.
//!
//! Without permutations these are constants. With permutations they are functions of a `Variant`, and variants with the
//! same code share it. A lone entry point's items are also exported from the outer module.

use hlsl_core::reflect::{Entry, Requirements};
use hlsl_core::{Pipeline, Shader, SourceMap, Stage};

use super::code::{self, Code, c_string, list, optional, string, strings};
use super::derives::Derives;
use super::items::Items;
use super::names::{Namespace, documentation};
use super::vertex::VertexItems;
use super::{rays, targets};
use crate::arguments::{Arguments, Input};

pub(super) fn generate<'a>(
    pipeline: &'a Pipeline,
    arguments: &Arguments,
    derives: &Derives,
    vertex: Vec<VertexItems>,
    types: &mut Namespace,
    items: &mut Items,
) {
    let (entries, has_key) = (&pipeline.reflection.entry_points, !arguments.permutations.is_empty());
    let is_by_stage = matches!(arguments.input, Some(Input::Files(_)));
    let usual = |entry: &'a Entry| if is_by_stage { entry.stage.name() } else { &entry.function };
    let names: Vec<_> = entries.iter().map(|it| types.claim(it.label.as_deref().unwrap_or(usual(it)))).collect();
    let has_one_pixel_shader = entries.iter().filter(|entry| entry.stage == Stage::Fragment).count() == 1;
    for (index, VertexItems { items: mut inner, mut exports }) in vertex.into_iter().enumerate() {
        let (entry, name) = (&entries[index], &names[index]);
        let variants: Vec<_> = pipeline.shaders.iter().skip(index).step_by(entries.len()).collect();
        let (common, own) = (common(&variants), if has_key { permuted(&variants) } else { single(variants[0]) });
        let targets = if entry.stage == Stage::Fragment { targets::items(entry) } else { Code::new() };
        if entry.stage == Stage::Fragment && has_one_pixel_shader {
            exports.push("COLOR_TARGETS".into());
        }
        inner.steady += &format!("{common} {own} {targets} {}", rays::entry_items(&pipeline.reflection, index));
        items.add_module(&format!("{} pub mod {name}", describe(entry)), &derives.imports(), inner);
        if entries.len() == 1 {
            items.at_call += &format!("pub use self::{name}::*;");
        } else if !exports.is_empty() {
            items.at_call += &format!("pub use self::{name}::{{{}}};", list(exports));
        }
    }
    if entries.len() > 1 || has_key {
        items.steady += &format!(
            "#[doc = \"What all of its shaders need of a device.\"]
            pub const REQUIRES: __hlsl::Requirements<'static> = {};",
            requirements(&pipeline.shaders.iter().collect::<Vec<_>>())
        );
    }
    if !entries.is_empty() {
        items.steady += &all_shaders(&names, has_key);
    }
}

fn describe(entry: &Entry) -> Code {
    documentation(entry.documentation.as_deref(), &format!("The {} shader `{}`.", entry.stage, entry.function))
}

fn all_shaders(names: &[String], has_key: bool) -> Code {
    let item = if has_key { "shader(variant)" } else { "SHADER" };
    let count = names.len();
    let shaders = if count == 1 { item.into() } else { list(names.iter().map(|name| format!("{name}::{item}"))) };
    match has_key {
        true => format!(
            "#[doc = \"Every entry point of one variant.\"]
            pub const fn shaders(variant: Variant) -> [__hlsl::Shader<'static>; {count}] {{ [{shaders}] }}"
        ),
        false => format!(
            "#[doc = \"Every entry point.\"]
            pub const SHADERS: [__hlsl::Shader<'static>; {count}] = [{shaders}];"
        ),
    }
}

/// The constants that are the same for all variants of an entry point.
fn common(variants: &[&Shader]) -> Code {
    let first = &variants[0].entry_points[0];
    let (name, stage) = (c_string(&first.name), code::stage(first.stage));
    let mut code = format!(
        "#[doc = \"The entry point's name in the module.\"]
        pub const ENTRY_POINT: &__hlsl::CStr = {name};
        #[doc = \"Its stage.\"]
        pub const STAGE: __hlsl::Stage = {stage};"
    );
    if let Some(size) = first.workgroup_size
        && variants.iter().all(|it| it.entry_points[0].workgroup_size == Some(size))
    {
        code += &format!(
            "#[doc = \"The threads in one group.\"]
            pub const WORKGROUP_SIZE: [u32; 3] = {size:?};"
        );
    }
    if let Some(size) = first.wave_size
        && variants.iter().all(|it| it.entry_points[0].wave_size == Some(size))
    {
        code += &format!(
            "#[doc = \"The numbers of lanes that its `[WaveSize]` allows. The host must ask for one on the pipeline.\"]
            pub const WAVE_SIZES: ::core::ops::RangeInclusive<u32> = {}..={};",
            size.min, size.max
        );
        if let Some(preferred) = size.preferred {
            code += &format!(
                "#[doc = \"The number of lanes that it prefers.\"]
                pub const PREFERRED_WAVE_SIZE: u32 = {preferred};"
            );
        }
    }
    code
}

/// The constants of an entry point that has no permutations.
fn single(shader: &Shader) -> Code {
    let (language, name, ty, value) = match &shader.wgsl {
        Some(text) => ("WGSL", "WGSL", "&str", string(text)),
        None => ("SPIR-V", "SPIRV", "&[u32]", format!("&{}", code::words(&shader.words))),
    };
    let (requires, shader) = (requirements(&[shader]), description(shader, name, "REQUIRES"));
    format!(
        "#[doc = \"The {language} module.\"]
        pub const {name}: {ty} = {value};
        #[doc = \"What it needs of a device.\"]
        pub const REQUIRES: __hlsl::Requirements<'static> = {requires};
        #[doc = \"All of these together.\"]
        pub const SHADER: __hlsl::Shader<'static> = {shader};"
    )
}

/// The table of an entry point's variants, and the functions that index it.
fn permuted(variants: &[&Shader]) -> Code {
    let (mut distinct, mut modules, mut table) = (Vec::<&Shader>::new(), Code::new(), Vec::new());
    for shader in variants {
        let is_same = |known: &&Shader| known.words == shader.words && known.wgsl == shader.wgsl;
        let index = distinct.iter().position(is_same).unwrap_or(distinct.len());
        if index == distinct.len() {
            distinct.push(shader);
            modules += &match &shader.wgsl {
                Some(text) => format!("const CODE_{index}: &str = {};", string(text)),
                None => format!("static CODE_{index}: [u32; {}] = {};", shader.words.len(), code::words(&shader.words)),
            };
        }
        let module = format!("{}CODE_{index}", if shader.wgsl.is_some() { "" } else { "&" });
        table.push(description(shader, &module, &requirements(&[shader])));
    }
    let getter = match variants[0].wgsl {
        Some(_) => {
            "#[doc = \"The WGSL module of one variant.\"]
            pub const fn wgsl(variant: super::Variant) -> &'static str { shader(variant).wgsl.unwrap() }"
        }
        None => {
            "#[doc = \"The SPIR-V module of one variant.\"]
            pub const fn spirv(variant: super::Variant) -> &'static [u32] { shader(variant).spirv }"
        }
    };
    let (count, table) = (table.len(), list(table));
    format!(
        "{modules}
        static VARIANTS: [__hlsl::Shader<'static>; {count}] = [{table}];

        #[doc = \"One variant, with what it needs of a device.\"]
        pub const fn shader(variant: super::Variant) -> __hlsl::Shader<'static> {{ VARIANTS[variant.index()] }}

        {getter}"
    )
}

fn description(shader: &Shader, module: &str, requires: &str) -> Code {
    let workgroup_size = optional(shader.entry_points[0].workgroup_size.map(|size| format!("{size:?}")));
    let constructor = if shader.wgsl.is_some() { "wgsl_shader" } else { "shader" };
    let plain = format!("__hlsl::{constructor}({module}, ENTRY_POINT, STAGE, {workgroup_size}, {requires})");
    if shader.source_map.lines.is_empty() || shader.entry_points[0].stage != Stage::Compute {
        return plain;
    }
    format!("__hlsl::with_source_map({plain}, {})", source_map(&shader.source_map))
}

/// The files, lines and locals of a source map, as three arguments.
pub(super) fn source_map(SourceMap { files, lines, locals }: &SourceMap) -> Code {
    let locals = list(locals.iter().map(|(id, name)| format!("({id}, {})", string(name))));
    format!("{}, &const {{ {} }}, &[{locals}]", strings(files), code::words(lines.as_flattened()))
}

/// An expression for what these shaders need together.
fn requirements(shaders: &[&Shader]) -> Code {
    let all = Requirements::union(shaders.iter().map(|shader| &shader.requires));
    let Requirements { vulkan, features, extensions, instance_extensions, properties, subgroup_operations, .. } = &all;
    let mut code = Code::from("__hlsl::ANY_DEVICE");
    if *vulkan != [1, 0] || !features.is_empty() || !extensions.is_empty() {
        let extensions = list(extensions.iter().map(|name| c_string(name)));
        code = format!("__hlsl::requirements({vulkan:?}, {}, &[{extensions}])", strings(features));
    }
    if !instance_extensions.is_empty() || !properties.is_empty() || *subgroup_operations != 0 {
        let mut stages = Vec::new();
        for shader in shaders {
            let stage = shader.entry_points[0].stage;
            if shader.requires.subgroup_operations != 0 && !stages.contains(&stage) {
                stages.push(stage);
            }
        }
        let (extensions, stages) = (list(instance_extensions.iter().map(|name| c_string(name))), code::stages(&stages));
        let properties = strings(properties);
        code = format!(
            "__hlsl::further_requirements({code}, &[{extensions}], {properties}, {subgroup_operations}, {stages})"
        );
    }
    if !all.wgpu_features.is_empty() || !all.wgpu_limits.is_empty() {
        let limit =
            |(name, value): (&&str, _)| format!("__hlsl::WgpuLimit {{ name: {}, value: {value} }}", string(name));
        let (features, limits) = (strings(&all.wgpu_features), list(all.wgpu_limits.iter().map(limit)));
        code = format!("__hlsl::wgpu_requirements({code}, {features}, &[{limits}])");
    }
    code
}
