//! How a texel or a vertex attribute is stored.
//!
//! A [`Format`] belongs to no graphics library. The modules for `ash` and `wgpu` convert it to their own.

/// The format of a storage image or a vertex attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Format {
    /// How each component is stored.
    pub component: Component,
    /// How many there are, from 1 to 4.
    pub count: u8,
}

impl Format {
    /// `count` components of one kind.
    pub const fn new(component: Component, count: u8) -> Self {
        Self { component, count }
    }
}

macro_rules! components {
    ($($name:ident: $doc:literal,)*) => {
        /// How one component of a [`Format`] is stored.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Component {
            $(#[doc = $doc] $name,)*
        }
    };
}

components! {
    Unorm8: "A `u8`, read as 0 to 1.",
    Snorm8: "An `i8`, read as -1 to 1.",
    Uint8: "A `u8`.",
    Sint8: "An `i8`.",
    Unorm16: "A `u16`, read as 0 to 1.",
    Snorm16: "An `i16`, read as -1 to 1.",
    Uint16: "A `u16`.",
    Sint16: "An `i16`.",
    Float16: "A 16-bit float.",
    Uint32: "A `u32`.",
    Sint32: "An `i32`.",
    Float32: "An `f32`.",
    Uint64: "A `u64`.",
    Sint64: "An `i64`.",
    Float64: "An `f64`.",
    Unorm10_10_10_2: "Four components in one `u32`, lowest first, each read as 0 to 1.",
    Uint10_10_10_2: "Four integers in one `u32`, lowest first.",
    Float11_11_10: "Three unsigned floats in one `u32`, lowest first.",
}
