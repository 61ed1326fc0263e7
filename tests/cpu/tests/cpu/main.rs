//! Tests of the feature `cpu`, as its users write them. The values that it computes are also compared with lavapipe's,
//! by every compute test in `tests/compiler`.

mod dispatches;
mod faults;
mod functions;
mod images;
mod races;

use hlsl::cpu::{Check, Error};

/// Declares a shader with the buffer `o` of `uint`s, in two variants: with `FIXED` at 0 and at 1.
macro_rules! broken_and_fixed {
    ($name:ident, $source:tt) => {
        hlsl::hlsl!(mod $name, permutations(FIXED = [0, 1]), keep_unused = true, args = "-Wno-uninitialized", $source);

        /// Gives the two dispatches, and their buffer of 256 zeroes.
        fn $name() -> ([hlsl::cpu::Dispatch<'static>; 2], hlsl::cpu::Buffer<u32>) {
            let o = hlsl::cpu::Buffer::zeroed(256);
            let variants = <$name::Pipeline as hlsl::Pipeline>::VARIANTS;
            let set = $name::Set0 { o: o.bind() };
            ([0, 1].map(|variant| hlsl::cpu::Dispatch::new(&variants[variant][0]).set(&set)), o)
        }
    };
}
use broken_and_fixed;

/// Asserts the check that found a fault, its message, and some text of the line of each of its places.
#[track_caller]
fn assert_fault(error: &Error, check: Check, message: &str, lines: &[&str]) {
    assert_eq!(
        (error.check, error.message.as_str(), error.places.len()),
        (Some(check), message, lines.len()),
        "{error}"
    );
    for (place, text) in error.places.iter().zip(lines) {
        let source = std::fs::read_to_string(&place.file).unwrap();
        let line = source.lines().nth(place.line as usize - 1).unwrap();
        assert!(line.contains(text), "`{text}` is not in `{line}`\n{error}");
    }
}
