//! The constants of a generated module.

use shaders::{DescriptorKind as Kind, Stage, Stages, hlsl};

#[test]
fn every_kind_of_resource_is_described_and_typed() {
    hlsl!(mod all, bindings = auto, keep_unused = true, {
        cbuffer Constants : register(b0) { float4 tint; };
        SamplerState plain : register(s0);
        SamplerComparisonState shadow : register(s1);
        AppendStructuredBuffer<float3> list : register(u0);
        RWBuffer<uint> texels_out : register(u1);
        RWTexture3D<int> volume : register(u2);
        TextureCubeArray<uint> cubes[2][3] : register(t0);
        Buffer<float> texels : register(t1);
        ByteAddressBuffer bytes[] : register(t2);
        RaytracingAccelerationStructure scene : register(t3);
        [[vk::binding(200), vk::input_attachment_index(0)]] SubpassInputMS earlier;
        [[vk::binding(201)]] Texture2D paired;
        [[vk::binding(201)]] SamplerState its_sampler;
        float4 main() : SV_Target { return tint; }
    });
    let described: Vec<_> = all::Set0::LAYOUT.iter().map(|it| (it.binding, it.name, it.kind)).collect();
    let expected = [
        (0, "Constants", Kind::UniformBuffer),
        (1, "list.counter", Kind::StorageBuffer),
        (32, "plain", Kind::Sampler),
        (33, "shadow", Kind::Sampler),
        (64, "list", Kind::StorageBuffer),
        (65, "texels_out", Kind::StorageTexelBuffer),
        (66, "volume", Kind::StorageImage),
        (128, "cubes", Kind::SampledImage),
        (129, "texels", Kind::UniformTexelBuffer),
        (130, "bytes", Kind::StorageBuffer),
        (131, "scene", Kind::AccelerationStructure),
        (200, "earlier", Kind::InputAttachment),
        (201, "paired", Kind::CombinedImageSampler),
    ];
    assert_eq!(described, expected);
    assert_eq!((all::Set0::CUBES.count, all::Set0::BYTES.count.get()), (Count::Array(6), 1024));
    assert_eq!(
        (all::Set0::LIST.size, all::Set0::LIST.access, all::Set0::SHADOW.comparison),
        (16, Access::ReadWrite, true)
    );

    use shaders::dimension::{CubeArray, D2Ms, D3};
    use shaders::*;
    let _: all::Set0 = all::Set0 {
        Constants: UniformBuffer::<_, all::Constants>::new(()),
        list_counter: StorageBuffer::<_, i32>::new(()),
        plain: Sampler::new(()),
        shadow: ComparisonSampler::new(()),
        list: StorageBuffer::<_, [Padded<[f32; 3], _>]>::new(()),
        texels_out: StorageTexelBuffer::<_, u32>::new(()),
        volume: StorageTexture::<_, D3, i32>::new(()),
        cubes: [Texture::<_, CubeArray, u32>::new(()); 6],
        texels: TexelBuffer::<_, f32>::new(()),
        bytes: &[StorageBuffer::<_, [u32]>::new(())],
        scene: AccelerationStructure::new(()),
        earlier: InputAttachment::<_, D2Ms, f32>::new(()),
        paired: CombinedTexture::new((), ()),
    };
}

#[test]
fn stage_masks_are_merged() {
    hlsl!(mod lit, entries(vertex = "VS", fragment = "PS"), {
        cbuffer Both : register(b0) { float4 scale; };
        cbuffer Late : register(b0, space2) { float4 tint; };
        struct Push { [[vk::offset(16)]] float depth; };
        [[vk::push_constant]] Push push;
        float4 VS(float4 p : POSITION) : SV_Position { return p * scale; }
        float4 PS() : SV_Target { return tint * scale * push.depth; }
    });
    assert_eq!(lit::Set0::BOTH.stages, Stages::of(&[Stage::Vertex, Stage::Fragment]));
    assert_eq!(lit::Set2::LATE.stages, Stages::of(&[Stage::Fragment]));
    assert_eq!(lit::LAYOUT.sets, [lit::Set0::LAYOUT, &[], lit::Set2::LAYOUT]);
    let range = lit::LAYOUT.push_constants.unwrap();
    assert_eq!((range.offset, range.size, range.stages), (16, 4, Stages::of(&[Stage::Fragment])));
    assert_eq!(lit::PUSH_CONSTANTS.bytes(&lit::Push::new(1.0)), 1f32.to_ne_bytes());
    assert_eq!((lit::VS::STAGE, lit::PS::ENTRY_POINT, lit::SHADERS[1].spirv), (Stage::Vertex, c"PS", lit::PS::SPIRV));
}

#[test]
fn requirements_follow_the_final_module() {
    hlsl!(mod needy, args = "-fvk-use-scalar-layout", {
        RWStructuredBuffer<uint64_t> sums;
        void main(float4 p : SV_Position) { sums[0] = p.x; }
    }, stage = fragment);
    assert_eq!(needy::REQUIRES.vulkan, [1, 0]);
    assert_eq!(needy::REQUIRES.features, ["fragmentStoresAndAtomics", "scalarBlockLayout", "shaderInt64"]);
    assert_eq!(needy::REQUIRES.extensions, [c"VK_EXT_scalar_block_layout"]);
}

#[test]
fn ray_and_mesh_stages_get_their_types() {
    hlsl!(mod rays, bindings = auto, {
        struct Payload { float3 color; };
        struct Material { float3 albedo; };
        [[vk::shader_record_ext]] ConstantBuffer<Material> material;
        RaytracingAccelerationStructure scene : register(t0);
        [shader("raygeneration")] void generate() { Payload p = (Payload)0; TraceRay(scene, 0, 255, 0, 0, 0, (RayDesc)0, p); }
        [shader("closesthit")] void hit(inout Payload p, BuiltInTriangleIntersectionAttributes a) { p.color = material.albedo; }
        [shader("miss")] void miss(inout Payload p) { p.color = 0; }
    });
    assert_eq!(rays::SHADERS.map(|it| it.stage), [Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);
    assert_eq!(size_of::<rays::Material>(), 16);
    assert!(rays::generate::REQUIRES.extensions.contains(&c"VK_KHR_ray_tracing_pipeline"));

    hlsl!(mod meshlets, {
        struct Vertex { float4 clip : SV_Position; float shade : SHADE; };
        [shader("mesh"), outputtopology("triangle"), numthreads(3, 1, 1)]
        void Mesh(uint id : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 faces[1]) {
            SetMeshOutputCounts(3, 1);
            corners[id] = (Vertex)id;
            faces[0] = uint3(0, 1, 2);
        }
        [shader("pixel")] float4 Shade(float shade : SHADE) : SV_Target { return shade; }
    });
    assert_eq!((meshlets::Mesh::WORKGROUP_SIZE, meshlets::Mesh::REQUIRES.features), ([3, 1, 1], &["meshShader"][..]));
}

#[test]
fn permutations_are_keyed_and_equal_modules_stored_once() {
    hlsl!(mod lit, permutations(FOG, LIGHTS = [1, 4], MODEL = [FLAT, "BLINN_PHONG"]), {
        Texture2D haze;
        [shader("vertex")] float4 VS(float4 p : POSITION) : SV_Position { return p; }
        [shader("pixel")] float4 PS() : SV_Target {
            #ifdef FOG
            return haze.Load(0) * LIGHTS;
            #else
            return LIGHTS;
            #endif
        }
    });
    let foggy = lit::Variant { fog: true, lights: lit::Lights::N4, model: lit::Model::BlinnPhong };
    assert_eq!((lit::Variant::ALL.len(), lit::Variant::ALL[foggy.index()]), (8, foggy));
    assert!(std::ptr::eq(lit::VS::spirv(foggy), lit::VS::spirv(lit::Variant::default())));
    assert!(std::ptr::eq(lit::PS::spirv(foggy), lit::PS::spirv(lit::Variant { model: lit::Model::Flat, ..foggy })));
    let module = |variant| hlsl_tests::Module { words: lit::shaders(variant)[1].spirv.to_vec() };
    module(foggy).assert_has("OpImageFetch").assert_has("%float 4");
    module(lit::Variant::default()).assert_lacks("OpImageFetch").assert_has("%float 1");
    assert_eq!(lit::Set0::HAZE.stages, Stages::of(&[Stage::Fragment]));
}
