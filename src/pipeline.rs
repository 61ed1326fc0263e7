//! The trait that lets generic code take any generated module.
//!
//! A module cannot implement a trait, so each has a unit struct named `Pipeline` that does. The macro writes only the
//! hidden constants, and everything else follows from those here.

use crate::layout::Layout;
#[cfg(feature = "reload")]
use crate::reload::{Error, Recipe, Reloaded};
use crate::shader::{Requirements, Shader};

/// A generated module, by its `Pipeline`.
///
/// ```
/// hlsl::hlsl!(mod clear, {
///     RWStructuredBuffer<float> values;
///     [numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) { values[id] = 0; }
/// });
///
/// fn groups<P: hlsl::Pipeline>(threads: u32) -> u32 {
///     threads.div_ceil(P::SHADERS[0].workgroup_size.unwrap()[0])
/// }
/// assert_eq!(groups::<clear::Pipeline>(100), 2);
/// ```
pub trait Pipeline: 'static {
    /// The path of the module, which serves as a label or as the key of a cache.
    const NAME: &'static str = Self::PARTS.name;
    /// The module's `LAYOUT`.
    const LAYOUT: Layout = Self::PARTS.layout;
    /// What all of its shaders need of a device.
    const REQUIRES: Requirements<'static> = Self::PARTS.requires;
    /// The entry points of each variant, in the order of `Variant::ALL`. Without permutations there is one variant.
    const VARIANTS: &'static [&'static [Shader<'static>]] = Self::PARTS.variants;
    /// The entry points of the default variant. A header has none.
    const SHADERS: &'static [Shader<'static>] = Self::VARIANTS[0];

    #[doc(hidden)]
    const PARTS: Parts;

    #[cfg(feature = "reload")]
    #[doc(hidden)]
    const RECIPE: Option<Recipe> = None;

    /// Compiles the default variant again, from the files as they are now.
    #[cfg(feature = "reload")]
    fn reload() -> Result<Reloaded, Error> {
        Self::reload_variant(0)
    }

    /// Compiles one of [`Self::VARIANTS`] again. A module with inline HLSL gives the shaders that it was built with.
    #[cfg(feature = "reload")]
    fn reload_variant(index: usize) -> Result<Reloaded, Error> {
        let built = Self::VARIANTS[index];
        Self::RECIPE.map_or_else(|| Ok(Reloaded::unchanged(built, Self::LAYOUT)), |recipe| recipe.reload(index, built))
    }
}

#[doc(hidden)]
pub struct Parts {
    pub name: &'static str,
    pub layout: Layout,
    pub requires: Requirements<'static>,
    pub variants: &'static [&'static [Shader<'static>]],
}
