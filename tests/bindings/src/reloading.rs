//! A module compiles its file again, and refuses what its types no longer fit.

use std::fs;

use crate::devices::{Device, OnAsh};

shaders::hlsl!(mod live, file = "${OUT_DIR}/reloaded.comp");

const PATH: &str = concat!(env!("OUT_DIR"), "/reloaded.comp");
const ORIGINAL: &str = include_str!("../shaders/reloaded.comp");

/// Reloads with one change to the file, which is then put back as it was, time and all, so that nothing rebuilds.
fn reload_with(from: &str, to: &str) -> Result<shaders::reload::Reloaded, shaders::reload::Error> {
    let saved = fs::metadata(PATH).unwrap().modified().unwrap();
    assert!(ORIGINAL.contains(from));
    fs::write(PATH, ORIGINAL.replace(from, to)).unwrap();
    let result = live::reload();
    fs::write(PATH, ORIGINAL).unwrap();
    fs::File::options().write(true).open(PATH).unwrap().set_modified(saved).unwrap();
    result
}

// One test, because all of it edits one file.
#[test]
fn edits_run_and_changed_interfaces_are_named() {
    assert_eq!(live::reload().unwrap().shaders(), live::SHADERS);

    let (gpu, edited) = (OnAsh::new(), reload_with("+ offset", "- offset").unwrap());
    let set = live::Set0 { Params: gpu.uniform(live::Params::new(2.0, 1.0)), values: gpu.storage(&[5.0]) };
    gpu.dispatch(&live::LAYOUT, &edited.shaders()[0], &set);
    assert_eq!(gpu.read(&set.values), [9.0]);
    assert_eq!(edited.files(), [std::path::Path::new(PATH)]);
    reload_with("* scale + offset", "").expect("to use less is no change");

    for (from, to, change) in [
        ("float scale;", "float2 scale;", "`Params::offset` was `float` at byte 4, and is now `float` at byte 8"),
        ("float offset;", "float offset, more;", "`Params::more` is new: `float` at byte 8"),
        ("register(u1)", "register(u2)", "on binding 1 of set 0, and is now"),
        ("(1, 1, 1)", "(8, 1, 1)", "the workgroup size of `main` was [1, 1, 1], and is now [8, 1, 1]"),
        ("* scale", "* (double)scale", "`main` now needs `shaderFloat64`"),
    ] {
        let error = reload_with(from, to).unwrap_err();
        assert!(error.needs_rebuild() && error.to_string().contains(change), "{error}");
    }
    let error = reload_with("+ offset", "+ ofset").unwrap_err();
    assert!(!error.needs_rebuild() && error.to_string().contains("reloaded.comp:9:"), "{error}");
}
