//! Parses DXC's flags into [`Options`], for both `hlslc` and the macro's `args`.
//!
//! Every flag is a row of `SWITCHES` or `WITH_VALUES` here, or of a table in `unused_flags.rs`. Any other flag is an
//! error.

use std::fmt;

use super::bindings::{BoundRegister, RegisterClass, RegisterSlot, Shift};
use super::host::{Export, HitGroup, StatedFormat};
use super::unused_flags::{NO_EFFECT, NO_EFFECT_WITH_VALUE, REFUSED};
use super::{
    Bindings, DebugInfo, Denormals, LanguageVersion, LayoutChoice, Options, Profile, ShaderModel, Slot, Target,
};
use crate::base::diagnostic::closest;
use crate::base::lint::{Level, WarningLevel};
use crate::base::stage::Stage;
use crate::gpu::layout::MatrixOrder;

/// A flag that is unknown, or lacks a good value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlagError(String);

impl fmt::Display for FlagError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for FlagError {}

impl Options {
    /// Applies flags as `hlslc` takes them, such as `["-T", "ps_6_0", "-DFOG=1"]`.
    pub fn flags<S: Into<String>>(&mut self, flags: impl IntoIterator<Item = S>) -> Result<&mut Self, FlagError> {
        let mut rest = flags.into_iter().map(Into::into);
        while let Some(flag) = rest.next() {
            self.flag(&flag, &mut rest)?;
        }
        Ok(self)
    }

    /// Applies one flag, and takes from `rest` the values that are not joined to it.
    #[doc(hidden)]
    pub fn flag(&mut self, flag: &str, rest: &mut dyn Iterator<Item = String>) -> Result<(), FlagError> {
        if let Some((_, set)) = SWITCHES.iter().find(|(name, _)| *name == flag) {
            set(self);
            return Ok(());
        }
        // DXC takes `_` for `-` in the flags that it has from FXC.
        let written = flag.split('=').next().unwrap_or(flag);
        let name = written.replace('_', "-");
        if NO_EFFECT.contains(&name.as_str()) {
            return Ok(());
        }
        if NO_EFFECT_WITH_VALUE.contains(&name.as_str()) {
            let has_value = flag.contains('=') || rest.next().is_some();
            return if has_value { Ok(()) } else { Err(FlagError(format!("`{written}` needs a value"))) };
        }
        if let Some((reason, _)) = REFUSED.iter().find(|(_, names)| names.contains(&name.as_str())) {
            return Err(FlagError(format!("`{written}` is not supported: {reason}")));
        }
        let Some((name, read)) = WITH_VALUES.iter().find(|(name, _)| flag.starts_with(name)) else {
            return Err(unknown(flag));
        };
        let joined = &flag[name.len()..];
        let joined = (!joined.is_empty()).then(|| joined.strip_prefix('=').unwrap_or(joined).to_owned());
        read(self, &mut Values { flag: name, joined, rest })
    }
}

fn unknown(flag: &str) -> FlagError {
    let mut names = SWITCHES.iter().map(|row| row.0).chain(WITH_VALUES.iter().map(|row| row.0));
    FlagError(match closest(flag.split('=').next().unwrap_or(flag), &mut names) {
        Some(name) => format!("unknown flag `{flag}`; did you mean `{name}`?"),
        None => format!("unknown flag `{flag}`"),
    })
}

type Switch = fn(&mut Options);

/// The flags that take no value.
const SWITCHES: &[(&str, Switch)] = &[
    ("-Od", |options| options.unoptimized = true),
    ("-O0", |options| options.unoptimized = true),
    ("-O", |options| options.unoptimized = false),
    ("-O1", |options| options.unoptimized = false),
    ("-O2", |options| options.unoptimized = false),
    ("-O3", |options| options.unoptimized = false),
    ("-Zpr", |options| options.matrix_order = MatrixOrder::RowMajor),
    ("-Zpc", |options| options.matrix_order = MatrixOrder::ColumnMajor),
    ("-Zi", enable_line_info),
    ("-Qstrip_debug", |options| (options.strips_debug, options.debug) = (true, DebugInfo::None)),
    ("-Gis", |options| options.ieee_strict = true),
    ("-Gec", |options| options.version = LanguageVersion::V2016),
    ("-WX", |options| options.warnings.all_are_errors = true),
    ("-Werror", |options| options.warnings.all_are_errors = true),
    ("-no-warnings", |options| options.warnings.silence_all = true),
    ("-w", |options| options.warnings.silence_all = true),
    ("-enable-16bit-types", |options| options.native_16bit = true),
    ("-flegacy-macro-expansion", |options| options.legacy_macro_expansion = true),
    ("-ffinite-math-only", |options| options.finite_math_only = true),
    ("-fno-finite-math-only", |options| options.finite_math_only = false),
    ("-fvk-use-dx-layout", |options| options.layout = LayoutChoice::DirectX),
    ("-fvk-use-gl-layout", |options| options.layout = LayoutChoice::OpenGl),
    ("-fvk-use-scalar-layout", |options| options.layout = LayoutChoice::Scalar),
    ("-fvk-invert-y", |options| options.stage_io.invert_y = true),
    ("-fvk-use-dx-position-w", |options| options.stage_io.dx_position_w = true),
    ("-fvk-support-nonzero-base-vertex", |options| options.stage_io.nonzero_base_vertex = true),
    ("-fvk-support-nonzero-base-instance", |options| options.stage_io.nonzero_base_instance = true),
    ("-fvk-auto-shift-bindings", |options| options.bindings.shift_unregistered = true),
    ("-fspv-reflect", |options| options.stage_io.reflect = true),
    ("-fspv-flatten-resource-arrays", |options| options.bindings.flatten_arrays = true),
    ("-fspv-preserve-bindings", |options| options.preserve_bindings = true),
    ("-fspv-preserve-interface", |options| options.preserve_interface = true),
    ("-fspv-use-vulkan-memory-model", |options| options.vulkan_memory_model = true),
    ("-fspv-enable-maximal-reconvergence", |options| options.maximal_reconvergence = true),
    ("-fspv-use-unknown-image-format", |options| options.unknown_image_format = true),
    ("-fspv-use-legacy-buffer-matrix-order", |options| options.legacy_buffer_matrix_order = true),
    ("--demote-on-discard", |options| options.demote_on_discard = true),
    ("--ray-pipeline", |options| options.host.is_ray_pipeline = true),
    ("-wgsl", |options| options.target = options.target.filter(|&it| it == Target::Web).or(Some(Target::Wgsl))),
    ("--validate-ir", |options| options.validate_ir = true),
];

type Reader = fn(&mut Options, &mut Values) -> Result<(), FlagError>;

/// The flags that take values. They match by prefix, and the first row that matches is used.
const WITH_VALUES: &[(&str, Reader)] = &[
    ("-D", define),
    ("-I", |options, values| values.text("a folder").map(|path| options.include_dirs.push(path.into()))),
    ("-E", |options, values| values.text("a function's name").map(|name| options.entry = Some(name))),
    ("-T", |options, values| {
        values.parsed("a profile such as `ps_6_0`", profile).map(|profile| options.profile = Some(profile))
    }),
    ("-HV", |options, values| values.choice(VERSIONS).map(|version| options.version = version)),
    ("-W", warning),
    ("-denorm", |options, values| values.choice(DENORMALS).map(|mode| options.denormals = mode)),
    ("-auto-binding-space", |options, values| values.number("a set").map(|set| options.bindings.default_set = set)),
    ("-fvk-b-shift", |options, values| shift(options, values, RegisterClass::B)),
    ("-fvk-s-shift", |options, values| shift(options, values, RegisterClass::S)),
    ("-fvk-t-shift", |options, values| shift(options, values, RegisterClass::T)),
    ("-fvk-u-shift", |options, values| shift(options, values, RegisterClass::U)),
    ("-fvk-bind-register", bind_register),
    ("-vkbr", bind_register),
    ("-fvk-bind-globals", |options, values| values.slot().map(|slot| options.bindings.globals = Some(slot))),
    ("-fvk-bind-resource-heap", |options, values| {
        values.slot().map(|slot| options.bindings.resource_heap = Some(slot))
    }),
    ("-fvk-bind-sampler-heap", |options, values| values.slot().map(|slot| options.bindings.sampler_heap = Some(slot))),
    ("-fvk-bind-counter-heap", |options, values| values.slot().map(|slot| options.bindings.counter_heap = Some(slot))),
    ("-fvk-stage-io-order", |options, values| {
        values.choice(&[("alpha", true), ("decl", false)]).map(|alpha| options.stage_io.alphabetical = alpha)
    }),
    ("-fspv-target-env", |options, values| values.choice(TARGETS).map(|target| options.target = Some(target))),
    ("-fspv-debug", debug),
    ("-fspv-extension", |options, values| {
        values.text("an extension's name").map(|name| options.allowed_extensions.push(name))
    }),
    ("-fspv-entrypoint-name", |options, values| {
        values.text("a name").map(|name| options.entry_point_name = Some(name))
    }),
    ("--export", |options, values| {
        values.parsed("`NAME`, `NAME=TYPE` or `STRUCT=MEMORY`", Export::parse).map(|it| options.host.exports.push(it))
    }),
    ("--image-format", |options, values| {
        let stated = values.parsed("a name and a format, such as `target=rgba8unorm`", StatedFormat::parse);
        stated.map(|it| options.host.image_formats.push(it))
    }),
    ("--hit-group", |options, values| {
        values.parsed("`NAME=ENTRY,ENTRY`", HitGroup::parse).map(|it| options.host.hit_groups.push(it))
    }),
    ("--bindings", |options, values| values.choice(BINDINGS).map(|mode| options.bindings.mode = mode)),
];

const VERSIONS: &[(&str, LanguageVersion)] = &[
    ("2016", LanguageVersion::V2016),
    ("2017", LanguageVersion::V2017),
    ("2018", LanguageVersion::V2018),
    ("2021", LanguageVersion::V2021),
    ("202x", LanguageVersion::Next),
];

const DENORMALS: &[(&str, Denormals)] =
    &[("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];

const TARGETS: &[(&str, Target)] = &[
    ("vulkan1.0", Target::Vulkan1_0),
    ("vulkan1.1", Target::Vulkan1_1),
    ("vulkan1.1spirv1.4", Target::Vulkan1_1Spirv1_4),
    ("vulkan1.2", Target::Vulkan1_2),
    ("vulkan1.3", Target::Vulkan1_3),
    ("vulkan1.4", Target::Vulkan1_4),
    ("wgpu", Target::Wgpu),
    ("wgsl", Target::Wgsl),
    ("web", Target::Web),
];

const BINDINGS: &[(&str, Bindings)] =
    &[("as_written", Bindings::AsWritten), ("checked", Bindings::Checked), ("auto", Bindings::Auto)];

/// The values of one flag. The first may be joined to the flag, as in `-Tps_6_0`.
struct Values<'a> {
    flag: &'static str,
    joined: Option<String>,
    rest: &'a mut dyn Iterator<Item = String>,
}

impl Values<'_> {
    fn text(&mut self, expected: &str) -> Result<String, FlagError> {
        let value = self.joined.take().or_else(|| self.rest.next());
        value.ok_or_else(|| FlagError(format!("`{}` needs {expected}", self.flag)))
    }

    fn parsed<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, FlagError> {
        let text = self.text(expected)?;
        parse(&text).ok_or_else(|| FlagError(format!("`{}` needs {expected}, not `{text}`", self.flag)))
    }

    fn number(&mut self, what: &str) -> Result<u32, FlagError> {
        self.parsed(&format!("{what} number"), |text| text.parse().ok())
    }

    fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, FlagError> {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        let find = |text: &str| choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1);
        self.parsed(&format!("one of `{}`", names.join("`, `")), find)
    }

    fn slot(&mut self) -> Result<Slot, FlagError> {
        Ok(Slot { binding: self.number("a binding")?, set: self.number("a set")? })
    }
}

fn define(options: &mut Options, values: &mut Values) -> Result<(), FlagError> {
    let text = values.text("a macro's name")?;
    let (name, value) = text.split_once('=').unwrap_or((&text, "1"));
    options.define(name, value);
    Ok(())
}

fn profile(text: &str) -> Option<Profile> {
    let mut parts = text.split('_');
    let stage = match parts.next()? {
        "vs" => Some(Stage::Vertex),
        "hs" => Some(Stage::Hull),
        "ds" => Some(Stage::Domain),
        "gs" => Some(Stage::Geometry),
        "as" => Some(Stage::Amplification),
        "ms" => Some(Stage::Mesh),
        "ps" => Some(Stage::Fragment),
        "cs" => Some(Stage::Compute),
        "lib" => None,
        _ => return None,
    };
    let major = parts.next()?.parse().ok()?;
    let minor = match parts.next()? {
        "x" => 15,
        minor => minor.parse().ok()?,
    };
    parts.next().is_none().then_some(Profile { stage, model: ShaderModel { major, minor } })
}

fn warning(options: &mut Options, values: &mut Values) -> Result<(), FlagError> {
    let text = values.text("a warning's name")?;
    let forms = [("no-error=", Level::Warn), ("no-", Level::Allow), ("error=", Level::Deny)];
    let form = forms.into_iter().find_map(|(prefix, level)| Some((text.strip_prefix(prefix)?, level)));
    let (name, level) = form.unwrap_or((&text, Level::Warn));
    options.warnings.levels.push(WarningLevel { name: name.into(), level });
    Ok(())
}

fn shift(options: &mut Options, values: &mut Values, class: RegisterClass) -> Result<(), FlagError> {
    let amount = values.number("a shift")?;
    let read_space =
        |text: &str| if text.eq_ignore_ascii_case("all") { Some(None) } else { text.parse().ok().map(Some) };
    let space = values.parsed("a space number or `all`", read_space)?;
    options.bindings.shifts.push(Shift { class, space, amount });
    Ok(())
}

fn bind_register(options: &mut Options, values: &mut Values) -> Result<(), FlagError> {
    let register = values.parsed("a register such as `t3`", |text| {
        let (letter, number) = text.split_at_checked(1)?;
        let class = match letter {
            "b" | "B" => RegisterClass::B,
            "s" | "S" => RegisterClass::S,
            "t" | "T" => RegisterClass::T,
            "u" | "U" => RegisterClass::U,
            _ => return None,
        };
        Some(RegisterSlot { class, number: number.parse().ok()? })
    })?;
    options.bindings.registers.push(BoundRegister { register, space: values.number("a space")?, slot: values.slot()? });
    Ok(())
}

/// Turns on line information, unless fuller debug information is already on.
fn enable_line_info(options: &mut Options) {
    if options.debug == DebugInfo::None && !options.strips_debug {
        options.debug = DebugInfo::Lines;
    }
}

fn debug(options: &mut Options, values: &mut Values) -> Result<(), FlagError> {
    let plain = ["file", "source", "line", "tool"].map(|name| (name, None));
    let full = [("vulkan", false), ("vulkan-with-source", true), ("rich", false), ("rich-with-source", true)];
    match values.choice(&[full.map(|(name, with_source)| (name, Some(with_source))), plain].concat())? {
        Some(with_source) if !options.strips_debug => options.debug = DebugInfo::NonSemantic { with_source },
        _ => enable_line_info(options),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(flags: &str) -> Result<Options, String> {
        Options::new().flags(flags.split(' ')).cloned().map_err(|error| error.to_string())
    }

    #[test]
    fn values_are_joined_or_apart() {
        let apart = read("-T ps_6_0 -E go -D A=2 -I lib -HV 2018 -fspv-target-env vulkan1.2 -fvk-t-shift 8 all");
        let joined = read("-Tps_6_0 -Ego -DA=2 -Ilib -HV2018 -fspv-target-env=vulkan1.2 -fvk-t-shift8 all");
        assert_eq!(apart.unwrap(), joined.unwrap());
    }

    #[test]
    fn a_define_without_a_value_is_one() {
        assert_eq!(read("-DA").unwrap(), read("-DA=1").unwrap());
    }

    #[test]
    fn mistakes_are_named() {
        let error = |flags| read(flags).unwrap_err();
        assert_eq!(error("-fvk-invert-x"), "unknown flag `-fvk-invert-x`; did you mean `-fvk-invert-y`?");
        assert_eq!(error("-T pixel"), "`-T` needs a profile such as `ps_6_0`, not `pixel`");
        assert_eq!(error("-fvk-bind-globals 1"), "`-fvk-bind-globals` needs a set number");
        assert!(error("-Oconfig=-O").contains("steers `spirv-opt`"));
        assert!(error("-Fd a.pdb").starts_with("`-Fd` is not supported: "));
        assert_eq!(error("-rootsig-define"), "`-rootsig-define` needs a value");
    }

    #[test]
    fn harmless_flags_change_nothing() {
        let flags =
            "-fspv-reduce-load-size -all_resources_bound -Qstrip_priv -rootsig-define RS -fdiagnostics-format=msvc";
        assert_eq!(read(flags).unwrap(), Options::new());
    }

    #[test]
    fn stripping_wins_in_either_order() {
        for flags in ["-Zi -Qstrip_debug", "-Qstrip_debug -Zi", "-Qstrip_debug -fspv-debug=rich"] {
            assert_eq!(read(flags).unwrap(), read("-Qstrip_debug").unwrap());
        }
    }
}
