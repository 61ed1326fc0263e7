//! The macro behind the `hlsl-rs` crate.

/// Use `hlsl::hlsl!`, which calls this.
#[proc_macro]
pub fn compile(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    input
}
