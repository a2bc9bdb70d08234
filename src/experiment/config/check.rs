//! Refuses bad values and dangling names before any work, at the line that has them.

use indexmap::IndexMap;

use super::{Config, DatasetEntry, DistanceEntry, ModelEntry, Node, SuiteEntry, Training};
use crate::{
    Error, Result,
    catalog::SolverSpec,
    cube::{Cube, Puzzle},
    experiment::tagged,
    sample::DatasetSpec,
    support::{memory, quantity::Count},
};

const MAX_NAME: usize = 100;

impl Config {
    /// Checks what no sweep can change.
    pub(super) fn check_heading(&self, tree: &Node) -> Result<()> {
        let name = &self.name;
        if !is_fit_name(name) || name.starts_with('.') || name.contains(['/', '\\']) {
            let rule =
                format!("it names a folder, so use 1 to {MAX_NAME} characters, no slash and no dot in front");
            return Err(tree.refuse_at(&["name"], rule));
        }
        self.report.check().map_err(|cause| tree.refuse_at(&["report"], cause))
    }

    /// Checks one point of the sweep, which `tree` spells.
    pub fn check(&self, tree: &Node) -> Result<()> {
        let check = Check { config: self, tree };
        check.each("datasets", &self.datasets, Check::dataset)?;
        check.each("models", &self.models, Check::model)?;
        check.each("distances", &self.distances, Check::distances)?;
        check.each("suites", &self.suites, Check::suite)?;
        check.each("solvers", &self.solvers, Check::solver)?;
        if self.datasets.is_empty() && self.models.is_empty() && self.solvers.is_empty() {
            return Err(tree.refuse("there is nothing to run; add `models` or `solvers`"));
        }
        Ok(())
    }

    /// The puzzle that a model is for, unless only its file can tell.
    fn puzzle_of(&self, model: &ModelEntry) -> Option<Puzzle> {
        let of_dataset = model.dataset.as_ref().and_then(|name| self.datasets.get(name)?.puzzle);
        model.file.is_none().then(|| of_dataset.unwrap_or(self.puzzle))
    }
}

fn is_fit_name(name: &str) -> bool {
    !name.trim().is_empty() && name.chars().count() <= MAX_NAME && !name.contains(char::is_control)
}

/// An error, and the key within an entry that it is about.
struct Fault(Option<String>, Error);

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(None, error)
    }
}

fn at(key: &str) -> impl Fn(Error) -> Fault {
    move |error| Fault(Some(key.into()), error)
}

fn require(holds: bool, key: &str, message: impl ToString) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(at(key)(Error::input(message))) }
}

fn find<'a, T>(kind: &str, entries: &'a IndexMap<String, T>, name: &str) -> Result<&'a T> {
    entries.get(name).ok_or_else(|| Error::unknown(kind, name, entries.keys().map(String::as_str)))
}

struct Check<'a> {
    config: &'a Config,
    tree: &'a Node,
}

impl Check<'_> {
    fn each<T>(
        &self,
        section: &str,
        entries: &IndexMap<String, T>,
        check: impl Fn(&Self, &str, &T) -> Result<(), Fault>,
    ) -> Result<()> {
        for (name, entry) in entries {
            if !is_fit_name(name) {
                let rule = format!("a name is one line of 1 to {MAX_NAME} characters");
                return Err(self.tree.refuse_at(&[section, name], rule));
            }
            check(self, name, entry).map_err(|Fault(key, cause)| {
                let path: Vec<&str> = [section, name].into_iter().chain(key.as_deref()).collect();
                self.tree.refuse_at(&path, cause)
            })?;
        }
        Ok(())
    }

    fn dataset(&self, _: &str, entry: &DatasetEntry) -> Result<(), Fault> {
        require(
            entry.test_share > 0.0 && entry.test_share < 1.0,
            "test_share",
            "it must lie between 0 and 1",
        )?;
        let spec = entry.spec();
        if entry.file.is_some() {
            let plain = DatasetSpec { metric: spec.metric, ..DatasetSpec::default() };
            return require(spec == plain, "file", "it leaves no place for samples, depth or protocol");
        }
        require(spec.samples.0 >= 2, "samples", "it takes at least 2, to train on one and test on another")?;
        Ok(spec.check_feasible(entry.puzzle.unwrap_or(self.config.puzzle))?)
    }

    fn model(&self, _: &str, entry: &ModelEntry) -> Result<(), Fault> {
        match entry.training()? {
            Training::Dataset { dataset, encoder, learner } => {
                let dataset = find("dataset", &self.config.datasets, dataset).map_err(at("dataset"))?;
                learner.check().map_err(at(&tagged(&learner).0))?;
                require(entry.train_rows != Some(Count(0)), "train_rows", "it must be at least 1")?;
                if dataset.file.is_some() {
                    return Ok(());
                }
                let available = (dataset.samples.0 as f64 * (1.0 - dataset.test_share)).round() as u64;
                let rows = entry.train_rows.map_or(available, |rows| rows.0);
                require(
                    rows <= available,
                    "train_rows",
                    format!("the dataset has only {available} training rows"),
                )?;
                // A floor: the state, its target and its features, without the learner's own memory.
                let puzzle = dataset.puzzle.unwrap_or(self.config.puzzle);
                let features = encoder.encode_batch(puzzle, &[Cube::SOLVED]);
                let cell = if features.stride() < features.width() { 8 } else { 1 };
                Ok(memory::ensure_fits(rows, "training rows", 64 + (features.stride() * cell) as u64)?)
            }
            Training::Walks { net, walks } => {
                net.check().map_err(at("net"))?;
                walks.check().map_err(at("walks"))?;
                net.check_symmetries(walks.views(self.config.puzzle)).map_err(at("net"))
            }
            Training::File(_) => Ok(()),
        }
    }

    fn distances(&self, _: &str, entry: &DistanceEntry) -> Result<(), Fault> {
        require(!entry.dataset.is_empty(), "dataset", "name the dataset whose states and models to measure")?;
        let dataset = find("dataset", &self.config.datasets, &entry.dataset).map_err(at("dataset"))?;
        let puzzle = dataset.puzzle.unwrap_or(self.config.puzzle);
        let limit = SuiteEntry::MAX_CUBES;
        require((1..=limit).contains(&entry.rows.get()), "rows", format!("it must be from 1 to {limit}"))?;
        require(!entry.all_states || puzzle == Puzzle::Cube2, "all_states", "only the 2x2 is small enough")?;
        let same_metric = entry.optimal.metric.is_none_or(|metric| metric == dataset.metric);
        require(same_metric, "optimal", format!("the metric must be the dataset's, {}", dataset.metric))?;
        SolverSpec::Optimal(entry.optimal.clone()).check(puzzle).map_err(at("optimal"))
    }

    fn suite(&self, _: &str, entry: &SuiteEntry) -> Result<(), Fault> {
        for name in entry.solvers.iter().flatten() {
            find("solver", &self.config.solvers, name).map_err(at("solvers"))?;
        }
        Ok(entry.cubes().map(drop)?)
    }

    fn solver(&self, name: &str, spec: &SolverSpec) -> Result<(), Fault> {
        let kind = spec.name();
        let model = spec
            .model()
            .map(|model| find("model", &self.config.models, model))
            .transpose()
            .map_err(at(kind))?;
        require(model.is_some() || !spec.needs_model(), kind, "name the `model` that guides the search")?;
        let mut suites = self.config.suites.iter().filter(|(_, suite)| suite.is_for(name)).peekable();
        if suites.peek().is_none() {
            return Err(Error::input("no suite gives it cubes; add one under `suites`, or remove it").into());
        }
        for (suite, entry) in suites {
            let puzzle = entry.puzzle.unwrap_or(self.config.puzzle);
            spec.check(puzzle).map_err(at(kind))?;
            let trained_on = model.and_then(|model| self.config.puzzle_of(model)).unwrap_or(puzzle);
            let mismatch =
                format!("its model is for the {trained_on}, but the suite `{suite}` is of the {puzzle}");
            require(trained_on == puzzle, kind, mismatch)?;
        }
        Ok(())
    }
}
