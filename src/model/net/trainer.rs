//! Gradient descent, a step at a time.

use std::ops::Range;

use rayon::prelude::*;
use safetensors::Dtype;

use super::{
    Group, Inputs, Layer, NetSpec,
    optimiser::{Parameters, Rule},
    orthogonal::Orthogonaliser,
    pass::{CHUNK, Pass, Stack},
    ties::Ties,
    weights::reals,
};
use crate::{
    Error, Result,
    kernel::net::{Arithmetic, Matrix},
    model::Tensors,
    support::{memory, random},
};

/// A batch is cut into shards by its size alone, so sums do not depend on the number of threads.
const SHARD_SAMPLES: usize = 1024;
const MOST_SHARDS: usize = 32;
const WARM_UP_STEPS: f64 = 100.0;
/// Adam's share of the learning rate, and the smaller one of the output weights.
const ADAM_SHARE: f32 = 0.3;
const OUTPUT_SHARE: f32 = 0.06;
/// Few inputs are 1 at a time, so their weights are larger and take larger steps.
const SPARSE_SHARE: f32 = 4.0;
/// A loss this many times the first one, or than 1, means that training has diverged.
const DIVERGENCE: f32 = 1000.0;
const CURVE_POINTS: usize = 200;

/// An endless, numbered stream of samples, and the loss on them.
pub trait Examples: Sync {
    /// What a sample should teach.
    type Label;

    /// Writes these samples' features to `inputs`, and gives their labels.
    fn draw(&self, samples: Range<u64>, inputs: &mut Inputs) -> Vec<Self::Label>;

    /// May change a chunk's labels in the light of the network's outputs, a row for each sample.
    fn refine(&self, _labels: &mut [Self::Label], _outputs: &Matrix) {}

    /// Gives one sample's loss, and replaces each output by the loss's derivative in it.
    fn loss(&self, label: &Self::Label, outputs: &mut [f32]) -> f32;
}

struct Shard {
    pass: Pass,
    gradients: Vec<Layer>,
}

/// A network in training.
pub struct Trainer {
    spec: NetSpec,
    steps: u64,
    sparse: bool,
    stack: Stack,
    /// The weights and then the biases of each layer.
    parameters: Vec<Parameters>,
    shards: Vec<Shard>,
    /// One for each step taken.
    losses: Vec<f32>,
}

fn matrices(layers: &mut [Layer]) -> Vec<&mut Matrix> {
    layers.iter_mut().flat_map(|layer| [&mut layer.weights, &mut layer.biases]).collect()
}

impl Trainer {
    /// Starts a network that will see `samples` samples, rounded up to whole batches. The group
    /// gives the numbers of inputs and outputs; `sparse` says which part of [`Inputs`] is filled.
    pub fn new(
        spec: &NetSpec,
        group: &Group,
        sparse: bool,
        samples: u64,
        seed: u64,
        arithmetic: Arithmetic,
    ) -> Result<Self> {
        spec.check()?;
        spec.check_symmetries(group.inputs.len())?;
        let mut units = vec![group.inputs.clone()];
        units.extend(spec.layers.iter().map(|&width| group.hidden(width)));
        units.push(group.outputs.clone());
        let shapes: Vec<_> = units.windows(2).map(|pair| (pair[0][0].len(), pair[1][0].len())).collect();
        let shards = spec.batch.div_ceil(SHARD_SAMPLES).min(MOST_SHARDS);
        let weights: usize = shapes.iter().map(|(inputs, outputs)| inputs * outputs).sum();
        memory::ensure_fits(weights as u64, "weights", 4 * (shards as u64 + 18))?;

        let (mut rng, fixed) = (random::stream(seed, "net weights", 0), vec![vec![0]; group.inputs.len()]);
        let mut parameters = Vec::new();
        for (index, pair) in units.windows(2).enumerate() {
            let steady = (2.0 / shapes[index].0 as f32).sqrt();
            let ties = Ties::new(&pair[0], &pair[1]);
            let muon = |share| Rule::Muon(share, Box::new(Orthogonaliser::new(&ties, &pair[0], &pair[1])));
            let (rule, deviation) = match index {
                0 if sparse => (muon(SPARSE_SHARE), 0.2),
                0 => (Rule::Adam(ADAM_SHARE), steady),
                _ if index == spec.layers.len() => (Rule::Adam(OUTPUT_SHARE), 0.01),
                _ => (muon(1.0), steady),
            };
            parameters.push(Parameters::new(ties, rule, deviation, &mut rng));
            parameters.push(Parameters::new(
                Ties::new(&fixed, &pair[1]),
                Rule::Adam(ADAM_SHARE),
                0.0,
                &mut rng,
            ));
        }
        let zeros = || shapes.iter().map(|&(inputs, outputs)| Layer::zeros(inputs, outputs)).collect();
        let mut trainer = Self {
            spec: spec.clone(),
            steps: samples.div_ceil(spec.batch as u64),
            sparse,
            stack: Stack::new(zeros(), arithmetic),
            parameters,
            shards: (0..shards)
                .map(|_| Shard { pass: Pass::new(shapes.len(), sparse), gradients: zeros() })
                .collect(),
            losses: Vec::new(),
        };
        trainer.spread();
        Ok(trainer)
    }

    /// The layers as they are now.
    pub fn layers(&self) -> &[Layer] {
        &self.stack.layers
    }

    /// The samples used so far.
    pub fn samples_seen(&self) -> u64 {
        (self.losses.len() * self.spec.batch) as u64
    }

    /// Whether the last step has been taken.
    pub fn is_done(&self) -> bool {
        self.losses.len() as u64 >= self.steps
    }

    /// The latest step's loss.
    pub fn loss(&self) -> Option<f32> {
        self.losses.last().copied()
    }

    /// Samples seen, and the mean loss since the point before.
    pub fn curve(&self) -> Vec<(u64, f32)> {
        let mut seen = 0;
        let point = |losses: &[f32]| {
            seen += (losses.len() * self.spec.batch) as u64;
            (seen, losses.iter().sum::<f32>() / losses.len() as f32)
        };
        self.losses.chunks(self.losses.len().div_ceil(CURVE_POINTS).max(1)).map(point).collect()
    }

    /// The learning rate of a step, counted from 0: it warms up, holds, and cools down.
    fn rate(&self, step: usize) -> f32 {
        let left = (self.steps as f64 - step as f64) / (self.steps as f64 * self.spec.cool_down);
        (self.spec.learning_rate * ((step + 1) as f64 / WARM_UP_STEPS).min(left).min(1.0)) as f32
    }

    /// The next batch's mean loss, and the gradient of its summed loss.
    pub fn gradients(&mut self, examples: &impl Examples) -> (f32, &[Layer]) {
        let (stack, first, batch) = (&self.stack, self.samples_seen(), self.spec.batch);
        let (chunks, shards) = (batch.div_ceil(CHUNK), self.shards.len());
        let run = |(index, Shard { pass, gradients }): (usize, &mut Shard)| {
            let mut loss = 0.0;
            for chunk in (index..chunks).step_by(shards) {
                let samples = first + (chunk * CHUNK) as u64..first + batch.min((chunk + 1) * CHUNK) as u64;
                let mut labels = examples.draw(samples, &mut pass.inputs);
                let outputs = pass.forward(stack);
                examples.refine(&mut labels, outputs);
                for (row, label) in labels.iter().enumerate() {
                    loss += f64::from(examples.loss(label, outputs.row_mut(row)));
                }
                pass.backward(stack, gradients, chunk == index);
            }
            loss
        };
        let losses: Vec<f64> = self.shards.par_iter_mut().enumerate().map(run).collect();
        let (total, others) = self.shards.split_first_mut().expect("a batch has a shard");
        let others: Vec<_> = others.iter_mut().map(|shard| matrices(&mut shard.gradients)).collect();
        matrices(&mut total.gradients).into_par_iter().enumerate().for_each(|(index, sums)| {
            const RUN: usize = 4096;
            sums.cells_mut().par_chunks_mut(RUN).enumerate().for_each(|(run, sums)| {
                for other in &others {
                    sums.iter_mut().zip(&other[index].cells()[run * RUN..]).for_each(|(sum, x)| *sum += x);
                }
            });
        });
        ((losses.iter().sum::<f64>() / batch as f64) as f32, &total.gradients)
    }

    /// Learns from the next batch. Fails if training has diverged.
    pub fn step(&mut self, examples: &impl Examples) -> Result<()> {
        let (loss, _) = self.gradients(examples);
        if !loss.is_finite() || self.losses.first().is_some_and(|first| loss > DIVERGENCE * first.max(1.0)) {
            return Err(Error::failed(format!(
                "training diverged after {} samples, with a loss of {loss:.3e}; try a `learning_rate` below {}",
                self.samples_seen(),
                self.spec.learning_rate
            )));
        }
        let (rate, arithmetic) = (self.rate(self.losses.len()), self.stack.arithmetic);
        (&mut self.parameters, matrices(&mut self.shards[0].gradients), matrices(&mut self.stack.layers))
            .into_par_iter()
            .with_max_len(1)
            .for_each(|(parameters, gradient, matrix)| {
                parameters.descend(gradient, rate, arithmetic, matrix)
            });
        self.pack();
        self.losses.push(loss);
        Ok(())
    }

    /// All that is needed to go on from here.
    pub fn state(&self) -> Tensors {
        let mut state = Tensors::default();
        let mut insert = |name: &str, values: &[f32]| state.insert(name, Dtype::F32, &[values.len()], values);
        for (index, parameters) in self.parameters.iter().enumerate() {
            insert(&format!("values.{index}"), &parameters.values);
            insert(&format!("momentum.{index}"), &parameters.momentum);
            insert(&format!("variance.{index}"), &parameters.variance);
        }
        insert("losses", &self.losses);
        insert("rates", &(0..self.losses.len()).map(|step| self.rate(step)).collect::<Vec<_>>());
        state
    }

    /// Goes on from the state of a trainer that was started alike. Its number of samples and its
    /// cool-down may have differed, if every step so far had the rate that it would have had here.
    pub fn restore(&mut self, state: &Tensors) -> Result<()> {
        let rates: Vec<f32> = state.values("rates", Dtype::F32)?;
        if rates.len() as u64 > self.steps
            || rates.iter().enumerate().any(|(step, &rate)| rate != self.rate(step))
        {
            return Err(Error::input("it followed another schedule of learning rates"));
        }
        self.losses = reals(state, "losses", &[rates.len()])?;
        for (index, parameters) in self.parameters.iter_mut().enumerate() {
            let count = parameters.values.len();
            let read = |part| reals(state, &format!("{part}.{index}"), &[count]);
            parameters.values = read("values")?;
            parameters.momentum = read("momentum")?;
            parameters.variance = read("variance")?;
        }
        self.spread();
        Ok(())
    }

    fn spread(&mut self) {
        for (parameters, matrix) in self.parameters.iter().zip(matrices(&mut self.stack.layers)) {
            parameters.ties.spread(&parameters.values, matrix);
        }
        self.pack();
    }

    fn pack(&mut self) {
        self.stack.pack_forward(self.sparse);
        self.stack.pack_backward();
    }
}
