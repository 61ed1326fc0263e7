//! Renders one report as a [`Diagnostic`], in the style of rustc.
//!
//! The snippet shows the outermost use of a macro, and notes show the macros and includes that led there. Long lines,
//! messages and chains are cut, so the text stays short whatever the input.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Location, Note, Report, Severity};
use crate::base::source::{ExpansionId, Sources, Span};
use crate::base::symbol::Symbols;

/// How many bytes of a line are shown on either side of where a span starts.
const CONTEXT_BYTES: usize = 160;

/// How many steps of a chain of macros or includes are shown.
const CHAIN_STEPS: usize = 6;

/// A message is cut after this many characters. It may quote a token, and a token may be megabytes long.
const MAX_MESSAGE_CHARS: usize = 2000;

pub(super) fn diagnostic(report: &Report, severity: Severity, sources: &Sources, symbols: &Symbols) -> Diagnostic {
    let span = sources.outermost(report.span);
    let message = shortened(&report.message);
    let mut notes = expansion_notes(report.span, sources, symbols);
    for note in &report.notes {
        notes.push(Note { span: sources.outermost(note.span), message: shortened(&note.message) });
    }
    notes.extend(include_notes(span, sources));
    if let Some(lint) = report.lint {
        notes.push(Note { span: Span::NONE, message: format!("`-Wno-{}` turns this warning off", lint.name()) });
    }
    let help: Vec<_> = report.help.iter().map(|help| shortened(help)).collect();

    let level = if severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    let (placed, plain): (Vec<_>, Vec<_>) = notes.iter().partition(|note| note.span != Span::NONE);
    let first = Group::with_title(level.primary_title(&message))
        .elements(snippet(span, sources))
        .elements(help.iter().map(|help| Level::HELP.message(help)))
        .elements(plain.iter().map(|note| Level::NOTE.message(&note.message)));
    let mut groups = vec![first];
    for note in placed {
        groups.push(Level::NOTE.secondary_title(&note.message).elements(snippet(note.span, sources)));
    }
    let rendered = Renderer::plain().render(&groups);

    let help = help.iter().map(|help| format!("help: {help}"));
    let notes = notes.iter().map(|note| match place(note.span, sources) {
        Some(place) => format!("note: {} ({place})", note.message),
        None => format!("note: {}", note.message),
    });
    let notes = help.chain(notes).collect();
    Diagnostic { severity, message, location: location(span, sources), notes, rendered }
}

fn shortened(message: &str) -> String {
    match message.char_indices().nth(MAX_MESSAGE_CHARS) {
        Some((end, _)) => format!("{}...", &message[..end]),
        None => message.to_owned(),
    }
}

/// A note for each macro from the outermost to the one that spells `span`. The middle of a long chain is left out.
fn expansion_notes(mut span: Span, sources: &Sources, symbols: &Symbols) -> Vec<Note> {
    let mut notes = Vec::new();
    while span.expansion != ExpansionId::NONE {
        let expansion = &sources.expansions[span.expansion];
        let message = shortened(&format!("in the expansion of the macro `{}`", symbols.text(expansion.name)));
        notes.push(Note { span, message });
        span = expansion.call;
    }
    if notes.len() > CHAIN_STEPS {
        notes.drain(CHAIN_STEPS / 2..notes.len() - CHAIN_STEPS / 2);
    }
    notes.reverse();
    notes
}

fn include_notes(span: Span, sources: &Sources) -> impl Iterator<Item = Note> {
    let includer = |span: &Span| sources.locate(*span).map(|(file, _)| sources.files[file].included_at);
    std::iter::successors(includer(&span), includer)
        .filter_map(|span| place(span, sources))
        .take(CHAIN_STEPS)
        .map(|place| Note { span: Span::NONE, message: format!("included from {place}") })
}

/// Formats the start of `span` as `path:line:column`.
fn place(span: Span, sources: &Sources) -> Option<String> {
    let position = sources.position(span)?;
    Some(format!("{}:{}:{}", sources.path(position).display(), position.line, position.column))
}

fn location(span: Span, sources: &Sources) -> Option<Location> {
    let (file, bytes) = sources.locate(span)?;
    let file = &sources.files[file];
    let line = file.line_of(bytes.start);
    Some(Location { path: file.path.clone(), line, column: file.column_of(line, bytes.start), bytes })
}

/// The place of `span`, and its first line with carets.
fn snippet(span: Span, sources: &Sources) -> Vec<Element<'_>> {
    let (Some((file, bytes)), Some(position)) = (sources.locate(span), sources.position(span)) else {
        return Vec::new();
    };
    let file = &sources.files[file];
    let line = file.line_range(file.line_of(bytes.start));
    let shown = window(&file.text, line.clone(), bytes.start);
    let within = |offset: usize| offset.clamp(shown.start, shown.end) - shown.start;
    let carets = AnnotationKind::Primary.span(within(bytes.start)..within(bytes.end));
    let snippet = Snippet::source(&file.text[shown.clone()]).line_start(position.line as usize).annotation(carets);
    let path = sources.path(position).to_string_lossy();
    if shown.start == line.start {
        return vec![snippet.path(path).into()];
    }
    // The renderer would count the column from the start of the window.
    vec![Origin::path(path).line(position.line as usize).char_column(position.column as usize).into(), snippet.into()]
}

/// The part of `line` around `offset`.
fn window(text: &str, line: Range<usize>, offset: usize) -> Range<usize> {
    let boundary = |at: usize| (0..=at).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let start = offset.saturating_sub(CONTEXT_BYTES).clamp(line.start, line.end);
    boundary(start)..boundary((offset + CONTEXT_BYTES).min(line.end))
}
