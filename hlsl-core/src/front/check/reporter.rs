//! Decides where the checker's reports go: to the user, or into a trial.
//!
//! A failure to substitute template arguments is not an error, so substitution runs as a trial whose reports are
//! counted and then dropped.

use crate::base::diagnostic::Reports;

pub(super) struct Reporter<'a> {
    user: &'a mut Reports,
    /// The reports of the innermost trial, while one is under way.
    trial: Option<Reports>,
}

/// The trial, if any, that is set aside for a while.
pub(super) struct SuspendedTrial(Option<Reports>);

impl<'a> Reporter<'a> {
    pub fn new(user: &'a mut Reports) -> Self {
        Self { user, trial: None }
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

    pub fn begin_trial(&mut self) -> SuspendedTrial {
        SuspendedTrial(self.trial.replace(Reports::default()))
    }

    /// Returns whether the trial passed without an error.
    pub fn end_trial(&mut self, outer: SuspendedTrial) -> bool {
        std::mem::replace(&mut self.trial, outer.0).is_none_or(|trial| !trial.has_errors())
    }

    pub fn suspend_trial(&mut self) -> SuspendedTrial {
        SuspendedTrial(self.trial.take())
    }

    pub fn resume_trial(&mut self, trial: SuspendedTrial) {
        self.trial = trial.0;
    }
}
