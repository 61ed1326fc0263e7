//! Checks, compares and prints generated structs and enums.
//!
//! An expression for each field is most of what a struct costs rustc, so the macro describes the usual fields in one
//! string. Each has four ASCII characters: a letter for its kind, how many 32-bit scalars it has, and the low and the
//! high seven bits of its offset. The letter is `f`, `i` or `u` for a scalar or vector, and `m` for a [`Float4x4`]. Any
//! other field has a `?` and no scalars, and generated code handles it itself.

use core::fmt::{self, Debug, Formatter};

use bytemuck::{Pod, bytes_of};

use crate::data::Padding;
use crate::data::matrices::Float4x4;

pub type Formatted = fmt::Result;

/// Fails the build unless `T` has `size` bytes.
///
/// That proves each offset too. A generated struct is `repr(C)`, and has a field for every gap. Once the type of each
/// field has its size, an overlap or hidden padding could only make the whole too large.
pub const fn assert_size<T>(size: usize) {
    assert!(size_of::<T>() == size, "a generated type does not have the shader's size");
}

/// One field of a struct's value.
struct Field<'a> {
    kind: u8,
    scalars: &'a [[u8; 4]],
}

fn described<'a>(value: &'a [u8], fields: &'a str) -> impl Iterator<Item = Field<'a>> {
    fields.as_bytes().as_chunks().0.iter().map(|&[kind, count, low, high]| {
        let offset = usize::from(low) + 128 * usize::from(high);
        Field { kind, scalars: &value[offset..].as_chunks().0[..count.into()] }
    })
}

impl PartialEq for Field<'_> {
    fn eq(&self, other: &Self) -> bool {
        let are_equal_floats = |(a, b): (&_, &_)| f32::from_ne_bytes(*a) == f32::from_ne_bytes(*b);
        match self.kind {
            b'f' | b'm' => self.scalars.iter().zip(other.scalars).all(are_equal_floats),
            _ => self.scalars == other.scalars,
        }
    }
}

impl Debug for Field<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Formatted {
        match (self.kind, self.scalars) {
            (b'm', all) => bytemuck::pod_read_unaligned::<Float4x4>(all.as_flattened()).fmt(f),
            (b'f', &[only]) => f32::from_ne_bytes(only).fmt(f),
            (b'i', &[only]) => i32::from_ne_bytes(only).fmt(f),
            (_, &[only]) => u32::from_ne_bytes(only).fmt(f),
            (kind, lanes) => f.debug_list().entries(lanes.chunks(1).map(|scalars| Field { kind, scalars })).finish(),
        }
    }
}

/// Whether the fields that `fields` describes are equal.
pub fn equal<T: Pod>(a: &T, b: &T, fields: &str) -> bool {
    described(bytes_of(a), fields).eq(described(bytes_of(b), fields))
}

/// Whether every condition holds. A chain of `&&` would nest as deep as the struct is long.
#[inline]
pub fn all(conditions: &[bool]) -> bool {
    !conditions.contains(&false)
}

/// Formats a struct for `Debug`. `names` has a line for its name, and then one for each field's.
pub fn debug<T: Pod>(value: &T, f: &mut Formatter<'_>, names: &str, fields: &str) -> Formatted {
    debug_with(value, f, names, fields, &[])
}

/// Like [`debug`], with the value of each field that has a `?`.
pub fn debug_with<T: Pod>(
    value: &T,
    f: &mut Formatter<'_>,
    names: &str,
    fields: &str,
    others: &[&dyn Debug],
) -> Formatted {
    debug_bytes(bytes_of(value), f, names, fields, others)
}

fn debug_bytes(value: &[u8], f: &mut Formatter<'_>, names: &str, fields: &str, others: &[&dyn Debug]) -> Formatted {
    let (mut names, mut others) = (names.split('\n'), others.iter());
    let mut output = f.debug_struct(names.next().unwrap_or_default());
    for (name, field) in names.zip(described(value, fields)) {
        let other = if field.kind == b'?' { others.next().copied() } else { None };
        output.field(name, other.unwrap_or(&field));
    }
    output.finish()
}

/// Formats an enum for `Debug`: as the first enumerator that has `value`, or else as `Name(value)`.
pub fn debug_enum<T: Debug + PartialEq>(
    f: &mut Formatter<'_>,
    name: &str,
    value: T,
    labels: &[&str],
    values: &[T],
) -> Formatted {
    match values.iter().position(|known| *known == value) {
        Some(index) => f.write_str(labels[index]),
        None => f.debug_tuple(name).field(&value).finish(),
    }
}

/// A generated struct or enum, with a hash of what two modules must agree on.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a struct or set that `hlsl!` made, so it cannot be shared")]
pub trait Signed {
    const SIGNATURE: u64;
}

// As with vectors, a name is cheaper for rustc than a length.
pub type Padding4 = Padding<4>;
pub type Padding8 = Padding<8>;
pub type Padding12 = Padding<12>;
