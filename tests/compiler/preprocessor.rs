//! Macros, conditionals, includes and pragmas.

use hlsl_core::Dump;
use hlsl_tests::*;

#[track_caller]
fn expanded_in(tree: &Tree, flags: &str) -> String {
    let text = tree.dump(flags, Dump::Preprocessed).into_result().unwrap();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(source: &str, expected: &str) {
    assert_eq!(expanded_in(&Tree::new("a.hlsl", source), ""), expected, "in:\n{source}");
}

#[test]
fn a_macro_is_not_expanded_inside_itself() {
    check("#define a a + b\n#define b a\na b", "a + a a + b");
    check("#define f(x) x + f(x)\nf(f(1))", "1 + f(1) + f(1 + f(1))");
    check("#define id(x) x\n#define n n + 1\nid(id(n))", "n + 1");
    check("#define f(x) x g\n#define g(x) x f\nf(1)(2)(3)", "1 2 3 g");
}

#[test]
fn a_function_like_macro_needs_its_parentheses() {
    check("#define f(x) [x]\nf + f\n(1) f /* */ ()", "f + [1] []");
    check("#define f (x)\nf(1)", "(x)(1)");
    check("#define g f\n#define f(x) [x]\ng((1, 2))", "[(1, 2)]");
    check("#define f(a, b) b a\nf(1,\n#if 0\n2\n#else\n3\n#endif\n)", "3 1");
}

#[test]
fn pasting_and_quoting_take_arguments_as_written() {
    let macros = "#define N 4\n#define cat(a, b) a##b\n#define join(a, b) cat(a, b)\n#define str(x) #x\n";
    check(&format!("{macros}cat(float, N) join(float, N) cat(, N) cat(N, ) cat(,)"), "floatN float4 4 4");
    check(&format!("{macros}cat(<, <=) cat(1, .5f) cat(v, .x)"), "<<= 1.5f v.x");
    check(&format!("{macros}str( N  +\"a\\n\" ) str()"), r#""N +\"a\\n\"" """#);
    check("#define three(a, b, c) x a##b##c\nthree(, , 1) three(1, , 2)", "x 1 x 12");
}

#[test]
fn legacy_expansion_expands_before_pasting() {
    let tree = Tree::new("a.hlsl", "#define SLOT 4\n#define AT(n) register(t##n) #n\nAT(SLOT)");
    assert_eq!(expanded_in(&tree, "-flegacy-macro-expansion"), "register(t4) \"SLOT\"");
}

#[test]
fn variadic_macros() {
    check("#define f(a, ...) g(a, __VA_ARGS__)\nf(1, 2, (3, 4))", "g(1, 2, (3, 4))");
    check("#define f(a, ...) g(a, ## __VA_ARGS__)\nf(1) f(1, 2)", "g(1) g(1, 2)");
    check("#define f(a, ...) g(a __VA_OPT__(,) __VA_ARGS__)\nf(1) f(1, 2)", "g(1) g(1, 2)");
    check("#define f(rest...) #rest\nf(1, 2)", "\"1, 2\"");
}

#[test]
fn conditions_follow_c() {
    let truths = [
        "1 + 2 * 3 == 7 && (1 << 4 | 1) == 0x11 && 010 == 8",
        "-1 < 0 && -1 > 0u && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4",
        "0 ? 1 / 0 : 1 || 1 / 0",
        "defined A && defined(A) && !defined B && B == 0 && HAS_A",
        "true && !false && 'a' == 97",
        "(-9223372036854775807 - 1) / -1 && 18446744073709551615 > 0",
        "__has_include(\"a.hlsl\") && !__has_include(<b/c.h>) && defined(__has_include)",
    ];
    for condition in truths {
        check(&format!("#define A\n#define HAS_A defined(A)\n#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    check("#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#elif 1 / 0\nd\n#else\ne\n#endif", "c");
    check("#if 0\ndon't #bad\n/*\n#endif\n*/ \"/*\"\n#nonsense\n#endif\nx", "x");
}

#[test]
fn lines_join_anywhere() {
    check("#define A 1 + \\\r\n 2\r\nA", "1 + 2");
    check("flo\\\nat x +\\\n= 1\\\n0; // a \\\n b\n\"c\\\nd\"", "float x += 10; \"cd\"");
    check("#define A 1 \\ \t\n 2\nA", "1 2");
    check("/* a\n */ # /* b\n */ define A 1\nA", "1");
}

#[test]
fn predefined_macros_follow_the_options() {
    let tree = Tree::new(
        "a.hlsl",
        "__HLSL_VERSION __SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR __SHADER_TARGET_STAGE __SHADER_STAGE_COMPUTE \
         __spirv__ __SPIRV_MINOR_VERSION__ __HLSL_ENABLE_16_BIT A F(2)",
    );
    let flags = "-T cs_6_2 -HV 2018 -fspv-target-env=vulkan1.2 -enable-16bit-types -DA -DF(x)=x*x";
    assert_eq!(expanded_in(&tree, flags), "2018 6 2 5 5 1 5 1 1 2 *2");
    check("__has_feature(hlsl_vk_buffer_pointer) __has_feature(other) __has_attribute(a)", "1 0 0");
    check("#define L __LINE__\nL __COUNTER__ __COUNTER__\n#line 40 \"b.fx\"\n__FILE__\nL", "2 0 1 \"b.fx\" 41");
}

#[test]
fn the_include_level_counts_open_files() {
    let tree = Tree::new("a.hlsl", "#include \"b.h\"\n__INCLUDE_LEVEL__")
        .with("b.h", "#if __INCLUDE_LEVEL__ == 1\nincluded\n#endif");
    assert_eq!(expanded_in(&tree, ""), "included 0");
}

#[test]
fn includes_are_sought_beside_the_includers_and_then_in_the_folders() {
    let tree = Tree::new("src/a.hlsl", "#include \"lib/b.h\"\n#define NAME(x) #x\n#include NAME(c.h)\n#include <c.h>")
        .with("src/lib/b.h", "#include \"c.h\"\n#include \"d.h\"\n#include \"e.h\"")
        .with("src/lib/c.h", "beside")
        .with("src/c.h", "main")
        .with("src/d.h", "stack")
        .with("inc/c.h", "angled")
        .with("inc/e.h", "folder");
    assert_eq!(expanded_in(&tree, "-I inc"), "beside stack folder main angled");
}

#[test]
fn include_next_goes_on_from_the_folder_of_its_header() {
    let tree = Tree::new("a.hlsl", "#include <c.h>")
        .with("first/c.h", "one\n#include_next <c.h>")
        .with("second/c.h", "two\n#include_next \"c.h\"")
        .with("third/c.h", "three");
    assert_eq!(expanded_in(&tree, "-I first -I second -I third"), "one two three");
}

#[test]
fn a_header_is_read_again_unless_it_is_guarded() {
    let twice = |header: &str| {
        let main = "#include \"h.h\"\n#include \"./x/../h.h\"\n#undef G\n#include \"h.h\"";
        expanded_in(&Tree::new("a.hlsl", main).with("h.h", header), "")
    };
    assert_eq!(twice("x"), "x x x");
    assert_eq!(twice("#pragma once\nx"), "x");
    assert_eq!(twice("_Pragma(\"once\") x"), "x");
    assert_eq!(twice("#ifndef G\n#define G\nx\n#endif"), "x x");
    assert_eq!(twice("#ifndef G\n#define G\nx\n#else\ny\n#endif"), "x y x");
    assert_eq!(twice("#ifndef G\n#define G\nx\n#endif\ny"), "x y y x y");
}

#[test]
fn printed_text_reads_back_as_the_same_tokens() {
    check("#define M -\n#define E\n-M x>>1 +E+", "- - x>>1 + +");
    check("a\n#pragma pack_matrix(row_major)\nb", "a #pragma pack_matrix(row_major) b");
    check("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1");
}

#[test]
fn mistakes_are_named_where_they_stand() {
    let cases = [
        ("#error no  way", "#error no way", "#error no  way"),
        ("#inclde \"a\"", "did you mean `include`?", "#inclde"),
        ("#version 450", "GLSL", "#version"),
        ("#if 1\n", "no `#endif`", "#if"),
        ("#else", "no `#if`", "#else"),
        ("#if 1\n#else\n#else\n#endif", "only `#endif`", "else"),
        ("#if 1 +\n#endif", "expected a value", "+"),
        ("#if 2 / 0\n#endif", "divides by zero", "/"),
        ("#if 1.5\n#endif", "only integers", "1.5"),
        ("#if F(1)\n#endif", "not a macro that takes arguments", "F"),
        ("#define f(a, a)", "two parameters", "a"),
        ("#define f(a) #b", "`#` must be followed", "#"),
        ("#define f(a) a\nf(1, 2)", "takes 1 argument, but is given 2", "f(1, 2)"),
        ("#define f(a) a\nf(1", "no closing `)`", "f"),
        ("/* open", "no closing `*/`", "/*"),
        ("x = \"open\n;", "not closed", "\"open"),
    ];
    for (source, words, marked) in cases {
        assert_eq!(expect_error("", source, words).marked, marked, "{source}");
    }
}
