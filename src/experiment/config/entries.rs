//! The named entries of a config.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    cube::{Metric, Puzzle},
    encode::Encoding,
    learn::{BoostedSpec, ClassifierSpec, ForestSpec, ModelSpec, net::WalksSpec},
    model::net::NetSpec,
    sample::{DatasetSpec, Protocol, TEST_SHARE},
    solve::exact::OptimalSpec,
    support::quantity::{Count, Depths},
};

/// Samples to learn from, and their split into training and test rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DatasetEntry {
    /// The number of rows.
    pub samples: Count,
    /// The lengths of the walks.
    pub depth: Depths,
    /// How walks are drawn.
    pub protocol: Protocol,
    /// Which moves are one step of a walk.
    pub metric: Metric,
    /// A dataset's `.npz` file, to read in place of making samples.
    pub file: Option<PathBuf>,
    /// The share of rows held out for testing.
    pub test_share: f64,
    /// The size of the cube; by default the experiment's.
    pub puzzle: Option<Puzzle>,
    /// The seed of the samples and the split; by default the experiment's.
    pub seed: Option<u64>,
}

impl Default for DatasetEntry {
    fn default() -> Self {
        let DatasetSpec { samples, depth, protocol, metric } = DatasetSpec::default();
        Self {
            samples,
            depth,
            protocol,
            metric,
            file: None,
            test_share: TEST_SHARE,
            puzzle: None,
            seed: None,
        }
    }
}

impl DatasetEntry {
    pub fn spec(&self) -> DatasetSpec {
        DatasetSpec { samples: self.samples, depth: self.depth, protocol: self.protocol, metric: self.metric }
    }
}

/// A model: one learner with a `dataset`, a `net` with `walks`, or a `file`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ModelEntry {
    /// The dataset to train and test on.
    pub dataset: Option<String>,
    /// How a state becomes features; by default `one-hot`.
    pub encoder: Option<Encoding>,
    /// Train on this many of the training rows, chosen at random. The test rows stay the same.
    pub train_rows: Option<Count>,
    /// A regression forest.
    pub forest: Option<ForestSpec>,
    /// Gradient-boosted trees.
    pub boosted: Option<BoostedSpec>,
    /// A neural network.
    pub net: Option<NetSpec>,
    /// smartcore's forest, as a reference.
    pub smartcore: Option<ForestSpec>,
    /// linfa's classification tree, with a class for each walk length.
    pub classifier: Option<ClassifierSpec>,
    /// Fresh walks for a `net` to train on, in place of a dataset.
    pub walks: Option<WalksSpec>,
    /// A model file, to use as it is.
    pub file: Option<PathBuf>,
}

/// Where a model comes from.
pub enum Training<'a> {
    Dataset { dataset: &'a str, encoder: Encoding, learner: ModelSpec },
    Walks { net: &'a NetSpec, walks: &'a WalksSpec },
    File(&'a Path),
}

impl ModelEntry {
    pub fn training(&self) -> Result<Training<'_>> {
        let learners = [
            self.forest.clone().map(ModelSpec::Forest),
            self.boosted.clone().map(ModelSpec::Boosted),
            self.net.clone().map(ModelSpec::Net),
            self.smartcore.clone().map(ModelSpec::Smartcore),
            self.classifier.clone().map(ModelSpec::Classifier),
        ];
        let mut learners: Vec<ModelSpec> = learners.into_iter().flatten().collect();
        if let Some(file) = &self.file {
            let alone = *self == Self { file: self.file.clone(), ..Self::default() };
            return alone.then_some(Training::File(file)).ok_or(Error::input("a `file` takes no other keys"));
        }
        let (Some(learner), None) = (learners.pop(), learners.pop()) else {
            return Err(Error::input(
                "name exactly one learner, such as `forest: {}`, `boosted: {}` or `net: {}`",
            ));
        };
        match (&self.dataset, &self.walks, &self.net) {
            (Some(dataset), None, _) => {
                Ok(Training::Dataset { dataset, encoder: self.encoder.unwrap_or(Encoding::OneHot), learner })
            }
            (None, Some(walks), Some(net)) if self.encoder.is_none() && self.train_rows.is_none() => {
                Ok(Training::Walks { net, walks })
            }
            (None, None, _) => Err(Error::input("name the `dataset` to train on")),
            _ => Err(Error::input(
                "`walks` go with a `net`, and with no dataset or train_rows; their encoder goes inside them",
            )),
        }
    }
}

/// States whose exact distances are compared with their walks' lengths and with the estimates of
/// every model that trains on the dataset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DistanceEntry {
    /// The dataset whose test rows are sampled.
    pub dataset: String,
    /// The most test rows to solve exactly.
    pub rows: Count,
    /// For the 2x2, take all 3,674,160 states in place of test rows.
    pub all_states: bool,
    /// The solver that finds the distances, in the dataset's metric.
    pub optimal: OptimalSpec,
}

impl Default for DistanceEntry {
    fn default() -> Self {
        Self { dataset: String::new(), rows: Count(200), all_states: false, optimal: OptimalSpec::default() }
    }
}

/// Cubes to solve: scrambles of some `depth`, `random` states, or those in a `file`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SuiteEntry {
    /// The lengths of the scrambles.
    pub depth: Option<Depths>,
    /// `clean`, the default, or `published`, in which a scramble's moves may cancel.
    pub protocol: Option<Protocol>,
    /// Scrambles of each length; by default 10.
    pub per_depth: Option<Count>,
    /// How a scramble's length is counted; by default `qtm`.
    pub metric: Option<Metric>,
    /// The number of uniformly random states.
    pub random: Option<Count>,
    /// A cube file. A CSV file may have the columns `optimal_qtm` and `optimal_htm`.
    pub file: Option<PathBuf>,
    /// Take only this many cubes from the top of the file.
    pub limit: Option<Count>,
    /// The solvers that get these cubes; by default all.
    pub solvers: Option<Vec<String>>,
    /// The size of the cube; by default the experiment's.
    pub puzzle: Option<Puzzle>,
    /// The seed of the cubes; by default the experiment's.
    pub seed: Option<u64>,
}

/// Where a suite's cubes come from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Cubes {
    Scrambles { depth: Depths, per_depth: usize, metric: Metric, protocol: Protocol },
    Random(usize),
    File { path: PathBuf, limit: Option<usize> },
}

impl Cubes {
    /// How many there are, unless only a file can tell.
    pub fn count(&self) -> Option<usize> {
        match *self {
            Self::Scrambles { depth, per_depth, .. } => Some(per_depth.saturating_mul(depth.range().len())),
            Self::Random(count) => Some(count),
            Self::File { .. } => None,
        }
    }
}

impl SuiteEntry {
    /// The most cubes in a suite.
    pub const MAX_CUBES: usize = 1_000_000;

    pub fn cubes(&self) -> Result<Cubes> {
        let cubes = match (self.depth, self.random, &self.file) {
            (Some(depth), None, None) => Cubes::Scrambles {
                depth,
                per_depth: self.per_depth.map_or(10, Count::get),
                metric: self.metric.unwrap_or(Metric::Qtm),
                protocol: self.protocol.unwrap_or_default(),
            },
            (None, Some(count), None) => Cubes::Random(count.get()),
            (None, None, Some(path)) => Cubes::File { path: path.clone(), limit: self.limit.map(Count::get) },
            _ => return Err(Error::input("give exactly one of `depth`, `random` and `file`")),
        };
        if self.depth.is_none()
            && (self.per_depth.is_some() || self.metric.is_some() || self.protocol.is_some())
        {
            return Err(Error::input("`per_depth`, `metric` and `protocol` go with `depth`"));
        }
        if self.file.is_none() && self.limit.is_some() {
            return Err(Error::input("`limit` goes with `file`"));
        }
        let count = cubes.count().or(self.limit.map(Count::get)).unwrap_or(1);
        if !(1..=Self::MAX_CUBES).contains(&count) {
            return Err(Error::input(format!(
                "a suite has from 1 to {} cubes, not {count}",
                Self::MAX_CUBES
            )));
        }
        Ok(cubes)
    }

    /// Whether a solver gets these cubes.
    pub fn is_for(&self, solver: &str) -> bool {
        self.solvers.as_ref().is_none_or(|names| names.iter().any(|name| name == solver))
    }
}
