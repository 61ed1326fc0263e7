//! A module for each shader of a folder.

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
