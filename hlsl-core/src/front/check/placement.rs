//! Warns of attributes, annotations and modifiers that have no effect on the kind of declaration that they stand on.
//!
//! What was written on one declaration comes in. An attribute or annotation that draws a warning is taken off it, so
//! no later stage can act on one that is said to be ignored. Whatever passes here is read by a later stage, or cannot
//! change what a shader does, as `inline` or `row_major` on a local.

use spirv::Decoration;

use self::Holder::*;
use super::context::Context;
use crate::base::diagnostic::Lint;
use crate::base::source::Span;
use crate::front::syntax::ast::{self, Modifier, Modifiers};
use crate::gpu::layout::MatrixOrder;
use crate::gpu::resource::{BufferKind, Dimension};
use crate::language::attributes::{Markings, Passing, Semantic, Spanned, Storage};
use crate::language::types::{Object, Type};

/// A kind of declaration.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Local,
    /// A parameter that could be an entry point's input or output.
    StageParameter,
    /// A `uniform` parameter, which becomes a global if its function is an entry point.
    UniformParameter,
    Parameter,
    /// A function, which holds what is said of its result.
    Function,
    Field,
    /// Data in a `cbuffer`.
    Member,
    /// Data in `$Globals`.
    Loose,
    /// A global that is or holds a resource.
    Resource,
    /// A `cbuffer` or `tbuffer`.
    Block,
    /// A push constant or a shader record.
    Unbound,
    /// A global that the shader itself holds, or a specialization constant.
    Static,
    Alias,
}

/// What was written on one declaration.
pub(super) struct Written<'w> {
    pub markings: &'w mut Markings,
    pub modifiers: Modifiers,
    /// The span of the modifiers and the type.
    pub span: Span,
    pub ty: Type,
}

impl<'w> Written<'w> {
    pub fn new(markings: &'w mut Markings, spec: &ast::TypeSpec, ty: Type) -> Self {
        Self { markings, modifiers: spec.modifiers, span: spec.span, ty }
    }
}

const LOCATION: &str = "`vk::location`";

const PARAMETERS: &[Holder] = &[StageParameter, UniformParameter, Parameter];
const INTERPOLATED: &[Holder] = &[StageParameter, Parameter, Function, Field];
const STAGE_VARIABLES: &[Holder] = &[StageParameter, Function, Field];
const BOUND: &[Holder] = &[Resource, Block, UniformParameter];
/// The interface has messages of its own for a binding on the last two.
const BOUND_OR_CHECKED_LATER: &[Holder] = &[Resource, Block, UniformParameter, Loose, Unbound];

/// Each modifier that suits only some declarations, with its spelling and those declarations.
#[rustfmt::skip]
const MODIFIERS: &[(Modifier, &str, &[Holder])] = &[
    (Modifier::Linear, "linear", INTERPOLATED),
    (Modifier::Centroid, "centroid", INTERPOLATED),
    (Modifier::NoInterpolation, "nointerpolation", INTERPOLATED),
    (Modifier::NoPerspective, "noperspective", INTERPOLATED),
    (Modifier::Sample, "sample", INTERPOLATED),
    (Modifier::Point, "point", PARAMETERS),
    (Modifier::Line, "line", PARAMETERS),
    (Modifier::Triangle, "triangle", PARAMETERS),
    (Modifier::LineAdj, "lineadj", PARAMETERS),
    (Modifier::TriangleAdj, "triangleadj", PARAMETERS),
    (Modifier::Vertices, "vertices", PARAMETERS),
    (Modifier::Indices, "indices", PARAMETERS),
    (Modifier::Primitives, "primitives", PARAMETERS),
    (Modifier::Payload, "payload", PARAMETERS),
    (Modifier::Uniform, "uniform", &[UniformParameter, Member, Loose, Resource, Block, Unbound, Static]),
    (Modifier::Extern, "extern", &[Function, Member, Loose, Resource, Block, Unbound, Static]),
    (Modifier::Static, "static", &[Function, Static]),
    (Modifier::GroupShared, "groupshared", &[Local, StageParameter, Parameter, Static]),
    (Modifier::Export, "export", &[Function]),
    (Modifier::Volatile, "volatile", &[Local]),
    (Modifier::Shared, "shared", &[]),
    (Modifier::Snorm, "snorm", &[Alias]),
    (Modifier::Unorm, "unorm", &[Alias]),
];

impl Holder {
    pub fn of_parameter(cx: &Context, source: &ast::Parameter, markings: &Markings, ty: Type) -> Self {
        if source.spec.modifiers.has(Modifier::Uniform) {
            UniformParameter
        } else if may_be_stage_variable(cx, markings, ty) {
            StageParameter
        } else {
            Parameter
        }
    }

    fn is_among(self, mut holders: &[Self]) -> bool {
        while let [first, rest @ ..] = holders {
            if *first as u8 == self as u8 {
                return true;
            }
            holders = rest;
        }
        false
    }

    fn description(self) -> &'static str {
        match self {
            Local => "a local variable",
            StageParameter | UniformParameter => "this parameter",
            Parameter => "a parameter that has no semantic",
            Function => "a function",
            Field => "a struct's field",
            Member => "a member of a `cbuffer`",
            Loose => "a member of `$Globals`",
            Resource => "this resource",
            Block => "a `cbuffer`",
            Unbound => "a push constant or shader record",
            Static => "a variable that has no binding",
            Alias => "a type's name",
        }
    }
}

pub(super) fn check(cx: &mut Context, holder: Holder, written: Written) {
    if written.ty == Type::ERROR {
        return;
    }
    if !are_everyday_modifiers(holder, written.modifiers) {
        check_modifiers(cx, holder, &written);
    }
    if !written.markings.is_bare {
        check_markings(cx, holder, written);
    }
}

/// Whether these are only modifiers that most code has, and where it has them. That spares the search of the table.
fn are_everyday_modifiers(holder: Holder, modifiers: Modifiers) -> bool {
    const ANYWHERE: Modifiers = Modifiers::NONE.with(Modifier::Const).with(Modifier::Inline);
    modifiers.is_within(match holder {
        StageParameter | Parameter => ANYWHERE.with(Modifier::In).with(Modifier::Out),
        Function | Static => ANYWHERE.with(Modifier::Static),
        _ => ANYWHERE,
    })
}

fn warn_of_ignored(cx: &mut Context, holder: Holder, place: Span, what: &str) {
    let report = cx.warn(Lint::IgnoredAttributes, place, format!("{what} is ignored on {}", holder.description()));
    if what == LOCATION && holder == Resource {
        report.help("it places an entry point's input or output; for a resource, write `vk::binding`");
    }
}

fn check_modifiers(cx: &mut Context, holder: Holder, &Written { modifiers, span, .. }: &Written) {
    for (modifier, name, holders) in MODIFIERS {
        if modifiers.has(*modifier) && !holder.is_among(holders) {
            warn_of_ignored(cx, holder, span, &format!("`{name}`"));
        }
    }
    if (modifiers.has(Modifier::RowMajor) || modifiers.has(Modifier::ColumnMajor)) && holder == Block {
        warn_of_ignored(cx, holder, span, "a matrix order");
    }
    // On a variable a direction is an error.
    let has_direction = modifiers.has(Modifier::In) || modifiers.has(Modifier::Out);
    if has_direction && holder.is_among(&[Function, Field, Block, Alias]) {
        warn_of_ignored(cx, holder, span, "a direction");
    }
    if modifiers.has(Modifier::Precise) && holder == Alias {
        warn_of_ignored(cx, holder, span, "`precise`");
    }
}

fn check_markings(cx: &mut Context, holder: Holder, Written { markings, span, ty, .. }: Written) {
    let object = cx.types().as_object(cx.types().innermost(ty));
    let is_loose_data = holder == UniformParameter && !cx.types().summary(ty).has_resource;
    let may_be_stage_variable = may_be_stage_variable(cx, markings, ty);
    let among = |holders: &[Holder]| holder.is_among(holders);
    let mut suits = |marking: &mut dyn Marking, what: &str, is_suitable: bool| {
        if !is_suitable && let Some(place) = marking.remove(span) {
            warn_of_ignored(cx, holder, place, what);
        }
    };

    suits(&mut markings.order, "a matrix order", !among(&[Block, Alias]));
    suits(&mut markings.passing, "a way of passing", among(PARAMETERS));
    // A reference lies wherever its argument does.
    let is_implied =
        markings.passing.is_some() && markings.storage.is_some_and(|it| matches!(it.value, Storage::Class(_)));
    suits(&mut markings.storage, "this attribute", is_implied || !(among(PARAMETERS) || holder == Function));

    let it = &mut markings.attributes;
    // Effect files label what the host supplies with a semantic, which no compiler acts on.
    suits(&mut it.semantic, "a semantic", !among(&[Local, Static, Alias]));
    suits(&mut it.location, LOCATION, among(STAGE_VARIABLES));
    suits(&mut it.blend_index, "`vk::index`", among(STAGE_VARIABLES));
    suits(&mut it.builtin, "`vk::builtin`", among(STAGE_VARIABLES));
    suits(&mut it.offset, "`vk::offset`", among(&[Field, Member]));
    suits(&mut it.pack_offset, "`packoffset`", among(&[Field, Member]));
    suits(&mut it.register, "`register`", among(BOUND_OR_CHECKED_LATER));
    suits(&mut it.binding, "`vk::binding`", among(BOUND_OR_CHECKED_LATER));

    let is_bound = among(BOUND) && holder != Block && !is_loose_data;
    let (mut counts, mut is_attachment, mut combines) = (object.is_none(), false, false);
    match object {
        Some(Object::Buffer(buffer)) => {
            counts = buffer.kind.is_array() && !matches!(buffer.kind, BufferKind::ByteAddress(_))
        }
        Some(Object::Texture(texture)) => {
            (is_attachment, combines) = (texture.kind.dimension == Dimension::Subpass, true)
        }
        Some(Object::Sampler { .. }) => combines = true,
        _ => {}
    }
    suits(&mut it.counter_binding, "`vk::counter_binding`", is_bound && counts);
    suits(&mut it.input_attachment_index, "`vk::input_attachment_index`", is_bound && is_attachment);
    suits(&mut it.combined_image_sampler, "`vk::combinedImageSampler`", is_bound && combines);
    let is_writable = is_bound && object.is_some_and(Object::is_writable);
    suits(&mut it.promises.never_written, "`vk::nonwritable`", is_writable);
    suits(&mut it.promises.never_read, "`vk::nonreadable`", is_writable);

    let is_stage_variable = among(STAGE_VARIABLES) && (holder != Function || may_be_stage_variable);
    let is_decorated =
        is_stage_variable || among(&[Resource, Block, Unbound, Static, Member, Loose]) || holder == UniformParameter;
    if !is_decorated {
        for raw in it.decorations.extract_if(.., |raw| !is_about_aliasing(raw.decoration)) {
            warn_of_ignored(cx, holder, span, &format!("the decoration `{:?}`", raw.decoration));
        }
    }
}

/// One thing that may be written on a declaration.
trait Marking {
    /// Takes it off, and says where it stood. That is `declaration` if it keeps no span of its own.
    fn remove(&mut self, declaration: Span) -> Option<Span>;
}

impl<T> Marking for Option<Spanned<T>> {
    fn remove(&mut self, _: Span) -> Option<Span> {
        self.take().map(|it| it.span)
    }
}

impl Marking for Option<Semantic> {
    fn remove(&mut self, _: Span) -> Option<Span> {
        self.take().map(|it| it.span)
    }
}

impl Marking for Option<Span> {
    fn remove(&mut self, _: Span) -> Option<Span> {
        self.take()
    }
}

impl Marking for Option<MatrixOrder> {
    fn remove(&mut self, declaration: Span) -> Option<Span> {
        self.take().and(Some(declaration))
    }
}

impl Marking for Option<Passing> {
    fn remove(&mut self, declaration: Span) -> Option<Span> {
        self.take().and(Some(declaration))
    }
}

/// Checks a declaration that may only define a struct or an enum, and so has nothing for an attribute to stand on.
pub(super) fn check_type_alone(cx: &mut Context, source: &ast::Variables) {
    if let ([attribute, ..], []) = (&source.attributes[..], &source.declarators[..]) {
        cx.warn(Lint::IgnoredAttributes, attribute.span, "this is ignored, since no variable is declared here");
    }
}

/// A number is an input or output only if something names or places it. The fields of a struct name themselves.
fn may_be_stage_variable(cx: &Context, markings: &Markings, ty: Type) -> bool {
    let it = &markings.attributes;
    let is_named = it.semantic.is_some() || it.builtin.is_some() || it.location.is_some();
    is_named || (ty != Type::VOID && cx.types().arithmetic(cx.types().innermost(ty)).is_none())
}

/// We never assume that two pointers differ, so these change nothing wherever they stand.
fn is_about_aliasing(decoration: Decoration) -> bool {
    use Decoration::*;
    matches!(decoration, Aliased | AliasedPointer | Restrict | RestrictPointer)
}
