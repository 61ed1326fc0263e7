//! What attributes, annotations and modifiers say of a variable, field or parameter, with their arguments evaluated.

use crate::base::source::Span;
use crate::gpu::raw::RawDecoration;
use crate::gpu::raw::RawRequirements;
pub(crate) use crate::options::{RegisterClass, RegisterSlot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// The checker evaluates each of these. Whether one suits its variable is for the interface to say.
#[derive(Clone, Debug, Default)]
pub(crate) struct VariableAttributes {
    pub semantic: Option<Semantic>,
    pub interpolation: Interpolation,
    pub precise: bool,
    pub globally_coherent: bool,
    pub register: Option<Spanned<Register>>,
    /// `packoffset`, in bytes.
    pub pack_offset: Option<Spanned<u32>>,
    /// `vk::offset`.
    pub offset: Option<Spanned<u32>>,
    pub binding: Option<Spanned<Binding>>,
    pub counter_binding: Option<Spanned<u32>>,
    pub combined_image_sampler: Option<Span>,
    pub image_format: Option<Spanned<spirv::ImageFormat>>,
    pub input_attachment_index: Option<Spanned<u32>>,
    pub location: Option<Spanned<u32>>,
    /// `vk::index`, for dual-source blending.
    pub blend_index: Option<Spanned<u32>>,
    /// `vk::builtin`.
    pub builtin: Option<Spanned<String>>,
    /// `vk::ext_decorate`.
    pub decorations: Vec<RawDecoration>,
    pub requirements: RawRequirements,
}

/// `TEXCOORD3` is `TEXCOORD` and 3. Names compare without regard to case.
#[derive(Clone, Debug)]
pub(crate) struct Semantic {
    pub name: String,
    pub index: u32,
    /// The whole of it as it was written.
    pub spelling: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interpolation {
    pub linear: bool,
    pub flat: bool,
    pub no_perspective: bool,
    pub centroid: bool,
    pub sample: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Register {
    /// `None` in `register(space1)`.
    pub slot: Option<RegisterSlot>,
    pub space: Option<u32>,
}

/// `vk::binding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    pub binding: u32,
    pub set: Option<u32>,
}
