//! Which expressions can be written to.

use crate::base::handle::Handle;
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::typed::{ExprId, ExprKind, GlobalId, GlobalKind, LocalId};
use crate::gpu::resource::Access;
use crate::language::types::Object;

/// Why something cannot be written to.
struct ReadOnly {
    reason: String,
    declared_at: Span,
    help: Option<&'static str>,
}

impl Checker<'_> {
    /// The variable that `expr` is a part of, or the buffer's contents, or whatever else its parts are taken from.
    pub(super) fn root(&self, mut expr: ExprId) -> ExprId {
        loop {
            expr = match self.program.exprs[expr].kind {
                ExprKind::Field { base, .. }
                | ExprKind::Index { base, .. }
                | ExprKind::Swizzle { base, .. }
                | ExprKind::Bits { word: base, .. } => base,
                _ => return expr,
            };
        }
    }

    pub(super) fn root_global(&self, expr: ExprId) -> Option<GlobalId> {
        if let ExprKind::Global(global) = self.program.exprs[self.root(expr)].kind { Some(global) } else { None }
    }

    /// Notes that `place` is written to. False, with nothing reported, if it cannot be.
    pub(super) fn try_write(&mut self, place: ExprId) -> bool {
        let found = self.written_local(place);
        if let Ok(Some(local)) = found {
            self.frame.locals[local].changes = true;
        }
        found.is_ok()
    }

    /// `action` completes "cannot ...", as in "assign to".
    pub(super) fn write(&mut self, place: ExprId, action: &str) -> bool {
        if self.try_write(place) {
            return true;
        }
        if let Err(ReadOnly { reason, declared_at, help }) = self.written_local(place) {
            let report = self.error(self.span_of(place), format!("cannot {action} {reason}"));
            if declared_at != Span::NONE {
                report.note(declared_at, "it is declared here");
            }
            report.help.extend(help.map(String::from));
        }
        false
    }

    fn written_local(&self, mut place: ExprId) -> Result<Option<LocalId>, ReadOnly> {
        let constant = |name: &str, declared_at| ReadOnly {
            reason: format!("`{name}`, which is `const`"),
            declared_at,
            help: None,
        };
        let other = |reason: &str| ReadOnly { reason: reason.into(), declared_at: Span::NONE, help: None };
        loop {
            place = match &self.program.exprs[place].kind {
                ExprKind::Swizzle { picks, .. } if picks.repeats() => {
                    return Err(other("a swizzle that names a component twice"));
                }
                ExprKind::Field { base, .. }
                | ExprKind::Index { base, .. }
                | ExprKind::Swizzle { base, .. }
                | ExprKind::Bits { word: base, .. } => *base,
                ExprKind::Local(local) if self.frame.const_locals[local.index()] => {
                    let local = &self.frame.locals[*local];
                    return Err(constant(local.name.map_or("this", |name| self.text(name)), local.span));
                }
                ExprKind::Local(local) => return Ok(Some(*local)),
                ExprKind::Constant(id) => {
                    return Err(constant(
                        self.text(self.program.constants[*id].name),
                        self.program.constants[*id].span,
                    ));
                }
                ExprKind::Global(id) => {
                    let global = &self.program.globals[*id];
                    return match global.kind {
                        GlobalKind::Static { is_const: false, .. }
                        | GlobalKind::GroupShared
                        | GlobalKind::BuiltinOutput(_) => Ok(None),
                        GlobalKind::Static { .. } | GlobalKind::BuiltinInput(_) => {
                            Err(constant(&global.name, global.span))
                        }
                        _ => Err(ReadOnly {
                            reason: format!("`{}`, which comes from the host", global.name),
                            declared_at: global.span,
                            help: Some("for a variable of the shader's own, declare it `static`"),
                        }),
                    };
                }
                ExprKind::Contents(resource) | ExprKind::Texel { texture: resource, .. } => {
                    return self.written_resource(*resource).map(|()| None);
                }
                ExprKind::Dereference(_)
                | ExprKind::Error
                | ExprKind::Assign { .. }
                | ExprKind::Update { yields_old: false, .. } => return Ok(None),
                _ => return Err(other("a value that is not a variable")),
            };
        }
    }

    fn written_resource(&self, resource: ExprId) -> Result<(), ReadOnly> {
        let ty = self.type_of(resource);
        let (reason, help) = match self.types().as_object(ty) {
            Some(Object::Texture(texture)) if texture.kind.access != Access::Read => return Ok(()),
            Some(Object::Buffer(buffer)) if buffer.kind.is_writable() => return Ok(()),
            Some(Object::Buffer(buffer)) if !buffer.kind.is_array() => {
                ("a member of a constant buffer".into(), "copy it to a local variable first")
            }
            _ => (
                format!("an element of a `{}`, which is read-only", self.type_name(ty)),
                "the type that can be written to starts with `RW`",
            ),
        };
        let declared_at = self.root_global(resource).map_or(Span::NONE, |global| self.program.globals[global].span);
        Err(ReadOnly { reason, declared_at, help: Some(help) })
    }
}
