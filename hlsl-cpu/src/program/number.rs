//! Converts between numbers and the bits that a register holds.

use half::f16;

/// The mask of the lowest `bits` bits.
pub(crate) fn ones(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// The value of a signed integer that is `bits` wide.
pub(crate) fn signed(value: u64, bits: u32) -> i64 {
    (value << (64 - bits)) as i64 >> (64 - bits)
}

/// The value of a float that is `bits` wide.
pub(crate) fn float(value: u64, bits: u32) -> f64 {
    match bits {
        16 => f16::from_bits(value as u16).to_f64(),
        32 => f32::from_bits(value as u32) as f64,
        _ => f64::from_bits(value),
    }
}

/// The nearest float that is `bits` wide.
pub(crate) fn from_float(value: f64, bits: u32) -> u64 {
    match bits {
        16 => {
            // `half` ignores the low word, so a sticky bit must keep a value just above a tie from looking like one.
            let sticky = u64::from(value.to_bits() as u32 != 0) << 32;
            f16::from_f64(f64::from_bits(value.to_bits() | sticky)).to_bits().into()
        }
        32 => (value as f32).to_bits() as u64,
        _ => value.to_bits(),
    }
}
