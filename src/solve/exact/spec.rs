//! The settings of the exact solvers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    optimal::Optimal,
    pocket::{PocketTable, TwoStage},
    thistlethwaite::{Searching, Thistlethwaite},
    two_phase::TwoPhase,
};
use crate::{
    Error, Result,
    cube::{Metric, Puzzle},
    solve::{Solver, solver_spec},
};

/// Which tables a solver uses. The choice never depends on what happens to be cached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Tables {
    /// A few megabytes, built in a moment.
    #[default]
    Small,
    /// 680 MB for each metric, for `two-phase` and `optimal`.
    Large,
    /// No tables at all, for `thistlethwaite`.
    None,
}

solver_spec! {
    /// Kociemba's two-phase algorithm for the 3x3.
    pub struct TwoPhaseSpec {
        /// `small` or `large`.
        pub tables: Tables,
        /// How many different solutions to give, best first.
        pub solutions: u32 = 1,
        /// Search along all three axes.
        pub axes: bool = true,
        /// Search the inverse cube too.
        pub inverse: bool = true,
        /// Try moves before the scramble, which become the solution's last moves.
        pub pre_moves: bool = true,
    }
}

solver_spec! {
    /// Thistlethwaite's four phases for the 3x3.
    pub struct ThistlethwaiteSpec {
        /// `small` looks each phase up, and `none` searches for it.
        pub tables: Tables,
    }
}

solver_spec! {
    /// A provably shortest solution.
    pub struct OptimalSpec {
        /// `small` or `large`. The 2x2 has one table, which is small.
        pub tables: Tables,
    }
}

solver_spec! {
    /// OptiCube's method for the 2x2: orient the corners, then permute them.
    pub struct TwoStageSpec {}
}

fn check_has_tables(solver: &str, tables: Tables) -> Result<()> {
    if tables == Tables::None {
        return Err(Error::input(format!("`{solver}` needs tables; choose `small` or `large`")));
    }
    Ok(())
}

impl TwoPhaseSpec {
    /// The most solutions that can be asked for.
    pub const MOST_SOLUTIONS: u32 = 1000;

    /// Refuses settings that cannot work.
    pub fn check(&self) -> Result<()> {
        if !(1..=Self::MOST_SOLUTIONS).contains(&self.solutions) {
            let (most, given) = (Self::MOST_SOLUTIONS, self.solutions);
            return Err(Error::input(format!("`solutions` must be from 1 to {most}, not {given}")));
        }
        check_has_tables("two-phase", self.tables)
    }

    /// Readies the solver and its tables.
    pub fn build(&self) -> Result<Box<dyn Solver>> {
        self.check()?;
        Ok(Box::new(TwoPhase::new(self)?))
    }
}

impl ThistlethwaiteSpec {
    /// Refuses settings that cannot work.
    pub fn check(&self) -> Result<()> {
        if self.tables == Tables::Large {
            return Err(Error::input("`thistlethwaite` has no large tables; choose `small` or `none`"));
        }
        Ok(())
    }

    /// Readies the solver and its tables.
    pub fn build(&self) -> Result<Box<dyn Solver>> {
        self.check()?;
        let metric = self.metric.unwrap_or(Metric::Htm);
        Ok(match self.tables {
            Tables::None => Box::new(Searching::new(metric)),
            _ => Box::new(Thistlethwaite::new(metric)?),
        })
    }
}

impl OptimalSpec {
    /// Refuses settings that cannot work.
    pub fn check(&self) -> Result<()> {
        check_has_tables("optimal", self.tables)
    }

    /// Readies the solver and its tables.
    pub fn build(&self, puzzle: Puzzle) -> Result<Box<dyn Solver>> {
        self.check()?;
        Ok(match puzzle {
            Puzzle::Cube3 => Box::new(Optimal::new(self)?),
            Puzzle::Cube2 => Box::new(PocketTable::load(self.metric.unwrap_or(Metric::Htm))?),
        })
    }
}

impl TwoStageSpec {
    /// Readies the solver.
    pub fn build(&self) -> Box<dyn Solver> {
        Box::new(TwoStage::new(self.metric.unwrap_or(Metric::Htm)))
    }
}
