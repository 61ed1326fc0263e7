//! Mistakes in HLSL, as rustc shows them. `TRYBUILD=overwrite` records new output.

#[test]
fn hlsl_mistakes() {
    trybuild::TestCases::new().compile_fail("tests/hlsl/*.rs");
}
