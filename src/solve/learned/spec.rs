//! The settings of the learned searches.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{astar::Astar, beam::Beam, end_table::EndTable, guide::Guide};
use crate::{
    Error, Result,
    solve::{Heuristic, Solver, solver_spec},
    support::{
        memory,
        quantity::{Count, Time},
    },
};

/// The widest beam, and the largest batch. A parent's number must fit a key beside its move.
const MAX_WIDTH: u64 = 50_000_000;
/// Keys, states, the set of seen states and the trail, for each unit of width.
const BYTES_PER_WIDTH: u64 = 600;

solver_spec! {
    /// Beam search. With neither `width` nor `tiers` it widens until the cube is solved, and then
    /// spends what is left of `time` or `nodes` on shorter solutions.
    pub struct BeamSpec {
        /// The model whose estimates guide the search.
        pub model: Option<String>,
        /// Search once, at this width.
        pub width: Option<Count>,
        /// Try these passes in order, until one solves the cube.
        pub tiers: Vec<Tier>,
        /// Finish from a table of all states this near to solved. 0 is a purely learned search,
        /// and the default for a model of your own.
        pub end_table: Option<u8>,
        /// Grow the solution at its end as well as its start. That is the default for a network
        /// that scores both ends.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub both_ends: Option<bool>,
    }
}

/// One pass of a beam search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tier {
    /// States kept in each layer.
    pub width: Count,
    /// The longest solution that the pass looks for.
    pub max_moves: u8,
    /// The chance that a layer restarts: it keeps its best 10 states and draws the rest at random.
    pub restart_chance: f64,
    /// Also restart after this many layers without a better best estimate. 0 means never.
    pub patience: u8,
    /// Give up the pass after this long.
    pub time: Option<Time>,
    /// Give up the pass after this many states.
    pub nodes: Option<Count>,
}

impl Default for Tier {
    fn default() -> Self {
        Self { width: Count(1000), max_moves: 80, restart_chance: 0.0, patience: 3, time: None, nodes: None }
    }
}

solver_spec! {
    /// Batched weighted A*: it expands the states with the least `moves + weight * estimate`.
    pub struct AstarSpec {
        /// The model whose estimates guide the search.
        pub model: Option<String>,
        /// The weight on the estimate. More is faster, and gives longer solutions.
        pub weight: f32 = 3.0,
        /// States expanded together.
        pub batch: Count = Count(1000),
        /// Finish from a table of all states this near to solved. 0 is a purely learned search.
        pub end_table: Option<u8>,
        /// Grow the solution at its end as well as its start. That is the default for a network
        /// that scores both ends.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub both_ends: Option<bool>,
    }
}

fn check_width(name: &str, width: Count) -> Result<()> {
    if !(1..=MAX_WIDTH).contains(&width.0) {
        return Err(Error::input(format!("`{name}` must be from 1 to {MAX_WIDTH}, not {width}")));
    }
    memory::ensure_fits(width.0, "states in a layer", BYTES_PER_WIDTH)
}

impl BeamSpec {
    /// Refuses values that make no sense, or cannot fit in memory.
    pub fn check(&self) -> Result<()> {
        if self.width.is_some() && !self.tiers.is_empty() {
            return Err(Error::input("give `width` or `tiers`, not both"));
        }
        if let Some(tier) = self.tiers.iter().find(|tier| !(0.0..=1.0).contains(&tier.restart_chance)) {
            return Err(Error::input(format!(
                "`restart_chance` must be from 0 to 1, not {}",
                tier.restart_chance
            )));
        }
        EndTable::check_depth(self.end_table.unwrap_or(0))?;
        self.tiers
            .iter()
            .map(|tier| tier.width)
            .chain(self.width)
            .try_for_each(|width| check_width("width", width))
    }

    /// The search, following `heuristic`. The seed drives its restarts.
    pub fn build(&self, heuristic: Arc<dyn Heuristic>, seed: u64) -> Result<Box<dyn Solver>> {
        self.check()?;
        let only = self.width.map(|width| Tier { width, patience: 0, ..Tier::default() });
        let tiers = self.tiers.iter().cloned().chain(only).collect();
        Ok(Box::new(Beam {
            guide: Guide::new(heuristic, self.metric, self.end_table, self.both_ends)?,
            tiers,
            seed,
        }))
    }
}

impl AstarSpec {
    /// Refuses values that make no sense, or cannot fit in memory.
    pub fn check(&self) -> Result<()> {
        if !(self.weight.is_finite() && self.weight >= 0.0) {
            return Err(Error::input(format!("`weight` must be 0 or more, not {}", self.weight)));
        }
        EndTable::check_depth(self.end_table.unwrap_or(0))?;
        memory::ensure_fits(self.nodes.map_or(0, |nodes| nodes.0), "nodes", Astar::BYTES_PER_NODE)?;
        check_width("batch", self.batch)
    }

    /// The search, following `heuristic`. It draws nothing at random, so the seed is unused.
    pub fn build(&self, heuristic: Arc<dyn Heuristic>, _seed: u64) -> Result<Box<dyn Solver>> {
        self.check()?;
        let guide = Guide::new(heuristic, self.metric, self.end_table, self.both_ends)?;
        Ok(Box::new(Astar { guide, weight: self.weight, batch: self.batch.get() }))
    }
}
