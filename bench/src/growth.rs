//! Shows how time and memory grow with the source, with one function, and with the resources and types.

use std::error::Error;

use hlsl_core::{Options, Source};

use crate::Measurement;

/// The smaller input takes at least this long, so that starting up does not count.
const LEAST_MILLISECONDS: f64 = 100.0;

struct Direction {
    name: &'static str,
    /// A compute shader with this many parts.
    source: fn(usize) -> String,
}

const DIRECTIONS: &[Direction] = &[
    Direction { name: "functions in the source", source: many_functions },
    Direction { name: "calls in one function", source: one_long_function },
    Direction { name: "resources and types", source: many_resources },
];

fn shader(declarations: String, body: String) -> String {
    format!(
        "RWStructuredBuffer<float4> data;\n{declarations}[numthreads(1, 1, 1)] void main() {{ float4 v = data[0];\n{body}data[0] = v; }}"
    )
}

fn many_functions(count: usize) -> String {
    let function = |index| {
        format!(
            "float4 f{index}(float4 v) {{ for (int i = 0; i < {index}; i++) v = sin(v.yzwx) * 2 + i; return v; }}\n"
        )
    };
    shader((0..count).map(function).collect(), "v = f1(v);".into())
}

fn one_long_function(count: usize) -> String {
    let step = "float4 advance(float4 v, float k) { if (v.x > k) v = cos(v.wxyz); return v * k + 1; }\n";
    shader(step.into(), (0..count).map(|index| format!("v = advance(v, {index}.5);\n")).collect())
}

/// Vulkan allows a module only 65,535 variables, so each buffer has several types of its own.
fn many_resources(count: usize) -> String {
    let buffer = |index| {
        let types: String = (0..8)
            .map(|level| format!("struct S{index}_{} {{ S{index}_{level} inner; float2 more; }};", level + 1))
            .collect();
        format!("struct S{index}_0 {{ float4 v; }}; {types} ConstantBuffer<S{index}_8> b{index};\n")
    };
    shader(
        (0..count).map(buffer).collect(),
        (0..count).map(|index| format!("v += b{index}{}.v;\n", ".inner".repeat(8))).collect(),
    )
}

pub fn report() -> Result<(), Box<dyn Error>> {
    let options = Options::new();
    for direction in DIRECTIONS {
        let measure = |count| {
            let source = Source::text("growth.comp", (direction.source)(count));
            Measurement::of(&options, &source).ok_or(format!("{count} {} do not compile", direction.name))
        };
        let mut count = 100;
        let mut small = measure(count)?;
        while small.milliseconds() < LEAST_MILLISECONDS {
            count = (count as f64 * 1.1 * LEAST_MILLISECONDS / small.milliseconds()) as usize;
            small = measure(count)?;
        }
        let large = measure(10 * count)?;
        println!(
            "{count:6} {:24} {:6.0} ms {:6.1} MB; ten times as many take {:4.1} times the time and {:4.1} times the memory",
            direction.name,
            small.milliseconds(),
            small.megabytes(),
            large.milliseconds() / small.milliseconds(),
            large.megabytes() / small.megabytes(),
        );
    }
    Ok(())
}
