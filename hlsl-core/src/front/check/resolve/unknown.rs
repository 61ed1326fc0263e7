//! Reports a name that means nothing, with the likeliest reason or the nearest name that does mean something.

use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check::context::Context;
use crate::front::check::names::{self, Builtins, Hidden, ScopeId, Wanted};
use crate::front::syntax::ast;

pub(in crate::front::check) fn report_unknown_name(cx: &mut Context, name: ast::Name, wanted: Wanted) {
    report_unknown_name_near(cx, name, wanted, &[], false);
}

/// Like [`report_unknown_name`], for a name in a template that is not being instantiated. No scope then holds the
/// `nearby` names, nor the members of a dependent base.
pub(in crate::front::check) fn report_unknown_name_near(
    cx: &mut Context,
    name: ast::Name,
    wanted: Wanted,
    nearby: &[Symbol],
    has_dependent_base: bool,
) {
    let text = cx.text(name.symbol);
    if !cx.shows_next_error() {
        return cx.reject(name.span, format!("cannot find `{text}`"));
    }
    let visible = cx.scopes.visible_names(wanted);
    let mut names: Vec<_> = visible.iter().chain(nearby).map(|&name| cx.text(name)).collect();
    names.extend(names::COMMON_TYPES.split_whitespace());
    let message = if wanted == Wanted::Anything {
        names.extend(Builtins::value_names());
        format!("cannot find `{text}` in this scope")
    } else if cx.scopes.find(name.symbol, Wanted::Anything).is_some() {
        format!("`{text}` is not a type")
    } else {
        format!("cannot find type `{text}` in this scope")
    };
    let hidden = cx.scopes.hidden(name.symbol, wanted);
    let report = cx.error(name.span, message);
    match (&hidden, names::in_hlsl(text)) {
        (Some(Hidden::Later(span)), _) => explain_later(report, *span),
        (Some(Hidden::InDependentBase), _) => {}
        (None, Some(ours)) => _ = report.help(format!("in HLSL, write {ours}")),
        (None, None) => _ = report.suggest(text, names),
    }
    if matches!(hidden, Some(Hidden::InDependentBase)) || (has_dependent_base && hidden.is_none()) {
        let qualified = match wanted {
            Wanted::Anything => format!("`this.{text}` or `Base::{text}`"),
            Wanted::ScopeLike => format!("`typename Base::{text}`"),
        };
        report.help(format!("a base that depends on a template parameter is searched only for {qualified}"));
    }
}

/// Reports that the namespace, struct or enum `scope` has no `name`.
pub(in crate::front::check) fn report_unknown_member(
    cx: &mut Context,
    scope: ScopeId,
    name: ast::Name,
    wanted: Wanted,
) {
    let text = cx.text(name.symbol);
    let place = cx.scopes.owner(scope).map_or("this namespace".into(), |ty| format!("`{}`", cx.type_name(ty)));
    let names = if cx.shows_next_error() { cx.scopes.names_in(scope, wanted) } else { Vec::new() };
    let (symbols, later) = (cx.symbols, cx.scopes.own(scope, name.symbol, wanted));
    let report = cx.error(name.span, format!("cannot find `{text}` in {place}"));
    match later {
        Some(binding) => explain_later(report, binding.span),
        None => _ = report.suggest(text, names.into_iter().map(|name| symbols.text(name))),
    }
}

fn explain_later(report: &mut Report, declared_at: Span) {
    report.note(declared_at, "it is declared here, after the template").help("declare it before the template");
}
