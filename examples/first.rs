//! Compiles a compute shader while rustc runs, and prints what the host now knows of it. It needs no GPU.

hlsl::hlsl!(mod blur, file = "examples/shaders/blur.comp", bindings = auto);

fn main() {
    let [major, minor] = blur::REQUIRES.vulkan;
    println!("examples/shaders/blur.comp is now {} words of SPIR-V for Vulkan {major}.{minor}:", blur::SPIRV.len());
    println!("  {:08x?} ...", &blur::SPIRV[..5]);

    println!(
        "\nIts {:?} shader {:?} has groups of {:?}, and takes:",
        blur::STAGE,
        blur::ENTRY_POINT,
        blur::WORKGROUP_SIZE
    );
    for binding in blur::Set0::LAYOUT {
        println!("  binding {:3}  {:8} {:?}", binding.binding, binding.name, binding.kind);
    }

    let params = blur::Params::new([1, 0], 4.0, [1.0, 0.9, 0.8]);
    println!("\nIts cbuffer is a Rust struct of {} bytes, with the padding in place:", size_of_val(&params));
    println!("  {params:?}");
    println!("  {:08x?}", hlsl::bytemuck::cast_slice::<_, u32>(&[params]));
}
