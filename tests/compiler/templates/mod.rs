//! The rules of templates, as far as constants and messages show them. `language::templates` runs their code.

mod against_cpp;
mod deduction;
mod lookup;
mod messages;
mod specialization;

use hlsl_tests::{compile, expect_error};

const FLAGS: &str = "-T lib_6_6 -fspv-target-env=vulkan1.2";

/// `N<3>` is a type that carries a number, and `CALLS(f(x))` is the number of the type that the call returns.
const PRELUDE: &str = "
    template <int V> struct N { static const int value = V; };
    template <class A, class B> struct Same : N<0> {};
    template <class A> struct Same<A, A> : N<1> {};
    template <bool B, class T = void> struct If {};
    template <class T> struct If<true, T> { using type = T; };
    template <class T> T make();
    #define CALLS(...) __decltype(__VA_ARGS__)::value
";

/// Asserts that `declarations` compile, and that each of `conditions` is then true.
#[track_caller]
fn holds(declarations: &str, conditions: &[&str]) {
    let assertions: String = conditions.iter().map(|it| format!("_Static_assert({it}, \"{it}\");\n")).collect();
    compile(
        FLAGS,
        &format!("{PRELUDE}{declarations}\n{assertions}[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{}}"),
    );
}

/// Asserts that `declarations` get one error, which underlines `marked` and holds `words`. Returns its text.
#[track_caller]
fn fails(declarations: &str, marked: &str, words: &str) -> String {
    let error = expect_error(FLAGS, &format!("{PRELUDE}{declarations}"), words);
    assert_eq!(error.marked, marked, "{}", error.text);
    error.text
}
