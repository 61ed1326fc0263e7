//! DXC's flags that set no option: those that are harmless and accepted, and those that are refused by name.
//!
//! Names are written with `-` where DXC also takes `_`.

/// Each asks for what happens anyway, or concerns only Direct3D, DXC's own optimizer or how text is printed.
#[rustfmt::skip]
pub(super) const NO_EFFECT: &[&str] = &[
    // These ask for what happens anyway.
    "-spirv", "-Ges", "-pack-prefix-stable", "-export-shaders-only", "-fspv-use-emulated-heap", "-fspv-reduce-load-size",
    "-fspv-fix-func-call-arguments", "-fvk-allow-rwstructuredbuffer-arrays", "-enable-unbounded-descriptor-tables",
    // These concern Direct3D's code, containers and validator.
    "-Vd", "-Gfa", "-Gfp", "-Gpp", "-Zs", "-Zss", "-Zsb", "-res-may-alias", "-all-resources-bound",
    "-enable-payload-qualifiers", "-disable-payload-qualifiers", "-enable-lifetime-markers", "-disable-lifetime-markers",
    "-flegacy-resource-reservation", "-fnew-inlining-behavior", "-no-legacy-cbuf-layout", "-not-use-legacy-cbuf-load",
    "-Qembed-debug", "-Qsource-in-debug-module", "-Qstrip-priv", "-Qstrip-reflect", "-Qstrip-rootsignature",
    "-Qstrip-reflect-from-dxil", "-Qkeep-reflect-in-dxil",
    // These change how messages and listings look.
    "-nologo", "-verbose", "-Qunused-arguments", "-fdiagnostics-show-option", "-fno-diagnostics-show-option",
    "-fdisable-loc-tracking", "-Cc", "-Lx", "-Ni", "-No",
];

/// The same, for flags that take one value.
#[rustfmt::skip]
pub(super) const NO_EFFECT_WITH_VALUE: &[&str] = &[
    "-default-linkage", "-encoding", "-fdiagnostics-format", "-force-rootsig-ver", "-rootsig-define", "-fspv-max-id",
    "-opt-enable", "-opt-disable", "-validator-version", "-select-validator",
];

/// Each reason, with the flags that are refused for it.
#[rustfmt::skip]
pub(super) const REFUSED: &[(&str, &[&str])] = &[
    ("it steers `spirv-opt`, which this compiler does not run", &["-Oconfig", "-fcgl", "-fspv-print-all"]),
    ("it concerns DXC's own passes; `--dump` shows this compiler's", &[
        "-Odump", "-ast-dump", "-opt-select", "-ftime-report", "-ftime-trace", "-ftime-trace-granularity",
    ]),
    ("it reads or writes a part of a Direct3D container", &[
        "-Fd", "-Frs", "-Fsh", "-dumpbin", "-recompile", "-link", "-getprivate", "-setprivate", "-extractrootsignature",
        "-setrootsignature", "-verifyrootsignature",
    ]),
    ("it belongs to DXC's source rewriter", &[
        "-decl-global-cb", "-extract-entry-uniforms", "-global-extern-by-default", "-keep-user-macro", "-line-directive",
        "-remove-unused-functions", "-remove-unused-globals", "-skip-fn-body", "-skip-static", "-unchanged",
    ]),
    ("a library holds each of its `[shader(\"...\")]` functions, under its own name", &["-exports"]),
    ("`#line` always takes effect", &["-ignore-line-directives"]),
    ("the output is SPIR-V", &["-metal"]),
    ("descriptor heaps are always arrays of descriptors", &["-fspv-use-descriptor-heap"]),
    ("each stage variable takes a location of its own", &["-pack-optimized"]),
];
