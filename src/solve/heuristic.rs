//! The estimate that a learned search follows.

use crate::{
    Result,
    cube::{Cube, Rules},
};

/// What a heuristic gives for each state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scores {
    /// One estimate of the state's own distance.
    State,
    /// An estimate of each child's distance, in the order of [`Rules::moves`].
    Moves,
    /// Those, and then the same for the children of the state's inverse.
    BothEnds,
}

impl Scores {
    /// How many values a state gets.
    pub fn count(self, rules: Rules) -> usize {
        match self {
            Self::State => 1,
            Self::Moves => rules.moves().len(),
            Self::BothEnds => 2 * rules.moves().len(),
        }
    }
}

/// Estimates how far states are from solved, a batch at a time. Lower is nearer.
pub trait Heuristic: Send + Sync {
    /// The puzzle, and the metric of the estimates.
    fn rules(&self) -> Rules;

    /// Whether it scores states or their moves.
    fn scores(&self) -> Scores {
        Scores::State
    }

    /// Fills `estimates` with [`Scores::count`] values for each cube. It runs
    /// on the calling thread, and a cube's values do not depend on the rest of the batch.
    fn estimate(&self, cubes: &[Cube], estimates: &mut [f32]) -> Result<()>;

    /// The most cubes that a search should pass at once.
    fn batch_size(&self) -> usize {
        1024
    }
}
