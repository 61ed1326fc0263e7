//! Runs compute shaders and single functions on the CPU, for tests. It needs no GPU and no driver, and it reports
//! races, bad indices and other faults with their lines of HLSL.
//!
//! ```
//! use hlsl::cpu::{Buffer, Dispatch, uniform};
//!
//! hlsl::hlsl!(mod scale, bindings = auto, functions(half_of), {
//!     cbuffer Params : register(b0) { float factor; };
//!     RWStructuredBuffer<float> values : register(u0);
//!
//!     float half_of(float x) { return x / 2; }
//!
//!     [numthreads(64, 1, 1)]
//!     void main(uint id : SV_DispatchThreadID) { values[id] *= half_of(factor); }
//! });
//!
//! # fn main() -> Result<(), hlsl::cpu::Error> {
//! assert_eq!(scale::half_of(3.0), 1.5);
//!
//! let values = Buffer::from(vec![1.0_f32; 256]);
//! let set = scale::Set0 { Params: uniform(scale::Params::new(4.0)), values: values.bind() };
//! Dispatch::new(&scale::SHADER).set(&set).wave_size(64).run([4, 1, 1])?;
//! assert_eq!(values.to_vec(), [2.0; 256]);
//! # Ok(())
//! # }
//! ```
//!
//! The crate `hlsl-cpu` interprets the SPIR-V. This module gives it the generated sets, as the backend [`Cpu`].

mod bindings;
mod buffer;
pub(crate) mod calls;
mod dispatch;
mod image;
mod memory;

pub use hlsl_cpu::{Address, Check, Compare, Error, Filter, Place, Sampler};

pub use self::buffer::{Buffer, uniform};
pub use self::calls::Calls;
pub use self::dispatch::{Dispatch, Output};
pub use self::image::Image;
pub use self::memory::Bytes;

/// The CPU as a [`Backend`](crate::Backend), as in `Set0<Cpu>`.
#[derive(Clone, Copy, Debug)]
pub enum Cpu {}

impl crate::backend::Backend for Cpu {
    type Buffer = Bytes;
    type Image = Image;
    type Sampler = Sampler;
    type TexelBuffer = Image;
    /// Rays cannot be traced. This lets a set that has a scene be filled in for a shader that does not use it.
    type AccelerationStructure = ();
}
