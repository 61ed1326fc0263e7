//! The stages beyond vertex, pixel and compute, run on Vulkan.

use hlsl_tests::*;

const LEVELS: [&str; 2] = ["-O3", "-Od"];

/// The 4 by 4 pixels that `color` gives for each column and row.
fn picture(color: impl Fn(usize, usize) -> [f32; 4]) -> Vec<[f32; 4]> {
    (0..16).map(|index| color(index % 4, index / 4)).collect()
}

#[test]
fn a_geometry_shader_appends_from_a_callee_in_each_instance() {
    let stages = ["-T vs_6_0 -E Vertex", "-T gs_6_0 -E Geometry", "-T ps_6_0 -E Pixel"];
    let run =
        Run::draw(include_str!("../shaders/geometry.hlsl"), &stages).vertices(1, vk::PrimitiveTopology::POINT_LIST);
    let color = |x: usize| [0.25, 0.5, 0.75, 1.0].map(|channel| channel * (1 + x / 2) as f32);
    for level in LEVELS {
        assert_close(&run.run_with(level).pixels(), &picture(|x, y| if y < 3 { color(x) } else { [0.0; 4] }));
    }
    let flipped = run.run_with("-fvk-invert-y").pixels();
    assert_close(&flipped, &picture(|x, y| if y > 0 { color(x) } else { [0.0; 4] }));
}

#[test]
fn patch_constants_see_every_control_point() {
    let stages = ["-T vs_6_0 -E Vertex", "-T hs_6_0 -E Hull", "-T ds_6_0 -E Domain", "-T ps_6_0 -E Pixel"];
    let run =
        Run::draw(include_str!("../shaders/tessellation.hlsl"), &stages).vertices(4, vk::PrimitiveTopology::PATCH_LIST);
    for level in LEVELS {
        let pixels = run.run_with(level).pixels();
        // The rasterizer rounds the corners of the small triangles.
        let rounded: Vec<_> = pixels.iter().map(|pixel| pixel.map(|channel| (channel * 64.0).round() / 64.0)).collect();
        assert_close(&rounded, &picture(|x, _| [(x as f32 + 0.5) / 4.0, 10.0, 100.0, 15.0]));
    }
}

#[test]
fn a_mesh_shader_reads_its_payload_and_writes_vertices_in_parts() {
    let stages = ["-T as_6_5 -E Task", "-T ms_6_5 -E Mesh", "-T ps_6_5 -E Pixel"];
    let run = Run::draw(include_str!("../shaders/mesh.hlsl"), &stages);
    let expected = picture(|x, y| {
        let (mesh, is_second_triangle) = (y / 2, x + 2 * (y % 2) >= 3);
        [0.25 + mesh as f32, 7.0, if is_second_triangle { 11.0 } else { 10.0 }, 0.5]
    });
    for level in LEVELS {
        assert_close(&run.run_with(level).pixels(), &expected);
    }
    let flipped: Vec<_> = expected.chunks(4).rev().flatten().copied().collect();
    assert_close(&run.run_with("-fvk-invert-y").pixels(), &flipped);
}

#[test]
fn a_ray_query_commits_what_the_shader_accepts() {
    for level in LEVELS {
        let results: Vec<[f32; 4]> = Scene::query(level, include_str!("../shaders/ray_query.hlsl"), 4);
        assert_close(&results, &[[0.25, 0.5, 2.0, 7.0], [1.0, 0.0, 3.5, 9.0], [-1.0; 4], [-1.0; 4]]);
    }
}

#[test]
fn a_ray_pipeline_runs_all_six_stages() {
    let stages = RayStages {
        generation: "Generate",
        miss: "Miss",
        callable: "Scale",
        triangle: ["HitTriangle", "Filter"],
        procedural: ["HitBox", "Intersect"],
    };
    // The last ray misses, and keeps what the any-hit shader wrote before `IgnoreHit`.
    let expected = [[0.25, 0.5, 20.0, 1.0], [8.0, 2.5, 37.0, 0.0], [5.0, 5.0, 1.0, 0.0], [0.75, 0.125, 1.0, 1.0]];
    for level in LEVELS {
        let results: Vec<[f32; 4]> = Scene::trace(level, include_str!("../shaders/ray_pipeline.hlsl"), &stages, 4);
        assert_close(&results, &expected);
    }
}

#[test]
fn the_stages_of_a_pipeline_make_one_valid_library() {
    let sources = [
        (include_str!("../shaders/geometry.hlsl"), 3),
        (include_str!("../shaders/tessellation.hlsl"), 4),
        (include_str!("../shaders/mesh.hlsl"), 3),
    ];
    for (source, entry_points) in sources {
        for flags in ["", "-Od -fspv-preserve-interface", "-fspv-reflect -fspv-use-vulkan-memory-model"] {
            assert_eq!(compile(&format!("-T lib_6_6 {flags}"), source).count("OpEntryPoint"), entry_points);
        }
    }
}

#[test]
fn an_entry_point_has_one_task_payload() {
    let task = |body: &str| {
        format!(
            "struct A {{ uint x; }}; struct B {{ float y; }}; groupshared A a, other; groupshared B b;
            [shader(\"amplification\")] [numthreads(2, 1, 1)] void main(uint id : SV_GroupID) {{ {body} }}"
        )
    };
    let payloads = |flags, source: &str| compile(flags, source).count("OpEmitMeshTasksEXT");
    let either = |second| task(&format!("if (id) DispatchMesh(1, 1, 1, a); else DispatchMesh(2, 1, 1, {second});"));
    assert_eq!(payloads("-T as_6_6", &either("other")), 2);
    hlsl_tests::expect_error("-T as_6_6", &either("b"), "only one type of payload");
    let mesh = "struct V { float4 at : SV_Position; };
        [shader(\"mesh\")] [numthreads(2, 1, 1)] [outputtopology(\"line\")]
        void draw(in payload A given, out vertices V points[2], out indices uint2 lines[1]) {
            a = given; GroupMemoryBarrierWithGroupSync(); SetMeshOutputCounts(a.x, 0);
        }";
    assert_eq!(payloads("-T lib_6_6", &(task("DispatchMesh(1, 1, 1, a);") + mesh)), 1);
}
