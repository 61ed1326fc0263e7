//! Records which lints are silenced and which are errors.
//!
//! Flags set levels for the whole program, and pragmas set them from one place in the source onwards.
//! `diagnostic::finish` applies both.

use std::collections::BTreeMap;

use super::Lint;

/// What the flags say about warnings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Warnings {
    /// Set by `-no-warnings`.
    pub silence_all: bool,
    /// Set by `-WX`.
    pub all_are_errors: bool,
    /// Each `-Wno-NAME`, `-WNAME` and `-Werror=NAME`, in the order given. The last for a name wins.
    pub levels: Vec<WarningLevel>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WarningLevel {
    pub name: String,
    pub level: Level,
}

/// Whether a lint is silenced, shown as a warning, or made an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Level {
    Allow,
    Warn,
    Deny,
}

/// The level of each lint, or `None` where nothing has set one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LintLevels([Option<Level>; Lint::ALL.len()]);

impl Default for LintLevels {
    fn default() -> Self {
        Self([None; Lint::ALL.len()])
    }
}

impl LintLevels {
    pub fn of_options(warnings: &Warnings) -> Self {
        let mut levels = Self::default();
        for setting in &warnings.levels {
            levels.set_named(&setting.name, setting.level);
        }
        levels
    }

    pub fn get(&self, lint: Lint) -> Option<Level> {
        self.0[lint as usize]
    }

    pub fn set(&mut self, lint: Lint, level: Option<Level>) {
        self.0[lint as usize] = level;
    }

    /// Sets the level of the lint called `name`. An unknown name is ignored, since DXC has warnings that we never give.
    pub fn set_named(&mut self, name: &str, level: Level) {
        let name = if name == "vk-ignored-features" { Lint::IgnoredAttributes.name() } else { name };
        for &lint in Lint::ALL {
            if lint.name() == name || name == "everything" {
                self.set(lint, Some(level));
            }
        }
    }
}

/// The levels that pragmas have set, keyed by the source address from which they are in force.
#[derive(Debug, Default)]
pub(crate) struct PragmaLevels(BTreeMap<u32, LintLevels>);

impl PragmaLevels {
    pub fn set_from(&mut self, start: u32, levels: LintLevels) {
        self.0.insert(start, levels);
    }

    pub fn get(&self, address: u32, lint: Lint) -> Option<Level> {
        self.0.range(..=address).next_back()?.1.get(lint)
    }
}
