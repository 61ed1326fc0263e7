//! Generates the constant that describes one binding of a set, such as `Set0::ALBEDO`.
//!
//! A reflected descriptor goes in, and a constant expression of type `hlsl::Binding` comes out. That is one call,
//! inside a further one for each thing that only some bindings have.

use std::collections::BTreeSet;

use hlsl_core::reflect::{Access, Contents, Count, Descriptor, DescriptorKind, Dimension, Image, Scalar};

use super::code::{self, Code, list, optional, string};
use super::formats::Format;
use super::signature::Signatures;

// The flags of the facade's `binding`, which lie above the usage.
const WRITE_ONLY: u32 = 0x8;
const READ_WRITE: u32 = 0x10;
const ONE_VALUE: u32 = 0x20;
const COMPARISON: u32 = 0x40;
const UNFILTERED: u32 = 0x80;
const ATOMIC: u32 = 0x100;

/// The name of an image's shape in `hlsl::dimension`, such as `D2Array`.
pub(super) fn dimension(image: &Image) -> String {
    let has_samples = image.multisampled && image.dimension == Dimension::D2;
    format!("{:?}{}{}", image.dimension, if has_samples { "Ms" } else { "" }, if image.arrayed { "Array" } else { "" })
}

pub(super) fn binding(signatures: &Signatures, descriptor: &Descriptor) -> Code {
    let Descriptor { set, binding, kind, resources, .. } = descriptor;
    let (first, stages, flags) = (&resources[0], code::users(&descriptor.stages), flags(descriptor));
    let (name, signature) = (string(&first.name), signatures.resource(first));
    let contents = (!first.is_heap).then_some(&first.contents);
    let size = match contents {
        Some(Contents::Single(data)) => data.size,
        Some(Contents::Elements { stride, .. }) => *stride,
        _ => 0,
    };
    let place = format!("{name}, {set}, {binding}, __hlsl::DescriptorKind::{kind:?}");
    let mut code = format!("__hlsl::binding({place}, {stages}, {signature}, {size}, {flags})");
    match descriptor.count {
        Count::One => {}
        Count::Array(length) => code = format!("__hlsl::with_length({code}, {length})"),
        _ => code = format!("__hlsl::unbounded({code})"),
    }
    if let Some(Contents::Image(image)) = contents {
        let (dimension, texel) = (dimension(image), if image.is_depth { "Depth" } else { texel(image.texel) });
        let format =
            image.format.as_ref().map(|it| format!("__hlsl::Format::new({})", Format::of_image(it).arguments()));
        let format = optional(format);
        code = format!("__hlsl::with_image({code}, __hlsl::Dimension::{dimension}, __hlsl::Texel::{texel}, {format})");
    }
    if resources.len() > 1 {
        let aliases = list(resources[1..].iter().map(|it| signatures.resource(it).to_string()));
        code = format!("__hlsl::with_aliases({code}, &[{aliases}])");
    }
    if *kind == DescriptorKind::Mutable {
        let kinds: BTreeSet<_> = resources.iter().map(|it| format!("__hlsl::DescriptorKind::{:?}", it.kind)).collect();
        code = format!("__hlsl::with_mutable_kinds({code}, &[{}])", list(kinds));
    }
    code
}

fn flags(descriptor: &Descriptor) -> u32 {
    let (first, resources) = (&descriptor.resources[0], &descriptor.resources);
    let access = match first.access {
        Access::Read => 0,
        Access::Write => WRITE_ONLY,
        _ => READ_WRITE,
    };
    let flag = |flag, is_set| if is_set { flag } else { 0 };
    let of_contents = match &first.contents {
        Contents::Single(_) => flag(ONE_VALUE, !first.is_heap),
        Contents::Image(image) => flag(UNFILTERED, !image.is_sampled && !first.is_heap) | flag(ATOMIC, image.is_atomic),
        Contents::Sampler { filtering, .. } => flag(UNFILTERED, !filtering),
        _ => 0,
    };
    let compares = resources.iter().any(|it| matches!(it.contents, Contents::Sampler { comparison: true, .. }));
    usage_bits(descriptor) | access | of_contents | flag(COMPARISON, compares)
}

/// The usage as the facade unpacks it.
pub(super) fn usage_bits(Descriptor { usage, .. }: &Descriptor) -> u32 {
    u32::from(usage.reads) | u32::from(usage.writes) << 1 | u32::from(usage.atomics) << 2
}

/// The name in `hlsl::Texel` for texels of this type.
pub(super) fn texel(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I16 | Scalar::I32 | Scalar::I64 => "Sint",
        Scalar::Bool | Scalar::U16 | Scalar::U32 | Scalar::U64 => "Uint",
        _ => "Float",
    }
}
