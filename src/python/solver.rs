//! Solvers, with their tables ready.

use std::sync::Arc;

use pyo3::prelude::*;
use rayon::prelude::*;

use super::{
    arrays::{self, Places},
    from_json,
    heuristic::{self, Callback},
    model::Model,
    work,
};
use crate::{
    Error, Result,
    catalog::{SolverRequest, SolverSpec},
    cube::{Metric, Rules, format_moves},
    input::StageAnswer,
    solve::{
        self, Budget, Heuristic, Scores,
        judge::{self, Attempt},
    },
};

/// What guides a search.
#[derive(FromPyObject)]
enum Guide<'py> {
    Model(Bound<'py, Model>),
    /// A function, whether it scores moves, and its largest batch.
    Function(Py<PyAny>, bool, usize),
}

#[pyclass(frozen, module = "cubelab._native")]
pub(super) struct Solver {
    spec: SolverSpec,
    solver: Box<dyn solve::Solver>,
    calls_python: bool,
}

#[pymethods]
impl Solver {
    #[new]
    fn new(py: Python, request: &str, guide: Option<Guide>, seed: u64) -> PyResult<Self> {
        let mut request: SolverRequest = from_json(request)?;
        let calls_python = matches!(guide, Some(Guide::Function(..)));
        let heuristic: Option<Arc<dyn Heuristic>> = match guide {
            None => None,
            Some(Guide::Model(model)) => {
                let model = &model.get().0;
                Some(work::run(py, || model.heuristic())?)
            }
            Some(Guide::Function(function, scores_moves, batch_size)) => Some(Arc::new(Callback {
                function: Arc::new(function),
                rules: Rules::new(
                    request.puzzle.unwrap_or_default(),
                    request.metric.ok_or_else(|| Error::input("a function needs a metric"))?,
                ),
                scores: if scores_moves { Scores::Moves } else { Scores::State },
                batch_size,
            })),
        };
        request.puzzle = request.puzzle.or(heuristic.as_ref().map(|heuristic| heuristic.rules().puzzle));
        let spec = request.spec(heuristic.is_some())?;
        let solver = work::run(py, || spec.build(request.puzzle.unwrap_or_default(), heuristic, seed))?;
        Ok(Self { spec, solver, calls_python })
    }

    /// The solver's name, puzzle and metric.
    fn about(&self) -> (&'static str, String, String) {
        let Rules { puzzle, metric } = self.solver.rules();
        (self.spec.name(), puzzle.to_string(), metric.to_string())
    }

    /// The judged answers.
    fn solve(&self, py: Python, places: Places) -> PyResult<Vec<Answer>> {
        let (cubes, solver) = (arrays::cubes(&places)?, &*self.solver);
        work::run_with_errands(py, |caller| {
            let attempts = if self.calls_python {
                let budget = Budget { single_thread: true, ..self.spec.budget() };
                let attempt = |cube| judge::attempt(solver, cube, &budget);
                heuristic::on_behalf_of(caller, || cubes.iter().map(attempt).collect::<Result<_>>())?
            } else {
                judge::attempt_all(solver, cubes, &self.spec.budget())?
            };
            Ok(attempts.par_iter().map(Answer::of).collect())
        })
    }
}

/// The fields of Python's `Answer`, in order. Through JSON they would cost more than a quick solve.
#[derive(IntoPyObject)]
struct Answer(
    &'static str,
    Option<String>,
    Option<usize>,
    Option<usize>,
    f64,
    u64,
    Option<u8>,
    Option<u8>,
    Vec<String>,
    Vec<StageAnswer>,
);

impl Answer {
    fn of(attempt: &Attempt) -> Self {
        let best = attempt.solution();
        Self(
            if best.is_some() { "solved" } else { "not-found" },
            best.map(format_moves),
            best.map(|moves| Metric::Htm.length(moves)),
            best.map(|moves| Metric::Qtm.length(moves)),
            attempt.seconds,
            attempt.nodes,
            attempt.lower_bound,
            attempt.end_table,
            attempt.solutions.iter().skip(1).map(|moves| format_moves(moves)).collect(),
            attempt.stages.iter().map(StageAnswer::from).collect(),
        )
    }
}
