//! Serializes the field types of generated structs as the plain values that they stand for.
//!
//! A matrix is an array of its columns, and padding is left out. So saved data does not depend on the layout.

use bytemuck::Pod;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Array, Bool, DeviceAddress, F16, Matrix, Padded};

macro_rules! as_plain {
    ($([$($generics:tt)*] $stored:ty => $plain:ty, $get:expr;)*) => {$(
        impl<$($generics)*> Serialize for $stored where $plain: Serialize {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let get: fn(&Self) -> $plain = $get;
                get(self).serialize(serializer)
            }
        }

        impl<'de, $($generics)*> Deserialize<'de> for $stored where $plain: Deserialize<'de> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$plain>::deserialize(deserializer).map(Self::from)
            }
        }
    )*};
}

as_plain! {
    [] Bool => bool, |it| it.get();
    [] F16 => f32, |it| it.get();
    [T] DeviceAddress<T> => u64, |it| it.get();
    [T: Pod, Room: Pod] Padded<T, Room> => T, |it| **it;
    [T: Pod, const N: usize, const STRIDE: usize, Room: Pod] Array<T, N, STRIDE, Room> => [T; N], Self::to_array;
    [T: Pod, const R: usize, const C: usize, const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize]
        Matrix<T, R, C, ROW_MAJOR, STRIDE, LEN> => [[T; R]; C], Self::columns;
}
