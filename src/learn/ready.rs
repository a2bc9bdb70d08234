//! The models inside the binary.

use std::sync::{Arc, OnceLock};

use super::Trained;
use crate::{
    Error, Result,
    cube::{Metric, Puzzle},
    solve::{Heuristic, Solver, learned::BeamSpec},
};

/// A learned solver that needs no training.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ready {
    /// Boosted trees, made by `experiments/forest.yaml`.
    Forest,
    /// A network, made by `experiments/net-qtm.yaml` or `experiments/net-htm.yaml`.
    Net,
}

impl Ready {
    /// The model for a metric.
    pub fn model(self, metric: Metric) -> Result<Trained> {
        Trained::from_bytes(match (self, metric) {
            (Self::Forest, _) => include_bytes!("../../models/forest.safetensors"),
            (Self::Net, Metric::Qtm) => include_bytes!("../../models/net-qtm.safetensors"),
            (Self::Net, Metric::Htm) => include_bytes!("../../models/net-htm.safetensors"),
        })
    }

    /// The model as an estimate, made once: a server makes a solver for each request.
    fn heuristic(self, metric: Metric) -> Result<Arc<dyn Heuristic>> {
        type Made = OnceLock<Result<Arc<dyn Heuristic>>>;
        static MADE: [[Made; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
        MADE[self as usize][metric as usize].get_or_init(|| self.model(metric)?.heuristic()).clone()
    }

    /// A beam search with this model: in quarter turns and with an end table, unless `spec` says otherwise.
    pub fn solver(self, spec: &BeamSpec, puzzle: Puzzle, seed: u64) -> Result<Box<dyn Solver>> {
        if puzzle != Puzzle::Cube3 {
            return Err(Error::input("the ready models are for the 3x3; train one with `puzzle: 2x2`"));
        }
        let metric = spec.metric.unwrap_or(Metric::Qtm);
        // About nine million states either way.
        let depth = if metric == Metric::Qtm { 7 } else { 6 };
        let spec =
            BeamSpec { metric: Some(metric), end_table: spec.end_table.or(Some(depth)), ..spec.clone() };
        spec.build(self.heuristic(metric)?, seed)
    }
}
