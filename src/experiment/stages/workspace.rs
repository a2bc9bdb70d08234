//! The large inputs of a stage. The last of each kind stays in memory for the next stage.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::Value;

use super::{Labels, Output};
use crate::{
    Error, Result, experiment::cache::Record, learn::Trained, sample::Dataset, solve::Solver, store,
};

/// An output too large for a stage's record, and so kept in a file of its own.
pub enum Artefact {
    Dataset(Dataset),
    Model(Trained),
}

impl Artefact {
    pub fn extension(&self) -> &'static str {
        if matches!(self, Self::Dataset(_)) { "npz" } else { "safetensors" }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        match self {
            Self::Dataset(dataset) => store::save_dataset(dataset, path),
            Self::Model(model) => model.save(path),
        }
    }
}

/// A solver with its tables ready.
pub struct Ready {
    pub solver: Box<dyn Solver>,
    pub setup_seconds: f64,
}

/// One value, with what it was made from.
struct Held<K, T>(Option<(K, Arc<T>)>);

impl<K, T> Default for Held<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, T> Held<K, T> {
    fn get(&mut self, key: K, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        // The old value goes first, so that there are never two.
        self.0.take_if(|(held, _)| *held != key);
        match &self.0 {
            Some((_, value)) => Ok(value.clone()),
            None => Ok(self.0.insert((key, make()?.into())).1.clone()),
        }
    }
}

#[derive(Default)]
pub struct Workspace {
    /// The inputs of the stage at hand, with the paths of their artefacts.
    pub inputs: Vec<(Arc<Record>, Option<PathBuf>)>,
    dataset: Held<PathBuf, Dataset>,
    model: Held<PathBuf, Trained>,
    solver: Held<(Value, Option<PathBuf>), Ready>,
}

impl Workspace {
    /// Keeps an artefact that has just been saved at `path`.
    pub fn hold(&mut self, artefact: Artefact, path: PathBuf) {
        match artefact {
            Artefact::Dataset(dataset) => self.dataset.0 = Some((path, dataset.into())),
            Artefact::Model(model) => self.model.0 = Some((path, model.into())),
        }
    }

    /// Frees memory that would otherwise count towards another model's peak.
    pub(super) fn release_models(&mut self) {
        (self.model, self.solver) = Default::default();
    }

    fn path(&self, wanted: fn(&Output) -> bool) -> Option<PathBuf> {
        self.inputs.iter().find(|(record, _)| wanted(&record.output))?.1.clone()
    }

    fn model_path(&self) -> Option<PathBuf> {
        self.path(|output| matches!(output, Output::Model(_)))
    }

    pub(super) fn dataset(&mut self) -> Result<Arc<Dataset>> {
        let path = self.path(|output| matches!(output, Output::Dataset { .. })).ok_or_else(missing)?;
        self.dataset.get(path.clone(), || store::load_dataset(&path))
    }

    pub(super) fn model(&mut self) -> Result<Arc<Trained>> {
        let path = self.model_path().ok_or_else(missing)?;
        self.model.get(path.clone(), || Trained::load(&path))
    }

    pub(super) fn labels(&self) -> Option<&Labels> {
        self.inputs.iter().find_map(|(record, _)| match &record.output {
            Output::Labels(labels) => Some(labels),
            _ => None,
        })
    }

    /// The solver with these settings and the stage's model, if it has one.
    pub(super) fn solver(
        &mut self,
        settings: Value,
        build: impl FnOnce(Option<Arc<Trained>>) -> Result<Ready>,
    ) -> Result<Arc<Ready>> {
        let path = self.model_path();
        let model = path.is_some().then(|| self.model()).transpose()?;
        self.solver.get((settings, path), || build(model))
    }
}

fn missing() -> Error {
    Error::failed("the plan gave a stage the wrong inputs; this is a bug")
}
