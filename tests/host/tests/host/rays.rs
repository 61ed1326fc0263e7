//! The groups of ray pipelines, and the types that pass between their shaders.

use hlsl_core::Source;
use shaders::{Record, Region, TableLayout, hlsl};

use crate::try_reflect;

const TYPES: &str =
    "struct Color { float3 rgb; }; struct Shadow { bool lit; }; struct Sphere { float3 normal; uint id; };
    typedef BuiltInTriangleIntersectionAttributes Triangle; RaytracingAccelerationStructure scene;\n";

/// The errors of a pipeline with one file for each item of `shaders`. An item is a name, a stage, and then the entry
/// point's parameters or, after `;`, its body.
fn errors(flags: &str, shaders: &[&str]) -> String {
    let source = |item: &&str| {
        let [name, stage, rest] = item.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{item}") };
        let (parameters, body) = rest.split_once(';').unwrap_or((rest, ""));
        let trace = "#define TRACE(T, flags, hit, stride, miss) { T p; TraceRay(scene, flags, 1, hit, stride, miss, (RayDesc)0, p); }\n";
        Source::text(name, format!("{TYPES}{trace}[shader(\"{stage}\")] void main({parameters}) {{ {body} }}"))
            .label(name)
    };
    let text = try_reflect(flags, &shaders.iter().map(source).collect::<Vec<_>>()).err().unwrap_or_default();
    text.lines().filter_map(|line| line.strip_prefix("error: ")).collect::<Vec<_>>().join("\n")
}

const CAMERA: &str =
    "camera raygeneration ; TRACE(Color, 0, 0, 0, 0) TRACE(Shadow, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER, 0, 0, 1)";
const SKY: &str = "sky miss inout Color p";
const SHADOW: &str = "shadow miss inout Shadow p";
const MESH: &str = "mesh closesthit inout Color p, Triangle a";

#[test]
fn a_receiver_must_fit_some_sender() {
    assert_eq!(errors("", &[CAMERA, SHADOW, SKY, MESH]), "");
    assert_eq!(
        errors("", &[CAMERA, "sky miss inout Sphere p"]),
        "the miss shader `sky` takes a `Sphere`, but is given a `Color`"
    );
    let caller = "camera raygeneration ; Color c; CallShader(0, c);";
    assert_eq!(
        errors("", &[caller, "f callable inout Shadow d"]),
        "the callable shader `f` takes a `Shadow`, but is given a `Color`"
    );
    let reporter = "ball intersection ; ReportHit(1, 0, (Shadow)0);";
    let expected = "the closesthit shader `hit` takes a `Sphere`, but is given a `Shadow`";
    assert_eq!(errors("", &[reporter, "hit closesthit inout Color p, Sphere a"]), expected);
    // Its ray generation shader is in another module.
    assert_eq!(errors("", &["mesh closesthit inout Color p, Triangle a; TRACE(Shadow, 0, 0, 0, 1)", SHADOW]), "");
}

#[test]
fn members_that_have_changed_places_are_noticed() {
    let [camera, sky] = [
        "struct P { float a, b; }; RaytracingAccelerationStructure s; void main() { P p; TraceRay(s, 0, 1, 0, 0, 0, (RayDesc)0, p); }",
        "struct P { float b, a; }; void main(inout P p) {}",
    ];
    let error = try_reflect("", &[Source::text("a.rgen", camera), Source::text("a.rmiss", sky)]).unwrap_err();
    assert!(
        error.contains("takes a `P`, but is given one with other members") && error.contains("a.rgen:1:"),
        "{error}"
    );
}

#[test]
fn in_a_whole_pipeline_constant_indices_are_followed() {
    let whole = |flags: &str, shaders: &[&str]| errors(&format!("--ray-pipeline {flags}"), shaders);
    assert_eq!(whole("", &[CAMERA, SKY, SHADOW, MESH]), "");
    assert!(
        whole("", &[CAMERA, SHADOW, SKY])
            .starts_with("the miss shader `shadow` takes a `Shadow`, but is given a `Color`")
    );
    assert_eq!(whole("", &[CAMERA, SKY]), "this selects miss shader 1, but the pipeline has only 1");

    // A shadow ray skips the closest hit, but not the any-hit shader of the same group.
    let cutout = "cutout anyhit inout Color p, Triangle a";
    let expected = "the anyhit shader `cutout` takes a `Color`, but is given a `Shadow`";
    assert_eq!(whole("--hit-group=g=mesh,cutout", &[CAMERA, SKY, SHADOW, MESH, cutout]), expected);

    let strided = ["camera raygeneration ; TRACE(Color, 0, 0, 2, 0) TRACE(Shadow, 0, 1, 2, 1)", SKY, SHADOW, MESH];
    assert_eq!(whole("--hit-group=a=mesh --hit-group=b= --hit-group=c=mesh --hit-group=d=", &strided), "");
    assert!(
        whole("--hit-group=a=mesh --hit-group=b= --hit-group=c= --hit-group=d=mesh", &strided)
            .contains("is given a `Shadow`")
    );
}

#[test]
fn a_hit_group_is_checked_in_itself() {
    let (ball, round) = ("ball intersection ; ReportHit(1, 0, (Sphere)0);", "round closesthit inout Color p, Sphere a");
    for (group, shaders, expected) in [
        ("round,ball", &[round, ball][..], ""),
        ("mesh,ball", &[MESH, ball], "takes a `BuiltInTriangleIntersectionAttributes`, but is given a `Sphere`"),
        ("round", &[round], "`g` has no intersection shader, so its attributes are two `float`s, not a `Sphere`"),
        (
            "closest_hit,any_hit",
            &[MESH, "cut anyhit inout Shadow p, Triangle a"],
            "`cut` takes a `Shadow`, but is given a `Color`",
        ),
        ("mesh", &[MESH, ball], "the intersection shader `ball` is in no hit group"),
        ("mesh,round", &[MESH, round], "the hit group `g` has two closesthit shaders"),
        ("closest_hit", &[MESH, round], "several shaders have that name"),
        ("sky", &[SKY], "`sky` is a miss shader, so it cannot be in the hit group `g`"),
        ("mush", &[MESH], "no ray shader has that name"),
    ] {
        let errors = errors(&format!("--hit-group=g={group}"), shaders);
        assert!(
            errors.contains(expected) && errors.lines().count() == usize::from(!expected.is_empty()),
            "{group}: {errors}"
        );
    }
}

#[test]
fn groups_are_listed_by_region_and_records_are_aligned() {
    hlsl!(mod rays, hit_groups(plain(hit), unlit(), ball(hit, sphere)), {
        struct Payload { float3 color; };
        struct Material { float4 albedo[3]; };
        [[vk::shader_record_ext]] ConstantBuffer<Material> material;
        [shader("closesthit")] void hit(inout Payload p, BuiltInTriangleIntersectionAttributes a) { p.color = material.albedo[0].rgb; }
        [shader("miss")] void sky(inout Payload p) {}
        [shader("raygeneration")] void first() {}
        [shader("intersection")] void sphere() { ReportHit(1, 0, (BuiltInTriangleIntersectionAttributes)0); }
        [shader("raygeneration")] void second() {}
        [shader("miss")] void shadow(inout Payload p) {}
    });
    let groups: Vec<_> =
        rays::RAY_GROUPS.groups.iter().map(|it| (it.name, it.general, it.closest_hit, it.intersection)).collect();
    let general =
        [("first", 2), ("second", 4), ("sky", 1), ("shadow", 5)].map(|(name, at)| (name, Some(at), None, None));
    let hits = [("plain", None, Some(0), None), ("unlit", None, None, None), ("ball", None, Some(0), Some(3))];
    assert_eq!(groups, [&general[..], &hits].concat());
    assert_eq!((rays::RAY_GROUPS.max_payload_size, rays::RAY_GROUPS.max_attribute_size), (12, 8));
    assert_eq!(
        (rays::shadow::RECORD, rays::hit_groups::BALL),
        (Record::new(Region::Miss, 1), Record::new(Region::Hit, 2))
    );

    let table = TableLayout::new(&rays::RAY_GROUPS, 32, 32, 64);
    let records = [
        rays::second::RECORD,
        rays::sky::RECORD,
        rays::shadow::RECORD,
        rays::hit_groups::PLAIN,
        rays::hit_groups::BALL,
    ];
    assert_eq!((records.map(|record| table.offset(record)), table.size()), ([64, 128, 160, 192, 384], 480));
}
