//! The usual names of the kinds of resource, for lookup, messages and the names inside a module.

use super::resource::{Access, BufferKind, Dimension, TextureKind};

pub(crate) const TEXTURE_NAMES: &[(&str, Dimension, bool, bool)] = &[
    // Name, dimension, arrayed, multisampled.
    ("Texture2D", Dimension::D2, false, false),
    ("Texture2DArray", Dimension::D2, true, false),
    ("Texture2DMS", Dimension::D2, false, true),
    ("Texture2DMSArray", Dimension::D2, true, true),
    ("Texture1D", Dimension::D1, false, false),
    ("Texture1DArray", Dimension::D1, true, false),
    ("Texture3D", Dimension::D3, false, false),
    ("TextureCube", Dimension::Cube, false, false),
    ("TextureCubeArray", Dimension::Cube, true, false),
    ("Buffer", Dimension::Buffer, false, false),
];

impl Access {
    /// What stands before the name of a resource with this access.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Read => "",
            Self::ReadWrite => "RW",
            Self::RasterizerOrdered => "RasterizerOrdered",
        }
    }
}

impl TextureKind {
    pub fn name(self) -> String {
        let row =
            TEXTURE_NAMES.iter().find(|row| (row.1, row.2, row.3) == (self.dimension, self.arrayed, self.multisampled));
        match row {
            Some((name, ..)) if self.combined => format!("vk::Sampled{name}"),
            Some((name, ..)) => format!("{}{name}", self.access.prefix()),
            None => format!("SubpassInput{}", if self.multisampled { "MS" } else { "" }),
        }
    }
}

impl BufferKind {
    pub fn name(self) -> String {
        match self {
            Self::Constant => "ConstantBuffer".into(),
            Self::Texture => "TextureBuffer".into(),
            Self::Structured(access) => format!("{}StructuredBuffer", access.prefix()),
            Self::Append => "AppendStructuredBuffer".into(),
            Self::Consume => "ConsumeStructuredBuffer".into(),
            Self::ByteAddress(access) => format!("{}ByteAddressBuffer", access.prefix()),
        }
    }
}
