//! Code that is long, or that grows in the passes, compiles or is refused by a limit. Neither takes long.

use hlsl_tests::*;

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> o;\n{declarations}\n[numthreads(1, 1, 1)] void main() {{ uint x = o[0], y = 0;\n{body}\no[1] = y; }}"
    )
}

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// `spirv-val` takes far longer than the compiler on these, so they go without.
fn words(source: &str) -> usize {
    Tree::new("a.hlsl", source).compile("-T cs_6_0").into_result().unwrap().words.len()
}

/// Forty functions, each of which is `body` with `g` for the one before.
fn doubling(body: &str) -> String {
    let functions =
        repeated(40, |n| format!("uint f{}(uint x) {{ return {}; }}\n", n + 1, body.replace('g', &format!("f{n}"))));
    shader(&format!("uint f0(uint x) {{ return x * x + 1; }}\n{functions}"), "y = f40(x);")
}

#[test]
fn long_code_compiles() {
    assert!(words(&shader("", &format!("y = x{};", " + x".repeat(100_000)))) > 100_000);
    assert!(words(&shader("", &(repeated(20_000, |n| format!("if (x == {n}) y = o[{n}]; else ")) + ";"))) > 100_000);
    let table = format!("static const uint table[] = {{ {} }};", repeated(50_000, |n| format!("{n}, ")));
    assert!(words(&shader(&table, "y = table[x];")) > 100_000);
}

#[test]
fn the_longest_chain_of_calls_is_inlined() {
    let functions = repeated(7900, |n| format!("void f{}(uint x) {{ o[x] += {n}; f{n}(x); }}\n", n + 1));
    assert!(words(&shader(&format!("void f0(uint x) {{}} {functions}"), "f7900(x);")) > 7900);
}

#[test]
fn calls_that_double() {
    assert!(compile("-T cs_6_0", &doubling("g(x) * g(x)")).words.len() < 1000);
    expect_error("-T cs_6_0", &doubling("g(g(x))"), "grows past");
}

#[test]
fn a_struct_that_doubles_is_not_copied() {
    let structs = repeated(22, |n| format!("struct S{} {{ S{n} a, b; }};", n + 1));
    let declarations = format!("struct S0 {{ uint a; }}; {structs} RWStructuredBuffer<S22> all;");
    expect_error(
        "-T cs_6_0",
        &shader(&declarations, "S22 s = all[0]; if (x > 0) s = all[1]; all[2] = s;"),
        "grows past",
    );
}

#[test]
fn many_candidates_compile_or_meet_a_limit() {
    let specializations = repeated(5000, |n| format!("template <> struct S<{n}> {{ static const uint v = {n}; }};"));
    let uses = repeated(5000, |n| format!("y += S<{n}>::v * x;"));
    assert!(words(&shader(&format!("template <int N> struct S; {specializations}"), &uses)) > 5000);
    let overloads = repeated(1000, |n| {
        format!("struct S{n} {{ uint a; }}; template <class T> uint f(S{n} s, T a, T b) {{ return 0; }}")
    });
    let calls = repeated(1000, |n| format!("y += f(x) + f((S{n})x, x, x);"));
    assert!(words(&shader(&format!("{overloads} uint f(uint a) {{ return a; }}"), &calls)) > 1000);
    let overloads = repeated(3000, |n| format!("enum E{n} {{ e{n} }}; uint f(E{n} e, uint a) {{ return a + {n}; }}"));
    assert!(words(&shader(&overloads, &repeated(3000, |n| format!("y ^= f(e{n}, x);")))) > 3000);
    assert!(words(&shader(&overloads, &repeated(3000, |n| format!("y ^= f(e{n}, 0.5 * x);")))) > 3000);
    let overloads = repeated(3000, |n| {
        format!(
            "struct S{n} {{ uint a; }}; StructuredBuffer<S{n}> b{n}; uint f(StructuredBuffer<S{n}> b) {{ return b[0].a; }}"
        )
    });
    assert!(words(&shader(&overloads, &repeated(3000, |n| format!("y ^= f(b{n});")))) > 3000);
    // Nothing but deduction tells these apart.
    let overloads = repeated(1000, |n| format!("template <class T> uint f(S<T, {n}> s) {{ return 0; }}"));
    let declarations = format!("template <class T, int N> struct S; {overloads} uint f(uint a) {{ return a; }}");
    expect_error("-T cs_6_0", &shader(&declarations, &repeated(1000, |_| "y += f(0.5);".into())), "8388608 trials");
    let namespaces = repeated(64, |n| format!("namespace n{n} {{}} using namespace n{n};"));
    expect_error("-T cs_6_0", &shader(&namespaces, ""), "at most 64 namespaces");
}

#[test]
fn a_field_is_taken_from_a_struct_of_resources_without_the_rest() {
    let fields = repeated(3000, |n| format!("Buffer<uint> b{n}; uint k{n};"));
    let uses = repeated(3000, |n| format!("y += all.inner.b{n}[all.inner.k{n}];"));
    assert!(words(&shader(&format!("struct All {{ struct {{ {fields} }} inner; }} all;"), &uses)) > 3000);
}

/// A struct of `count` fields goes through as many functions, each of which changes one.
fn through_functions(count: usize, parameter: &str, call: impl Fn(usize) -> String) -> String {
    let fields = repeated(count, |n| format!("uint m{n};"));
    let functions = repeated(count, |n| {
        format!("S f{n}({parameter} S s, uint x) {{ s.m{n} += s.m{} + x; return s; }}\n", (n + count - 1) % count)
    });
    let body = format!("S s = (S)x; {} y = s.m{} + s.m0;", repeated(count, call), count - 1);
    shader(&format!("struct S {{ {fields} }}; {functions}"), &body)
}

#[test]
fn a_wide_struct_is_not_copied_for_each_function() {
    type Call = fn(usize) -> String;
    let calls: [(&str, Call); 3] = [
        ("in", |n| format!("s = f{n}(s, 1);")),
        ("inout", |n| format!("f{n}(s, 1);")),
        ("in", |n| format!("for (uint i{n} = 0; i{n} < x; i{n}++) if (i{n} == 1) s = f{n}(s, 1);")),
    ];
    for (parameter, call) in calls {
        assert!(words(&through_functions(2000, parameter, call)) < 2000 * 120);
    }
    compile("-T cs_6_0 -wgsl", &through_functions(300, "inout", |n| format!("f{n}(s, 1);")));
    // The first is split into its fields, and the second stays whole.
    for count in [130, 300] {
        let call = |n| format!("{} s = f{n}(s, 1);", if n % 100 == 50 { "[branch] if (x > 1)" } else { "" });
        let run = Run::compute("", &through_functions(count, "in", call));
        run.buffer(0, &[2_u32, 0]).expect(0, &[2, 3 * count as u32 + 7]);
    }
}

#[test]
fn unrolling_runs_out_of_fuel() {
    expect_warning(
        "-T cs_6_0",
        &shader("", "[unroll] for (uint i = 0; i < 2000000000; i++) y += x ^ i;"),
        "stays a loop",
    );
    let nest = repeated(8, |n| format!("[unroll] for (uint i{n} = 0; i{n} < 100; i{n}++) "));
    assert!(words(&shader("", &format!("{nest} y = y * x + 1;"))) < 2_000_000);
}

#[test]
fn the_limits_of_spirv_are_errors() {
    let table = format!("static const uint table[] = {{ {} }};", repeated(70_000, |n| format!("{n}, ")));
    expect_error("-T cs_6_0", &shader(&table, "y = table[x];"), "65535 words");
    let cases = repeated(17_000, |n| format!("case {n}: o[2] = {n}; break;\n"));
    expect_error("-T cs_6_0", &shader("", &format!("switch (x) {{ {cases} }}")), "at most 16383 cases");
    let functions = repeated(1100, |n| format!("void f{}(uint x) {{ if (o[x] > 0) f{n}(x + 1); }}\n", n + 1));
    expect_error(
        "-T cs_6_0",
        &shader(&format!("void f0(uint x) {{ o[x] = 1; }} {functions}"), "f1100(x);"),
        "1023 levels",
    );
}
