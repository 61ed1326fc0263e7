#!/usr/bin/env python3
"""Writes the two tables that follow Vulkan's registry: `tools/vulkan_tables.py path/to/vk.xml`.

The registry is `registry/vk.xml` of KhronosGroup/Vulkan-Headers. One table tells the compiler what each SPIR-V
capability and extension needs of a device. The other tells the glue for `ash` which struct holds each feature.
"""

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
NEWEST_MINOR = 4

# The feature or property that these need depends on how a module uses them, so `instructions.rs` decides.
DECIDED_BY_USE = re.compile(
    r"Int64Atomics|AtomicFloat\d+(Add|MinMax)EXT|FragmentShadingRateKHR|FMAKHR|Denorm.*|SignedZero.*|RoundingMode.*"
)
# `mod.rs` decides for these, which need a feature only in some versions.
DECIDED_BY_VERSION = {"DrawParameters", "StorageImageReadWithoutFormat", "StorageImageWriteWithoutFormat"}
# The `spirv` crate has an older name for this.
RENAMED = {"RayTracingOpacityMicromapKHR": "RayTracingOpacityMicromapEXT"}
# No capability names these, but modules or their layouts need them.
OTHER_EXTENSIONS = """VK_KHR_spirv_1_4 VK_KHR_relaxed_block_layout VK_EXT_scalar_block_layout VK_KHR_shader_atomic_int64
    VK_KHR_acceleration_structure VK_EXT_mutable_descriptor_type VK_EXT_descriptor_buffer VK_EXT_shader_object
    VK_KHR_maintenance4 VK_KHR_shader_subgroup_extended_types""".split()


@dataclass
class Extension:
    is_instance: bool
    promoted: int | None  # The minor version of Vulkan that made it core.
    depends: str


@dataclass
class FeatureStruct:
    s_type: int
    names: list[str]
    core: int | None
    extensions: list[str]


def minor_of(name: str) -> int | None:
    found = re.fullmatch(r"VK_(?:\w+_)?VERSION_1_(\d)", name)
    return int(found[1]) if found else None


def by_vendor(name: str) -> int:
    return {"KHR": 0, "EXT": 1}.get(name.split("_")[1], 2)


class Registry:
    def __init__(self, path: str) -> None:
        self.root = ElementTree.parse(path).getroot()
        self.nodes = [it for it in self.root.find("extensions") if "vulkan" in it.get("supported").split(",")]
        self.extensions = {
            it.get("name"): Extension(
                it.get("type") == "instance", minor_of(it.get("promotedto", "")), it.get("depends", "")
            )
            for it in self.nodes
        }
        self.header = re.search(r"VK_HEADER_VERSION</name> (\d+)", Path(path).read_text())[1]

    def solve(self, expression: str, minor: int) -> list[str] | None:
        """The fewest extensions that make a `depends` expression true in this version, or None if none do."""
        tokens = re.findall(r"[\w:]+|\S", expression)

        def operand() -> list[str] | None:
            token = tokens.pop(0)
            if token == "(":
                inner = sequence()
                tokens.pop(0)
                return inner
            if (version := minor_of(token)) is not None:
                return [] if version <= minor else None
            extension = self.extensions[token]
            if extension.promoted is not None and extension.promoted <= minor:
                return []
            return [token] if self.solve(extension.depends, minor) is not None else None

        def sequence() -> list[str] | None:
            left = operand()
            while tokens and tokens[0] != ")":
                is_and, right = tokens.pop(0) == "+", operand()
                possible = [side for side in (left, right) if side is not None]
                left = (left + right if len(possible) == 2 else None) if is_and else min(possible, key=len, default=None)
            return left

        return sequence() if tokens else []

    def oldest(self, name: str) -> int:
        return next(it for it in range(NEWEST_MINOR + 1) if self.solve(self.extensions[name].depends, it) is not None)

    def closure(self, names: list[str], minor: int | None = None) -> list[str]:
        """`names` with all that they depend on, in this version or else in the oldest that each allows."""
        found = list(dict.fromkeys(names))
        for name in found:
            needs = self.solve(self.extensions[name].depends, self.oldest(name) if minor is None else minor)
            found += [it for it in dict.fromkeys(needs) if it not in found]
        return found

    def feature_structs(self) -> list[FeatureStruct]:
        types = {it.get("name"): it for it in self.root.find("types") if it.get("category") == "struct"}
        numbers, owners = {}, {}
        versions = [it for it in self.root.findall("feature") if "vulkan" in it.get("api").split(",")]
        for owner in versions + self.nodes:
            for it in owner.findall("require/enum[@extends='VkStructureType'][@offset]"):
                block = int(it.get("extnumber") or owner.get("number")) - 1
                numbers[it.get("name")] = 1_000_000_000 + 1000 * block + int(it.get("offset"))
            for it in owner.findall("require/enum[@extends='VkStructureType'][@value]"):
                numbers[it.get("name")] = int(it.get("value"))
            for it in owner.findall("require/type"):
                if it.get("name") in types:
                    owners.setdefault(types[it.get("name")].get("alias", it.get("name")), []).append(owner.get("name"))
        structs = []
        for name, node in types.items():
            if "VkPhysicalDeviceFeatures2" in node.get("structextends", "") and name in owners:
                s_type, _, *members = node.findall("member")
                if all(it.findtext("type") == "VkBool32" for it in members):
                    core = min((minor_of(it) for it in owners[name] if minor_of(it)), default=None)
                    extensions = sorted({it for it in owners[name] if it in self.extensions}, key=lambda it: (by_vendor(it), it))
                    names = [it.findtext("name") for it in members]
                    structs.append(FeatureStruct(numbers[s_type.get("values")], names, core, extensions))
        base = [it.findtext("name") for it in types["VkPhysicalDeviceFeatures"].findall("member")]
        return [FeatureStruct(numbers["VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2"], base, 0, []), *structs]

    def heading(self) -> str:
        return f"//!\n//! `tools/vulkan_tables.py` wrote this from `vk.xml`, version 1.{NEWEST_MINOR}.{self.header}. Do not edit it.\n"


def known_capabilities() -> set[str]:
    """The variants of `spirv::Capability`."""
    packages = json.loads(subprocess.check_output(["cargo", "metadata", "--format-version=1"], cwd=ROOT))["packages"]
    manifest = max((it for it in packages if it["name"] == "spirv"), key=lambda it: it["version"])["manifest_path"]
    body = Path(manifest).with_name("autogen_spirv.rs").read_text().split("pub enum Capability {")[1].split("}")[0]
    return set(re.findall(r"(\w+) = ", body))


def quoted(names: list[str], prefix: str = "") -> str:
    return "&[" + ", ".join(f'{prefix}"{it}"' for it in names) + "]"


def capability_need(registry: Registry, enables: list[ElementTree.Element], used: list[str]) -> str | None:
    subgroup_bits = {it.get("name"): it for it in registry.root.iter("enum") if it.get("bitpos") or it.get("alias")}
    if properties := [it for it in enables if it.get("property")]:
        bit = subgroup_bits[properties[0].get("value")]
        bit = subgroup_bits[bit.get("alias")] if bit.get("alias") else bit
        return f"Subgroup(1 << {bit.get('bitpos')})"
    if features := [it for it in enables if it.get("feature")]:
        name = features[0].get("feature")
        sources = [it for each in features if each.get("feature") == name for it in each.get("requires").split(",")]
        sources += [it.get("extension") for it in enables if it.get("extension") and name == "micromap"]
        extensions = sorted(dict.fromkeys(it for it in sources if it in registry.extensions), key=by_vendor)
        used += extensions
        return f'Feature("{name}", {quoted(extensions)})'
    extension = next((it.get("extension") for it in enables if it.get("extension")), None)
    # Where a version would do, the capability's SPIR-V extension brings in what older versions need.
    if extension is None or any(it.get("version") for it in enables):
        return None
    used.append(extension)
    return f'Extension("{extension}")'


def compiler_table(registry: Registry) -> tuple[str, list[str]]:
    used, known, capabilities, allowed = list(OTHER_EXTENSIONS), known_capabilities(), "", ""
    for node in registry.root.find("spirvcapabilities"):
        name = RENAMED.get(node.get("name"), node.get("name"))
        if name in known and name not in DECIDED_BY_VERSION and not DECIDED_BY_USE.fullmatch(name):
            if need := capability_need(registry, list(node), used):
                capabilities += f"        Capability::{name} => {need},\n"
    for node in sorted(registry.root.find("spirvextensions"), key=lambda it: it.get("name")):
        extension = next(it.get("extension") for it in node if it.get("extension"))
        used.append(extension)
        allowed += f'    ("{node.get("name")}", "{extension}"),\n'
    used, rows = sorted(registry.closure(used)), ""
    for name in used:
        extension, oldest = registry.extensions[name], registry.oldest(name)
        depends = list(dict.fromkeys(registry.solve(extension.depends, oldest)))
        make = "instance" if extension.is_instance else "device"
        rows += f'    {make}("{name}", {oldest}, {extension.promoted or "NEVER"}, {quoted(depends)}),\n'
    text = f"""//! What Vulkan asks of a device for each capability and extension of SPIR-V, and what its own extensions depend on.
{registry.heading()}
use spirv::Capability;

use super::extensions::{{NEVER, VulkanExtension, device, instance}};

/// What allows a capability.
pub(super) enum Need {{
    /// A feature, and the extensions that have it. Any one of those will do.
    Feature(&'static str, &'static [&'static str]),
    /// An extension, even in a version that has made it core.
    Extension(&'static str),
    /// A bit of `VkSubgroupFeatureFlags`.
    Subgroup(u32),
}}

#[rustfmt::skip]
pub(super) fn need_of(capability: Capability) -> Option<Need> {{
    use Need::*;
    Some(match capability {{
{capabilities}        _ => return None,
    }})
}}

/// Each SPIR-V extension, in order, with the device extension that allows it.
#[rustfmt::skip]
pub(super) const SPIRV_EXTENSIONS: &[(&str, &str)] = &[
{allowed}];

/// They are in the order of their names.
#[rustfmt::skip]
pub(super) const VULKAN_EXTENSIONS: &[VulkanExtension] = &[
{rows}];
"""
    return text, used


def feature_table(registry: Registry, used: list[str]) -> str:
    rows = ""
    for struct in registry.feature_structs():
        if struct.core is None and not set(struct.extensions) & set(used):
            continue
        if struct.core is None:
            first = struct.extensions[0]
            minor = min(range(registry.oldest(first), 4), key=lambda it: len(registry.closure([first], it)), default=4)
            needs = [it for it in registry.closure([first], minor)[1:] if not registry.extensions[it].is_instance]
            row = f"optional({struct.s_type}, {quoted(struct.extensions, 'c')}, {minor}, {quoted(needs, 'c')}"
        else:
            row = f"core({struct.s_type}, {quoted(struct.extensions, 'c')}, {struct.core}"
        rows += f'    {row}, "{" ".join(struct.names)}"),\n'
    return f"""//! The structs that hold the features of core Vulkan, and of the extensions that shaders and their layouts can need.
{registry.heading()}
use super::features::{{FeatureStruct, core, optional}};

/// The first is `VkPhysicalDeviceFeatures2`.
#[rustfmt::skip]
pub(super) static FEATURE_STRUCTS: &[FeatureStruct] = &[
{rows}];
"""


def main() -> None:
    registry = Registry(sys.argv[1])
    text, used = compiler_table(registry)
    (ROOT / "hlsl-core/src/reflect/requirements/registry.rs").write_text(text)
    (ROOT / "src/ash_0_38/device/registry.rs").write_text(feature_table(registry, used))


if __name__ == "__main__":
    main()
