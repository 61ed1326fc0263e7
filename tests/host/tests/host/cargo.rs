//! What Cargo is told to watch, and what happens when a project moves.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

shaders::hlsl!(mod moved, file = "shaders/moved.comp");

#[test]
fn a_file_that_is_only_asked_about_is_watched() {
    assert!(moved::reload().unwrap().files().iter().any(|path| path.ends_with("optional.hlsli")));
    let watched = fs::read_to_string(env::current_exe().unwrap().with_extension("d")).unwrap();
    assert!(watched.contains("optional.hlsli"), "{watched}");
}

/// It copies this program and an edited shader to where a moved project would have them, and runs itself there.
#[test]
fn reload_follows_a_project_that_has_moved() {
    const IS_COPY: &str = "HLSL_TEST_IS_COPY";
    if env::var_os(IS_COPY).is_some() {
        assert_ne!(moved::reload().unwrap().shaders(), moved::SHADERS);
        return;
    }
    let (program, root) = (env::current_exe().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let old = root.ancestors().find(|folder| program.starts_with(folder)).unwrap();
    let new = Path::new(env!("CARGO_TARGET_TMPDIR")).join("moved");
    let place = |path: &Path| {
        let moved = new.join(path.strip_prefix(old).unwrap());
        fs::create_dir_all(moved.parent().unwrap()).unwrap();
        moved
    };
    for name in ["Cargo.toml", "shaders/moved.comp", "shaders/optional.hlsli"] {
        let path = root.join(name);
        fs::write(place(&path), fs::read_to_string(&path).unwrap().replace("VALUE 1", "VALUE 2")).unwrap();
    }
    fs::hard_link(&program, place(&program)).unwrap();
    let output = Command::new(place(&program)).arg("reload_follows_a_project").env(IS_COPY, "1").output().unwrap();
    fs::remove_dir_all(new).unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("1 passed"), "{said}");
}
