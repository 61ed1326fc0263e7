//! How messages are shown, and how warnings are switched.

use hlsl_core::{Dump, Severity};
use hlsl_tests::*;

fn rendered(tree: &Tree) -> String {
    tree.dump("", Dump::Ast).into_result().unwrap_err().to_string()
}

#[test]
fn an_error_shows_the_includes_and_macros_that_led_to_it() {
    let tree = Tree::new("a.hlsl", "\n#include \"lib/b.h\"")
        .with("lib/b.h", "#define INNER(x) (x + )\n#define OUTER INNER(1)\nint a = OUTER;");
    let expected = "\
error: expected an expression, found `)`
 --> lib/b.h:3:9
  |
3 | int a = OUTER;
  |         ^^^^^
  |
  = note: included from a.hlsl:2:10
note: in the expansion of the macro `OUTER`
 --> lib/b.h:2:15
  |
2 | #define OUTER INNER(1)
  |               ^^^^^^^^
note: in the expansion of the macro `INNER`
 --> lib/b.h:1:23
  |
1 | #define INNER(x) (x + )
  |                       ^
";
    assert_eq!(rendered(&tree), expected);
}

#[test]
fn places_count_characters_and_follow_line_directives() {
    assert!(rendered(&Tree::new("a.hlsl", "/* größe */ int = 1;")).contains("a.hlsl:1:17"));
    assert!(rendered(&Tree::new("a.hlsl", "int a;\r\nint b;\rint = 1;")).contains("a.hlsl:3:5"));
    assert!(rendered(&Tree::new("a.hlsl", "#line 70 \"gen.fx\"\n\nint = 1;")).contains("gen.fx:71:5"));
}

#[test]
fn only_a_window_of_a_long_line_is_shown() {
    let text = rendered(&Tree::new("a.hlsl", format!("int a = {0}) {0};", "1 + ".repeat(5000))));
    assert!(text.contains("a.hlsl:1:20009") && text.contains("+ ) 1") && text.len() < 1000, "{text}");
}

#[test]
fn errors_stop_at_a_limit() {
    assert_eq!(diagnose("", &"int = 1;\n".repeat(500)).len(), 50);
}

fn severities(flags: &str, tree: &Tree) -> Vec<Severity> {
    tree.dump(flags, Dump::Ast).diagnostics.iter().map(|diagnostic| diagnostic.severity).collect()
}

#[test]
fn flags_set_the_level_of_a_warning() {
    let tree = Tree::new("a.hlsl", "#define A 1\n#define A 1\n#define A 2\n#warning careful");
    assert_eq!(severities("", &tree), [Severity::Warning; 2]);
    assert_eq!(severities("-WX", &tree), [Severity::Error; 2]);
    assert_eq!(severities("-WX -Wno-macro-redefined", &tree), [Severity::Error]);
    assert_eq!(severities("-Werror=macro-redefined", &tree), [Severity::Error, Severity::Warning]);
    assert_eq!(severities("-no-warnings", &tree), []);
    let ignored = Tree::new("a.hlsl", "#pragma pack_matrix(diagonal)");
    assert_eq!(severities("-Gfa", &ignored), [Severity::Warning]);
    assert_eq!(severities("-Wno-vk-ignored-features", &ignored), []);
}

#[test]
fn a_pragma_governs_what_follows_it_across_files() {
    let main = "#include \"h.h\"
        #pragma dxc diagnostic push
        #pragma dxc diagnostic error \"-Weffects-syntax\"
        #include \"h.h\"
        #include \"off.h\"
        float b <>;
        #pragma dxc diagnostic pop
        float c <>;";
    let tree = Tree::new("a.hlsl", main)
        .with("h.h", "float a <>;")
        .with("off.h", "#pragma dxc diagnostic ignored \"-Weffects-syntax\"");
    assert_eq!(severities("", &tree), [Severity::Warning, Severity::Error, Severity::Warning]);
}

#[test]
fn fxc_numbers_silence_warnings_but_never_fail_a_build() {
    let shader = "float2 main(float4 c : COLOR) : SV_Target { return c; }";
    assert!(diagnose("", &format!("#pragma warning(disable : 4000 3206)\n{shader}")).is_empty());
    expect_warning("", &format!("#pragma warning(error : 3206)\n{shader}"), "truncation");
}
