//! A fully connected network: its passes, its optimiser, and an integer form for fast search.
//!
//! [`Net::fit`] trains on stored rows. A [`Trainer`] takes any stream of [`Examples`], a step at a
//! time, and can hand over its state for a checkpoint.

mod optimiser;
mod orthogonal;
mod pass;
mod quantised;
mod rows;
mod spec;
mod ties;
mod trainer;
mod weights;

pub use pass::{Inputs, Layer};
pub use quantised::Quantised;
pub use spec::NetSpec;
pub use ties::Group;
pub use trainer::{Examples, Trainer};

use self::pass::{CHUNK, Pass, Stack};
use super::{Model, Tensors};
use crate::{
    Result,
    encode::Features,
    kernel::{Isa, net::Arithmetic},
};

/// A trained network, run in f32.
#[derive(Clone)]
pub struct Net {
    stack: Stack,
    losses: Vec<(u64, f32)>,
}

impl Net {
    /// Joins layers that fit each other, with the curve of the training that made them.
    pub(crate) fn new(layers: Vec<Layer>, losses: Vec<(u64, f32)>) -> Self {
        let mut stack = Stack::new(layers, Arithmetic::single(Isa::current()));
        stack.pack_forward(false);
        stack.pack_forward(true);
        Self { stack, losses }
    }

    /// Trains a network with one output by least squares.
    pub fn fit(spec: &NetSpec, rows: &Features, targets: &[f32], seed: u64) -> Result<Self> {
        rows::fit(spec, rows, targets, seed)
    }

    /// Reads the arrays of a model file, whose rows have `width` features.
    pub fn from_tensors(tensors: &Tensors, width: usize) -> Result<Self> {
        Ok(Self::new(weights::read(tensors, width)?, Vec::new()))
    }

    /// The number of features in a row.
    pub fn inputs(&self) -> usize {
        self.stack.layers[0].weights.rows()
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.stack.layers[self.stack.layers.len() - 1].weights.columns()
    }

    /// Samples seen, and the mean loss since the point before. Empty for a network that was read.
    pub fn losses(&self) -> Vec<(u64, f32)> {
        self.losses.clone()
    }

    /// Every output of every row, on the calling thread.
    pub fn evaluate(&self, rows: &Features) -> Vec<f32> {
        let mut pass = Pass::new(self.stack.layers.len(), rows::is_sparse(rows));
        let mut outputs = Vec::with_capacity(rows.rows() * self.outputs());
        for first in (0..rows.rows()).step_by(CHUNK) {
            let chunk: Vec<usize> = (first..rows.rows().min(first + CHUNK)).collect();
            rows::load(rows, &chunk, &mut pass.inputs);
            outputs.extend(pass.forward(&self.stack).values());
        }
        outputs
    }
}

impl Model for Net {
    /// A network with an output for each child gives their mean.
    fn predict(&self, rows: &Features, estimates: &mut [f32]) {
        for (estimate, outputs) in estimates.iter_mut().zip(self.evaluate(rows).chunks(self.outputs())) {
            *estimate = outputs.iter().sum::<f32>() / outputs.len() as f32;
        }
    }

    fn tensors(&self) -> Tensors {
        weights::write(&self.stack.layers)
    }
}
