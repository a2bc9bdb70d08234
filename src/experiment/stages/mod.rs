//! The kinds of work that a plan is made of. Each is a function of its parameters and inputs.

mod distance;
mod evaluate;
mod solve;
mod train;
mod workspace;

use std::{
    fmt,
    path::{Path, PathBuf},
};

pub use distance::{Exact, Labels, Measure};
pub use evaluate::{Evaluate, Evaluation};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
pub use solve::{Solve, Solves};
pub use train::{Fit, Fitted, Walk};
pub use workspace::{Artefact, Workspace};

use super::cache::{hash_file, hash_json};
use crate::{
    Error, Result,
    cube::{Puzzle, Rules},
    learn::Trained,
    results::DistanceRow,
    sample::{self, Dataset, DatasetSpec, Split, gather},
    store,
    support::random,
};

/// The stages' names, in the order in which data flows through them.
pub const KINDS: [&str; 6] = ["generate", "train", "evaluate", "exact", "measure", "solve"];

/// A stage's parameters. What is serialised here is what its cache key is made from.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Work {
    Generate {
        #[serde(flatten)]
        spec: DatasetSpec,
        puzzle: Puzzle,
        seed: u64,
    },
    ReadDataset {
        file: UserFile,
        rules: Rules,
    },
    Fit(Fit),
    Walk(Walk),
    ReadModel {
        file: UserFile,
    },
    Evaluate(Evaluate),
    Exact(Exact),
    Measure(Measure),
    Solve(Solve),
}

/// What a stage found. Rows in it have no names, so that renaming an entry reruns nothing.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Output {
    Dataset { rows: usize, protocol: String },
    Model(Fitted),
    Evaluation(Evaluation),
    Labels(Labels),
    Distances(Vec<DistanceRow>),
    Solves(Solves),
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dataset { rows, .. } => write!(f, "{rows} rows"),
            Self::Model(_) => f.write_str("done"),
            Self::Evaluation(found) => write!(f, "MAE {:.3}, R² {:.1}%", found.mae, 100.0 * found.r2),
            Self::Labels(labels) => write!(f, "{} states", labels.distances.len()),
            Self::Distances(rows) => write!(f, "{} states", rows.iter().map(|row| row.rows).sum::<u64>()),
            Self::Solves(solves) => {
                let solved = solves.attempts.iter().filter(|attempt| attempt.solution.is_some()).count();
                write!(f, "{solved} of {} solved", solves.attempts.len())
            }
        }
    }
}

/// One piece of work, which any number of a sweep's points may share.
#[derive(Debug)]
pub struct Stage {
    pub work: Work,
    /// The entry that first asked for it.
    pub name: String,
    /// The first point that asked for it.
    pub point: u32,
    /// The stages whose outputs it reads, by their place in the plan.
    pub inputs: Vec<usize>,
    pub parameters: Value,
    /// The hash of its version, its parameters and its inputs' keys.
    pub key: String,
}

impl Stage {
    /// Raise this when a stage gives other results for the same parameters within a release.
    const REVISION: u32 = 1;

    pub fn key_of(work: &Work, parameters: &Value, input_keys: &[&str]) -> String {
        hash_json(&json!([env!("CARGO_PKG_VERSION"), Self::REVISION, work.kind(), parameters, input_keys]))
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.work.kind(), self.name)
    }
}

impl Work {
    pub fn kind(&self) -> &'static str {
        KINDS[match self {
            Self::Generate { .. } | Self::ReadDataset { .. } => 0,
            Self::Fit(_) | Self::Walk(_) | Self::ReadModel { .. } => 1,
            Self::Evaluate(_) => 2,
            Self::Exact(_) => 3,
            Self::Measure(_) => 4,
            Self::Solve(_) => 5,
        }]
    }

    /// Whether the report compares its times, which then must all come from one platform.
    /// Training on walks is left out, because hours of it should outlive a new build.
    pub fn is_timed(&self) -> bool {
        matches!(self, Self::Fit(_) | Self::Evaluate(_) | Self::Solve(_))
    }

    /// Does the work. `scratch` is a file of its own, in which it may find and leave its progress.
    pub fn run(&self, inputs: &mut Workspace, scratch: &Path) -> Result<(Output, Option<Artefact>)> {
        let model = |(fitted, trained)| (Output::Model(fitted), Some(Artefact::Model(trained)));
        if self.kind() == "train" || self.kind() == "generate" {
            inputs.release_models();
        }
        Ok(match self {
            Self::Generate { spec, puzzle, seed } => dataset_output(sample::generate(spec, *puzzle, *seed)?),
            Self::ReadDataset { file, rules } => dataset_output(read_dataset(&file.path, *rules)?),
            Self::Fit(fit) => model(fit.run(&*inputs.dataset()?)?),
            Self::Walk(walk) => model(walk.run(scratch)?),
            Self::ReadModel { file } => model(Fitted::of(Trained::load(&file.path)?)),
            Self::Evaluate(evaluate) => (Output::Evaluation(evaluate.run(inputs)?), None),
            Self::Exact(exact) => (Output::Labels(exact.run(&*inputs.dataset()?, scratch)?), None),
            Self::Measure(measure) => (Output::Distances(measure.run(inputs)?), None),
            Self::Solve(solve) => (Output::Solves(solve.run(inputs, scratch)?), None),
        })
    }
}

fn dataset_output(dataset: Dataset) -> (Output, Option<Artefact>) {
    let protocol = dataset.protocol().map(|protocol| protocol.to_string()).unwrap_or_default();
    (Output::Dataset { rows: dataset.rows(), protocol }, Some(Artefact::Dataset(dataset)))
}

fn read_dataset(path: &Path, rules: Rules) -> Result<Dataset> {
    let dataset = store::load_dataset(path)?;
    let Rules { puzzle, metric } = dataset.rules;
    if dataset.rules != rules {
        return Err(Error::reading(
            path,
            format!("give its dataset `puzzle: {puzzle}` and `metric: {metric}`"),
        ));
    }
    if dataset.rows() < 2 {
        return Err(Error::reading(path, "it takes at least 2 rows, to train on one and test on another"));
    }
    Ok(dataset)
}

/// A file that the config names. Its content counts, and not where it lies.
#[derive(Debug, Clone, Serialize)]
pub struct UserFile {
    #[serde(skip)]
    pub path: PathBuf,
    pub hash: String,
}

impl UserFile {
    pub fn new(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into(), hash: hash_file(path).map_err(|cause| Error::reading(path, cause))? })
    }
}

/// Which of a dataset's rows train a model and which test it.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Rows {
    pub test_share: f64,
    pub seed: u64,
    pub train_rows: Option<usize>,
}

impl Rows {
    fn split(self, dataset: &Dataset) -> Result<Split> {
        let mut split = Split::new(dataset.rows(), self.test_share, self.seed);
        if let Some(wanted) = self.train_rows {
            let available = split.train.len();
            if wanted > available {
                return Err(Error::input(format!("train_rows is {wanted}, but there are only {available}")));
            }
            split.train = self.choose(&split.train, wanted);
        }
        Ok(split)
    }

    /// At most `count` of the rows, at random and in order.
    fn choose(self, rows: &[u32], count: usize) -> Vec<u32> {
        let mut chosen: Vec<u32> =
            rows.sample(&mut random::stream(self.seed, "rows", 0), count).copied().collect();
        chosen.sort_unstable();
        chosen
    }
}

/// A result, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = std::time::Instant::now();
    (work(), start.elapsed().as_secs_f64())
}
