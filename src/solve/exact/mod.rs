//! The classical solvers: two-phase, Thistlethwaite, optimal search and the 2x2.
//!
//! One breadth-first builder makes all their tables, one batched depth-first search serves the
//! 3x3, and the [`cache`] keeps the tables between runs.
//!
//! ```no_run
//! use cubelab::{cube::Cube, solve::{exact::TwoPhaseSpec, judge}, support::random};
//!
//! let spec = TwoPhaseSpec { max_length: Some(20), ..Default::default() };
//! let cube = Cube::random(&mut random::stream(1, "example", 0));
//! let attempt = judge::attempt(&*spec.build()?, &cube, &spec.budget())?;
//! assert!(attempt.solution().is_some_and(|moves| moves.len() <= 20));
//! # Ok::<(), cubelab::Error>(())
//! ```

mod optimal;
mod pocket;
mod search;
mod spec;
mod steps;
mod tables;
mod thistlethwaite;
mod two_phase;

pub use pocket::{Layer, Pattern, PocketTable, Reached};
use rayon::prelude::*;
pub use spec::{OptimalSpec, Tables, ThistlethwaiteSpec, TwoPhaseSpec, TwoStageSpec};
pub use tables::Summary;

use super::{Budget, Outcome, Stage, judge};
use crate::{
    Result,
    cube::{Cube, Metric, Puzzle},
    support::progress::Task,
};

/// The nodes after which a search with neither a time nor a node budget gives up.
pub const DEFAULT_NODES: u64 = 4_000_000_000;

fn node_limit(budget: &Budget) -> u64 {
    budget.nodes.unwrap_or(if budget.time.is_some() { u64::MAX } else { DEFAULT_NODES })
}

/// The solution that some stages make up.
fn in_stages(stages: Vec<Stage>) -> Outcome {
    let moves = stages.iter().flat_map(|stage| &stage.moves).copied().collect();
    let nodes = stages.iter().map(|stage| stage.nodes).sum();
    Outcome { solutions: vec![moves], nodes, lower_bound: None, stages }
}

/// What is known of the length of a cube's shortest solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Distance {
    /// It is this.
    Exact(u8),
    /// The budget ran out, with every shorter length ruled out.
    AtLeast(u8),
}

/// Each cube's distance, in parallel: from the table for the 2x2, and by `optimal` within the
/// spec's budget for the 3x3. The metric is HTM unless the spec names one.
pub fn distances(spec: &OptimalSpec, puzzle: Puzzle, cubes: &[Cube]) -> Result<Vec<Distance>> {
    let metric = spec.metric.unwrap_or(Metric::Htm);
    if puzzle == Puzzle::Cube2 {
        let table = PocketTable::load(metric)?;
        return Ok(cubes.par_iter().map(|cube| Distance::Exact(table.distance(cube))).collect());
    }
    let (solver, budget) = (spec.build(puzzle)?, spec.budget());
    let task = Task::new("Finding exact distances", cubes.len() as u64);
    let mut distances = Vec::with_capacity(cubes.len());
    for part in cubes.chunks(64 * rayon::current_num_threads()) {
        distances.extend(judge::attempt_all(&*solver, part, &budget)?.iter().map(|attempt| {
            match attempt.solution() {
                Some(moves) => Distance::Exact(metric.length(moves) as u8),
                None => Distance::AtLeast(attempt.lower_bound.unwrap_or(0)),
            }
        }));
        task.advance(part.len() as u64)?;
    }
    Ok(distances)
}

/// The five small tables of `two-phase`.
pub fn small_tables(metric: Metric) -> Result<Vec<Summary>> {
    Ok(tables::Small::load(metric)?[0].summaries())
}

/// For each of Thistlethwaite's phases, how many cases need each number of moves.
pub fn thistlethwaite_histograms(metric: Metric) -> Result<Vec<Vec<u64>>> {
    Ok(thistlethwaite::Thistlethwaite::new(metric)?.tables.iter().map(|table| table.histogram()).collect())
}
