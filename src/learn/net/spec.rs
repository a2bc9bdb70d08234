//! What a network learns from a stream of walks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    ENCODINGS,
    symmetries::{self, GROUP_SIZES},
};
use crate::{
    Error, Result,
    cube::{Metric, Puzzle, Rules},
    encode::Encoding,
    support::quantity::{Count, Depths},
};

/// What a network estimates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outputs {
    /// The walk length of the state itself.
    Value,
    /// A score for each move, so that one pass rates all of a state's children.
    Moves,
    /// Those scores, and the same for the state's inverse, so that a solution can grow at both ends.
    BothEnds,
}

impl Outputs {
    /// The ends of a solution that it scores moves for.
    pub(super) fn ends(self) -> usize {
        1 + usize::from(self == Self::BothEnds)
    }
}

/// Fresh random walks from the solved cube, made as training needs them and never stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WalksSpec {
    /// States to train on.
    pub samples: Count,
    /// The lengths at which a walk gives a sample.
    pub depth: Depths,
    /// The moves that a walk is made of.
    pub metric: Metric,
    /// What the network sees: `links` or `places`.
    pub encoder: Encoding,
    /// What the network estimates.
    pub outputs: Outputs,
    /// The symmetries of the cube that are built into the weights: 1 (none), 8, 16, 24 or 48.
    /// Each layer's width must be a multiple of this, or for `both-ends` of twice this.
    pub symmetries: usize,
    /// How many moves one unit of a move's logit takes off its score.
    pub policy: f64,
    /// The share of a child's label that comes from the network's own best move from that child,
    /// rather than from the walk's length.
    pub lookahead: f64,
}

impl Default for WalksSpec {
    fn default() -> Self {
        Self {
            samples: Count(10_000_000),
            depth: Depths { min: 1, max: 22 },
            metric: Metric::Qtm,
            encoder: Encoding::Links,
            outputs: Outputs::BothEnds,
            symmetries: 8,
            policy: 0.3,
            lookahead: 0.7,
        }
    }
}

impl WalksSpec {
    /// How many views of a cube share the weights.
    pub fn views(&self, puzzle: Puzzle) -> usize {
        symmetries::views(Rules::new(puzzle, self.metric), self).len()
    }

    /// Refuses values that cannot be trained with.
    pub fn check(&self) -> Result<()> {
        if self.samples.0 == 0 {
            return Err(Error::input("`samples` must be at least 1"));
        }
        if self.depth.min == 0 {
            return Err(Error::input(format!("`depth` must start at 1 or more, not {}", self.depth)));
        }
        if !ENCODINGS.contains(&self.encoder) {
            return Err(Error::input(format!(
                "on walks, `encoder` must be links or places, not {}",
                self.encoder
            )));
        }
        if !GROUP_SIZES.contains(&self.symmetries) {
            let found = self.symmetries;
            return Err(Error::input(format!("`symmetries` must be one of {GROUP_SIZES:?}, not {found}")));
        }
        if !(0.0..=100.0).contains(&self.policy) {
            return Err(Error::input(format!("`policy` must be from 0 to 100, not {}", self.policy)));
        }
        if !(0.0..=1.0).contains(&self.lookahead) {
            return Err(Error::input(format!("`lookahead` must be from 0 to 1, not {}", self.lookahead)));
        }
        Ok(())
    }
}
