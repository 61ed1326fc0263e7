//! Converts between the bytes of a texel and its four channels.

use crate::input::{Encoding, Format};
use crate::program::number::{float, from_float, ones, signed};
use crate::program::{Scalar, ScalarKind};

/// Each channel is the bits of an `f64`, or those of an `i64` or `u64` if the format holds integers.
pub(super) type Texel = [u64; 4];

pub(super) fn holds_integers(format: &Format) -> bool {
    matches!(format.encoding, Encoding::Uint | Encoding::Sint)
}

/// The field of `bits` bits that starts at bit `start`. Only a field within the first word may be unaligned.
fn field(bytes: &[u8], start: u32, bits: u32) -> u64 {
    let (mut value, mut index) = (0, (start + bits).div_ceil(8));
    while index > start / 8 {
        index -= 1;
        value = value << 8 | bytes[index as usize] as u64;
    }
    value >> (start % 8) & ones(bits)
}

/// What an absent channel reads as.
fn absent(format: &Format) -> Texel {
    [0, 0, 0, if holds_integers(format) { 1 } else { 1f64.to_bits() }]
}

/// What a texel outside its image reads as: one whose bits are all zero.
pub(super) fn zero(format: &Format) -> Texel {
    decode(format, &[0; 32])
}

pub(super) fn decode(format: &Format, bytes: &[u8]) -> Texel {
    let (mut texel, mut channel, mut start) = (absent(format), 0, 0);
    while channel < 4 && format.bits[channel] != 0 {
        let bits = format.bits[channel];
        let value = field(bytes, start, bits);
        texel[channel] = match format.encoding {
            Encoding::Uint => value,
            Encoding::Sint => signed(value, bits) as u64,
            Encoding::Unorm => (value as f64 / ones(bits) as f64).to_bits(),
            Encoding::Snorm => (signed(value, bits) as f64 / ones(bits - 1) as f64).max(-1.0).to_bits(),
            // A small float is a half without its sign and its lowest bits.
            Encoding::Float if bits < 16 => float(value << (15 - bits), 16).to_bits(),
            Encoding::Float => float(value, bits).to_bits(),
        };
        (channel, start) = (channel + 1, start + bits);
    }
    texel
}

/// The first bytes of the result are the texel's.
pub(super) fn encode(format: &Format, texel: Texel) -> [u8; 32] {
    let (mut bytes, mut channel, mut start) = ([0; 32], 0, 0);
    while channel < 4 && format.bits[channel] != 0 {
        let (bits, value) = (format.bits[channel], f64::from_bits(texel[channel]));
        let field = match format.encoding {
            Encoding::Uint => texel[channel].min(ones(bits)),
            Encoding::Sint => (texel[channel] as i64).clamp(!ones(bits - 1) as i64, ones(bits - 1) as i64) as u64,
            Encoding::Unorm => (value.clamp(0.0, 1.0) * ones(bits) as f64).round_ties_even() as u64,
            Encoding::Snorm => (value.clamp(-1.0, 1.0) * ones(bits - 1) as f64).round_ties_even() as i64 as u64,
            Encoding::Float if bits < 16 && value < 0.0 => 0,
            Encoding::Float if bits < 16 => from_float(value, 16) >> (15 - bits),
            Encoding::Float => from_float(value, bits),
        };
        let (mut rest, mut index) = ((field & ones(bits)) << (start % 8), start as usize / 8);
        while rest != 0 {
            bytes[index] |= rest as u8;
            (rest, index) = (rest >> 8, index + 1);
        }
        (channel, start) = (channel + 1, start + bits);
    }
    bytes
}

/// A channel as a register holds it.
pub(super) fn to_register(channel: u64, scalar: Scalar) -> u64 {
    match scalar.kind {
        ScalarKind::Float => from_float(f64::from_bits(channel), scalar.bits),
        _ => channel & ones(scalar.bits),
    }
}

/// An integer has the sign of the format that it goes to.
pub(super) fn from_register(bits: u64, scalar: Scalar, format: &Format) -> u64 {
    match (scalar.kind, format.encoding) {
        (ScalarKind::Float, _) => float(bits, scalar.bits).to_bits(),
        (_, Encoding::Sint) => signed(bits, scalar.bits) as u64,
        _ => bits,
    }
}
