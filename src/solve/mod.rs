//! Searches for solutions: exact ones on tables, and learned ones on a model's estimates.
//!
//! A solver sees a state, never the scramble that made it. Only the [`judge`] calls a cube solved.

mod budget;
pub mod cache;
pub mod exact;
mod heuristic;
pub mod judge;
pub mod learned;

pub(crate) use budget::solver_spec;
pub use budget::{Budget, Control, Meter};
pub use heuristic::{Heuristic, Scores};

use crate::{
    Result,
    cube::{Cube, Move, Rules},
};

/// Anything that looks for a solution. Its tables are ready before the first call, so that set-up
/// is timed apart.
pub trait Solver: Send + Sync {
    /// The puzzle that it solves and the metric that it minimises.
    fn rules(&self) -> Rules;

    /// Looks for a solution within the budget. Finding none is an outcome, not an error.
    fn solve(&self, cube: &Cube, budget: &Budget) -> Result<Outcome>;

    /// For a learned solver, the depth of the table that ends its search; 0 means no such help.
    fn end_table(&self) -> Option<u8> {
        None
    }

    /// For a learned solver, the estimate that guides it.
    fn heuristic(&self) -> Option<&dyn Heuristic> {
        None
    }
}

/// What a search came back with, before the judge has replayed it.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// The solutions found, best first.
    pub solutions: Vec<Vec<Move>>,
    /// States examined.
    pub nodes: u64,
    /// A length, in the solver's metric, that no solution can be below.
    pub lower_bound: Option<u8>,
    /// The parts of the best solution, for methods that work in stages.
    pub stages: Vec<Stage>,
}

/// One phase of a solution.
#[derive(Debug, Clone)]
pub struct Stage {
    /// What the phase achieves.
    pub goal: &'static str,
    /// Its moves, before any are merged with those of the next phase.
    pub moves: Vec<Move>,
    /// States examined in it.
    pub nodes: u64,
}
