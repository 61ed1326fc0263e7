//! What the parts of the checker hand to one another: the input, the program so far, and each part's state.

use super::attributes::AttributeRows;
use super::declare::Declarations;
use super::names::{Builtins, ScopeId, Scopes};
use super::overloads::{CandidateBudget, CandidateIndex};
use super::reporter::Reporter;
use super::templates::{self, Templates};
use crate::base::diagnostic::{Lint, Note, Report, Reports};
use crate::base::limits;
use crate::base::source::{Sources, Span};
use crate::base::symbol::{Symbol, Symbols};
use crate::front::preprocess::Token;
use crate::front::typed::{ExprId, Program};
use crate::language::types::{Type, Types};
use crate::options::{LanguageVersion, Options};

pub(super) struct Context<'a> {
    pub options: &'a Options,
    pub sources: &'a Sources,
    pub symbols: &'a Symbols,
    pub program: Program,
    pub reporter: Reporter<'a>,
    pub scopes: Scopes,
    pub builtins: Builtins<'a>,
    pub declarations: Declarations<'a>,
    pub templates: Templates<'a>,
    pub attribute_rows: AttributeRows,
    pub candidate_budget: CandidateBudget,
    pub candidate_index: CandidateIndex,
}

impl<'a> Context<'a> {
    pub fn new(
        tokens: &'a [Token],
        options: &'a Options,
        sources: &'a Sources,
        symbols: &'a Symbols,
        reports: &'a mut Reports,
    ) -> Self {
        let mut program = Program::default();
        program.types.alike_structs_convert = options.version < LanguageVersion::V2021;
        Self {
            options,
            sources,
            symbols,
            builtins: Builtins::new(tokens, symbols, &mut program.types),
            program,
            reporter: Reporter::new(reports),
            scopes: Scopes::new(symbols.len()),
            declarations: Declarations::default(),
            templates: Templates::default(),
            attribute_rows: AttributeRows::default(),
            candidate_budget: CandidateBudget::default(),
            candidate_index: CandidateIndex::default(),
        }
    }

    pub fn types(&self) -> &Types {
        &self.program.types
    }

    pub fn text(&self, symbol: Symbol) -> &'a str {
        self.symbols.text(symbol)
    }

    pub fn type_name(&self, ty: Type) -> String {
        self.program.types.name(ty)
    }

    pub fn type_of(&self, expr: ExprId) -> Type {
        self.program.exprs[expr].ty
    }

    pub fn span_of(&self, expr: ExprId) -> Span {
        self.program.exprs[expr].span
    }

    /// Reports an error, with the chain of instantiations that led to it.
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        let notes = self.instantiation_notes();
        let report = self.reporter.reports().error(span, message);
        report.notes = notes;
        report
    }

    /// Reports an error that needs no note and no help.
    pub fn reject(&mut self, span: Span, message: impl Into<String>) {
        self.error(span, message);
    }

    pub fn warn(&mut self, lint: Lint, span: Span, message: impl Into<String>) -> &mut Report {
        let notes = self.instantiation_notes();
        let report = self.reporter.reports().warn(lint, span, message);
        report.notes = notes;
        report
    }

    /// The notes that name the chain of instantiations. A trial needs none.
    pub fn instantiation_notes(&self) -> Vec<Note> {
        if self.reporter.is_in_trial() { Vec::new() } else { templates::instantiation_notes(self) }
    }

    /// Whether a person may read the next error, so that it is worth a search for suggestions.
    pub fn shows_next_error(&self) -> bool {
        !self.reporter.is_in_trial() && self.reporter.error_count() < limits::ERRORS
    }

    /// Runs `work` as if it stood in `scope`, from where the open blocks are out of sight.
    pub fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.enter(scope);
        let result = work(self);
        self.scopes.leave(outer);
        result
    }

    /// Runs `work` as a trial, whose reports are dropped. Returns `None` if one of them was an error.
    pub fn try_quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.try_explained(work).ok()
    }

    /// Like [`Self::try_quietly`], but a failure gives the message of the first error.
    pub fn try_explained<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, String> {
        let outer = self.reporter.begin_trial();
        let result = work(self);
        self.reporter.end_trial(outer).map_or(Ok(result), Err)
    }

    /// Runs `work` so that its reports reach the user even during a trial. Use it for work whose result is remembered.
    pub fn outside_trial<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let trial = self.reporter.suspend_trial();
        let result = work(self);
        self.reporter.resume_trial(trial);
        result
    }
}
