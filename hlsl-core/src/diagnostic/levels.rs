//! Which warnings are silent, and which are errors: from the options, and from pragmas.

use super::Lint;
use crate::options::{Level, Warnings};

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
        for &lint in Lint::ALL {
            if lint.name() == name || name == "everything" {
                self.set(lint, Some(level));
            }
        }
    }
}

/// The levels that pragmas have set, by address.
#[derive(Debug, Default)]
pub(crate) struct PragmaLevels {
    /// In the order of their addresses.
    regions: Vec<Region>,
}

#[derive(Debug)]
struct Region {
    start: u32,
    levels: LintLevels,
}

impl PragmaLevels {
    /// Puts `levels` in force from `start` up to the next address that is given any.
    pub fn set_from(&mut self, start: u32, levels: LintLevels) {
        self.regions.insert(self.count_up_to(start), Region { start, levels });
    }

    pub fn get(&self, address: u32, lint: Lint) -> Option<Level> {
        self.regions[..self.count_up_to(address)].last()?.levels.get(lint)
    }

    fn count_up_to(&self, address: u32) -> usize {
        self.regions.partition_point(|region| region.start <= address)
    }
}
