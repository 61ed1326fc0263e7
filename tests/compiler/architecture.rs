//! The listings in `docs/architecture.md` are what the compiler prints for the shader there.

use hlsl_core::Dump;
use hlsl_tests::*;

const PAGE: &str = include_str!("../../docs/architecture.md");

fn listings(language: &str) -> Vec<String> {
    let page = PAGE.replace('\r', "");
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

#[test]
fn the_listings_are_real() {
    let source = &listings("hlsl")[0];
    let dump = |dump| Tree::new("dim.hlsl", source).dump("-T ps_6_0", dump).into_result().unwrap();
    let mut printed = Vec::from([Dump::Preprocessed, Dump::Ast, Dump::Typed, Dump::Lowered, Dump::Ir].map(dump));
    printed.push(hlsl_core::disassemble(&compile("-T ps_6_0", source).words));
    printed.extend(try_compile("-T ps_6_0 -wgsl", source).into_result().unwrap().wgsl);
    assert_eq!(listings("text").len(), printed.len());
    for (listing, printed) in listings("text").iter().zip(printed) {
        assert!(printed.contains(listing), "this listing:\n{listing}\nis not in:\n{printed}");
    }
    let passes = dump(Dump::Passes);
    let changed = passes.lines().filter_map(|line| Some(line.strip_prefix("// ")?.split_once(", after ")?.1));
    let table = PAGE.split("what it does here").nth(1).unwrap().lines().skip(2).take_while(|row| row.starts_with('|'));
    assert!(changed.eq(table.map(|row| row.split('`').nth(1).unwrap())), "{passes}");
}
