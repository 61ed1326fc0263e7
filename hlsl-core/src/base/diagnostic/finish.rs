//! Turns the reports of a compilation into diagnostics.
//!
//! It applies the lint levels, drops repeats of one message at one place, and stops at the limits on errors and
//! warnings.

use rustc_hash::FxHashSet;

use super::render::diagnostic;
use super::{Diagnostic, Report, Reports, Severity};
use crate::base::limits;
use crate::base::lint::{Level, LintLevels, Warnings};
use crate::base::source::{Sources, Span};
use crate::base::symbol::Symbols;

/// The diagnostics for `reports`, in their order. A warning may have become an error.
pub(crate) fn finish(reports: &Reports, sources: &Sources, symbols: &Symbols, settings: &Warnings) -> Vec<Diagnostic> {
    let levels = LintLevels::of_options(settings);
    let mut seen = FxHashSet::default();
    let (mut errors, mut warnings, mut diagnostics) = (0, 0, Vec::new());
    for report in &reports.list {
        let Some(severity) = severity(report, sources, &levels, settings) else { continue };
        if !seen.insert((sources.outermost(report.span).start, report.message.as_str())) {
            continue;
        }
        let (count, limit) = match severity {
            Severity::Warning => (&mut warnings, limits::WARNINGS),
            _ => (&mut errors, limits::ERRORS),
        };
        *count += 1;
        if *count < limit {
            diagnostics.push(diagnostic(report, severity, sources, symbols));
        } else if *count == limit {
            let mut last = report.clone();
            last.note(Span::NONE, format!("no more than {limit} are shown"));
            diagnostics.push(diagnostic(&last, severity, sources, symbols));
        }
    }
    diagnostics
}

/// The severity of `report`, or `None` if it is silenced. A pragma wins over a flag.
fn severity(report: &Report, sources: &Sources, levels: &LintLevels, warnings: &Warnings) -> Option<Severity> {
    let Some(lint) = report.lint else { return Some(Severity::Error) };
    let by_pragma = |span: Span| sources.pragma_levels.get(span.start, lint);
    let level = by_pragma(sources.outermost(report.span)).or_else(|| by_pragma(report.span)).or(levels.get(lint));
    match level.unwrap_or(Level::Warn) {
        Level::Allow => None,
        Level::Deny => Some(Severity::Error),
        Level::Warn if warnings.silence_all => None,
        Level::Warn if warnings.all_are_errors => Some(Severity::Error),
        Level::Warn => Some(Severity::Warning),
    }
}
