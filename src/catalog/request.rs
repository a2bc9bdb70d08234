//! A solver asked for by flat options, which the command line, the web page and Python share.

use serde::{Deserialize, Serialize};

use super::{MODEL_SEARCHES, SolverSpec, solver_names};
use crate::{
    Error, Result,
    cube::{Metric, Puzzle},
    solve::{
        exact::{OptimalSpec, Tables, ThistlethwaiteSpec, TwoPhaseSpec, TwoStageSpec},
        learned::{AstarSpec, BeamSpec},
    },
    support::quantity::{Count, Time},
};

/// Which solver to use, and its limits. Whatever is left out takes the solver's default.
#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SolverRequest {
    /// For the 3x3: two-phase (default), thistlethwaite, optimal, forest or net. For the 2x2:
    /// optimal (default) or two-stage. With a model: beam (default) or weighted-astar
    #[arg(long, value_name = "NAME")]
    pub solver: Option<String>,
    /// The size of the cube
    #[arg(long, ignore_case = true)]
    pub puzzle: Option<Puzzle>,
    /// Count face turns (htm) or quarter turns (qtm). The default is htm, or a learned solver's own
    #[arg(long, ignore_case = true)]
    pub metric: Option<Metric>,
    /// Stop at the first solution this short
    #[arg(long, value_name = "N")]
    pub max_length: Option<u8>,
    /// Give each cube this long, on all threads, and take the best solution found, such as 10ms
    #[arg(long)]
    pub time: Option<Time>,
    /// Examine at most this many states for each cube, with the same answer on any machine
    #[arg(long, value_name = "N")]
    pub nodes: Option<Count>,
    /// An exact solver's tables. The default is small
    #[arg(long, ignore_case = true)]
    pub tables: Option<Tables>,
    /// How many different solutions two-phase gives
    #[arg(long, value_name = "N")]
    pub solutions: Option<u32>,
    /// The width of a beam, or the batch of weighted-astar
    #[arg(long, value_name = "N")]
    pub width: Option<Count>,
    /// Finish a learned search from a table of all states this near to solved; 0 for no such help
    #[arg(long, value_name = "DEPTH")]
    pub end_table: Option<u8>,
    /// Whether a learned search grows the solution at both ends. The ready network does
    #[arg(long, value_name = "BOOL")]
    pub both_ends: Option<bool>,
    /// The weight of the estimate in weighted-astar
    #[arg(long, value_name = "W")]
    pub weight: Option<f32>,
}

impl SolverRequest {
    /// The checked settings that it asks for. `has_model` says whether the user gave a model.
    pub fn spec(&self, has_model: bool) -> Result<SolverSpec> {
        let puzzle = self.puzzle.unwrap_or_default();
        let usual = if has_model { MODEL_SEARCHES[0] } else { solver_names(puzzle)[0] };
        let name = self.solver.as_deref().unwrap_or(usual).trim().to_lowercase().replace('_', "-");
        let mut left = self.clone();
        let spec = left.take_spec(&name, puzzle)?;
        if spec.needs_model() != has_model {
            return Err(Error::input(if has_model {
                format!(
                    "`{name}` takes no model; leave the solver out, or choose {}",
                    MODEL_SEARCHES.join(" or ")
                )
            } else {
                format!("`{name}` needs a model")
            }));
        }
        let unused = [
            ("tables", left.tables.is_some()),
            ("solutions", left.solutions.is_some_and(|solutions| solutions != 1)),
            ("width", left.width.is_some()),
            ("end-table", left.end_table.is_some()),
            ("both-ends", left.both_ends.is_some()),
            ("weight", left.weight.is_some()),
        ];
        if let Some((option, _)) = unused.iter().find(|(_, given)| *given) {
            return Err(Error::input(format!("`{option}` does not apply to the solver `{name}`")));
        }
        spec.check(puzzle).map(|()| spec)
    }

    /// The named solver's settings. It takes the options that only some solvers have out of `self`.
    fn take_spec(&mut self, name: &str, puzzle: Puzzle) -> Result<SolverSpec> {
        let Self { metric, max_length, time, nodes, .. } = *self;
        macro_rules! spec {
            ($spec:ident { $($field:ident: $value:expr),* }) => {{
                let mut spec = $spec::default();
                (spec.metric, spec.max_length, spec.time, spec.nodes) = (metric, max_length, time, nodes);
                $(if let Some(value) = $value.take() {
                    spec.$field = value.into();
                })*
                spec
            }};
        }
        let mut beam =
            || spec!(BeamSpec { width: self.width, end_table: self.end_table, both_ends: self.both_ends });
        Ok(match name {
            "forest" => SolverSpec::Forest(beam()),
            "net" => SolverSpec::Net(beam()),
            "beam" => SolverSpec::Beam(beam()),
            "weighted-astar" => SolverSpec::WeightedAstar(spec!(AstarSpec {
                batch: self.width,
                end_table: self.end_table,
                both_ends: self.both_ends,
                weight: self.weight
            })),
            "two-phase" => {
                SolverSpec::TwoPhase(spec!(TwoPhaseSpec { tables: self.tables, solutions: self.solutions }))
            }
            "thistlethwaite" => SolverSpec::Thistlethwaite(spec!(ThistlethwaiteSpec { tables: self.tables })),
            "optimal" => SolverSpec::Optimal(spec!(OptimalSpec { tables: self.tables })),
            "two-stage" => SolverSpec::TwoStage(spec!(TwoStageSpec {})),
            _ => {
                let known = solver_names(puzzle).iter().chain(&MODEL_SEARCHES).copied();
                return Err(Error::unknown("solver", name, known));
            }
        })
    }
}
