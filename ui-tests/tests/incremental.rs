//! Builds the program in `strict/` incrementally, which is when generated items come from files of the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A copy of the program, with a build folder of its own.
struct Program(PathBuf);

impl Program {
    fn new() -> Self {
        let (here, copy) =
            (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("CARGO_TARGET_TMPDIR")).join("strict"));
        let shaders = ["shaders/tile.comp", "shaders/tile.hlsli", "shaders/pair/one.comp", "shaders/pair/two.comp"];
        for name in shaders.into_iter().chain(["src/main.rs"]) {
            fs::create_dir_all(copy.join(name).parent().unwrap()).unwrap();
            fs::write(copy.join(name), fs::read(here.join("strict").join(name)).unwrap()).unwrap();
        }
        fs::copy(here.join("../Cargo.lock"), copy.join("Cargo.lock")).unwrap();
        Self(copy)
    }

    fn set_edition(&self, edition: u32) {
        let facade = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let package = format!("[package]\nname = 'strict'\nedition = '{edition}'\n");
        let manifest = format!("{package}[workspace]\n[dependencies]\nhlsl-rs.path = {facade:?}\n");
        fs::write(self.0.join("Cargo.toml"), manifest).unwrap();
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let path = self.0.join(name);
        fs::write(&path, fs::read_to_string(&path).unwrap().replacen(old, new, 1)).unwrap();
    }

    /// Returns what it printed, and whether Cargo had to build it.
    fn run(&self) -> (String, bool) {
        let output = Command::new(env!("CARGO"))
            .args(["run", "--offline", "--color=never", "--target-dir=target"])
            .envs([("CARGO_INCREMENTAL", "1"), ("CARGO_PROFILE_DEV_DEBUG", "false")])
            .current_dir(&self.0)
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{said}");
        (String::from_utf8(output.stdout).unwrap(), said.contains("Compiling strict"))
    }

    /// The files of the cache that its last build included.
    fn included(&self) -> Vec<PathBuf> {
        let watched = fs::read_to_string(self.0.join("target/debug/strict.d")).unwrap().replace("\\ ", "\0");
        let paths = watched.split_whitespace().filter(|path| path.contains("hlsl-cache"));
        paths.map(|path| path.replace('\0', " ").into()).collect()
    }
}

#[test]
fn items_from_files_pass_every_lint_and_are_never_stale() {
    let printed = |tile: u32| format!("[{tile}, 1, 1] Push {{ gain: 2.0 }}\n");
    let program = Program::new();
    program.set_edition(2024);
    assert_eq!(program.run(), (printed(8), true));
    assert_eq!(program.run(), (printed(8), false), "a new file of the cache must not look like an edit");

    // The first call that reads this header makes a module that `cfg` removes.
    program.edit("shaders/tile.hlsli", "8", "16");
    assert_eq!(program.run(), (printed(16), true));

    let included = program.included();
    assert!(included.len() >= 3, "{included:?}");
    fs::remove_file(&included[0]).unwrap();
    included[1..].iter().for_each(|path| fs::write(path, "damaged").unwrap());
    assert_eq!(program.run(), (printed(16), true));

    program.set_edition(2018);
    assert_eq!(program.run(), (printed(16), true));
    assert_eq!(program.included(), [] as [PathBuf; 0]);
}
