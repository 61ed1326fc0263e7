//! A module for each shader of a folder.

use std::any::TypeId;

use serde::Serialize;
use shaders::{Stage, hlsl};

hlsl!(mod types, header = "shaders/types.hlsli", export(Light = storage));
hlsl!(
    mod all,
    dir = "shaders/folder",
    exclude("old", "post/*.wip.*"),
    shared(self::types::Light),
    image_formats(target = rgba16float),
    derive(Serialize),
);

#[test]
fn modules_nest_as_the_folders_do() {
    assert_eq!((all::post::blur::WORKGROUP_SIZE, all::post::blur::GAIN), ([8, 8, 1], 2.0));
    assert_eq!(all::post::deep::_2x_blur::SPIRV, all::post::blur::SPIRV);
    assert_eq!(all::post::blur::reload().unwrap().shaders(), all::post::blur::SHADERS);
}

#[test]
fn graphics_stages_of_one_name_are_linked() {
    assert_eq!(
        (all::sky::SHADERS.map(|it| it.stage), all::sky_comp::STAGE),
        ([Stage::Vertex, Stage::Fragment], Stage::Compute)
    );
    hlsl_tests::Module { words: all::sky::fragment::SPIRV.into() }.assert_has("Location 1");
}

#[test]
fn arguments_apply_to_the_shaders_that_have_what_they_name() {
    let _: types::Light = all::sky::Light::default();
    hlsl_tests::Module { words: all::post::blur::SPIRV.into() }.assert_has("Rgba16f");
    assert_eq!(serde_json::to_string(&all::sky::Mode::Lit).unwrap(), "4");
}

hlsl!(mod same, dir = "shaders/same_types", bindings = auto, derive(Serialize));

/// Which of `Fog`, `Frame`, `Coat`, `Grid`, `Link`, `Node` and `Finish` a module has in common with `same::first`.
macro_rules! in_common {
    ($($module:ident)::+) => {{
        use same::{$($module)::+ as other, first};
        [
            is_same::<first::Fog, other::Fog>(),
            is_same::<first::Frame, other::Frame>(),
            is_same::<first::Coat, other::Coat>(),
            is_same::<first::Grid, other::Grid>(),
            is_same::<first::Link, other::Link>(),
            is_same::<first::Node, other::Node>(),
            is_same::<first::paint::Finish, other::paint::Finish>(),
        ]
    }};
}

fn is_same<A: 'static, B: 'static>() -> bool {
    TypeId::of::<A>() == TypeId::of::<B>()
}

#[test]
fn a_type_that_two_shaders_have_is_one_rust_type() {
    assert_eq!(in_common!(deep::r#loop), [true; 7]);
    let coat: same::first::Coat = same::deep::r#loop::Coat::new(same::other_members::paint::Finish::Glossy);
    assert_eq!((coat.finish, same::first::Grid::CELLS), (1, 4));
    let _: shaders::PushConstants<same::first::PUSH_CONSTANTS> = same::other_members::PUSH_CONSTANTS;
}

#[test]
fn types_differ_if_what_they_hold_or_point_to_differs() {
    assert_eq!(in_common!(other_members), [false, false, true, false, true, true, true]);
    assert_eq!(same::other_members::Grid::CELLS, 8);
    assert_eq!(in_common!(other_targets), [true, true, false, true, false, false, false]);
}
