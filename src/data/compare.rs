//! Lets the field types of generated structs take part in `derive(Eq, Hash, PartialOrd, Ord)`.
//!
//! Each compares and hashes as the plain value that it stands for, so padding never counts.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};

use bytemuck::Pod;

use super::{Array, Bool, F16, Matrix, Padding};

macro_rules! as_plain {
    ($([$($generics:tt)*] $stored:ty => $plain:ty, $get:expr;)*) => {$(
        impl<$($generics)*> Eq for $stored where Self: PartialEq, $plain: Eq {}

        impl<$($generics)*> Hash for $stored where $plain: Hash {
            fn hash<H: Hasher>(&self, state: &mut H) {
                let get: fn(&Self) -> $plain = $get;
                get(self).hash(state);
            }
        }

        // The bounds here are weaker than those of `Ord`.
        #[allow(clippy::non_canonical_partial_ord_impl)]
        impl<$($generics)*> PartialOrd for $stored where Self: PartialEq, $plain: PartialOrd {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                let get: fn(&Self) -> $plain = $get;
                get(self).partial_cmp(&get(other))
            }
        }

        impl<$($generics)*> Ord for $stored where Self: PartialEq, $plain: Ord {
            fn cmp(&self, other: &Self) -> Ordering {
                let get: fn(&Self) -> $plain = $get;
                get(self).cmp(&get(other))
            }
        }
    )*};
}

as_plain! {
    [] Bool => bool, |it| it.get();
    [const N: usize] Padding<N> => (), |_| ();
    [T: Pod, const N: usize, const STRIDE: usize, Room: Pod] Array<T, N, STRIDE, Room> => [T; N], Self::to_array;
    [T: Pod, const R: usize, const C: usize, const ROW_MAJOR: bool, const STRIDE: usize, const LEN: usize]
        Matrix<T, R, C, ROW_MAJOR, STRIDE, LEN> => [[T; R]; C], Self::columns;
}

impl PartialOrd for F16 {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.get().partial_cmp(&other.get())
    }
}
