#!/usr/bin/env python3
"""Compiles the shaders of public code bases, and prints how many compile and how long that takes.

Each clone is recognised by its name. An entry point is a function called `main`, or a `void` one with
`[numthreads]` or `[shader]`, and it is compiled once, with no permutations. The exit status is 1 if any fails.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class CodeBase:
    """Where a repository on GitHub keeps its shaders, and the flags that they need. Paths are from the clone's root."""

    repository: str
    folder: str
    flags: str = ""
    # The flags of files that need more, by a glob of their path.
    more_flags: dict[str, str] = field(default_factory=dict)
    # Globs of files that are only ever included.
    headers: tuple[str, ...] = ()


# Wicked Engine's shaders expect the build to name a descriptor set for each of these kinds of bindless resource.
WICKED_KINDS = """STORAGE_BUFFER UNIFORM_TEXEL_BUFFER SAMPLER SAMPLED_IMAGE STORAGE_IMAGE STORAGE_TEXEL_BUFFER
    ACCELERATION_STRUCTURE""".split()
WICKED_SETS = " ".join(f"-D DESCRIPTOR_SET_BINDLESS_{kind}={number}" for number, kind in enumerate(WICKED_KINDS, 1))

CODE_BASES = [
    CodeBase("EmbarkStudios/kajiya", "assets/shaders", "-HV 2021 -I assets/shaders", headers=("*.inc.hlsl", "inc/*")),
    CodeBase("GPUOpen-Effects/FidelityFX-FSR2", "src/ffx-fsr2-api/shaders", "-D FFX_GPU -D FFX_HLSL"),
    CodeBase("KhronosGroup/Vulkan-Samples", "shaders"),
    CodeBase(
        "NVIDIA-RTX/Donut",
        "shaders",
        "-I include -D SPIRV -D TARGET_VULKAN -D HISTOGRAM_BINS=256",
        {"fullscreen_vs.hlsl": "-D QUAD_Z=0", "pixel_readback_cs.hlsl": "-D TYPE=float4"},
    ),
    CodeBase("SaschaWillems/Vulkan", "shaders/hlsl"),
    CodeBase("TheSpydog/SDL_gpu_examples", "Content/Shaders/Source"),
    CodeBase("b0nes164/GPUSorting", "GPUSortingD3D12/Shaders"),
    CodeBase("microsoft/DirectX-Graphics-Samples", "MiniEngine", "-HV 2018 -I MiniEngine/Core/Shaders"),
    CodeBase("turanszkij/WickedEngine", "WickedEngine/shaders", f"-I WickedEngine/shaders {WICKED_SETS}"),
]

ENTRY_POINT = re.compile(
    r"\[\s*(?i:numthreads|shader)\s*\([^\]]*\]\s*(?:\[[^\]]*\]+\s*)*void\s+(\w+)\s*\(|\b\w+\s+(main)\s*\("
)
# `hlslc` finds the stage in a name such as `sky.frag.hlsl`, but not in `sky_ps.hlsl` or `SkyPS.hlsl`.
STAGE_IN_NAME = re.compile(r"_([vpghda]s)(?:_|$)|([VPGHDA]S)(?:_|$)")
STAGE_SUFFIXES = "vert frag comp geom tesc tese mesh task rgen rint rahit rchit rmiss rcall".split()


@dataclass
class Tally:
    """What compiling some entry points gave."""

    compiled: int = 0
    seconds: float = 0
    failures: list[str] = field(default_factory=list)


def run(command: list[str], clone: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=clone, capture_output=True, encoding="utf-8", errors="replace", check=False)


def cpu_seconds_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def shader_files(base: CodeBase, clone: Path) -> list[Path]:
    """Every HLSL file. A name such as `sky.frag` counts only in a folder `hlsl`, since elsewhere it is GLSL."""
    paths = (path.relative_to(clone) for path in sorted((clone / base.folder).rglob("*")))
    return [
        path
        for path in paths
        if path.suffix == ".hlsl" or (path.suffix[1:] in STAGE_SUFFIXES and "hlsl" in path.parts)
        if not any(path.match(header) for header in base.headers)
    ]


def code_base_of(clone: Path) -> CodeBase | None:
    """The code base that `clone` is named after, if it has that one's shaders."""
    names = ((base, base.repository.split("/")[1]) for base in CODE_BASES)
    base = next((base for base, name in names if re.search(rf"(^|[^\w-]){name}$", clone.resolve().name)), None)
    return base if base and shader_files(base, clone) else None


def flags_of(base: CodeBase, path: Path) -> list[str]:
    flags = [base.flags, *(flags for glob, flags in base.more_flags.items() if path.match(glob))]
    if stage := STAGE_IN_NAME.search(path.stem):
        flags.append(f"-T {(stage[1] or stage[2]).lower()}_6_6")
    return shlex.split(" ".join(flags))


def compile_all(base: CodeBase, clone: Path, hlslc: Path, output: Path, validates: bool) -> Tally:
    tally = Tally()
    for path in shader_files(base, clone):
        command = [str(hlslc), *flags_of(base, path), str(path)]
        preprocessed = run([*command, "-P"], clone)
        if preprocessed.returncode:
            tally.failures.append(f"{path}: {preprocessed.stderr}")
            continue
        for entry in dict.fromkeys(found[1] or found[2] for found in ENTRY_POINT.finditer(preprocessed.stdout)):
            start = cpu_seconds_of_children()
            result = run([*command, "-E", entry, "-no-warnings", "-Fo", str(output)], clone)
            tally.seconds += cpu_seconds_of_children() - start
            if validates and not result.returncode:
                result = run(["spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", str(output)], clone)
            if result.returncode:
                tally.failures.append(f"{path}, {entry}: {result.stderr}")
            else:
                tally.compiled += 1
    return tally


def main() -> int:
    known = "\n".join(f"  https://github.com/{base.repository}" for base in CODE_BASES)
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"code bases:\n{known}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--hlslc", type=Path, default=Path("target/release/hlslc"), help="default: %(default)s")
    parser.add_argument("--validate", action="store_true", help="also run spirv-val on each module")
    arguments = parser.parse_args()
    if not arguments.hlslc.is_file():
        parser.error(f"there is no {arguments.hlslc}: run `cargo build --release -p hlsl-cli`")

    compiled = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for clone in arguments.clones:
            base = code_base_of(clone)
            if base is None:
                parser.error(f"{clone} is not a clone of one of the code bases that --help lists")
            tally = compile_all(base, clone, arguments.hlslc.resolve(), Path(scratch, "out.spv"), arguments.validate)
            for failure in tally.failures:
                print(failure, file=sys.stderr)
            total = tally.compiled + len(tally.failures)
            print(f"{base.repository:36} {tally.compiled:4} of {total:4} in {tally.seconds:6.2f} s of CPU", flush=True)
            compiled, failed = compiled + tally.compiled, failed + len(tally.failures)
    print(f"{'all':36} {compiled:4} of {compiled + failed:4}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
