//! Shows how time and memory grow with each way in which a shader can be large.

use std::env;
use std::error::Error;
use std::process::{Command, Stdio};
use std::time::Duration;

use hlsl_core::{Options, Source};

use crate::Measurement;

/// The smaller input grows until it takes this long, so that starting up does not count.
const LEAST_MILLISECONDS: f64 = 100.0;

struct Direction {
    name: &'static str,
    /// A compute shader with this many parts.
    source: fn(usize) -> String,
    /// The smaller input stops growing here, so that ten times as many stay within our limits and SPIR-V's.
    most: usize,
}

const DIRECTIONS: &[Direction] = &[
    Direction { name: "functions in the source", source: many_functions, most: 8000 },
    Direction { name: "calls in one function", source: one_long_function, most: 20_000 },
    Direction { name: "resources and types", source: many_resources, most: 4000 },
    Direction { name: "fields and functions", source: one_struct_through_functions, most: 1600 },
    Direction { name: "overloads and calls", source: many_overloads, most: 8000 },
    Direction { name: "locals and branches", source: many_locals, most: 8000 },
    Direction { name: "loops", source: many_loops, most: 8000 },
    Direction { name: "cases of a switch", source: one_long_switch, most: 1600 },
    Direction { name: "nested calls", source: one_chain_of_calls, most: 350 },
    Direction { name: "entry points", source: many_entry_points, most: 4000 },
];

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn shader(declarations: String, body: String) -> String {
    format!(
        "RWStructuredBuffer<float4> data;\n{declarations}[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{ float4 v = data[0];\n{body}data[0] = v; }}"
    )
}

fn many_functions(count: usize) -> String {
    let function = |index| {
        format!(
            "float4 f{index}(float4 v) {{ for (int i = 0; i < {index}; i++) v = sin(v.yzwx) * 2 + i; return v; }}\n"
        )
    };
    shader(repeated(count, function), "v = f1(v);".into())
}

fn one_long_function(count: usize) -> String {
    let step = "float4 advance(float4 v, float k) { if (v.x > k) v = cos(v.wxyz); return v * k + 1; }\n";
    shader(step.into(), repeated(count, |index| format!("v = advance(v, {index}.5);\n")))
}

/// Vulkan allows a module only 65,535 variables, so each buffer has several types of its own.
fn many_resources(count: usize) -> String {
    let buffer = |index| {
        let types =
            repeated(8, |level| format!("struct S{index}_{} {{ S{index}_{level} inner; float2 more; }};", level + 1));
        format!("struct S{index}_0 {{ float4 v; }}; {types} ConstantBuffer<S{index}_8> b{index};\n")
    };
    shader(repeated(count, buffer), repeated(count, |index| format!("v += b{index}{}.v;\n", ".inner".repeat(8))))
}

/// Each function takes the whole struct, changes one field and gives it back.
fn one_struct_through_functions(count: usize) -> String {
    let function = |index| {
        let next = (index + 1) % count;
        format!("S f{index}(S s, float x) {{ if (x > {index}) x = s.m{next}; s.m{index} += x; return s; }}\n")
    };
    let fields = repeated(count, |index| format!("float m{index};\n"));
    let calls = repeated(count, |index| format!("s = f{index}(s, v.x); v.x *= s.m{index};\n"));
    shader(format!("struct S {{ {fields} }};\n{}", repeated(count, function)), format!("S s = (S)v.y;\n{calls}"))
}

fn many_overloads(count: usize) -> String {
    let overload =
        |index| format!("struct S{index} {{ float4 v; }}; float4 f(S{index} s) {{ return s.v * {index}.5; }}\n");
    shader(repeated(count, overload), repeated(count, |index| format!("v += f((S{index})v);\n")))
}

/// All of the locals are alive across all of the branches.
fn many_locals(count: usize) -> String {
    let locals = repeated(count, |index| format!("float4 l{index} = v * {index}.5;\n"));
    let branches = repeated(count, |index| format!("if (v.x > {index}) l{index} = data[{index}];\n"));
    shader(String::new(), locals + &branches + &repeated(count, |index| format!("v += l{index};\n")))
}

fn many_loops(count: usize) -> String {
    let repeat = |index| {
        let i = format!("i{index}");
        format!("for (uint {i} = 0; {i} < v.w; {i}++) {{ if (v.x > {index}) continue; v += data[{i}]; }}\n")
    };
    shader(String::new(), repeated(count, repeat))
}

fn one_long_switch(count: usize) -> String {
    let cases = repeated(count, |index| {
        format!("case {index}: if (v.y > {index}) return; v = v * {index}.5 + data[{index}]; break;\n")
    });
    shader(String::new(), format!("switch (uint(v.x)) {{ {cases} }}\n"))
}

fn one_chain_of_calls(count: usize) -> String {
    let function =
        |index| format!("float4 f{}(float4 v) {{ v = sin(v) * {index}.5; return f{index}(v); }}\n", index + 1);
    shader(format!("float4 f0(float4 v) {{ return v; }}\n{}", repeated(count, function)), format!("v = f{count}(v);"))
}

fn many_entry_points(count: usize) -> String {
    let entry_point = |index| {
        format!(
            "RWBuffer<float> b{index}; [shader(\"compute\")] [numthreads(1, 1, 1)]
            void e{index}(uint i : SV_GroupIndex) {{ b{index}[i] = data[i].x * {index}.5; }}\n"
        )
    };
    shader(repeated(count, entry_point), String::new())
}

/// Compiles one input, and prints the nanoseconds, bytes and words for [`measure_apart`] to read.
pub fn measure_here(name: &str, count: usize) -> Result<(), Box<dyn Error>> {
    let direction = DIRECTIONS.iter().find(|direction| direction.name == name).ok_or("no such direction")?;
    let source = Source::text("growth.hlsl", (direction.source)(count));
    let measurement = Measurement::once(Options::new().flags(["-T", "lib_6_3"])?, &source);
    let Measurement { time, peak_bytes, words } = measurement.ok_or(format!("{count} {name} do not compile"))?;
    println!("{} {peak_bytes} {words}", time.as_nanos());
    Ok(())
}

/// Compiles in a process of its own. A second run in one process would reuse the pages of a small heap but not
/// those of a large one, which the allocator gives back, so only the larger input would pay for its memory.
fn measure_apart(direction: &Direction, count: usize) -> Result<Measurement, Box<dyn Error>> {
    let mut command = Command::new(env::current_exe()?);
    let output = command.args(["--growth", direction.name, &count.to_string()]).stderr(Stdio::inherit()).output()?;
    let numbers: Result<Vec<usize>, _> = String::from_utf8(output.stdout)?.split_whitespace().map(str::parse).collect();
    let [nanoseconds, peak_bytes, words] = numbers?[..] else { return Err("a measurement failed".into()) };
    Ok(Measurement { time: Duration::from_nanos(nanoseconds as u64), peak_bytes, words })
}

/// Measures each direction whose name holds `filter`.
pub fn report(filter: &str) -> Result<(), Box<dyn Error>> {
    for direction in DIRECTIONS.iter().filter(|direction| direction.name.contains(filter)) {
        let measure = |count| Measurement::best(|| measure_apart(direction, count));
        let mut count = 100;
        let mut small = measure(count)?;
        while small.milliseconds() < LEAST_MILLISECONDS && count < direction.most {
            count = direction.most.min((count as f64 * 1.1 * LEAST_MILLISECONDS / small.milliseconds()) as usize);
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
