//! Samples made by walking away from the solved cube, and their split into training and test rows.
//!
//! ```
//! use cubelab::{cube::Puzzle, sample, support::quantity::Count};
//!
//! let spec = sample::DatasetSpec { samples: Count(1000), ..Default::default() };
//! let dataset = sample::generate(&spec, Puzzle::Cube3, 42)?;
//! let split = sample::Split::new(dataset.rows(), sample::TEST_SHARE, 42);
//! assert_eq!(sample::overlap(&dataset.cubes, &split), 0.0);
//! # Ok::<(), cubelab::Error>(())
//! ```

mod clean;
mod dataset;
mod published;
mod reach;
mod seen;
mod split;

use std::fmt;

pub use dataset::{Dataset, NO_MOVE, Origin};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use split::{Split, TEST_SHARE, gather, overlap, table_overlap};

use crate::{
    Error, Result,
    cube::{Metric, Puzzle, Rules},
    support::{
        memory,
        progress::Task,
        quantity::{Count, Depths},
    },
};

/// The seed of commands and functions that are given none.
pub const DEFAULT_SEED: u64 = 42;

/// Walks drawn from one random stream. Changing it changes every dataset.
const CHUNK: usize = 1024;

/// How walks are drawn.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Distinct states, from walks in which no move cancels another.
    #[default]
    Clean,
    /// MagicSolver's: any move may follow any other, and states repeat.
    Published,
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["clean", "published"][*self as usize])
    }
}

/// Which samples to make.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DatasetSpec {
    /// The number of rows.
    pub samples: Count,
    /// The lengths of the walks.
    pub depth: Depths,
    /// How walks are drawn.
    pub protocol: Protocol,
    /// Which moves are one step of a walk.
    pub metric: Metric,
}

impl Default for DatasetSpec {
    fn default() -> Self {
        Self {
            samples: Count(2_000_000),
            depth: Depths { min: 1, max: 14 },
            protocol: Protocol::default(),
            metric: Metric::Qtm,
        }
    }
}

impl DatasetSpec {
    /// The most rows that a dataset may have.
    pub const MAX_SAMPLES: u64 = 1_000_000_000;

    /// Refuses values that no machine could serve.
    pub fn check(&self) -> Result<()> {
        let Self { samples, depth, .. } = self;
        if !(1..=Self::MAX_SAMPLES).contains(&samples.0) {
            let limit = Self::MAX_SAMPLES;
            return Err(Error::input(format!("samples must be from 1 to {limit}, not {samples}")));
        }
        depth.to_string().parse::<Depths>().map(drop).map_err(Error::Input)
    }

    /// Also refuses, without doing any work, what this puzzle or this machine's memory rules out.
    pub fn check_feasible(&self, puzzle: Puzzle) -> Result<()> {
        self.check()?;
        let mut bytes_each = Dataset::bytes_per_row(self.depth.max.into());
        if self.protocol == Protocol::Clean {
            clean::check_supply(self, Rules::new(puzzle, self.metric))?;
            bytes_each += seen::BYTES_EACH;
        }
        memory::ensure_fits(self.samples.0, "samples", bytes_each)
    }
}

/// Makes a dataset. The result depends on the arguments alone, not on the number of threads.
pub fn generate(spec: &DatasetSpec, puzzle: Puzzle, seed: u64) -> Result<Dataset> {
    spec.check_feasible(puzzle)?;
    let mut dataset = Dataset {
        rules: Rules::new(puzzle, spec.metric),
        cubes: Vec::new(),
        lengths: Vec::new(),
        moves: Vec::new(),
        origin: Origin::Generated { spec: spec.clone(), seed },
    };
    let task = Task::new("Generating samples", spec.samples.0);
    match spec.protocol {
        Protocol::Clean => clean::fill(&mut dataset, spec, seed, &task)?,
        Protocol::Published => published::fill(&mut dataset, spec, seed, &task)?,
    }
    Ok(dataset)
}

/// Columns of moves: one even for empty walks, so that rows can be told apart.
fn move_columns(spec: &DatasetSpec) -> usize {
    spec.depth.max.max(1).into()
}
