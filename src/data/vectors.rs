//! Short names for the arrays that hold vectors of 32-bit scalars.
//!
//! Generated code uses them because rustc checks the length of each array that is written out as a constant of its own.

macro_rules! aliases {
    ($($name:ident: $scalar:ty, $length:literal;)*) => {$(
        #[doc = concat!("`[", stringify!($scalar), "; ", $length, "]`.")]
        pub type $name = [$scalar; $length];
    )*};
}

aliases! {
    Float2: f32, 2;
    Float3: f32, 3;
    Float4: f32, 4;
    Int2: i32, 2;
    Int3: i32, 3;
    Int4: i32, 4;
    Uint2: u32, 2;
    Uint3: u32, 3;
    Uint4: u32, 4;
}
