//! Takes a parameter or result apart into stage variables, and resolves the semantic of each.
//!
//! A struct gives a variable for each field, and the returned [`Mapping`] records how they fit together. Each semantic
//! is looked up once in the tables of `system_values`, and its variable keeps the [`Meaning`]. Locations that the
//! source does not state are left for `locations`.

use spirv::BuiltIn;

use super::locations::{location_count, semantic_rows};
use super::system_values::{
    FLOAT, LEGACY_SEMANTICS, Meaning, Point, Row, SYSTEM_VALUES, VULKAN_BUILTINS, is_system_value, meaning_at, rows,
};
use super::{Flow, Mapping, Place, Rate, Storage, Variable, VariableId};
use crate::base::diagnostic::{Lint, Reports};
use crate::base::handle::Arena;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::front::typed::Program;
use crate::gpu::number::NumberKind;
use crate::language::attributes::{Interpolation, Semantic, VariableAttributes};
use crate::language::types::{Numeric, Shape, Type, TypeKind};

/// Collects the variables of one entry point.
pub(super) struct Flattener<'a> {
    pub program: &'a Program,
    pub stage: Stage,
    pub reports: &'a mut Reports,
    pub variables: Arena<VariableId, Variable>,
    /// How many fields and elements have been visited, which `limits::STAGE_VARIABLES` bounds.
    visited: u32,
}

/// A parameter, result or field.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub name: &'a str,
    pub span: Span,
    pub ty: Type,
    pub attributes: &'a VariableAttributes,
}

/// Where in the signature an item stands.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub point: Point,
    pub rate: Rate,
    pub stream: Option<u32>,
}

impl Site {
    pub fn new(point: Point, rate: Rate) -> Self {
        Self { point, rate, stream: None }
    }
}

/// What an item inherits from the structs around it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    interpolation: Interpolation,
    precise: bool,
    /// Its index in the arrays of structs around it, counted as if they were one flat array.
    element: u32,
}

/// The semantic and location that the next variable takes, while a struct that has one is being taken apart.
#[derive(Default)]
struct Numbering {
    semantic: Option<Semantic>,
    location: Option<u32>,
}

impl<'a> Flattener<'a> {
    pub fn new(program: &'a Program, stage: Stage, reports: &'a mut Reports) -> Self {
        Self { program, stage, reports, variables: Arena::default(), visited: 0 }
    }

    pub fn flatten(&mut self, item: Item<'_>, site: Site) -> Mapping {
        self.visit(item, site, Inherited::default(), &mut Numbering::default())
    }

    fn visit(&mut self, item: Item<'_>, site: Site, outer: Inherited, numbering: &mut Numbering) -> Mapping {
        self.visited += 1;
        if self.visited >= limits::STAGE_VARIABLES {
            if self.visited == limits::STAGE_VARIABLES {
                self.reports.error(item.span, too_many());
            }
            return Mapping::Nowhere;
        }
        let attributes = item.attributes;
        let has_own_interpolation = attributes.interpolation != Interpolation::default();
        let inherited = Inherited {
            interpolation: if has_own_interpolation { attributes.interpolation } else { outer.interpolation },
            precise: outer.precise || attributes.precise,
            ..outer
        };
        // Where a struct and its field both have one, the struct's semantic wins but the field's location does.
        let starts_semantic = numbering.semantic.is_none() && attributes.semantic.is_some();
        let starts_location = numbering.location.is_none();
        if starts_semantic {
            let rows = semantic_rows(&self.program.types, item.ty);
            numbering.semantic =
                attributes.semantic.as_ref().map(|own| with_index_offset(own, rows.saturating_mul(outer.element)));
        }
        numbering.location = attributes.location.map(|location| location.value).or(numbering.location);
        let mapping = self.visit_type(item, site, inherited, numbering);
        if starts_semantic {
            numbering.semantic = None;
        }
        if starts_location {
            numbering.location = None;
        }
        mapping
    }

    fn visit_type(&mut self, item: Item<'_>, site: Site, inherited: Inherited, numbering: &mut Numbering) -> Mapping {
        let types = &self.program.types;
        if let Some(numeric) = types.arithmetic(types.innermost(item.ty)) {
            return self.add_variable(item, numeric, site, inherited, numbering);
        }
        match types.kind(item.ty) {
            TypeKind::Struct(id) => {
                let fields = types.structs[id].fields.iter().map(|field| {
                    let field =
                        Item { name: &field.name, span: field.span, ty: field.ty, attributes: &field.attributes };
                    self.visit(field, site, inherited, numbering)
                });
                Mapping::Parts(fields.collect())
            }
            TypeKind::Array { element, length: Some(length) } => {
                let attributes = &VariableAttributes::default();
                let mut parts = Vec::new();
                for index in 0..length {
                    let inherited = Inherited {
                        element: inherited.element.saturating_mul(length).saturating_add(index),
                        ..inherited
                    };
                    parts.push(self.visit(Item { ty: element, attributes, ..item }, site, inherited, numbering));
                    if self.visited >= limits::STAGE_VARIABLES {
                        break;
                    }
                }
                Mapping::Parts(parts)
            }
            _ => {
                let message = format!("a `{}` cannot be {}", types.name(item.ty), site.point.description());
                let report = self.reports.error(item.span, message);
                if types.summary(item.ty).has_resource {
                    report.help("declare the resource as a global");
                }
                Mapping::Nowhere
            }
        }
    }

    /// Adds the variable for a scalar, vector or matrix, or an array of them.
    fn add_variable(
        &mut self,
        item: Item<'_>,
        numeric: Numeric,
        site: Site,
        inherited: Inherited,
        numbering: &mut Numbering,
    ) -> Mapping {
        let types = &self.program.types;
        let Some(count) = location_count(types, item.ty).filter(|&count| count <= limits::STAGE_VARIABLES) else {
            let message = format!(
                "an array that is {} needs a length of at most {}",
                site.point.description(),
                limits::STAGE_VARIABLES
            );
            self.reports.error(item.span, message);
            return Mapping::Nowhere;
        };
        let semantic = numbering.semantic.clone();
        numbering.semantic =
            semantic.as_ref().map(|semantic| with_index_offset(semantic, semantic_rows(types, item.ty)));
        let mut interpolation = inherited.interpolation;
        let meaning = self.meaning(item, semantic.as_ref(), site);
        let place = match meaning {
            Meaning::Zero => return Mapping::Nowhere,
            Meaning::Builtin(builtin, storage) => {
                self.check_builtin_type(item, semantic.as_ref(), builtin, storage, site);
                let is_linear = builtin == BuiltIn::BaryCoordKHR && interpolation.no_perspective;
                Place::Builtin {
                    builtin: if is_linear { BuiltIn::BaryCoordNoPerspKHR } else { builtin },
                    storage,
                    offset: 0,
                }
            }
            Meaning::ConservativeDepth(_) => {
                self.check_builtin_type(item, semantic.as_ref(), BuiltIn::FragDepth, FLOAT, site);
                Place::Builtin { builtin: BuiltIn::FragDepth, storage: FLOAT, offset: 0 }
            }
            Meaning::Varying | Meaning::RenderTarget => {
                interpolation = self.interpolation(item, numeric, interpolation, site.point);
                let explicit = numbering.location;
                numbering.location = explicit.map(|location| location.saturating_add(count));
                let blend_index = self.blend_index(item, site.point);
                Place::Location { location: explicit.unwrap_or(0), blend_index, is_explicit: explicit.is_some() }
            }
        };
        Mapping::Variable(self.variables.push(Variable {
            name: item.name.to_owned(),
            span: item.span,
            flow: site.point.flow(),
            semantic,
            meaning,
            ty: item.ty,
            place,
            // Beside its patch, a domain shader takes per-patch data and built-ins. A scalar or vector built-in belongs
            // to the invocation.
            rate: match place {
                Place::Builtin { storage: Storage::Lanes(..), .. } if site.rate == Rate::Patch => Rate::Invocation,
                _ => site.rate,
            },
            interpolation,
            inherits_flat: inherited.interpolation.flat
                && !item.attributes.interpolation.flat
                && numeric.scalar.is_float()
                && numeric.scalar.kind().bits() < 64,
            precise: inherited.precise,
            stream: site.stream,
            decorations: item.attributes.decorations.clone(),
            requirements: item.attributes.requirements.clone(),
        }))
    }

    /// Resolves the item's `vk::builtin` or semantic. After an error it gives `Zero`.
    fn meaning(&mut self, item: Item<'_>, semantic: Option<&Semantic>, site: Site) -> Meaning {
        let point = site.point;
        let meaning = match (&item.attributes.builtin, semantic) {
            (Some(name), _) => self.look_up(VULKAN_BUILTINS, "built-in", &name.value, name.span, point),
            (None, Some(semantic)) if is_system_value(&semantic.name) => {
                self.look_up(SYSTEM_VALUES, "system value", &semantic.name, semantic.span, point)
            }
            (None, None) if point == Point::ComputeIn => {
                let message = format!("`{}` has no semantic, so it is always zero", item.name);
                let report = self.reports.warn(Lint::GlslangDialect, item.span, message);
                report.help("add one, such as `: SV_DispatchThreadID`");
                Meaning::Zero
            }
            _ if point.takes_only_builtins() => {
                let message = format!("`{}` has no system value, so it cannot be {}", item.name, point.description());
                let values = SYSTEM_VALUES.iter().filter(|row| row.points.contains(&point));
                let names: Vec<_> = values.map(|row| format!("`{}`", row.name)).collect();
                self.reports.error(item.span, message).help(format!("the semantics here are {}", names.join(", ")));
                Meaning::Zero
            }
            (None, Some(semantic)) if point == Point::PixelOut => {
                let message = format!("`{}` is taken for a render target, which DXC refuses", semantic.spelling);
                self.reports.warn(Lint::GlslangDialect, semantic.span, message).help("use `SV_Target`");
                meaning_at(LEGACY_SEMANTICS, &semantic.name, point).unwrap_or(Meaning::Varying)
            }
            (None, Some(_)) => Meaning::Varying,
            (None, None) => {
                let example = if point == Point::PixelOut { "SV_Target" } else { "TEXCOORD0" };
                let message = format!("`{}` is {} and has no semantic", item.name, point.description());
                self.reports
                    .warn(Lint::GlslangDialect, item.span, message)
                    .help(format!("add one, such as `: {example}`"));
                Meaning::Varying
            }
        };
        // A built-in can belong to only one stream of a geometry shader. In later streams it is an ordinary output.
        let in_earlier_stream = |builtin| {
            self.variables
                .iter()
                .any(|(_, it)| it.flow == Flow::Out && it.builtin() == Some(builtin) && it.stream < site.stream)
        };
        match meaning {
            Meaning::Builtin(builtin, _) if site.stream.is_some() && in_earlier_stream(builtin) => Meaning::Varying,
            _ => meaning,
        }
    }

    /// What `name` means at `point`. Reports a name that `table` lacks, or that is not allowed there.
    fn look_up(&mut self, table: &'static [Row], noun: &str, name: &str, span: Span, point: Point) -> Meaning {
        if let Some(meaning) = meaning_at(table, name, point) {
            return meaning;
        }
        match rows(table, name).next() {
            Some(row) => {
                let report = self.reports.error(span, format!("`{name}` cannot be {}", point.description()));
                report.note(Span::NONE, format!("it can be {}", row.points[0].description()));
            }
            None => {
                let report = self.reports.error(span, format!("there is no {noun} `{name}`"));
                report.suggest(name, table.iter().map(|row| row.name));
            }
        }
        Meaning::Zero
    }

    fn check_builtin_type(
        &mut self,
        item: Item<'_>,
        semantic: Option<&Semantic>,
        builtin: BuiltIn,
        storage: Storage,
        site: Site,
    ) {
        let types = &self.program.types;
        let numeric = types.arithmetic(item.ty);
        let (fits, wanted) = match storage {
            _ if builtin == BuiltIn::Position && site.point.flow() == Flow::Out => {
                let is_float4 = |it: Numeric| it.scalar.kind() == NumberKind::F32 && it.shape == Shape::Vector(4);
                (numeric.is_some_and(is_float4), "a `float4`".into())
            }
            Storage::Lanes(_, lanes) => {
                let fits =
                    numeric.is_some_and(|it| !it.shape.is_true_matrix() && it.shape.components() <= lanes.into());
                (fits, if lanes == 1 { "a scalar".into() } else { format!("a scalar or a vector of at most {lanes}") })
            }
            Storage::Array(kind, length) => {
                let is_float = types.first_scalar(item.ty).is_some_and(|scalar| scalar.is_float());
                let fits = types.summary(item.ty).leaves <= length.into() && (is_float || !kind.is_float());
                (fits, if length == 1 { "a scalar".into() } else { format!("made of at most {length} floats") })
            }
        };
        if !fits {
            let (name, span) = match (&item.attributes.builtin, semantic) {
                (None, Some(semantic)) => (semantic.name.clone(), semantic.span),
                _ => (format!("{builtin:?}"), item.span),
            };
            self.reports.error(span, format!("`{name}` must be {wanted}, not `{}`", types.name(item.ty)));
        }
    }

    /// How the variable is interpolated. Vulkan interpolates only floats of up to 32 bits, so other types are flat.
    fn interpolation(&mut self, item: Item<'_>, numeric: Numeric, asked: Interpolation, point: Point) -> Interpolation {
        use Point::*;
        if !matches!(point, VertexOut | DomainOut | GeometryOut | MeshVertexOut | PixelIn) {
            return Interpolation::default();
        }
        let flat = Interpolation { flat: true, ..Interpolation::default() };
        if matches!(numeric.scalar.kind(), NumberKind::F16 | NumberKind::F32) {
            return if asked.flat { flat } else { asked };
        }
        if point == PixelIn && (Interpolation { flat: true, ..item.attributes.interpolation }) != flat {
            let message = format!("a `{numeric}` is never interpolated, so its interpolation modifier is ignored");
            self.reports.warn(Lint::IgnoredAttributes, item.span, message);
        }
        flat
    }

    fn blend_index(&mut self, item: Item<'_>, point: Point) -> Option<u32> {
        let index = item.attributes.blend_index?;
        if point != Point::PixelOut {
            self.reports.error(index.span, "`vk::index` is only for the outputs of a pixel shader");
        } else if index.value > 1 {
            self.reports.error(index.span, "`vk::index` is 0 or 1");
        }
        Some(index.value)
    }
}

fn too_many() -> String {
    format!("an entry point's inputs and outputs have more than {} parts", limits::STAGE_VARIABLES)
}

/// A copy of `semantic` whose index is raised by `rows`.
fn with_index_offset(semantic: &Semantic, rows: u32) -> Semantic {
    let index = semantic.index.saturating_add(rows);
    let spelling = if index == 0 { semantic.spelling.clone() } else { format!("{}{index}", semantic.name) };
    Semantic { name: semantic.name.clone(), index, spelling, span: semantic.span }
}
