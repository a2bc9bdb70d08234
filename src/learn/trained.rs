//! A fitted model together with its description.

use std::sync::Arc;

use rayon::prelude::*;

use super::{About, Loss, ModelSpec, Source};
use crate::{
    Error, Result,
    cube::{Cube, Rules},
    encode::{Encoding, Features},
    model::{Model, net::Net, trees::Ensemble},
    solve::Heuristic,
    support::progress::Task,
};

/// The most samples in one fit; their weights must add up within 31 bits.
const MAX_SAMPLES: usize = 1_000_000_000;

/// The families of model.
pub enum Fitted {
    /// Any ensemble of trees.
    Trees(Ensemble),
    /// A network.
    Net(Net),
}

/// A model that is ready to predict, to be saved, or to guide a search. Clones share it.
#[derive(Clone)]
pub struct Trained {
    about: About,
    fitted: Arc<Fitted>,
}

impl Trained {
    /// Joins a model to its description, which gains a fresh network's loss curve.
    pub fn new(mut about: About, fitted: Fitted) -> Self {
        if let Fitted::Net(net) = &fitted {
            about.losses.extend(net.losses().into_iter().map(|(samples, loss)| Loss { samples, loss }));
        }
        Self { about, fitted: Arc::new(fitted) }
    }

    /// Fits a model to a target for each row.
    pub fn fit(
        spec: &ModelSpec,
        source: Source,
        features: &Features,
        targets: &[f32],
        seed: u64,
    ) -> Result<Self> {
        spec.check()?;
        let (rows, width) = (features.rows(), features.width());
        if rows != targets.len() {
            return Err(Error::input(format!("there are {rows} rows but {} targets", targets.len())));
        }
        if !(1..=MAX_SAMPLES).contains(&rows) {
            return Err(Error::input(format!(
                "a fit needs from 1 to {MAX_SAMPLES} training rows, not {rows}"
            )));
        }
        if let Some(row) = targets.iter().position(|target| !target.is_finite()) {
            return Err(Error::input(format!("the target of row {row} is {}", targets[row])));
        }
        if let Source::Cubes { encoding, rules } = source
            && encoding.width(rules.puzzle) != width
        {
            return Err(Error::input(format!("rows of {width} features are not the {encoding} encoding")));
        }
        let about = About::new(spec.kind(), source, width, spec, seed, rows as u64);
        Ok(Self::new(about, spec.fit(features, targets, seed)?))
    }

    /// What the model is and what it was trained on.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// The model itself.
    pub fn fitted(&self) -> &Fitted {
        &self.fitted
    }

    pub(super) fn model(&self) -> &dyn Model {
        match &*self.fitted {
            Fitted::Trees(trees) => trees,
            Fitted::Net(net) => net,
        }
    }

    /// Each feature's share of the fall in squared error, for our forests and boosted trees.
    pub fn importances(&self) -> Option<Vec<f64>> {
        self.model().importances()
    }

    /// An estimate for each row, on all threads.
    pub fn predict(&self, features: &Features) -> Result<Vec<f32>> {
        if features.width() != self.about.width {
            let (needed, given) = (self.about.width, features.width());
            return Err(Error::input(format!(
                "the model takes rows of {needed} features, but these have {given}"
            )));
        }
        self.predict_batches(features.rows(), |rows| features.slice(rows))
    }

    /// An estimate for each state, encoded as the training states were.
    pub fn predict_cubes(&self, cubes: &[Cube]) -> Result<Vec<f32>> {
        let (encoding, rules) = self.cube_source()?;
        self.predict_batches(cubes.len(), |rows| encoding.encode_batch(rules.puzzle, &cubes[rows]))
    }

    fn predict_batches<'a>(
        &self,
        rows: usize,
        batch: impl Fn(std::ops::Range<usize>) -> Features<'a> + Sync,
    ) -> Result<Vec<f32>> {
        let task = Task::new("Predicting", rows as u64);
        let batches = rows.div_ceil(self.model().batch_rows()).next_multiple_of(rayon::current_num_threads());
        let size = rows.div_ceil(batches.max(1)).max(64);
        let mut estimates = vec![0.0; rows];
        estimates.par_chunks_mut(size).enumerate().try_for_each(|(index, estimates)| {
            self.model().predict(&batch(index * size..index * size + estimates.len()), estimates);
            task.advance(estimates.len() as u64)
        })?;
        Ok(estimates)
    }

    fn cube_source(&self) -> Result<(Encoding, Rules)> {
        match self.about.source() {
            Source::Cubes { encoding, rules } => Ok((encoding, rules)),
            Source::Table => Err(Error::input(
                "this model was fitted on a plain table, so it cannot score cubes; train it on a dataset of cubes",
            )),
        }
    }

    /// The model as the estimate of a search.
    pub fn heuristic(&self) -> Result<Arc<dyn Heuristic>> {
        match (self.fitted(), self.cube_source()?) {
            (Fitted::Net(net), (encoding, rules)) if super::net::ENCODINGS.contains(&encoding) => {
                super::net::heuristic(net, rules)
            }
            (_, (encoding, rules)) => Ok(Arc::new(Encoded { trained: self.clone(), encoding, rules })),
        }
    }
}

/// Encodes states, then predicts.
struct Encoded {
    trained: Trained,
    encoding: Encoding,
    rules: Rules,
}

impl Heuristic for Encoded {
    fn rules(&self) -> Rules {
        self.rules
    }

    fn estimate(&self, cubes: &[Cube], estimates: &mut [f32]) -> Result<()> {
        self.trained.model().predict(&self.encoding.encode_batch(self.rules.puzzle, cubes), estimates);
        Ok(())
    }

    fn batch_size(&self) -> usize {
        // The search can only be cancelled between batches.
        self.trained.model().batch_rows().min(8192)
    }
}
