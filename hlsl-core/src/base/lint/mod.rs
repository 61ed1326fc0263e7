//! The kinds of warning, which are called lints.
//!
//! Each lint has a name, by which a flag or a pragma can silence it or make it an error. To add one, add a row to
//! `lints!` below and pass it to `Reports::warn`.

mod levels;

pub(crate) use levels::{Level, LintLevels, PragmaLevels, WarningLevel, Warnings};

macro_rules! lints {
    ($($(#[$doc:meta])* $lint:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Lint {
            $($(#[$doc])* $lint,)*
        }

        impl Lint {
            pub const ALL: &[Lint] = &[$(Lint::$lint),*];

            /// The name in `-Wno-NAME`: DXC's, where it has the same warning.
            pub fn name(self) -> &'static str {
                match self {
                    $(Lint::$lint => $name,)*
                }
            }
        }
    };
}

lints! {
    /// A vector or matrix silently loses components.
    Conversion = "conversion",
    /// A variable is read before any write.
    Uninitialized = "uninitialized",
    /// An `out` parameter is never written.
    ParameterUsage = "parameter-usage",
    /// A loop has `[unroll]`, but could not be unrolled.
    Unroll = "unroll",
    /// A function has `[noinline]`, but had to be inlined.
    Noinline = "noinline",
    /// An attribute has a name that the compiler does not know.
    UnknownAttributes = "unknown-attributes",
    /// An attribute, binding or initializer has no effect where it stands.
    IgnoredAttributes = "ignored-attributes",
    /// The source has the techniques, sampler states or annotations of an effect file.
    EffectsSyntax = "effects-syntax",
    /// The code is accepted by glslang but not by DXC, and may hide a mistake.
    GlslangDialect = "glslang-dialect",
    /// Under `-HV 2018`, a `for` redeclares a variable of the scope around it.
    ForRedefinition = "for-redefinition",
    /// A geometry shader's input array is not as long as its primitive.
    InputPrimitive = "input-primitive",
    /// An entry point has a `[WaveSize]`, which only the host can enforce.
    WaveSize = "wave-size",
    /// A function can end without returning a value. It is an error unless a flag lowers it.
    ReturnType = "return-type",
    /// A backslash draws a line of code into a `//` comment.
    Comment = "comment",
    /// The format that was inferred for a storage image cannot be the one that is meant.
    ImageFormat = "image-format",
    /// WGSL or wgpu cannot do quite what the shader asks, or only outside a browser.
    Portability = "portability",
    /// A macro is defined a second time, differently.
    MacroRedefined = "macro-redefined",
    /// The letter case of an include differs from that of the file.
    NonportableIncludePath = "nonportable-include-path",
    /// The source has a `#warning`.
    WarningDirective = "#warnings",
    /// The source has a `#pragma message`.
    PragmaMessage = "#pragma-messages",
}
