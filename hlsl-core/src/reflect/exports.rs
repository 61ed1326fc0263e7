//! Adds a program's named constants and enums to the reflection, and decides which of them are exported.
//!
//! An engine's header may declare hundreds of constants, and every shader includes it. To generate them all for each
//! shader would slow every build. So a shader exports what its own file declares, and of a large header only what its
//! code names. A header that is reflected by itself exports everything.

use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{Declarations, Declared, DeclaredEnum};
use super::structs::Describer;
use super::values::{Enum, Enumerator, NamedConstant};
use super::{Scalar, code};
use crate::base::handle::Handle;
use crate::base::source::{Sources, Span};
use crate::base::symbol::Symbol;
use crate::front::typed::{ConstantId, ExprKind, Program, Reach};
use crate::gpu::layout::MatrixOrder;
use crate::interface::layout::Rule;
use crate::language::types::{EnumId, TypeKind};
use crate::options::{ExportForm, HostOptions};

/// The included files may declare this many constants and enumerators together, and still have them all exported.
const FEW_VALUES: usize = 32;

/// Tells which declarations are exported.
pub(super) struct Selection<'a> {
    sources: &'a Sources,
    options: &'a HostOptions,
    /// The checked constants for each [`Declared::key`], in order.
    constants: FxHashMap<(Span, Symbol), Vec<ConstantId>>,
    /// The constants that the code names. It is `None` if all are exported anyway.
    named: Option<FxHashSet<ConstantId>>,
}

impl<'a> Selection<'a> {
    /// `reach` is `None` for a header.
    pub fn new(
        program: &Program,
        sources: &'a Sources,
        options: &'a HostOptions,
        declarations: &Declarations,
        reach: Option<&Reach>,
    ) -> Self {
        let mut constants = FxHashMap::<_, Vec<_>>::default();
        for (id, constant) in program.constants.iter() {
            constants.entry((constant.span, constant.name)).or_default().push(id);
        }
        // Where the counts differ, the order does not tell which is which.
        constants.retain(|key, ids| declarations.occurrences.get(key) == Some(&ids.len()));
        let values = declarations.statics.iter().chain(declarations.enums.iter().flat_map(|it| &it.enumerators));
        let included = values.filter(|it| constants.contains_key(&it.key()) && is_included(sources, it.span)).count();
        let named = reach.filter(|_| included > FEW_VALUES).map(|reach| named_constants(program, sources, reach));
        Self { sources, options, constants, named }
    }

    fn constant(&self, declared: &Declared) -> Option<ConstantId> {
        Some(self.constants.get(&declared.key())?[declared.occurrence])
    }

    /// Whether the options ask for `declared` by name. If so, that is noted in `matched`.
    fn is_asked_for(&self, declared: &Declared, matched: &mut FxHashSet<String>) -> bool {
        let asked =
            self.options.exports.iter().find(|it| it.form == ExportForm::Value(None) && declared.is_named(&it.name));
        matched.extend(asked.map(|export| export.name.clone()));
        asked.is_some()
    }

    fn is_own(&self, declared: &Declared) -> bool {
        let Some(named) = &self.named else { return true };
        self.constant(declared).is_some_and(|id| named.contains(&id)) || !is_included(self.sources, declared.span)
    }
}

fn is_included(sources: &Sources, span: Span) -> bool {
    sources.locate(sources.outermost(span)).is_some_and(|(file, _)| sources.files[file].included_at != Span::NONE)
}

/// The constants that are named anywhere but in a function that no entry point reaches. The checker folds a constant
/// into the expression around it, so the trees no longer show it, but its own expression stays in the arena.
fn named_constants(program: &Program, sources: &Sources, reach: &Reach) -> FxHashSet<ConstantId> {
    let mut is_reached = vec![false; program.functions.len()];
    reach.functions.iter().for_each(|id| is_reached[id.index()] = true);
    let texts = |wanted: bool| {
        let functions = program.functions.iter().filter(|(id, _)| is_reached[id.index()] == wanted);
        code::Ranges::new(functions.filter_map(|(_, it)| {
            let (name, body) = (sources.outermost(it.span), sources.outermost(it.body.as_ref()?.block.span));
            Some(Span { start: name.start.min(body.start), ..body })
        }))
    };
    // The instances of a template share their text, and one of them may be reached while another is not.
    let (reached, unreached) = (texts(true), texts(false));
    let named = program.exprs.iter().filter_map(|(_, expr)| {
        let ExprKind::Constant(id) = expr.kind else { return None };
        let span = sources.outermost(expr.span);
        (reached.contains(span) || !unreached.contains(span)).then_some(id)
    });
    named.collect()
}

impl Describer<'_, '_> {
    /// This must come before any data is described, so that data can refer to its enum.
    pub fn add_values(&mut self, declarations: &Declarations, selection: &Selection, matched: &mut FxHashSet<String>) {
        for declared in &declarations.enums {
            self.add_enum(declared, selection, matched);
        }
        for declared in &declarations.statics {
            let Some(id) = selection.constant(declared) else { continue };
            let constant = &self.program.constants[id];
            if self.program.types.arithmetic(self.program.types.innermost(constant.ty)).is_none() {
                continue;
            }
            let (mut path, mut name) = (declared.path.clone(), declared.name.clone());
            let is_macro = path == [HostOptions::EXPORTS_NAMESPACE];
            if is_macro {
                let Some(export) = name[1..].parse().ok().and_then(|it: usize| selection.options.exports.get(it))
                else {
                    continue;
                };
                (path, name) = (Vec::new(), export.name.clone());
                matched.insert(name.clone());
            }
            let is_exported = selection.is_asked_for(declared, matched) || is_macro || selection.is_own(declared);
            let layout = self.unit.layouts.of(constant.ty, MatrixOrder::default(), Rule::Scalar);
            let data = self.describe(constant.ty, &layout, "");
            let documentation = is_exported.then(|| self.sources.documentation(declared.span)).flatten();
            let kind = self.program.types.first_scalar(constant.ty).map(|scalar| scalar.kind());
            let scalars = constant.leaves.iter().map(|leaf| leaf.convert(kind.unwrap_or(leaf.kind)).bits).collect();
            self.table.values.add_constant(NamedConstant { path, name, documentation, data, scalars, is_exported });
        }
    }

    fn add_enum(
        &mut self,
        source: &DeclaredEnum,
        selection: &Selection,
        matched: &mut FxHashSet<String>,
    ) -> Option<()> {
        let DeclaredEnum { declared, enumerators } = source;
        let (program, sources) = (self.program, self.sources);
        let constant = |it: &Declared| selection.constant(it).map(|id| &program.constants[id]);
        let id: EnumId = match enumerators.first().and_then(constant).map(|it| program.types.kind(it.ty)) {
            Some(TypeKind::Enum(id)) => id,
            _ => program.types.enums.iter().find(|(_, definition)| definition.name == declared.name)?.0,
        };
        let is_exported = selection.is_asked_for(declared, matched)
            || selection.is_own(declared)
            || enumerators.iter().any(|enumerator| selection.is_own(enumerator));
        let describe = |it: &Declared| {
            let (name, documentation) = (it.name.clone(), sources.documentation(it.span));
            Some(Enumerator { name, documentation, bits: constant(it)?.leaves[0].bits })
        };
        let index = self.table.values.add_enum(Enum {
            path: declared.path.clone(),
            name: declared.name.clone(),
            documentation: sources.documentation(declared.span),
            scalar: Scalar::of(program.types.enums[id].underlying.kind()),
            enumerators: enumerators.iter().filter_map(describe).collect(),
            is_exported,
        });
        self.unit.enums.insert(id, index);
        Some(())
    }
}
