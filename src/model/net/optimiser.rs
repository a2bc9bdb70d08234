//! Muon (Jordan and others, 2024) for the weights into hidden layers, and Adam for the rest.

use rand::{Rng, RngExt};

use super::{orthogonal::Orthogonaliser, ties::Ties};
use crate::kernel::net::{Arithmetic, Matrix};

const MUON_MOMENTUM: f32 = 0.95;
const ADAM_MOMENTUM: f32 = 0.9;
const ADAM_MEMORY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.01;

/// How a gradient becomes a step, and what the learning rate is multiplied by.
pub(super) enum Rule {
    Adam(f32),
    Muon(f32, Box<Orthogonaliser>),
}

/// The free values of one matrix, and what the optimiser remembers of them.
pub(super) struct Parameters {
    pub ties: Ties,
    pub values: Vec<f32>,
    pub momentum: Vec<f32>,
    pub variance: Vec<f32>,
    step: Vec<f32>,
    rule: Rule,
}

impl Parameters {
    /// Uniformly random values with this standard deviation.
    pub fn new(ties: Ties, rule: Rule, deviation: f32, rng: &mut impl Rng) -> Self {
        let reach = deviation * 3f32.sqrt();
        let values = (0..ties.parameters()).map(|_| reach * rng.random_range(-1.0..1.0f32)).collect();
        let zeros = vec![0.0; ties.parameters()];
        Self { ties, values, momentum: zeros.clone(), variance: zeros.clone(), step: zeros, rule }
    }

    /// Takes one step against `gradient`, whose scale does not matter, and rewrites `matrix`.
    pub fn descend(&mut self, gradient: &Matrix, rate: f32, arithmetic: Arithmetic, matrix: &mut Matrix) {
        self.ties.gather(gradient, &mut self.step);
        let rate = match &mut self.rule {
            Rule::Adam(share) => {
                let memories = self.momentum.iter_mut().zip(&mut self.variance);
                for (step, (momentum, variance)) in self.step.iter_mut().zip(memories) {
                    *momentum += (1.0 - ADAM_MOMENTUM) * (*step - *momentum);
                    *variance += (1.0 - ADAM_MEMORY) * (*step * *step - *variance);
                    *step = *momentum / (variance.sqrt() + 1e-8);
                }
                rate * *share
            }
            Rule::Muon(share, orthogonaliser) => {
                for (step, momentum) in self.step.iter_mut().zip(&mut self.momentum) {
                    *momentum += (1.0 - MUON_MOMENTUM) * (*step - *momentum);
                    *step += MUON_MOMENTUM * (*momentum - *step);
                }
                orthogonaliser.apply(&mut self.step, arithmetic);
                rate * *share
            }
        };
        for (value, step) in self.values.iter_mut().zip(&self.step) {
            *value -= rate * (step + WEIGHT_DECAY * *value);
        }
        self.ties.spread(&self.values, matrix);
    }
}
