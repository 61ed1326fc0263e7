//! Chooses the format of a storage image.
//!
//! It is the one that the options or `vk::image_format` state, or else the one that DXC infers from the texel's type.
//! A texture that is only read has no format.

use spirv::ImageFormat::{self, *};

use crate::base::diagnostic::Reports;
use crate::base::source::Span;
use crate::front::typed::Global;
use crate::gpu::number::NumberKind;
use crate::gpu::resource::{Access, Dimension};
use crate::language::types::{Scalar, Texture, Types};
use crate::options::Options;

pub(super) fn format(
    texture: Texture,
    declaration: Option<&Global>,
    span: Span,
    types: &Types,
    options: &Options,
    reports: &mut Reports,
) -> ImageFormat {
    let scalar = types.first_scalar(texture.texel).unwrap_or(Scalar::Float);
    if let Some(global) = declaration
        && texture.kind.dimension == Dimension::Subpass
        && types.as_struct(texture.texel).is_some()
    {
        let name = types.name(texture.texel);
        reports.error(global.span, format!("a subpass input holds a scalar or a vector, not the struct `{name}`"));
    }
    match texture.qualifiers.format.or(declaration.and_then(|global| Some(global.attributes.image_format?.value))) {
        _ if texture.kind.access == Access::Read => Unknown,
        Some(stated) => {
            if stated != Unknown && texel_scalar(stated) != texel_scalar(inferred(scalar, 1)) {
                let (holds, texel) = (texel_scalar(stated).name(), types.name(texture.texel));
                let span = declaration.and_then(|global| global.attributes.image_format).map_or(span, |it| it.span);
                reports.error(span, format!("this format holds `{holds}`, but the texels are `{texel}`"));
            }
            stated
        }
        None if options.unknown_image_format => Unknown,
        // wgpu must be told a format, and has none with three components.
        None if !options.target_features().formatless_storage_images => {
            inferred(scalar, types.summary(texture.texel).leaves.next_power_of_two())
        }
        None => inferred(scalar, types.summary(texture.texel).leaves),
    }
}

/// Whether a texel buffer holds the very numbers that the shader reads, so that a storage buffer can stand in for it.
pub(super) fn is_stored_as_read(texture: Texture, types: &Types) -> bool {
    let Some(numeric) = texture.texel.numeric().filter(|it| !it.shape.is_true_matrix()) else { return false };
    let kind = numeric.scalar.kind();
    let whole_words = [NumberKind::F32, NumberKind::I32, NumberKind::U32].contains(&kind);
    let scalar = if kind.is_float() {
        Scalar::Float
    } else if kind.is_signed() {
        Scalar::Int
    } else {
        Scalar::Uint
    };
    whole_words
        && texture.qualifiers.format.is_none_or(|it| it == inferred(scalar, types.summary(texture.texel).leaves))
}

/// The format with this many components of `scalar`, or `Unknown` if there is none.
fn inferred(scalar: Scalar, components: u64) -> ImageFormat {
    let is_narrow = scalar.is_min_precision() || scalar == Scalar::Half || scalar.kind().bits() == 16;
    let [one, two, four] = match scalar.kind() {
        NumberKind::I64 => [R64i, Unknown, Unknown],
        NumberKind::U64 => [R64ui, Unknown, Unknown],
        NumberKind::F64 => [Unknown; 3],
        kind if kind.is_float() && is_narrow => [R16f, Rg16f, Rgba16f],
        kind if kind.is_float() => [R32f, Rg32f, Rgba32f],
        kind if kind.is_signed() && is_narrow => [R16i, Rg16i, Rgba16i],
        kind if kind.is_signed() => [R32i, Rg32i, Rgba32i],
        _ if is_narrow => [R16ui, Rg16ui, Rgba16ui],
        _ => [R32ui, Rg32ui, Rgba32ui],
    };
    match components {
        1 => one,
        2 => two,
        4 => four,
        _ => Unknown,
    }
}

/// The type of scalar that a shader reads from an image of this format.
fn texel_scalar(format: ImageFormat) -> Scalar {
    match format {
        R64i => Scalar::Int64,
        R64ui => Scalar::Uint64,
        Rgba32i | Rgba16i | Rgba8i | R32i | Rg32i | Rg16i | Rg8i | R16i | R8i => Scalar::Int,
        Rgba32ui | Rgba16ui | Rgba8ui | R32ui | Rgb10a2ui | Rg32ui | Rg16ui | Rg8ui | R16ui | R8ui => Scalar::Uint,
        _ => Scalar::Float,
    }
}
