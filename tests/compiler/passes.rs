//! Shows each pass on its own.
//!
//! `passes/NAME.hlsl` is a shader on which the pass NAME has work to do, with its flags on the first line. `NAME.ir`
//! holds the IR just before and after that pass, or for a check what it reports. `UPDATE_SNAPSHOTS=1` rewrites those
//! files. To give a pass a second shader, name it `NAME.TOPIC.hlsl`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use hlsl_core::Dump;
use hlsl_tests::*;

fn shaders() -> Vec<PathBuf> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("passes")).unwrap();
    files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "hlsl")).collect()
}

fn pass_of(shader: &Path) -> &str {
    shader.file_name().unwrap().to_str().unwrap().split('.').next().unwrap()
}

/// The section of `--dump=passes` in which `pass` first changed the IR, and the section before it.
fn before_and_after(pass: &str, flags: &str, source: &str) -> String {
    compile(flags, source);
    let dump = Tree::new("test.hlsl", source).dump(flags, Dump::Passes).into_result().unwrap();
    let sections: Vec<_> = dump.split("// ").skip(1).map(|section| section.split_once('\n').unwrap()).collect();
    let changed = sections.iter().position(|(heading, _)| heading.ends_with(&format!(", after {pass}")));
    let changed = changed.unwrap_or_else(|| panic!("`{pass}` changes nothing in:\n{source}"));
    format!("// Before\n{}// After\n{}\n", sections[changed - 1].1, sections[changed].1.trim_end())
}

fn reports(flags: &str, source: &str) -> String {
    let text: String = diagnose(flags, source).iter().map(|message| format!("{}\n", message.text)).collect();
    assert!(!text.is_empty(), "nothing is reported in:\n{source}");
    text
}

#[test]
fn each_pass_does_what_its_snapshot_shows() {
    for shader in shaders() {
        let (pass, source) = (pass_of(&shader), fs::read_to_string(&shader).unwrap());
        let flags = source.lines().next().and_then(|line| line.strip_prefix("// flags: ")).expect("a line of flags");
        let actual =
            if pass.starts_with("check_") { reports(flags, &source) } else { before_and_after(pass, flags, &source) };
        let snapshot = shader.with_extension("ir");
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&snapshot, &actual).unwrap();
        }
        let expected = fs::read_to_string(&snapshot).unwrap_or_default();
        assert!(actual.lines().eq(expected.lines()), "{} should now hold:\n{actual}", snapshot.display());
    }
}

#[test]
fn every_pass_has_a_snapshot() {
    let list = include_str!("../../hlsl-core/src/passes/mod.rs");
    let passes: BTreeSet<_> = list.split("pass(\"").skip(1).map(|row| row.split('"').next().unwrap()).collect();
    let shaders = shaders();
    assert_eq!(passes, shaders.iter().map(|shader| pass_of(shader)).collect());
}
