//! A network in integers: 8-bit weights on 7-bit activations.
//!
//! Each unit's scale comes from its largest value on sample rows. The samples pass through the
//! integer layers themselves, so the scales too are the same on every processor.

use std::cell::RefCell;

use super::{Layer, Net, pass::CHUNK};
use crate::kernel::{
    Isa,
    net::{Arithmetic, ByteLayer, ByteTable, Finish, MAX_ACTIVATION, Matrix, RUN, Selection, Target},
};

thread_local! {
    /// Each layer's activations, and the outputs.
    static ROOM: RefCell<(Vec<Matrix<u32>>, Matrix)> = RefCell::default();
}

/// A network for rows of zeros and ones that all have `ONES` ones.
pub struct Quantised<const ONES: usize> {
    isa: Isa,
    first: ByteTable,
    hidden: Vec<ByteLayer>,
    last: ByteLayer,
}

/// For each column, the largest value of `measure`, or 0.
fn peaks(matrix: &Matrix, measure: impl Fn(usize, f32) -> f32) -> Vec<f32> {
    let mut peaks = vec![0.0f32; matrix.columns()];
    for row in 0..matrix.rows() {
        peaks
            .iter_mut()
            .zip(matrix.row(row))
            .for_each(|(peak, &value)| *peak = peak.max(measure(row, value)));
    }
    peaks
}

/// What one step of each unit's activation is worth. A unit that no sample woke gets an average step.
fn steps(outputs: &Matrix) -> Vec<f32> {
    let peaks = peaks(outputs, |_, output| output);
    let least = (peaks.iter().sum::<f32>() / peaks.len() as f32 / 16.0).max(1e-20);
    let step = |&peak: &f32| if peak > 0.0 { peak.max(least) } else { 16.0 * least };
    peaks.iter().map(|peak| step(peak) / f32::from(MAX_ACTIVATION)).collect()
}

/// What one step of each unit's weights is worth, given the steps of the inputs.
fn weight_steps(weights: &Matrix, steps: &[f32]) -> Vec<f32> {
    let largest = peaks(weights, |input, weight| (weight * steps[input]).abs());
    largest.iter().map(|largest| (largest / f32::from(i8::MAX)).max(1e-30)).collect()
}

fn nearest_byte(value: f32) -> i8 {
    (value + 0.5f32.copysign(value)) as i8
}

/// Coarsens the steps of units whose weights could overflow a sum of a [`RUN`].
fn fit_runs(weights: &Matrix, steps: &[f32], weight_steps: &mut [f32]) {
    // Rounding may add a half to each of a sum's weights.
    const ROOM: f32 = (i16::MAX / MAX_ACTIVATION as i16) as f32 - RUN as f32;
    for (first, half) in (0..weights.rows()).step_by(4 * RUN).flat_map(|first| [(first, 0), (first, 1)]) {
        let inputs = (first..weights.rows().min(first + 4 * RUN)).filter(|input| input / 2 % 2 == half);
        for (output, weight_step) in weight_steps.iter_mut().enumerate() {
            let scaled = inputs.clone().map(|input| weights.row(input)[output] * steps[input]);
            let (above, below) =
                scaled.fold((0.0f32, 0.0f32), |(above, below), x| (above + x.max(0.0), below - x.min(0.0)));
            *weight_step = weight_step.max(above.max(below) / ROOM);
        }
    }
}

/// Rounds a layer whose inputs come in these steps.
fn byte_layer(Layer { weights, biases }: &Layer, steps: &[f32]) -> ByteLayer {
    let mut weight_steps = weight_steps(weights, steps);
    fit_runs(weights, steps, &mut weight_steps);
    let scales = Matrix::from_fn(1, weights.columns(), |_, output| weight_steps[output]);
    let byte = |input: usize, output: usize| {
        steps
            .get(input)
            .map_or(0, |step| nearest_byte(weights.row(input)[output] * step / weight_steps[output]) as u8)
    };
    let word = |row, output| u32::from_ne_bytes(std::array::from_fn(|k| byte(4 * row + k, output)));
    let weights = Matrix::from_fn(weights.rows().div_ceil(4), weights.columns(), word);
    ByteLayer { weights, scales, biases: biases.clone() }
}

/// Rounds the first layer, and gives the steps of its activations.
fn byte_table(Layer { weights, biases }: &Layer, samples: &Selection, isa: Isa) -> (ByteTable, Vec<f32>) {
    let (arithmetic, mut words, mut sums) = (Arithmetic::single(isa), Matrix::default(), Matrix::default());
    arithmetic.pack_across(weights, &mut words);
    arithmetic.sum_rows(samples, &words, weights.columns(), &mut sums, Finish::Bias(biases));
    let weight_steps = weight_steps(weights, &vec![1.0; weights.rows()]);
    // An activation cannot be finer than the weights that add up to it.
    let steps: Vec<f32> =
        steps(&sums).iter().zip(&weight_steps).map(|(step, &finest)| step.max(finest)).collect();
    let table = ByteTable::new(
        weights.rows(),
        weights.columns(),
        |input, unit| nearest_byte(weights.row(input)[unit] / weight_steps[unit]),
        |unit| (weight_steps[unit] / steps[unit], biases.row(0)[unit] / steps[unit]),
    );
    (table, steps)
}

impl<const ONES: usize> Quantised<ONES> {
    /// Rounds `net`. `samples` lists the ones of some typical rows.
    pub fn new(net: &Net, samples: &[[u16; ONES]], isa: Isa) -> Self {
        let [first, middle @ .., last] = &net.stack.layers[..] else {
            unreachable!("a network has two layers")
        };
        let mut selection = Selection::default();
        samples.iter().for_each(|ones| selection.push(ones.iter().copied()));
        let (first, mut input_steps) = byte_table(first, &selection, isa);
        let (mut activations, mut outputs) = (Matrix::default(), Matrix::default());
        first.apply(isa, samples, &mut activations);
        let mut hidden = Vec::new();
        for layer in middle {
            let mut layer = byte_layer(layer, &input_steps);
            layer.apply(isa, &activations, Target::Reals(&mut outputs));
            input_steps = steps(&outputs);
            for row in [&mut layer.scales, &mut layer.biases] {
                row.row_mut(0).iter_mut().zip(&input_steps).for_each(|(value, step)| *value /= step);
            }
            let inputs = std::mem::take(&mut activations);
            layer.apply(isa, &inputs, Target::Activations(&mut activations));
            hidden.push(layer);
        }
        Self { isa, first, hidden, last: byte_layer(last, &input_steps) }
    }

    /// Writes every output of the rows whose ones are listed, on the calling thread.
    pub fn evaluate(&self, ones: &[[u16; ONES]], outputs: &mut [f32]) {
        let width = self.last.weights.columns();
        ROOM.with_borrow_mut(|(activations, reals)| {
            activations.resize_with(self.hidden.len() + 1, Matrix::default);
            for (ones, outputs) in ones.chunks(CHUNK).zip(outputs.chunks_mut(CHUNK * width)) {
                self.first.apply(self.isa, ones, &mut activations[0]);
                for (index, layer) in self.hidden.iter().enumerate() {
                    let (before, after) = activations.split_at_mut(index + 1);
                    layer.apply(self.isa, &before[index], Target::Activations(&mut after[0]));
                }
                self.last.apply(self.isa, &activations[self.hidden.len()], Target::Reals(reals));
                for (row, outputs) in outputs.chunks_mut(width).enumerate() {
                    outputs.copy_from_slice(reals.row(row));
                }
            }
        });
    }
}
