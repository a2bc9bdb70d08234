//! Training on stored rows.

use std::ops::Range;

use rand::seq::SliceRandom;

use super::{Examples, Group, Inputs, Layer, Net, NetSpec, Trainer};
use crate::{
    Error, Result,
    encode::{Cells, Features},
    kernel::{
        Isa,
        net::{Arithmetic, Matrix},
    },
    support::{bits::set_bits, progress::Task, random},
};

/// A small table gets smaller batches, and if need be more epochs, so that it has this many steps.
const LEAST_STEPS: usize = 400;
const LEAST_BATCH: usize = 16;

pub(super) fn is_sparse(rows: &Features) -> bool {
    matches!(rows.cells(), Cells::Bits(_))
}

/// Copies the `chosen` rows to `inputs`.
pub(super) fn load(rows: &Features, chosen: &[usize], inputs: &mut Inputs) {
    let stride = rows.stride();
    inputs.sparse.clear();
    if !is_sparse(rows) {
        inputs.dense.reshape(chosen.len(), rows.width());
    }
    for (index, &row) in chosen.iter().enumerate() {
        let cells = row * stride..(row + 1) * stride;
        match rows.cells() {
            Cells::Bits(words) => inputs.sparse.push(
                words[cells]
                    .iter()
                    .zip(0..)
                    .flat_map(|(&word, at)| set_bits(word).map(move |bit| 64 * at + bit as u16)),
            ),
            Cells::Bytes(bytes) => {
                inputs
                    .dense
                    .row_mut(index)
                    .iter_mut()
                    .zip(&bytes[cells])
                    .for_each(|(x, &byte)| *x = byte.into());
            }
            Cells::Reals(reals) => inputs.dense.row_mut(index).copy_from_slice(&reals[cells]),
        }
    }
}

/// The mean and the standard deviation of a column.
#[derive(Clone, Copy)]
struct Scale {
    mean: f32,
    deviation: f32,
}

impl Scale {
    /// One for each of the `width` columns of a table.
    fn of_columns(rows: usize, width: usize, value: impl Fn(usize, usize) -> f32) -> Vec<Self> {
        // Sums are taken from the first row's value, lest a large mean swamp the deviation.
        let origins: Vec<f64> = (0..width).map(|column| value(0, column).into()).collect();
        let mut sums = vec![(0.0, 0.0); width];
        for row in 0..rows {
            for (column, (sum, squares)) in sums.iter_mut().enumerate() {
                let offset = f64::from(value(row, column)) - origins[column];
                *sum += offset / rows as f64;
                *squares += offset * offset / rows as f64;
            }
        }
        let scale = |(origin, (mean, square)): (f64, (f64, f64))| {
            let deviation = (square - mean * mean).sqrt() as f32;
            Self {
                mean: (origin + mean) as f32,
                deviation: if deviation.is_normal() { deviation } else { 1.0 },
            }
        };
        origins.into_iter().zip(sums).map(scale).collect()
    }

    fn standardise(self, value: f32) -> f32 {
        (value - self.mean) / self.deviation
    }
}

/// One pass over the rows, in a shuffled order.
struct Epoch<'a> {
    rows: &'a Features<'a>,
    targets: &'a [f32],
    order: Vec<u32>,
    /// Empty for zeros and ones, which stay as they are.
    feature_scales: Vec<Scale>,
    target_scale: Scale,
}

impl Examples for Epoch<'_> {
    type Label = f32;

    fn draw(&self, samples: Range<u64>, inputs: &mut Inputs) -> Vec<f32> {
        let chosen: Vec<usize> =
            samples.map(|sample| self.order[(sample % self.order.len() as u64) as usize] as usize).collect();
        load(self.rows, &chosen, inputs);
        for row in 0..inputs.dense.rows() {
            for (value, scale) in inputs.dense.row_mut(row).iter_mut().zip(&self.feature_scales) {
                *value = scale.standardise(*value);
            }
        }
        chosen.iter().map(|&row| self.target_scale.standardise(self.targets[row])).collect()
    }

    fn loss(&self, target: &f32, outputs: &mut [f32]) -> f32 {
        let error = outputs[0] - target;
        outputs[0] = 2.0 * error;
        error * error
    }
}

impl Epoch<'_> {
    /// Makes the layers take and give values in their own units.
    fn unscale(&self, layers: &mut [Layer]) {
        let Layer { weights, biases } = &mut layers[0];
        for (feature, scale) in self.feature_scales.iter().enumerate() {
            for (weight, bias) in weights.row_mut(feature).iter_mut().zip(biases.row_mut(0)) {
                *weight /= scale.deviation;
                *bias -= *weight * scale.mean;
            }
        }
        let Scale { mean, deviation } = self.target_scale;
        let last = &mut layers[layers.len() - 1];
        *last = last.followed_by(&Matrix::from_fn(1, 1, |_, _| deviation), mean);
    }
}

pub(super) fn fit(spec: &NetSpec, rows: &Features, targets: &[f32], seed: u64) -> Result<Net> {
    spec.check()?;
    let (count, width, sparse) = (rows.rows(), rows.width(), is_sparse(rows));
    if count == 0 || count != targets.len() {
        return Err(Error::input(format!("cannot fit {count} rows to {} targets", targets.len())));
    }
    let batch = spec.batch.min((count * spec.epochs / LEAST_STEPS).max(LEAST_BATCH));
    let samples = (count * spec.epochs).max(LEAST_STEPS * batch) as u64;
    let (spec, group) = (NetSpec { batch, ..spec.clone() }, Group::trivial(width, 1));
    let mut trainer =
        Trainer::new(&spec, &group, sparse, samples, seed, Arithmetic::fastest(Isa::current()))?;
    let mut epoch = Epoch {
        rows,
        targets,
        order: (0..count as u32).collect(),
        feature_scales: Scale::of_columns(count, if sparse { 0 } else { width }, |row, at| rows.get(row, at)),
        target_scale: Scale::of_columns(count, 1, |row, _| targets[row])[0],
    };
    let task = Task::new("Training the network", samples);
    let mut shuffled = None;
    while !trainer.is_done() {
        let number = trainer.samples_seen() / count as u64;
        if shuffled.replace(number) != Some(number) {
            epoch.order.shuffle(&mut random::stream(seed, "net epoch", number));
        }
        trainer.step(&epoch)?;
        task.advance(batch as u64)?;
    }
    let variance = epoch.target_scale.deviation.powi(2);
    let losses = trainer.curve().into_iter().map(|(seen, loss)| (seen, loss * variance)).collect();
    let mut layers = trainer.layers().to_vec();
    epoch.unscale(&mut layers);
    Ok(Net::new(layers, losses))
}
