//! Weights shared so that a network treats all the views of an input alike.
//!
//! Hidden units come in blocks, with one unit for each symmetry, and a symmetry permutes the units
//! of each block. Two weights are tied if a symmetry takes one's pair of units to the other's.
//! The matrices stay dense, so a pass costs the same, but every sample teaches all of its views.

use crate::kernel::net::Matrix;

/// For each symmetry, where it takes each unit.
pub type Permutations = Vec<Vec<usize>>;

/// A group of symmetries, by how it permutes a network's inputs and outputs.
pub struct Group {
    /// No two of these are the same.
    pub inputs: Permutations,
    /// In the same order.
    pub outputs: Permutations,
}

impl Group {
    /// The group that ties nothing.
    pub fn trivial(inputs: usize, outputs: usize) -> Self {
        Self { inputs: vec![(0..inputs).collect()], outputs: vec![(0..outputs).collect()] }
    }

    /// How it permutes a hidden layer, whose width is a multiple of the group's size.
    pub(super) fn hidden(&self, units: usize) -> Permutations {
        let size = self.inputs.len();
        let product = |outer: &[usize], inner: &[usize]| {
            let is_product = |other: &Vec<usize>| other.iter().zip(inner).all(|(&to, &via)| to == outer[via]);
            self.inputs.iter().position(is_product).expect("symmetries form a group")
        };
        let permutation = |outer: &Vec<usize>| {
            let block: Vec<usize> = self.inputs.iter().map(|inner| product(outer, inner)).collect();
            (0..units).map(|unit| unit / size * size + block[unit % size]).collect()
        };
        self.inputs.iter().map(permutation).collect()
    }
}

/// Which free parameter each cell of a matrix holds.
pub(super) struct Ties {
    rows: usize,
    columns: usize,
    parameter_of: Vec<u32>,
    /// How many cells hold each parameter.
    cells: Vec<u8>,
}

impl Ties {
    pub fn new(rows: &Permutations, columns: &Permutations) -> Self {
        let (height, width) = (rows[0].len(), columns[0].len());
        let mut parameter_of = vec![u32::MAX; height * width];
        let mut cells = Vec::new();
        for cell in 0..parameter_of.len() {
            if parameter_of[cell] == u32::MAX {
                let mut count = 0;
                for (rows, columns) in rows.iter().zip(columns) {
                    let image = &mut parameter_of[rows[cell / width] * width + columns[cell % width]];
                    count += u8::from(std::mem::replace(image, cells.len() as u32) == u32::MAX);
                }
                cells.push(count);
            }
        }
        Self { rows: height, columns: width, parameter_of, cells }
    }

    /// The number of free parameters.
    pub fn parameters(&self) -> usize {
        self.cells.len()
    }

    /// The parameter in a cell.
    pub fn parameter(&self, row: usize, column: usize) -> u32 {
        self.parameter_of[row * self.columns + column]
    }

    /// Replaces each cell by the mean of those that it is tied to. `means` is scratch.
    pub fn average(&self, matrix: &mut Matrix, means: &mut Vec<f32>) {
        if self.parameters() < self.parameter_of.len() {
            self.gather(matrix, means);
            means.iter_mut().zip(&self.cells).for_each(|(sum, &cells)| *sum /= f32::from(cells));
            self.spread(means, matrix);
        }
    }

    /// Fills a matrix from its parameters.
    pub fn spread(&self, parameters: &[f32], matrix: &mut Matrix) {
        matrix.reshape(self.rows, self.columns);
        for (row, indices) in self.parameter_of.chunks(self.columns).enumerate() {
            for (cell, &index) in matrix.row_mut(row).iter_mut().zip(indices) {
                *cell = parameters[index as usize];
            }
        }
    }

    /// Sums the cells of each parameter.
    pub fn gather(&self, matrix: &Matrix, sums: &mut Vec<f32>) {
        sums.clear();
        sums.resize(self.parameters(), 0.0);
        for (row, indices) in self.parameter_of.chunks(self.columns).enumerate() {
            for (cell, &index) in matrix.row(row).iter().zip(indices) {
                sums[index as usize] += cell;
            }
        }
    }
}
