//! `cubelab train`.

use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Instant,
};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    Error, Result,
    encode::{Encoding, Features},
    learn::{Errors, ModelSpec, Source, Trained},
    sample::{self, Split, gather},
    store::{self, Data, Encoded},
};

/// Fit a model on part of a file's rows, and measure it on the rest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cubelab train clean.npz --encoder one-hot --trees 100 --max-depth 20 --out forest.safetensors
  cubelab train clean.npz --encoder pairs --model boosted --out boosted.safetensors
  cubelab train table.npz --set min_leaf=5 --out table.safetensors --json")]
pub struct Train {
    /// A dataset, or any .npz with X and y
    #[arg(value_name = "DATA.npz")]
    data: PathBuf,
    /// The features to make of cubes [default: one-hot]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    encoder: Option<Encoding>,
    /// The kind of model: forest, boosted, net, smartcore or classifier
    #[arg(long, value_name = "KIND", default_value = "forest")]
    model: String,
    /// Trees to grow
    #[arg(long, value_name = "N")]
    trees: Option<u32>,
    /// The most splits from a tree's root to a leaf
    #[arg(long, value_name = "D")]
    max_depth: Option<u32>,
    /// Any other setting of the model, named as in an experiment
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The share of rows held out for testing
    #[arg(long, value_name = "SHARE", default_value_t = sample::TEST_SHARE)]
    test_share: f64,
    /// The seed of the split and of the model
    #[arg(long, value_name = "S", default_value_t = sample::DEFAULT_SEED)]
    seed: u64,
    /// The model file to write
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// Print the results as one line of JSON
    #[arg(long)]
    json: bool,
}

/// One side of the split.
struct Side {
    features: Features<'static>,
    targets: Vec<f32>,
}

struct Problem {
    encoded: Option<Encoded>,
    train: Side,
    test: Side,
    overlap: f64,
}

#[derive(Serialize)]
struct Results {
    model: String,
    encoder: Option<Encoding>,
    mae: f64,
    rmse: f64,
    r2: f64,
    constant_mae: f64,
    constant_rmse: f64,
    constant_r2: f64,
    train_rows: usize,
    test_rows: usize,
    overlap: f64,
    fit_seconds: f64,
}

impl Train {
    pub(super) fn run(self) -> Result<()> {
        let spec = self.spec()?;
        if !(self.test_share > 0.0 && self.test_share < 1.0) {
            return Err(Error::input("--test-share must be between 0 and 1, such as 0.33"));
        }
        super::check_output(&self.out, &[&self.data])?;
        let Problem { encoded, train, test, overlap } = self.problem()?;
        let source =
            encoded.map_or(Source::Table, |Encoded { encoding, rules }| Source::Cubes { encoding, rules });
        let start = Instant::now();
        let model = Trained::fit(&spec, source, &train.features, &train.targets, self.seed)?;
        let fit_seconds = start.elapsed().as_secs_f64();
        model.save(&self.out)?;

        let errors = Errors::of(&test.targets, &model.predict(&test.features)?);
        let mean =
            train.targets.iter().map(|&target| f64::from(target)).sum::<f64>() / train.targets.len() as f64;
        let constant = Errors::of(&test.targets, &vec![mean as f32; test.targets.len()]);
        let results = Results {
            model: self.model.to_lowercase(),
            encoder: encoded.map(|encoded| encoded.encoding),
            mae: errors.mae,
            rmse: errors.rmse,
            r2: errors.r2,
            constant_mae: constant.mae,
            constant_rmse: constant.rmse,
            constant_r2: constant.r2,
            train_rows: train.targets.len(),
            test_rows: test.targets.len(),
            overlap,
            fit_seconds,
        };
        let text = if self.json {
            serde_json::to_string(&results).map_err(Error::failed)?
        } else {
            results.text(&self.out)
        };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }

    /// The flags go through the same reader as an experiment's settings, so they mean the same.
    fn spec(&self) -> Result<ModelSpec> {
        let mut settings = Map::new();
        for setting in &self.set {
            let refuse = |cause| Error::input(format!("--set {setting}: {cause}"));
            let (key, value) =
                setting.split_once('=').ok_or_else(|| refuse("write it as KEY=VALUE".to_owned()))?;
            let value = serde_saphyr::from_str(value).map_err(|cause| refuse(cause.to_string()))?;
            settings.insert(key.trim().replace('-', "_"), value);
        }
        for (key, value) in [("trees", self.trees), ("max_depth", self.max_depth)] {
            settings.extend(value.map(|value| (key.to_owned(), value.into())));
        }
        let tagged = Value::from_iter([(self.model.to_lowercase(), settings)]);
        let spec: ModelSpec = serde_path_to_error::deserialize(tagged)
            .map_err(|cause| Error::input(format!("model settings: {cause}")))?;
        spec.check().map(|()| spec)
    }

    fn split(&self, rows: usize) -> Result<Split> {
        if rows < 2 {
            return Err(Error::input(format!("{} has one row, and a split needs two", self.data.display())));
        }
        Ok(Split::new(rows, self.test_share, self.seed))
    }

    fn problem(&self) -> Result<Problem> {
        match store::load_data(&self.data)? {
            Data::Cubes(dataset) => {
                let encoded =
                    Encoded { encoding: self.encoder.unwrap_or(Encoding::OneHot), rules: dataset.rules };
                let (split, targets) = (self.split(dataset.rows())?, dataset.targets());
                let overlap = sample::overlap(&dataset.cubes, &split);
                let side = |rows| -> Result<Side> {
                    Ok(Side {
                        features: encoded.encode(&gather(&dataset.cubes, rows))?,
                        targets: gather(&targets, rows),
                    })
                };
                Ok(Problem {
                    encoded: Some(encoded),
                    train: side(&split.train)?,
                    test: side(&split.test)?,
                    overlap,
                })
            }
            Data::Table { features, targets } => {
                let encoded = store::encoded_as(&self.data)?;
                if let Some(asked) =
                    self.encoder.filter(|&asked| encoded.is_none_or(|held| held.encoding != asked))
                {
                    return Err(Error::input(format!(
                        "{} holds features, not cubes, so it cannot be encoded as {asked}; leave out --encoder",
                        self.data.display()
                    )));
                }
                let split = self.split(features.rows())?;
                let overlap = sample::table_overlap(&features, &split);
                let side = |rows| Side { features: features.select(rows), targets: gather(&targets, rows) };
                Ok(Problem { encoded, train: side(&split.train), test: side(&split.test), overlap })
            }
        }
    }
}

impl Results {
    fn text(&self, out: &Path) -> String {
        let Self { model, train_rows, test_rows, fit_seconds, .. } = self;
        let features = self.encoder.map_or("the file's", Encoding::name);
        let row =
            |name: &str, mae: f64, rmse: f64, r2: f64| format!("{name:<14}{mae:>10.4}{rmse:>10.4}{r2:>10.4}");
        [
            format!(
                "{}: {model} on {features} features, fitted to {train_rows} rows in {fit_seconds:.2} s",
                out.display()
            ),
            format!(
                "Tested on {test_rows} rows, {:.1}% of which also occur in training",
                100.0 * self.overlap
            ),
            format!("{:14}{:>10}{:>10}{:>10}", "", "MAE", "RMSE", "R²"),
            row(model, self.mae, self.rmse, self.r2),
            row("constant", self.constant_mae, self.constant_rmse, self.constant_r2),
        ]
        .join("\n")
    }
}
