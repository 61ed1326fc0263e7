//! `hlslc` as a build system runs it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const SHADER: &str = "// Linear light.\ncbuffer Tint : register(b2) { float3 tint; };\n\
    float4 main(float4 color : COLOR) : SV_Target { return float4(tint, GAIN) * color; }";

/// A new folder that holds `tint.frag`.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hlslc").join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("tint.frag"), SHADER).unwrap();
    folder
}

fn hlslc(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_hlslc")).current_dir(folder).args(arguments.split_whitespace()).output().unwrap()
}

fn printed(folder: &Path, arguments: &str) -> String {
    let output = hlslc(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn it_writes_each_form_of_the_module() {
    let folder = folder("forms");
    assert_eq!(printed(&folder, "-spirv /T ps_6_0 -Emain -D GAIN=2 tint.frag -Fo a.spv -Fca.txt -Fh a.h -Vn tint"), "");
    assert_eq!(fs::read(folder.join("a.spv")).unwrap()[..4], [3, 2, 0x23, 7]);
    assert!(
        fs::read_to_string(folder.join("a.h")).unwrap().starts_with("const unsigned char tint[] = {\n 0x03, 0x02,")
    );
    let listing = fs::read_to_string(folder.join("a.txt")).unwrap();
    assert!(listing.contains("OpEntryPoint Fragment"));
    assert_eq!(printed(&folder, "tint.frag -DGAIN=2"), listing);
}

#[test]
fn it_prints_each_stage() {
    let folder = folder("stages");
    assert!(printed(&folder, "tint.frag -DGAIN=2 -P").contains("float4(tint, 2)"));
    for stage in ["ast", "typed", "lowered", "passes", "ir"] {
        assert!(printed(&folder, &format!("tint.frag -DGAIN=2 --dump={stage}")).contains("main"), "{stage}");
    }
}

#[test]
fn it_reflects_as_json() {
    let json = printed(&folder("reflect"), "tint.frag -DGAIN=2 --reflect");
    for part in [
        r#""binding": 2,"#,
        r#""kind": "UniformBuffer","#,
        r#""documentation": "Linear light.","#,
        r#""contents": {"type": "float3", "size": 12}"#,
        r#"{"name": "color", "semantic": "COLOR0", "location": 0, "type": "float4"}"#,
    ] {
        assert!(json.contains(part), "no {part} in {json}");
    }
}

#[test]
fn json_has_short_floats_and_escaped_comments() {
    let folder = folder("json");
    let shader = r#"[[vk::constant_id(0)]] const float tenth = 0.1;
        [[vk::constant_id(1)]] const float endless = 1.#INF;
        RWStructuredBuffer<float> sums; // A "sum" \ each.
        [numthreads(1, 1, 1)] void main() { sums[0] = tenth + endless; }"#;
    fs::write(folder.join("sum.comp"), shader).unwrap();
    let json = printed(&folder, "sum.comp --reflect");
    for part in [r#""default": 0.1}"#, r#""default": "inf"}"#, r#""A \"sum\" \\ each.""#] {
        assert!(json.contains(part), "no {part} in {json}");
    }
}

#[test]
fn a_failure_exits_with_1_and_writes_no_module() {
    let folder = folder("failures");
    for (arguments, words) in [
        ("tint.frag -Fo a.spv", "tint.frag:3:69"),
        ("tnit.frag -Fo a.spv", "did you mean `tint.frag`?"),
        ("tint.frag -Fo", "`-Fo` needs a value"),
        ("tint.frag -Oconfig=-O", "`-Oconfig` is not supported"),
        ("-Od", "no input file"),
        ("tint.frag -DGAIN=2 -Fo missing/a.spv", "cannot write missing/a.spv"),
    ] {
        let output = hlslc(&folder, arguments);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(words), "{arguments}: {said}");
    }
    assert!(!folder.join("a.spv").exists());
}

#[test]
fn nothing_is_left_of_a_longer_file() {
    let folder = folder("overwrite");
    fs::write(folder.join("old.spv"), [0xff; 100_000]).unwrap();
    for name in ["old.spv", "new.spv"] {
        printed(&folder, &format!("tint.frag -DGAIN=2 -Fo {name}"));
    }
    assert_eq!(fs::read(folder.join("old.spv")).unwrap(), fs::read(folder.join("new.spv")).unwrap());
}

#[test]
fn it_tells_a_build_system_what_it_read() {
    let folder = folder("rules");
    fs::write(folder.join("a b.h"), "#include \"gain.h\"\n#include <vk/spirv.h>").unwrap();
    fs::write(folder.join("gain.h"), "#define GAIN 2").unwrap();
    fs::write(folder.join("all.frag"), "#include \"a b.h\"\n#include \"tint.frag\"").unwrap();
    let files = "all.frag \\\n  a\\ b.h \\\n  gain.h \\\n  tint.frag\n";
    assert_eq!(printed(&folder, "all.frag -M -MT x"), format!("x: {files}"));
    printed(&folder, "all.frag -MD -Fo all.spv -Fre all.json");
    assert_eq!(fs::read_to_string(folder.join("all.d")).unwrap(), format!("all.spv: {files}"));
    assert!(fs::read_to_string(folder.join("all.json")).unwrap().contains("\"binding\": 2"));
    printed(&folder, "all.frag -MD -MF other.d -Fo other.spv");
    assert!(folder.join("other.d").exists() && folder.join("other.spv").exists());
    let includes = String::from_utf8(hlslc(&folder, "all.frag -H").stderr).unwrap();
    assert!(includes.starts_with(". a b.h\n.. gain.h\n") && includes.ends_with("\n. tint.frag\n"), "{includes}");
}

#[test]
fn pragma_once_knows_a_file_by_any_path() {
    let folder = folder("once");
    fs::write(folder.join("once.h"), "#pragma once\nstatic const float GAIN = 2;").unwrap();
    let mut names = vec![PathBuf::from("once.h"), folder.join("once.h")];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("once.h", folder.join("link.h")).unwrap();
        names.push("link.h".into());
    }
    names.push("tint.frag".into());
    let text: String = names.iter().map(|name| format!("#include \"{}\"\n", name.display())).collect();
    fs::write(folder.join("all.frag"), text).unwrap();
    assert!(printed(&folder, "all.frag").contains("OpEntryPoint"));
}
