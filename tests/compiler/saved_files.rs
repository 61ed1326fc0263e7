//! A shader as people really save it gives the words of a clean one, or a message that names the cause.

use hlsl_tests::*;

const MAIN: &str = "#include \"lib/gain.hlsli\"
// The size.
#define SCALED(x) \\
    ((x) * GAIN)
float4 main(float4 color : COLOR) : SV_Target {
    return SCALED(color) + __LINE__; /* A line. */
}
";

const HEADER: &str = "#ifndef GAIN\n#define GAIN 0.5 // Half.\n#endif\n";

fn tree(main: impl AsRef<[u8]>, header: impl AsRef<[u8]>) -> Tree {
    Tree::new("main.hlsl", main).with("lib/gain.hlsli", header)
}

#[track_caller]
fn assert_clean_words(tree: &Tree, warnings: usize) {
    let output = tree.compile("");
    assert_eq!(output.diagnostics.len(), warnings, "{:?}", output.diagnostics);
    assert_eq!(output.value.unwrap().words, self::tree(MAIN, HEADER).compile("").into_result().unwrap().words);
}

#[track_caller]
fn check(save: impl Fn(&str) -> Vec<u8>) {
    assert_clean_words(&tree(save(MAIN), save(HEADER)), 0);
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_byte_order_mark() {
    check(|text| format!("\u{feff}{text}").into());
}

#[test]
fn windows_and_old_mac_line_endings() {
    check(|text| text.replace('\n', "\r\n").into());
    check(|text| text.replace('\n', "\r").into());
}

#[test]
fn utf_16() {
    check(|text| utf16(&format!("\u{feff}{text}").replace('\n', "\r\n"), u16::to_le_bytes));
    check(|text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes));
}

#[test]
fn latin_1_in_a_comment() {
    check(|text| text.replace("size", "Größe").replace("Half.", "Moitié").chars().map(|letter| letter as u8).collect());
}

#[test]
fn no_last_newline_and_stray_white_space() {
    check(|text| text.trim_end().into());
    check(|text| format!("{}\x0c\x1a", text.replace('\n', " \t\n")).into());
}

#[test]
fn backslashes_in_an_include() {
    check(|text| text.replace("lib/", "lib\\").into());
    check(|text| text.replace("lib/", ".\\\\lib\\\\").into());
}

#[test]
fn an_include_in_another_letter_case() {
    let main = MAIN.replace("lib/gain", "Lib\\GAIN");
    assert_clean_words(&tree(&main, HEADER), 1);
    let error = tree(&main, HEADER).with("lib/Gain.hlsli", HEADER).compile("").into_result().unwrap_err();
    assert!(error.to_string().contains("`lib/Gain.hlsli` or `lib/gain.hlsli`"), "{error}");
}

#[test]
fn what_cannot_be_read_is_named() {
    let cases: [(Vec<u8>, &str); 7] = [
        (MAIN.replace("return ", "return\u{a0}").into(), "non-breaking space"),
        (MAIN.replace("#define ", "#define\u{a0}").into(), "non-breaking space"),
        (MAIN.replacen('"', "\u{201c}", 1).replacen('"', "\u{201d}", 1).into(), "curly quote"),
        (MAIN.replace('+', "\u{2212}").into(), "typographic dash"),
        (MAIN.replace("color)", "co\u{200b}lor)").into(), "zero-width"),
        (utf16(MAIN, u16::to_le_bytes), "UTF-16"),
        (MAIN.replace("gain.", "gian.").into(), "did you mean `lib/gain.hlsli`?"),
    ];
    for (main, words) in cases {
        let error = tree(main, HEADER).compile("").into_result().unwrap_err();
        assert!(error.diagnostics.len() == 1 && error.to_string().contains(words), "{words}: {error}");
    }
}
