//! Runs each example under Vulkan's validation layer, and looks at its picture.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use hlsl_examples::SIZE;

struct Picture(Vec<u8>);

impl Picture {
    /// The example must succeed and print no message.
    fn of(name: &str, program: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures");
        fs::create_dir_all(&folder).unwrap();
        let mut command = Command::new(program);
        command.current_dir(&folder).env("HLSL_PICTURES", &folder).env("HLSL_VULKAN_VALIDATION", "1");
        let output = command.output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        let file = BufReader::new(File::open(folder.join(name).with_extension("png")).unwrap());
        let mut bytes = vec![0; (SIZE[0] * SIZE[1] * 4) as usize];
        png::Decoder::new(file).read_info().unwrap().next_frame(&mut bytes).unwrap();
        Self(bytes)
    }

    fn at(&self, x: u32, y: u32) -> [u8; 3] {
        std::array::from_fn(|channel| self.0[(y * SIZE[0] + x) as usize * 4 + channel])
    }

    /// How many pixels in these columns pass `test`.
    fn count(&self, columns: std::ops::Range<u32>, test: impl Fn([u8; 3]) -> bool) -> usize {
        columns.flat_map(|x| (0..SIZE[1]).map(move |y| (x, y))).filter(|&(x, y)| test(self.at(x, y))).count()
    }
}

fn is_near(actual: [u8; 3], expected: [f32; 3]) -> bool {
    actual.iter().zip(expected).all(|(&actual, expected)| (f32::from(actual) - expected * 255.0).abs() <= 2.0)
}

#[test]
fn each_torus_shows_its_own_permutation() {
    let picture = Picture::of("mesh", env!("CARGO_BIN_EXE_mesh"));
    assert!(is_near(picture.at(0, 0), [0.1, 0.12, 0.16]));
    let looks = [20, 170, 320, 470].map(|left| {
        let count = |test: fn([u8; 3]) -> bool| picture.count(left..left + 150, test);
        assert!(count(|[red, green, blue]| red > 150 && red > green && green > blue) > 2000, "it is lit, and orange");
        (count(|[red, green, _]| green > 80 && green > red) > 1000, count(|[_, _, blue]| blue > 200) > 20)
    });
    assert_eq!(
        looks,
        [(false, false), (false, true), (true, false), (true, true)],
        "whether each is textured, and glossy"
    );
}

#[test]
fn the_terrain_rises_from_the_water_to_a_snowy_peak() {
    let picture = Picture::of("terrain", env!("CARGO_BIN_EXE_terrain"));
    assert!(is_near(picture.at(0, 0), [0.7, 0.8, 0.95]));
    let water = [0.02f32 * (0.08 + 0.7035), 0.12 * (0.1 + 0.95 * 0.7035), 0.4 * (0.14 + 0.85 * 0.7035)];
    assert!(is_near(picture.at(400, 330), water.map(|linear| linear.powf(1.0 / 2.2))));
    assert!(picture.count(0..SIZE[0], |[red, green, blue]| green > red && green > blue) > 20_000, "grass");
    // Only displaced vertices reach so far above the far edge of the ground.
    assert!(
        picture.at(320, 62).iter().all(|&channel| channel > 100) && !is_near(picture.at(320, 62), [0.7, 0.8, 0.95])
    );
}

#[test]
fn the_reloaded_shader_draws_its_rings() {
    let picture = Picture::of("reload", env!("CARGO_BIN_EXE_reload"));
    for (x, y) in [(320, 180), (0, 0), (400, 100), (639, 359)] {
        let radius = (x as f32 - 320.0).hypot(y as f32 - 180.0) / 12.0;
        assert!(is_near(picture.at(x, y), [0.0, 2.0, 4.0].map(|phase| 0.5 + 0.5 * (radius + phase).cos())));
    }
}

#[cfg(feature = "wgpu")]
#[test]
fn the_particles_wind_into_a_spiral() {
    let picture = Picture::of("particles", env!("CARGO_BIN_EXE_particles"));
    assert_eq!(picture.at(0, 0), [0; 3]);
    assert!(picture.count(0..SIZE[0], |[red, _, blue]| red > 60 && red > blue) > 2000, "the inner ones are orange");
    assert!(picture.count(0..SIZE[0], |[red, _, blue]| blue > 60 && blue > red) > 2000, "the outer ones are blue");
    // Both spokes start in the upper right and the lower left, so only moving brings any to the far upper left.
    let in_upper_left = (60..260).flat_map(|x| (20..150).map(move |y| (x, y)));
    assert!(in_upper_left.filter(|&(x, y)| picture.at(x, y) != [0; 3]).count() > 2000);
}

#[test]
fn the_scene_shows_each_material_and_nothing_that_was_culled() {
    let picture = Picture::of("scene", env!("CARGO_BIN_EXE_scene"));
    let background = [0.1, 0.12, 0.16];
    // The grid of objects reaches into these rows, past the floor.
    assert!((0..SIZE[0]).all(|x| (0..60).all(|y| is_near(picture.at(x, y), background))));
    let count = |test: &dyn Fn([u8; 3]) -> bool| picture.count(0..SIZE[0], test);
    let glow = [1.0f32, 0.75, 0.1].map(|linear| linear.powf(1.0 / 2.2));
    assert!(count(&|pixel| is_near(pixel, glow)) > 10_000, "what glows has exactly its tint");
    assert!(count(&|[red, green, blue]| green / 2 > red && green / 3 * 2 > blue) > 10_000, "green");
    assert!(count(&|pixel| pixel.iter().all(|&channel| channel > 200)) > 30, "highlights");
    // Each of these has both the light and the dark texels of its own texture.
    for (name, middle, channel) in [("stripes", [152, 306], 0), ("checkers", [320, 306], 2)] {
        let row: Vec<_> = (middle[0] - 20..middle[0] + 10).map(|x| picture.at(x, middle[1])[channel]).collect();
        assert!(row.windows(3).any(|near| near[0].abs_diff(near[2]) > 40), "{name}: {row:?}");
    }
}

#[test]
fn the_rays_find_colours_shadows_and_reflections() {
    let picture = Picture::of("rays", env!("CARGO_BIN_EXE_rays"));
    assert!(is_near(picture.at(10, 140), [0.7f32, 0.8, 0.95].map(|linear| linear.powf(1.0 / 2.2))), "the sky");
    let strongest = |x, y| {
        let pixel = picture.at(x, y);
        (0..3).find(|&it| (0..3).all(|other| other == it || pixel[it] / 5 * 4 > pixel[other]))
    };
    assert_eq!([strongest(140, 160), strongest(480, 185)], [Some(0), Some(1)], "each ball has its record's paint");
    let in_mirror = [strongest(270, 143), strongest(364, 160), strongest(320, 100)];
    assert_eq!(in_mirror, [Some(0), Some(1), Some(2)], "the middle ball shows the others and the sky");
    assert!(picture.at(250, 225)[0] < 100 && picture.at(30, 225)[0] > 110, "the floor in shadow, and in the sun");
}

#[cfg(feature = "vulkano")]
#[test]
fn each_card_has_the_painted_rings() {
    let picture = Picture::of("cards", env!("CARGO_BIN_EXE_cards"));
    let (colors, background) = ([[1.0, 0.4, 0.2], [0.2, 0.4, 1.0]], [0.1, 0.12, 0.16]);
    for middle in [112, 320, 528] {
        // A card is 160 pixels wide, and the specialization constant puts five rings on it.
        assert!((0..5).all(|ring| is_near(picture.at(middle + 8 + 16 * ring, 180), colors[ring as usize % 2])));
    }
    assert!(is_near(picture.at(320, 90), background) && !is_near(picture.at(160, 90), background), "one is turned");
}

#[cfg(feature = "wgpu")]
#[test]
fn the_tutorials_listings_paint_a_sunset() {
    for file in [include_str!("../shaders/sunset.comp"), include_str!("../src/bin/sunset.rs")] {
        assert!(include_str!("../../../docs/tutorial.md").contains(file), "the tutorial does not list:\n{file}");
    }
    let picture = Picture::of("sunset", env!("CARGO_BIN_EXE_sunset"));
    assert!(is_near(picture.at(0, 0), [0.1, 0.1, 0.4]), "the sky");
    assert!(is_near(picture.at(320, 180), [1.0, 0.85, 0.4]), "the sun");
    assert!(is_near(picture.at(320, 290), [0.6, 0.51, 0.24]), "its reflection");
}
