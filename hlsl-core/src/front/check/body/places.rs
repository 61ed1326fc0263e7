//! Decides which expressions can be written to, and records the local variables that are.

use super::BodyChecker;
use crate::base::source::Span;
use crate::front::typed::{ExprId, ExprKind, GlobalKind, LocalId};
use crate::language::types::Object;

/// Why something cannot be written to.
struct ReadOnly {
    reason: String,
    declared_at: Span,
    help: Option<&'static str>,
}

impl BodyChecker<'_, '_> {
    /// Records that `place` is written to. Returns false, and reports nothing, if it cannot be.
    pub(super) fn try_mark_written(&mut self, place: ExprId) -> bool {
        let found = self.written_local(place);
        match found {
            Ok(Some(local)) => self.locals[local].changes = true,
            Ok(None) => self.uses.has_side_effects = true,
            Err(_) => {}
        }
        found.is_ok()
    }

    /// Records that `place` is written to, or reports why it cannot be. `action` completes "cannot ...", as in "assign
    /// to".
    pub(super) fn mark_written(&mut self, place: ExprId, action: &str) -> bool {
        if self.try_mark_written(place) {
            return true;
        }
        if let Err(ReadOnly { reason, declared_at, help }) = self.written_local(place) {
            let report = self.cx.error(self.span_of(place), format!("cannot {action} {reason}"));
            if declared_at != Span::NONE {
                report.note(declared_at, "it is declared here");
            }
            report.help.extend(help.map(String::from));
        }
        false
    }

    /// The local variable that a write to `place` changes, if it changes one.
    fn written_local(&self, mut place: ExprId) -> Result<Option<LocalId>, ReadOnly> {
        let constant = |name: &str, declared_at| ReadOnly {
            reason: format!("`{name}`, which is `const`"),
            declared_at,
            help: None,
        };
        let other = |reason: &str| ReadOnly { reason: reason.into(), declared_at: Span::NONE, help: None };
        loop {
            place = match &self.cx.program.exprs[place].kind {
                ExprKind::Swizzle { picks, .. } if picks.repeats() => {
                    return Err(other("a swizzle that names a component twice"));
                }
                ExprKind::Field { base, .. }
                | ExprKind::Index { base, .. }
                | ExprKind::Swizzle { base, .. }
                | ExprKind::Bits { word: base, .. } => *base,
                ExprKind::Convert(base) if self.cx.program.corner_of(place).is_some() => *base,
                ExprKind::Local(local) if self.locals[*local].is_const => {
                    let local = &self.locals[*local];
                    return Err(constant(local.name.map_or("this", |name| self.cx.text(name)), local.span));
                }
                ExprKind::Local(local) => return Ok(Some(*local)),
                ExprKind::Constant(id) => {
                    return Err(constant(
                        self.cx.text(self.cx.program.constants[*id].name),
                        self.cx.program.constants[*id].span,
                    ));
                }
                ExprKind::Global(id) => {
                    let global = &self.cx.program.globals[*id];
                    return match global.kind {
                        GlobalKind::Static { is_const: false, .. }
                        | GlobalKind::GroupShared
                        | GlobalKind::InClass(_)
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
            Some(object) if object.is_writable() => return Ok(()),
            Some(Object::Buffer(buffer)) if !buffer.kind.is_array() => {
                ("a member of a constant buffer".into(), "copy it to a local variable first")
            }
            _ => (
                format!("an element of a `{}`, which is read-only", self.cx.type_name(ty)),
                "the type that can be written to starts with `RW`",
            ),
        };
        let declared_at =
            self.cx.program.root_global(resource).map_or(Span::NONE, |global| self.cx.program.globals[global].span);
        Err(ReadOnly { reason, declared_at, help: Some(help) })
    }
}
