//! The source map that a shader carries under the feature `cpu`.

/// It takes no part in comparing shaders.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'a>(pub hlsl_cpu::SourceMap<'a>);

impl Lines<'_> {
    pub const NONE: Self = Self(hlsl_cpu::SourceMap { files: &[], lines: &[], locals: &[] });
}

impl PartialEq for Lines<'_> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Lines<'_> {}

impl core::hash::Hash for Lines<'_> {
    fn hash<H: core::hash::Hasher>(&self, _: &mut H) {}
}
