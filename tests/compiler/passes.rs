//! Each `passes/NAME.hlsl` has its IR before and after the passes in `NAME.ir`. `UPDATE_SNAPSHOTS=1` rewrites those.

use std::fs;
use std::path::Path;

use hlsl_core::Dump;
use hlsl_tests::*;

#[track_caller]
fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("passes").join(name);
    let source = fs::read_to_string(path.with_extension("hlsl")).unwrap();
    compile("-T cs_6_0", &source);
    let dump = |dump| Tree::new("test.hlsl", &source).dump("-T cs_6_0", dump).into_result().unwrap();
    let actual = format!("// Before\n{}\n// After\n{}", dump(Dump::Lowered), dump(Dump::Ir));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(path.with_extension("ir"), &actual).unwrap();
    }
    let expected = fs::read_to_string(path.with_extension("ir")).unwrap();
    assert!(actual.lines().eq(expected.lines()), "the IR of {name} is now:\n{actual}");
}

macro_rules! snapshots {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

snapshots!(dead_code early_exits exits folding narrow_loads precise resources spill split_locals unroll variables);
