//! The forward and backward passes over a chunk of samples.

use crate::kernel::net::{Arithmetic, Finish, Left, Matrix, Selection};

/// Samples that go through the layers together: few enough for their activations to stay in cache.
pub(super) const CHUNK: usize = 256;

/// Weights, or their gradients.
#[derive(Clone)]
pub struct Layer {
    /// A row for each input and a column for each output.
    pub weights: Matrix,
    /// One row.
    pub biases: Matrix,
}

impl Layer {
    pub(super) fn zeros(inputs: usize, outputs: usize) -> Self {
        Self { weights: Matrix::zeros(inputs, outputs), biases: Matrix::zeros(1, outputs) }
    }

    /// The layer that gives this one's outputs times `map`, plus `offset`.
    pub(crate) fn followed_by(&self, map: &Matrix, offset: f32) -> Self {
        let mapped = |matrix: &Matrix, offset: f32| {
            Matrix::from_fn(matrix.rows(), map.columns(), |row, column| {
                offset + matrix.row(row).iter().enumerate().map(|(k, x)| x * map.row(k)[column]).sum::<f32>()
            })
        };
        Self { weights: mapped(&self.weights, 0.0), biases: mapped(&self.biases, offset) }
    }
}

/// The features of a chunk of samples.
#[derive(Default)]
pub struct Inputs {
    /// The rows, if they are zeros and ones.
    pub sparse: Selection,
    /// The rows, otherwise.
    pub dense: Matrix,
}

/// Layers, with their weights also in the forms that the products need.
#[derive(Clone)]
pub(super) struct Stack {
    pub layers: Vec<Layer>,
    pub arithmetic: Arithmetic,
    /// The first layer, for sparse inputs.
    table: Matrix<u32>,
    forward: Vec<Matrix<u32>>,
    backward: Vec<Matrix<u32>>,
    transposed: Vec<Matrix>,
}

impl Stack {
    pub fn new(layers: Vec<Layer>, arithmetic: Arithmetic) -> Self {
        let words = vec![Matrix::default(); layers.len()];
        let transposed = vec![Matrix::default(); layers.len()];
        Self {
            layers,
            arithmetic,
            table: Matrix::default(),
            forward: words.clone(),
            backward: words,
            transposed,
        }
    }

    /// Must follow any change of the weights, for each kind of input that is to come.
    pub fn pack_forward(&mut self, sparse: bool) {
        if sparse {
            self.arithmetic.pack_across(&self.layers[0].weights, &mut self.table);
        }
        for (layer, words) in self.layers.iter().zip(&mut self.forward).skip(sparse.into()) {
            self.arithmetic.pack_down(&layer.weights, words);
        }
    }

    /// Must follow any change of the weights, if gradients are wanted.
    pub fn pack_backward(&mut self) {
        for index in 1..self.layers.len() {
            self.layers[index].weights.transpose_into(&mut self.transposed[index]);
            self.arithmetic.pack_down(&self.transposed[index], &mut self.backward[index]);
        }
    }
}

/// One layer's outputs, which the backward pass replaces by their gradients.
#[derive(Default)]
struct Activations {
    values: Matrix,
    across: Matrix<u32>,
    down: Matrix<u32>,
}

/// One thread's room for a chunk.
pub(super) struct Pass {
    pub inputs: Inputs,
    sparse: bool,
    by_feature: Selection,
    input_across: Matrix<u32>,
    input_down: Matrix<u32>,
    activations: Vec<Activations>,
}

impl Pass {
    pub fn new(layers: usize, sparse: bool) -> Self {
        Self {
            inputs: Inputs::default(),
            sparse,
            by_feature: Selection::default(),
            input_across: Matrix::default(),
            input_down: Matrix::default(),
            activations: (0..layers).map(|_| Activations::default()).collect(),
        }
    }

    /// The outputs for `self.inputs`, a row for each sample.
    pub fn forward(&mut self, stack: &Stack) -> &mut Matrix {
        let (arithmetic, last) = (stack.arithmetic, stack.layers.len() - 1);
        for (index, Layer { weights, biases }) in stack.layers.iter().enumerate() {
            let finish = if index == last { Finish::Bias(biases) } else { Finish::BiasRelu(biases) };
            let (before, after) = self.activations.split_at_mut(index);
            let target = &mut after[0].values;
            let (values, words) = match before.last_mut() {
                Some(before) => (&before.values, &mut before.across),
                None if self.sparse => {
                    arithmetic.sum_rows(&self.inputs.sparse, &stack.table, weights.columns(), target, finish);
                    continue;
                }
                None => (&self.inputs.dense, &mut self.input_across),
            };
            arithmetic.pack_across(values, words);
            arithmetic.multiply(Left::Plain(words), &stack.forward[index], target, finish);
        }
        &mut self.activations[last].values
    }

    /// Once the outputs have been replaced by their gradients, adds the chunk's share to
    /// `gradients`, or replaces them if it is the `first`.
    pub fn backward(&mut self, stack: &Stack, gradients: &mut [Layer], first: bool) {
        let arithmetic = stack.arithmetic;
        let gather = if first { Finish::Store } else { Finish::Add };
        for (index, Layer { weights, biases }) in gradients.iter_mut().enumerate().rev() {
            let (before, after) = self.activations.split_at_mut(index);
            let slopes = &mut after[0];
            if first {
                biases.cells_mut().fill(0.0);
            }
            arithmetic.isa().run(
                #[inline(always)]
                || {
                    for row in 0..slopes.values.rows() {
                        biases
                            .row_mut(0)
                            .iter_mut()
                            .zip(slopes.values.row(row))
                            .for_each(|(sum, x)| *sum += x);
                    }
                },
            );
            let (values, words) = match before.last_mut() {
                Some(before) => (&before.values, &mut before.down),
                None if self.sparse => {
                    self.inputs.sparse.transpose_into(weights.rows(), &mut self.by_feature);
                    arithmetic.pack_across(&slopes.values, &mut slopes.across);
                    return arithmetic.sum_rows(
                        &self.by_feature,
                        &slopes.across,
                        weights.columns(),
                        weights,
                        gather,
                    );
                }
                None => (&self.inputs.dense, &mut self.input_down),
            };
            arithmetic.pack_down(values, words);
            arithmetic.pack_down(&slopes.values, &mut slopes.down);
            arithmetic.multiply(Left::Transposed(words), &slopes.down, weights, gather);
            if let Some(before) = before.last_mut() {
                arithmetic.pack_across(&slopes.values, &mut slopes.across);
                let left = Left::Plain(&slopes.across);
                arithmetic.multiply(left, &stack.backward[index], &mut before.values, Finish::WherePositive);
            }
        }
    }
}
