//! The shapes of textures, as types and as values.
//!
//! A type such as [`D2`] is the parameter of a texture in a generated set, so a texture of the wrong shape fails to
//! compile. The [`Dimension`] of the same name describes it at run time.

macro_rules! dimensions {
    ($($name:ident: $doc:literal,)*) => {
        /// The shape of a texture.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Dimension {
            $(#[doc = $doc] $name,)*
        }

        $(
            #[doc = $doc]
            #[derive(Clone, Copy, Debug)]
            pub enum $name {}
        )*
    };
}

dimensions! {
    D1: "`Texture1D`.",
    D1Array: "`Texture1DArray`.",
    D2: "`Texture2D` and `SubpassInput`.",
    D2Array: "`Texture2DArray`.",
    D2Ms: "`Texture2DMS` and `SubpassInputMS`.",
    D2MsArray: "`Texture2DMSArray`.",
    D3: "`Texture3D`.",
    Cube: "`TextureCube`.",
    CubeArray: "`TextureCubeArray`.",
    Buffer: "`Buffer` and `RWBuffer`.",
}
