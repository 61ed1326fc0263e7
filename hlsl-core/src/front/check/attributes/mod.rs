//! Evaluates attributes, annotations and the modifiers that act like them.

mod entry;
mod image_format;

use super::Checker;
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::syntax::ast::{self, Modifier, Modifiers};
use crate::front::typed::{ExprKind, ParameterRole};
use crate::gpu::hints::{BranchHint, LoopHint};
use crate::gpu::layout::MatrixOrder;
use crate::gpu::raw::{RawDecoration, RawRequirements};
use crate::language::types::{
    Binding, Interpolation, Register, RegisterClass, RegisterSlot, Semantic, Spanned, VariableAttributes,
};

/// Everything that is said of one variable, field or parameter.
#[derive(Clone, Default)]
pub(super) struct Markings {
    pub attributes: VariableAttributes,
    pub storage: Option<Spanned<Storage>>,
    pub role: Option<ParameterRole>,
    /// glslang's `layout(row_major)`.
    pub order: Option<MatrixOrder>,
}

/// An attribute that decides what kind of global a variable is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    PushConstant,
    ShaderRecord,
    SpecializationConstant(u32),
    BuiltinInput(spirv::BuiltIn),
    BuiltinOutput(spirv::BuiltIn),
}

#[derive(Clone, Copy, Default)]
pub(super) struct StatementHints {
    pub branch: BranchHint,
    pub repeat: LoopHint,
}

const VARIABLE_ATTRIBUTES: &[&str] = &[
    "vk::binding",
    "vk::counter_binding",
    "vk::location",
    "vk::index",
    "vk::offset",
    "vk::builtin",
    "vk::push_constant",
    "vk::constant_id",
    "vk::input_attachment_index",
    "vk::image_format",
    "vk::combinedImageSampler",
    "vk::shader_record_ext",
];
const STATEMENT_ATTRIBUTES: &[&str] = &["unroll", "loop", "branch", "flatten", "fastopt", "forcecase", "call"];

impl<'a> Checker<'a> {
    /// In lower case, with its namespace.
    fn attribute_name(&self, attribute: &ast::Attribute) -> String {
        let name = self.text(attribute.name.symbol).to_ascii_lowercase();
        attribute.namespace.map_or(name.clone(), |namespace| format!("{}::{name}", self.text(namespace.symbol)))
    }

    fn unknown_attribute(&mut self, attribute: &ast::Attribute, name: &str, what: &str, known: &[&str]) {
        let message = format!("`{name}` is not an attribute of {what}, and is ignored");
        self.warn(Lint::UnknownAttributes, attribute.span, message).suggest(name, known.iter().copied());
    }

    fn attribute_argument(&mut self, attribute: &'a ast::Attribute, index: usize) -> Option<&'a ast::Expr> {
        let argument = attribute.arguments.get(index);
        if argument.is_none() {
            let message = format!(
                "`{}` needs {} argument{}",
                self.text(attribute.name.symbol),
                index + 1,
                if index == 0 { "" } else { "s" }
            );
            self.error(attribute.span, message);
        }
        argument
    }

    fn attribute_number(&mut self, attribute: &'a ast::Attribute, index: usize) -> Option<Spanned<u32>> {
        let argument = self.attribute_argument(attribute, index)?;
        let value = self.constant_integer(argument, "an attribute's argument")?;
        let number = u32::try_from(value).ok();
        if number.is_none() {
            self.error(argument.span, format!("an attribute's argument must fit a `uint`, and this is {value}"));
        }
        Some(Spanned { value: number?, span: attribute.span })
    }

    fn attribute_numbers(&mut self, attribute: &'a ast::Attribute, from: usize) -> Option<Vec<u32>> {
        (from..attribute.arguments.len()).map(|index| Some(self.attribute_number(attribute, index)?.value)).collect()
    }

    fn attribute_string(&mut self, attribute: &'a ast::Attribute, index: usize) -> Option<Spanned<String>> {
        let argument = self.attribute_argument(attribute, index)?;
        let expr = self.expr(argument);
        match &self.program.exprs[expr].kind {
            ExprKind::String(text) => return Some(Spanned { value: text.to_string(), span: attribute.span }),
            ExprKind::Error => {}
            _ => self.reject(argument.span, "expected a string in double quotes"),
        }
        None
    }

    /// The first argument, which is one of `choices` in any letter case.
    fn attribute_choice<T: Copy>(
        &mut self,
        attribute: &'a ast::Attribute,
        choices: &[(&str, T)],
    ) -> Option<Spanned<T>> {
        let text = self.attribute_string(attribute, 0)?.value;
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        if choice.is_none() {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            let message = format!("\"{text}\" is not a choice of `{}`", self.text(attribute.name.symbol));
            self.error(attribute.arguments[0].span, message).help(format!("choose one of {}", names.join(", ")));
        }
        choice.map(|&(_, value)| Spanned { value, span: attribute.span })
    }

    /// The first argument, as the number of something in the SPIR-V specification.
    fn attribute_enumerant<T>(
        &mut self,
        attribute: &'a ast::Attribute,
        what: &str,
        decode: fn(u32) -> Option<T>,
    ) -> Option<T> {
        let number = self.attribute_number(attribute, 0)?.value;
        let enumerant = decode(number);
        if enumerant.is_none() {
            self.error(attribute.span, format!("{number} is not a SPIR-V {what}"));
        }
        enumerant
    }

    /// Takes `vk::ext_capability` and `vk::ext_extension`, which may stand anywhere.
    fn requirement(&mut self, attribute: &'a ast::Attribute, name: &str, requirements: &mut RawRequirements) -> bool {
        match name {
            "vk::ext_capability" => {
                requirements.capabilities.extend(self.attribute_enumerant(
                    attribute,
                    "capability",
                    spirv::Capability::from_u32,
                ));
            }
            "vk::ext_extension" => {
                requirements.extensions.extend(self.attribute_string(attribute, 0).map(|text| text.value))
            }
            _ => return false,
        }
        true
    }

    pub(super) fn markings(
        &mut self,
        attributes: &'a [ast::Attribute],
        modifiers: Modifiers,
        annotations: &[ast::Annotation],
    ) -> Markings {
        let mut markings = Markings::default();
        self.annotate(&mut markings.attributes, modifiers, annotations);
        for attribute in attributes {
            let name = self.attribute_name(attribute);
            if !self.variable_attribute(attribute, &name, &mut markings) {
                self.unknown_attribute(attribute, &name, "a variable", VARIABLE_ATTRIBUTES);
            }
        }
        markings
    }

    fn annotate(&mut self, attributes: &mut VariableAttributes, modifiers: Modifiers, annotations: &[ast::Annotation]) {
        attributes.precise = modifiers.has(Modifier::Precise);
        attributes.globally_coherent = modifiers.has(Modifier::GloballyCoherent);
        attributes.interpolation = Interpolation {
            linear: modifiers.has(Modifier::Linear),
            flat: modifiers.has(Modifier::NoInterpolation),
            no_perspective: modifiers.has(Modifier::NoPerspective),
            centroid: modifiers.has(Modifier::Centroid),
            sample: modifiers.has(Modifier::Sample),
        };
        for annotation in annotations {
            match *annotation {
                ast::Annotation::Semantic(name) => {
                    attributes.semantic = Some(semantic(self.text(name.symbol), name.span))
                }
                ast::Annotation::PackOffset { bytes, span } => {
                    attributes.pack_offset = Some(Spanned { value: bytes, span })
                }
                ast::Annotation::Register { slot, space, span } => {
                    let slot = slot.and_then(|slot| self.register_slot(slot, span));
                    attributes.register = Some(Spanned { value: Register { slot, space }, span });
                }
            }
        }
    }

    fn register_slot(&mut self, slot: ast::RegisterSlot, span: Span) -> Option<RegisterSlot> {
        let class = match slot.letter {
            'b' => RegisterClass::B,
            's' => RegisterClass::S,
            't' => RegisterClass::T,
            'u' => RegisterClass::U,
            'c' | 'i' => RegisterClass::C,
            letter => {
                self.error(span, format!("`{letter}` is not a kind of register"))
                    .help("the kinds are `b`, `s`, `t`, `u` and `c`");
                return None;
            }
        };
        Some(RegisterSlot { class, number: slot.number })
    }

    /// False if it is none.
    fn variable_attribute(&mut self, attribute: &'a ast::Attribute, name: &str, markings: &mut Markings) -> bool {
        let (span, attributes) = (attribute.span, &mut markings.attributes);
        // glslang's `layout(...)` and `spv::` spell the same things.
        let word = ["vk::", "layout::", "spv::"].iter().find_map(|namespace| name.strip_prefix(namespace));
        match word.unwrap_or_default() {
            "binding" => {
                let set = if attribute.arguments.len() > 1 {
                    self.attribute_number(attribute, 1).map(|set| set.value)
                } else {
                    None
                };
                let set = set.or(attributes.binding.and_then(|earlier| earlier.value.set));
                let binding = self.attribute_number(attribute, 0);
                attributes.binding =
                    binding.map(|binding| Spanned { value: Binding { binding: binding.value, set }, span });
            }
            "set" => {
                let (set, binding) = (
                    self.attribute_number(attribute, 0),
                    attributes.binding.map_or(0, |earlier| earlier.value.binding),
                );
                attributes.binding = set.map(|set| Spanned { value: Binding { binding, set: Some(set.value) }, span });
            }
            "counter_binding" => attributes.counter_binding = self.attribute_number(attribute, 0),
            "location" => attributes.location = self.attribute_number(attribute, 0),
            "index" => attributes.blend_index = self.attribute_number(attribute, 0),
            "offset" => attributes.offset = self.attribute_number(attribute, 0),
            "input_attachment_index" => attributes.input_attachment_index = self.attribute_number(attribute, 0),
            "builtin" => attributes.builtin = self.attribute_string(attribute, 0),
            "combinedimagesampler" => attributes.combined_image_sampler = Some(span),
            "image_format" => attributes.image_format = self.attribute_choice(attribute, image_format::NAMES),
            "ext_decorate" => attributes.decorations.extend(self.decoration(attribute)),
            "nonwritable" => attributes
                .decorations
                .push(RawDecoration { decoration: spirv::Decoration::NonWritable, literals: Vec::new() }),
            "nonreadable" => attributes
                .decorations
                .push(RawDecoration { decoration: spirv::Decoration::NonReadable, literals: Vec::new() }),
            "ext_reference" => markings.role = Some(ParameterRole::Reference),
            "ext_literal" => markings.role = Some(ParameterRole::Literal),
            // In GLSL's words, which are SPIR-V's.
            "row_major" => markings.order = Some(MatrixOrder::ColumnMajor),
            "column_major" => markings.order = Some(MatrixOrder::RowMajor),
            // We never assume that two pointers differ.
            "aliased_pointer" => {}
            "ext_decorate_id" | "ext_decorate_string" | "ext_storage_class" | "shader_record_nv" => {
                self.error(span, format!("`{name}` is not supported"));
            }
            word => match image_format::from_glslang(word) {
                Some(value) => attributes.image_format = Some(Spanned { value, span }),
                None => {
                    return self.requirement(attribute, name, &mut attributes.requirements)
                        || self.storage(attribute, word, markings);
                }
            },
        }
        true
    }

    fn storage(&mut self, attribute: &'a ast::Attribute, word: &str, markings: &mut Markings) -> bool {
        let storage = match word {
            "push_constant" => Some(Storage::PushConstant),
            "shader_record_ext" => Some(Storage::ShaderRecord),
            "constant_id" => self.attribute_number(attribute, 0).map(|id| Storage::SpecializationConstant(id.value)),
            "ext_builtin_input" => {
                self.attribute_enumerant(attribute, "built-in", spirv::BuiltIn::from_u32).map(Storage::BuiltinInput)
            }
            "ext_builtin_output" => {
                self.attribute_enumerant(attribute, "built-in", spirv::BuiltIn::from_u32).map(Storage::BuiltinOutput)
            }
            _ => return false,
        };
        let earlier =
            std::mem::replace(&mut markings.storage, storage.map(|value| Spanned { value, span: attribute.span }));
        if let Some(earlier) = earlier {
            self.error(attribute.span, "a variable can have only one such attribute")
                .note(earlier.span, "the other is here");
        }
        true
    }

    fn decoration(&mut self, attribute: &'a ast::Attribute) -> Option<RawDecoration> {
        let decoration = self.attribute_enumerant(attribute, "decoration", spirv::Decoration::from_u32)?;
        Some(RawDecoration { decoration, literals: self.attribute_numbers(attribute, 1)? })
    }

    pub(super) fn statement_hints(&mut self, attributes: &'a [ast::Attribute]) -> StatementHints {
        let mut hints = StatementHints::default();
        for attribute in attributes {
            match self.attribute_name(attribute).as_str() {
                "unroll" => {
                    self.attribute_numbers(attribute, 0);
                    hints.repeat = LoopHint::Unroll;
                }
                "loop" | "fastopt" => hints.repeat = LoopHint::DontUnroll,
                "branch" => hints.branch = BranchHint::Branch,
                "flatten" => hints.branch = BranchHint::Flatten,
                // These only steer Direct3D's own compiler.
                "forcecase" | "call" | "allow_uav_condition" => {}
                name => {
                    let mut requirements = std::mem::take(&mut self.frame.requirements);
                    if !self.requirement(attribute, name, &mut requirements) {
                        self.unknown_attribute(attribute, name, "a statement", STATEMENT_ATTRIBUTES);
                    }
                    self.frame.requirements = requirements;
                }
            }
        }
        hints
    }
}

fn semantic(spelling: &str, span: Span) -> Semantic {
    let name = spelling.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let index = if name.len() == spelling.len() { 0 } else { spelling[name.len()..].parse().unwrap_or(u32::MAX) };
    Semantic { name: name.into(), index, spelling: spelling.into(), span }
}
