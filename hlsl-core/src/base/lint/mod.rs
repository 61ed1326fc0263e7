//! The kinds of warning, each of which can be switched off or made an error by name.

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
    /// `[unroll]` on a loop that stays a loop.
    Unroll = "unroll",
    UnknownAttributes = "unknown-attributes",
    /// An attribute, binding or initializer that has no effect where it stands.
    IgnoredAttributes = "ignored-attributes",
    /// Techniques, sampler states and annotations.
    EffectsSyntax = "effects-syntax",
    /// Code that glslang accepts and DXC does not, where it can hide a mistake.
    GlslangDialect = "glslang-dialect",
    /// Under `-HV 2018`, a `for` declares again a variable of the scope around it.
    ForRedefinition = "for-redefinition",
    /// A geometry shader's input array is not as long as its primitive.
    InputPrimitive = "input-primitive",
    MacroRedefined = "macro-redefined",
    /// An include whose letter case differs from the file's.
    NonportableIncludePath = "nonportable-include-path",
    /// `#warning`.
    WarningDirective = "#warnings",
    /// `#pragma message`.
    PragmaMessage = "#pragma-messages",
}
