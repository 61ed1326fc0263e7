#!/usr/bin/env python3
"""Measures the CPU time that the macro adds to a user's build, under Cargo's default profile.

A clone of SaschaWillems/Vulkan measures the edit loop: `cargo check` after a one-line edit, in a crate of 100 typed
modules. A clone of EmbarkStudios/kajiya measures a first `cargo check` of its shaders, with the dependencies built and
the macro's cache empty. Each figure is the least of several runs.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from real_shaders import ENTRY_POINT, CodeBase, code_base_of, cpu_seconds_of_children, flags_of, shader_files

MODULES = 100
NAGA_MACRO = """
[lib]
proc-macro = true

[dependencies]
syn = "3"
quote = "1"
naga = { version = "31", features = ["wgsl-in", "spv-out"] }
"""


@dataclass(frozen=True)
class Crate:
    """A library in a folder of its own. Crates that share `target` build their dependencies once."""

    folder: Path
    target: Path

    def create(self, manifest: str) -> "Crate":
        (self.folder / "src").mkdir(parents=True, exist_ok=True)
        package = f'[package]\nname = "{self.folder.name}"\nversion = "0.0.0"\nedition = "2024"\n'
        (self.folder / "Cargo.toml").write_text(package + manifest, encoding="utf-8")
        self.write([])
        return self

    def write(self, lines: list[str]) -> None:
        (self.folder / "src/lib.rs").write_text("\n".join([*lines, ""]), encoding="utf-8")

    def cargo(self, *arguments: str) -> float:
        """Runs Cargo and returns its CPU time, with that of all that it starts."""
        settings = ("CARGO_PROFILE_", "CARGO_INCREMENTAL", "RUSTFLAGS", "RUSTC_WRAPPER")
        variables = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
        variables["CARGO_TARGET_DIR"] = str(self.target)
        start = cpu_seconds_of_children()
        result = subprocess.run(["cargo", *arguments], cwd=self.folder, env=variables, capture_output=True, check=False)
        if result.returncode:
            sys.exit(f"`cargo {arguments[0]}` failed in {self.folder}:\n{result.stderr.decode(errors='replace')}")
        return cpu_seconds_of_children() - start

    def forget(self) -> None:
        """Removes what the macro and rustc remember of earlier checks."""
        for pattern in ["debug/**/hlsl-cache", f"debug/incremental/{self.folder.name}-*"]:
            for folder in list(self.target.glob(pattern)):
                shutil.rmtree(folder)


@dataclass(frozen=True)
class Bench:
    """Makes crates in `scratch` that use the macro of `checkout`."""

    checkout: Path
    scratch: Path
    runs: int

    def user(self, name: str, target: str = "target") -> Crate:
        manifest = f"\n[workspace]\n\n[dependencies]\nhlsl-rs = {{ path = {literal(self.checkout)} }}\n"
        return Crate(self.scratch / name, self.scratch / target).create(manifest)

    def least(self, measure: Callable[[int], float]) -> float:
        return min(measure(run) for run in range(1, self.runs + 1))

    def after_edit(self, crate: Crate, calls: list[str], moves: bool) -> float:
        """The time of a check after a function below the calls has changed, or one above them has grown by a line."""

        def check(run: int) -> float:
            above, below = (run, 0) if moves else (0, run)
            grown = ["pub fn above() {", *["    let _ = 0;"] * above, "}"]
            crate.write([*grown, *calls, f"pub fn below() -> u32 {{ {below} }}"])
            return crate.cargo("check")

        check(0)
        return self.least(check)

    def edit_loop(self, base: CodeBase, clone: Path) -> None:
        files = shader_files(base, clone)
        calls = module_calls(base, clone, [files[index * len(files) // MODULES] for index in range(MODULES)])
        empty = self.after_edit(self.user("no_shaders"), [], False)
        report("Check after an edit, with no shaders", empty)
        crate = self.user("edit_loop")
        report(f"  {MODULES} typed modules add", self.after_edit(crate, calls, False) - empty)
        report("  and if the edit moves their calls", self.after_edit(crate, calls, True) - empty)

    def first_check(self, base: CodeBase, clone: Path) -> None:
        crate = self.user("first_check")
        crate.cargo("check")

        def check(calls: list[str]) -> float:
            crate.forget()
            crate.write(calls)
            return crate.cargo("check")

        files = [path for path in shader_files(base, clone) if ENTRY_POINT.search((clone / path).read_text("utf-8"))]
        calls = module_calls(base, clone, files)
        report(f"First check of {len(files)} shaders, a call for each", self.least(lambda _: check(calls)))
        if (self.checkout / "hlsl-macro/src/folder.rs").exists():
            excluded = ", ".join(literal(header) for header in base.headers)
            source = f"dir = {literal(clone / base.folder)}, exclude({excluded})"
            call = module_call("shaders", source, flags_of(base, Path()), clone)
            report("  as one `dir` call", self.least(lambda _: check([call])))

    def cold_build(self) -> None:
        ours = self.user("cold_build", "cold-target")
        ours.write(['hlsl::hlsl!(pub mod empty, source = "[numthreads(1, 1, 1)] void main() {}");'])
        theirs = Crate(self.scratch / "on_naga", ours.target)
        theirs.create('\n[workspace]\n\n[dependencies]\nnaga_macro = { path = "naga_macro" }\n')
        Crate(theirs.folder / "naga_macro", ours.target).create(NAGA_MACRO)
        times = []
        for crate, label in [(ours, "Cold build"), (theirs, "  of a macro on syn, quote and naga")]:
            crate.cargo("fetch")
            # Cargo builds a dependency from a registry or from git that way, but not one from a path.
            times.append(crate.cargo("build", "--config", "build.incremental=false"))
            shutil.rmtree(crate.target)
            report(label, times[-1])
        print(f"{'  ratio':48} {times[0] / times[1]:6.2f}")


def literal(text: object) -> str:
    """A string as Rust and TOML write it."""
    return json.dumps(str(text), ensure_ascii=False)


def module_call(name: str, source: str, flags: list[str], clone: Path) -> str:
    flags = [f'"{clone / flag}"' if before == "-I" else flag for before, flag in zip(["", *flags], flags)]
    arguments = literal(" ".join([*flags, "-no-warnings"]))
    return f"hlsl::hlsl!(pub mod {name}, {source}, bindings = as_written, args = {arguments});"


def module_calls(base: CodeBase, clone: Path, files: list[Path]) -> list[str]:
    return [
        module_call(f"shader{index}", f"file = {literal(clone / path)}", flags_of(base, path), clone)
        for index, path in enumerate(files)
    ]


def report(label: str, seconds: float) -> None:
    print(f"{label:48} {seconds:6.2f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="*", type=Path, metavar="CLONE")
    parser.add_argument("--cold", action="store_true", help="also time one cold build, and one of a macro on naga")
    parser.add_argument("--checkout", type=Path, default=Path(__file__).parent.parent, help="default: this one")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build there, and not in a temporary folder")
    parser.add_argument("--runs", type=int, default=5, help="default: %(default)s")
    arguments = parser.parse_args()
    if not arguments.clones and not arguments.cold or arguments.runs < 1:
        parser.error("there is nothing to measure")

    measures = {"SaschaWillems/Vulkan": Bench.edit_loop, "EmbarkStudios/kajiya": Bench.first_check}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.checkout.resolve(), (arguments.keep or Path(scratch)).resolve(), arguments.runs)
        for clone in arguments.clones:
            base = code_base_of(clone)
            if base is None or base.repository not in measures:
                parser.error(f"{clone} is not a clone of {' or '.join(measures)}")
            measures[base.repository](bench, base, clone.resolve())
        if arguments.cold:
            bench.cold_build()


if __name__ == "__main__":
    main()
