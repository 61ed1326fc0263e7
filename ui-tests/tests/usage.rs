//! Mistakes in the macro's arguments, and between host and shader. `TRYBUILD=overwrite` records new output.

#[test]
fn mistakes_in_use() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/arguments/*.rs");
    cases.compile_fail("tests/bindings/*.rs");
}
