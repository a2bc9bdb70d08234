//! Muon's core: replacing a matrix by a nearly orthogonal one with the same singular vectors.
//!
//! A tied matrix repeats each row once for each symmetry, with its columns permuted. So one row of
//! each such set is enough, if their Gram matrix is then averaged over the symmetries.

use super::ties::{Permutations, Ties};
use crate::kernel::net::{Arithmetic, Left, Matrix};

/// Muon's odd polynomial, which drives every singular value towards 1, and how often it is applied.
const NEWTON_SCHULZ: [f32; 3] = [3.4445, -4.775, 2.0315];
const NEWTON_SCHULZ_STEPS: usize = 5;

/// A row that stands for others, of the matrix or of its transpose, whichever is taller.
struct Row {
    parameters: Vec<u32>,
    /// The root of the number of rows that it stands for.
    weight: f32,
}

/// Room for the work on one matrix.
pub(super) struct Orthogonaliser {
    rows: Vec<Row>,
    gram_ties: Ties,
    gram_parameters: Vec<f32>,
    tall: Matrix,
    tall_across: Matrix<u32>,
    tall_down: Matrix<u32>,
    gram: Matrix,
    gram_down: Matrix<u32>,
    factor: Matrix,
}

impl Orthogonaliser {
    /// For the matrix whose `ties` come from these permutations of its rows and columns.
    pub fn new(ties: &Ties, rows: &Permutations, columns: &Permutations) -> Self {
        let is_tall = rows[0].len() >= columns[0].len();
        let (long, short) = if is_tall { (rows, columns) } else { (columns, rows) };
        let row = |row: usize| {
            let parameter = |at| if is_tall { ties.parameter(row, at) } else { ties.parameter(at, row) };
            let fixing = long.iter().filter(|images| images[row] == row).count();
            Row {
                parameters: (0..short[0].len()).map(parameter).collect(),
                weight: ((long.len() / fixing) as f32).sqrt(),
            }
        };
        let is_first = |&row: &usize| long.iter().all(|images| images[row] >= row);
        let rows: Vec<Row> = (0..long[0].len()).filter(is_first).map(row).collect();
        Self {
            tall: Matrix::zeros(rows.len(), short[0].len()),
            rows,
            gram_ties: Ties::new(short, short),
            gram_parameters: Vec::new(),
            tall_across: Matrix::default(),
            tall_down: Matrix::default(),
            gram: Matrix::default(),
            gram_down: Matrix::default(),
            factor: Matrix::default(),
        }
    }

    /// Orthogonalises the matrix that has these parameters.
    pub fn apply(&mut self, values: &mut [f32], arithmetic: Arithmetic) {
        for (index, Row { parameters, weight }) in self.rows.iter().enumerate() {
            for (cell, &parameter) in self.tall.row_mut(index).iter_mut().zip(parameters) {
                *cell = weight * values[parameter as usize];
            }
        }
        let norm = self.tall.values().map(|x| x * x).sum::<f32>().sqrt() + 1e-12;
        self.tall.cells_mut().iter_mut().for_each(|x| *x /= norm);
        for _ in 0..NEWTON_SCHULZ_STEPS {
            self.iterate(arithmetic);
        }
        for (index, Row { parameters, weight }) in self.rows.iter().enumerate() {
            for (cell, &parameter) in self.tall.row(index).iter().zip(parameters) {
                values[parameter as usize] = cell / weight;
            }
        }
    }

    /// X becomes X (a + b G + c G²), where G is XᵀX.
    fn iterate(&mut self, arithmetic: Arithmetic) {
        let [a, b, c] = NEWTON_SCHULZ;
        arithmetic.pack_down(&self.tall, &mut self.tall_down);
        arithmetic.gram(&self.tall_down, &mut self.gram);
        self.gram_ties.average(&mut self.gram, &mut self.gram_parameters);
        arithmetic.pack_down(&self.gram, &mut self.gram_down);
        arithmetic.gram(&self.gram_down, &mut self.factor);
        for row in 0..self.gram.rows() {
            let factors = self.factor.row_mut(row);
            factors.iter_mut().zip(self.gram.row(row)).for_each(|(x, gram)| *x = b * gram + c * *x);
            factors[row] += a;
        }
        arithmetic.pack_down(&self.factor, &mut self.gram_down);
        arithmetic.pack_across(&self.tall, &mut self.tall_across);
        arithmetic.multiply_in_parallel(Left::Plain(&self.tall_across), &self.gram_down, &mut self.tall);
    }
}
