//! The answer for one cube, as the command line and the web page give it.

use serde::Serialize;

use super::Reading;
use crate::{
    cube::{Metric, format_moves},
    solve::{
        Stage,
        judge::{Attempt, Status},
    },
};

/// One line of `cubelab solve --json`. The fields up to `error` are always there.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Answer {
    /// How the attempt ended.
    pub status: Status,
    /// The best solution, in spaced face turns.
    pub solution: Option<String>,
    /// Its length in face turns.
    pub htm: Option<usize>,
    /// Its length in quarter turns.
    pub qtm: Option<usize>,
    /// Time spent searching.
    pub seconds: f64,
    /// States examined.
    pub nodes: u64,
    /// Why there is no solution.
    pub error: Option<String>,
    /// The cube's line in its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The cube as it was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facelets: Option<String>,
    /// How to hold the cube.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<String>,
    /// What the reader had to assume.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// A length, in the solver's metric, that no solution can be below.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<u8>,
    /// The phases of the solution.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<StageAnswer>,
    /// Further solutions, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<String>,
    /// The depth of the table that ended a learned search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_table: Option<u8>,
}

/// One phase of an [`Answer`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct StageAnswer {
    /// What the phase achieves.
    pub goal: &'static str,
    /// Its moves.
    pub moves: String,
    /// States examined in it.
    pub nodes: u64,
}

impl From<&Stage> for StageAnswer {
    fn from(stage: &Stage) -> Self {
        Self { goal: stage.goal, moves: format_moves(&stage.moves), nodes: stage.nodes }
    }
}

impl Answer {
    /// The answer for a text that is no solvable cube.
    pub fn invalid(error: impl ToString) -> Self {
        Self {
            status: Status::Invalid,
            solution: None,
            htm: None,
            qtm: None,
            seconds: 0.0,
            nodes: 0,
            error: Some(error.to_string()),
            line: None,
            facelets: None,
            hold: None,
            notes: Vec::new(),
            lower_bound: None,
            stages: Vec::new(),
            alternatives: Vec::new(),
            end_table: None,
        }
    }

    /// The answer for a cube that a solver has tried.
    pub fn new(reading: &Reading, attempt: &Attempt) -> Self {
        let best = attempt.solution();

        Self {
            status: attempt.status(),
            solution: best.map(format_moves),
            htm: best.map(|moves| Metric::Htm.length(moves)),
            qtm: best.map(|moves| Metric::Qtm.length(moves)),
            seconds: attempt.seconds,
            nodes: attempt.nodes,
            error: best.is_none().then(|| "no solution was found within the limits".into()),
            line: None,
            facelets: Some(reading.facelets()),
            hold: Some(reading.hold()),
            notes: reading.notes.clone(),
            lower_bound: attempt.lower_bound,
            stages: attempt.stages.iter().map(StageAnswer::from).collect(),
            alternatives: attempt.solutions.iter().skip(1).map(|moves| format_moves(moves)).collect(),
            end_table: attempt.end_table,
        }
    }
}
