//! Compiles HLSL to SPIR-V while rustc runs.
