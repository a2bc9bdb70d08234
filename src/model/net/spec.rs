//! The shape of a network and how it is optimised.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub(super) const MAX_LAYERS: usize = 16;
pub(super) const MAX_UNITS: usize = 8192;
const MAX_BATCH: usize = 1 << 20;
const MAX_EPOCHS: usize = 100_000;

/// A fully connected network with ReLU between its layers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NetSpec {
    /// The width of each hidden layer.
    pub layers: Vec<usize>,
    /// Samples in each step of the optimiser.
    pub batch: usize,
    /// The size of a step, between warm-up and cool-down.
    pub learning_rate: f64,
    /// The share of training, at its end, over which the rate falls to zero.
    pub cool_down: f64,
    /// Passes over a stored dataset. Training on walks counts samples instead.
    pub epochs: usize,
}

impl Default for NetSpec {
    fn default() -> Self {
        Self { layers: vec![480, 192, 192], batch: 4096, learning_rate: 0.02, cool_down: 0.5, epochs: 4 }
    }
}

impl NetSpec {
    /// Refuses values that cannot be trained with.
    pub fn check(&self) -> Result<()> {
        let within = |name: &str, value: usize, most: usize| match value {
            1.. if value <= most => Ok(()),
            _ => Err(Error::input(format!("{name} must be from 1 to {most}, not {value}"))),
        };
        within("the number of `layers`", self.layers.len(), MAX_LAYERS)?;
        self.layers.iter().try_for_each(|&units| within("each of `layers`", units, MAX_UNITS))?;
        within("`batch`", self.batch, MAX_BATCH)?;
        within("`epochs`", self.epochs, MAX_EPOCHS)?;
        if !(self.learning_rate > 0.0 && self.learning_rate.is_finite()) {
            return Err(Error::input(format!("`learning_rate` must be above 0, not {}", self.learning_rate)));
        }
        if !(0.0..=1.0).contains(&self.cool_down) {
            return Err(Error::input(format!("`cool_down` must be from 0 to 1, not {}", self.cool_down)));
        }
        Ok(())
    }

    /// Refuses layers that cannot be cut into blocks with a unit for each symmetry.
    pub fn check_symmetries(&self, symmetries: usize) -> Result<()> {
        match self.layers.iter().find(|units| !units.is_multiple_of(symmetries)) {
            None => Ok(()),
            Some(units) => Err(Error::input(format!(
                "each of `layers` must be a multiple of {symmetries}, the number of views of a cube \
                 that share the weights: write {} for {units}",
                units.next_multiple_of(symmetries)
            ))),
        }
    }
}
