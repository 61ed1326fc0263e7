//! Which warnings are silent, and which are errors: from the options, and from pragmas.

use std::collections::BTreeMap;

use super::Lint;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Warnings {
    /// `-no-warnings`.
    pub silence_all: bool,
    /// `-WX`.
    pub all_are_errors: bool,
    /// `-Wno-NAME`, `-WNAME` and `-Werror=NAME`, in order.
    pub levels: Vec<WarningLevel>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WarningLevel {
    pub name: String,
    pub level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Level {
    Allow,
    Warn,
    Deny,
}

/// What has been said of each lint, if anything.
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

    /// A name that we don't know is a warning of DXC's that we never give.
    pub fn set_named(&mut self, name: &str, level: Level) {
        let name = if name == "vk-ignored-features" { Lint::IgnoredAttributes.name() } else { name };
        for &lint in Lint::ALL {
            if lint.name() == name || name == "everything" {
                self.set(lint, Some(level));
            }
        }
    }
}

/// The levels that pragmas have set, by the address from which they are in force.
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
