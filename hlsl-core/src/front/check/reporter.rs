//! Decides where the checker's reports go: to the user, or into a trial.
//!
//! A failure to substitute template arguments is not an error, so substitution runs as a trial whose reports are
//! counted and then dropped.

use crate::base::diagnostic::Reports;

pub(super) struct Reporter<'a> {
    user: &'a mut Reports,
    /// The reports of the innermost trial, while one is under way.
    trial: Option<Reports>,
    /// How many of the user's reports are kept, if later ones would only be noise.
    kept: Option<usize>,
}

/// The trial, if any, that is set aside for a while.
pub(super) struct SuspendedTrial(Option<Reports>);

impl<'a> Reporter<'a> {
    pub fn new(user: &'a mut Reports) -> Self {
        Self { user, trial: None, kept: None }
    }

    /// The list that takes reports now.
    pub fn reports(&mut self) -> &mut Reports {
        match &mut self.trial {
            Some(trial) => trial,
            None => self.user,
        }
    }

    pub fn error_count(&self) -> usize {
        match &self.trial {
            Some(trial) => trial.error_count(),
            None => self.user.error_count(),
        }
    }

    /// Has [`Self::finish`] drop what is reported from now on. Until then, those errors count as usual.
    pub fn drop_later_reports(&mut self) {
        self.kept = self.kept.or(Some(self.user.list.len()));
    }

    pub fn finish(self) {
        self.user.list.truncate(self.kept.unwrap_or(usize::MAX));
    }

    pub fn is_in_trial(&self) -> bool {
        self.trial.is_some()
    }

    pub fn begin_trial(&mut self) -> SuspendedTrial {
        SuspendedTrial(self.trial.replace(Reports::default()))
    }

    /// Returns the message of the trial's first error, if it had one.
    pub fn end_trial(&mut self, outer: SuspendedTrial) -> Option<String> {
        let trial = std::mem::replace(&mut self.trial, outer.0).filter(Reports::has_errors)?;
        trial.list.into_iter().find(|report| report.lint.is_none()).map(|report| report.message)
    }

    pub fn suspend_trial(&mut self) -> SuspendedTrial {
        SuspendedTrial(self.trial.take())
    }

    pub fn resume_trial(&mut self, trial: SuspendedTrial) {
        self.trial = trial.0;
    }
}
