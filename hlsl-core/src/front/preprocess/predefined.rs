//! Builds the table of macros that exist before the first line: DXC's predefined ones, then those of `-D`.
//!
//! The values are DXC's, so a shader that tests them takes the branch that it takes under DXC.

use std::rc::Rc;

use super::lexer::Lexer;
use super::macros::{BodyToken, Macro, MacroKind, Macros, Role};
use super::token::{Token, TokenKind};
use crate::base::diagnostic::Reports;
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::base::symbol::Symbols;
use crate::options::{LanguageVersion, Options, ShaderModel, Target};

/// The shader model that the macros report when no profile is given.
const DEFAULT_MODEL: ShaderModel = ShaderModel { major: 6, minor: 8 };

const BUILT_IN: [(&str, MacroKind); 11] = [
    ("__LINE__", MacroKind::Line),
    ("__FILE__", MacroKind::File),
    ("__COUNTER__", MacroKind::Counter),
    ("__INCLUDE_LEVEL__", MacroKind::IncludeLevel),
    ("_Pragma", MacroKind::Pragma),
    ("__has_include", MacroKind::HasInclude),
    ("__has_feature", MacroKind::Feature),
    ("__has_extension", MacroKind::Feature),
    ("__has_builtin", MacroKind::Feature),
    ("__has_attribute", MacroKind::Feature),
    ("__has_cpp_attribute", MacroKind::Feature),
];

/// The macro and the number of each stage. `None` is a library, which is also how DXC compiles the ray-tracing stages.
const STAGES: [(&str, Option<Stage>, u32); 9] = [
    ("__SHADER_STAGE_PIXEL", Some(Stage::Fragment), 0),
    ("__SHADER_STAGE_VERTEX", Some(Stage::Vertex), 1),
    ("__SHADER_STAGE_GEOMETRY", Some(Stage::Geometry), 2),
    ("__SHADER_STAGE_HULL", Some(Stage::Hull), 3),
    ("__SHADER_STAGE_DOMAIN", Some(Stage::Domain), 4),
    ("__SHADER_STAGE_COMPUTE", Some(Stage::Compute), 5),
    ("__SHADER_STAGE_LIBRARY", None, LIBRARY),
    ("__SHADER_STAGE_MESH", Some(Stage::Mesh), 13),
    ("__SHADER_STAGE_AMPLIFICATION", Some(Stage::Amplification), 14),
];

const LIBRARY: u32 = 6;

/// The names for which `__has_feature` gives 1.
pub(super) const FEATURES: [&str; 1] = ["hlsl_vk_buffer_pointer"];

pub(super) fn macros(options: &Options, symbols: &mut Symbols, reports: &mut Reports) -> Macros {
    let mut macros = Macros::default();
    for (name, kind) in BUILT_IN {
        macros.set(symbols.intern(name), Some(Rc::new(Macro::new(Span::NONE, kind, Vec::new()))));
    }
    for (name, value) in numbers(options) {
        let token = Token { symbol: symbols.intern(&value.to_string()), ..Token::new(TokenKind::Number, Span::NONE) };
        let body = vec![BodyToken { token, role: Role::Text, is_pasted: false }];
        macros.set(symbols.intern(name), Some(Rc::new(Macro::new(Span::NONE, MacroKind::Object, body))));
    }
    for define in &options.defines {
        let tokens = Lexer::all(&format!("{} {}", define.name, define.value), Span::NONE, symbols);
        let problem = match tokens.split_first() {
            Some((name, rest)) if name.is(TokenKind::Word) => match Macro::parse(Span::NONE, rest) {
                Ok(definition) => {
                    macros.set(name.symbol, Some(Rc::new(definition)));
                    continue;
                }
                Err(fault) => fault.message,
            },
            _ => "that is not the name of a macro".into(),
        };
        reports.error(Span::NONE, format!("cannot define `{}`: {problem}", define.name));
    }
    macros
}

/// The predefined macros whose value is a number.
fn numbers(options: &Options) -> Vec<(&'static str, u32)> {
    let language = match options.version {
        LanguageVersion::V2016 => 2016,
        LanguageVersion::V2017 => 2017,
        LanguageVersion::V2018 => 2018,
        LanguageVersion::V2021 => 2021,
        LanguageVersion::Next => 2029,
    };
    let spirv_minor = match options.target {
        None | Some(Target::Vulkan1_0 | Target::Wgpu | Target::Wgsl | Target::Web) => 0,
        Some(Target::Vulkan1_1) => 3,
        Some(Target::Vulkan1_1Spirv1_4) => 4,
        Some(Target::Vulkan1_2) => 5,
        Some(Target::Vulkan1_3 | Target::Vulkan1_4) => 6,
    };
    let model = options.profile.map_or(DEFAULT_MODEL, |profile| profile.model);
    let stage = options.profile.and_then(|profile| profile.stage);
    let mut numbers = vec![
        ("__hlsl_dx_compiler", 1),
        ("__DXC_VERSION_MAJOR", 1),
        ("__DXC_VERSION_MINOR", 9),
        ("__DXC_VERSION_RELEASE", 0),
        ("__DXC_VERSION_COMMITS", 0),
        ("__HLSL_VERSION", language),
        ("__spirv__", 1),
        ("__SPIRV_MAJOR_VERSION__", 1),
        ("__SPIRV_MINOR_VERSION__", spirv_minor),
        ("__SHADER_TARGET_MAJOR", model.major.into()),
        ("__SHADER_TARGET_MINOR", model.minor.into()),
        ("__SHADER_TARGET_STAGE", STAGES.iter().find(|row| row.1 == stage).map_or(LIBRARY, |row| row.2)),
    ];
    numbers.extend(STAGES.map(|(name, _, number)| (name, number)));
    let targets: &[&str] = match options.target {
        Some(Target::Wgpu) => &["__TARGET_WGPU__"],
        Some(Target::Wgsl) => &["__TARGET_WGPU__", "__TARGET_WGSL__"],
        Some(Target::Web) => &["__TARGET_WGPU__", "__TARGET_WGSL__", "__TARGET_WEB__"],
        _ => &[],
    };
    numbers.extend(targets.iter().map(|&name| (name, 1)));
    numbers.extend(options.native_16bit.then_some(("__HLSL_ENABLE_16_BIT", 1)));
    numbers
}
