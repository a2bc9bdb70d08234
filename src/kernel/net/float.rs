//! Products of real matrices, in bf16 where the processor has it and in f32 elsewhere.

use std::ops::Range;

use rayon::prelude::*;

#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{
    Left, Matrix,
    tiles::{self, Lanes},
};
use crate::kernel::{Isa, Level};

/// What becomes of each sum.
#[derive(Clone, Copy)]
pub enum Finish<'a> {
    /// It replaces the target's value.
    Store,
    /// It is added to the target's value.
    Add,
    /// It is stored after adding its column's bias, from a matrix of one row.
    Bias(&'a Matrix),
    /// The same, but negative results become zero.
    BiasRelu(&'a Matrix),
    /// It replaces the target's value where that is positive: the backward pass of ReLU, in place.
    WherePositive,
}

impl Finish<'_> {
    #[inline(always)]
    pub(super) fn apply(self, row_onward: &mut [f32], column: usize, sums: &[f32]) {
        let cells = &mut row_onward[column..][..sums.len()];
        match self {
            Self::Store => cells.copy_from_slice(sums),
            Self::Add => update(cells, sums, |cell, sum| cell + sum),
            Self::WherePositive => update(cells, sums, |cell, sum| if cell > 0.0 { sum } else { 0.0 }),
            Self::Bias(bias) | Self::BiasRelu(bias) => {
                let floor = if matches!(self, Self::Bias(_)) { f32::NEG_INFINITY } else { 0.0 };
                cells.copy_from_slice(sums);
                // Written so that a NaN survives, and divergence is seen.
                let biased = |cell: f32, bias: f32| if cell + bias < floor { floor } else { cell + bias };
                update(cells, &bias.cells()[column..][..sums.len()], biased);
            }
        }
    }
}

#[inline(always)]
fn update(cells: &mut [f32], others: &[f32], change: impl Fn(f32, f32) -> f32) {
    for (cell, &other) in cells.iter_mut().zip(others) {
        *cell = change(*cell, other);
    }
}

/// An instruction set, and whether factors are rounded to bf16. Sums are always f32.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Arithmetic {
    isa: Isa,
    pub(super) bf16: bool,
}

impl Arithmetic {
    /// Factors in f32.
    pub fn single(isa: Isa) -> Self {
        Self { isa, bf16: false }
    }

    /// Factors in bf16 if this path can multiply them.
    pub fn fastest(isa: Isa) -> Self {
        #[cfg(target_arch = "x86_64")]
        if isa.level() == Level::Avx512 && is_x86_feature_detected!("avx512bf16") {
            return Self { isa, bf16: true };
        }
        Self::single(isa)
    }

    /// The instruction set.
    pub fn isa(self) -> Isa {
        self.isa
    }

    /// Makes words of neighbours in a row, for a [`Left::Plain`] factor.
    pub fn pack_across(self, values: &Matrix, words: &mut Matrix<u32>) {
        if !self.bf16 {
            return copy_bits(values, words);
        }
        words.reshape(values.rows(), values.columns().div_ceil(2));
        self.isa.run(
            #[inline(always)]
            || {
                for row in 0..values.rows() {
                    let halves: &mut [u16] = bytemuck::cast_slice_mut(words.row_mut(row));
                    for (half, &value) in halves.iter_mut().zip(values.row(row)) {
                        *half = (rounded(value) >> 16) as u16;
                    }
                }
            },
        );
    }

    /// Makes words of neighbours in a column, for a right or a [`Left::Transposed`] factor.
    pub fn pack_down(self, values: &Matrix, words: &mut Matrix<u32>) {
        if !self.bf16 {
            return copy_bits(values, words);
        }
        words.reshape(values.rows().div_ceil(2), values.columns());
        self.isa.run(
            #[inline(always)]
            || {
                for pair in 0..words.rows() {
                    let kept = if 2 * pair + 1 < values.rows() { 0xffff_0000 } else { 0 };
                    let both = values.row(2 * pair).iter().zip(values.row(2 * pair + 1));
                    for (word, (&upper, &lower)) in words.row_mut(pair).iter_mut().zip(both) {
                        *word = rounded(upper) >> 16 | rounded(lower) & kept;
                    }
                }
            },
        );
    }

    /// Multiplies two packed factors into `target`, which takes the product's shape.
    pub fn multiply(self, left: Left, right: &Matrix<u32>, target: &mut Matrix, finish: Finish) {
        target.reshape(left.rows(), right.columns());
        let band = Band {
            rows: 0..left.rows(),
            first_column: 0,
            stride: target.stride(),
            cells: target.cells_mut(),
        };
        self.multiply_band(left, right, band, finish);
    }

    /// The same on all threads, and with the same bits.
    pub fn multiply_in_parallel(self, left: Left, right: &Matrix<u32>, target: &mut Matrix) {
        self.multiply_bands(left, right, target, |_| 0);
    }

    /// XᵀX on all threads, for an X that was packed down. Only half of it has to be computed.
    pub fn gram(self, words: &Matrix<u32>, target: &mut Matrix) {
        self.multiply_bands(Left::Transposed(words), words, target, |top| top);
        target.mirror_upper_blocks();
    }

    fn multiply_bands(
        self,
        left: Left,
        right: &Matrix<u32>,
        target: &mut Matrix,
        first_column: fn(usize) -> usize,
    ) {
        const ROWS: usize = 48;
        target.reshape(left.rows(), right.columns());
        let stride = target.stride();
        target.cells_mut().par_chunks_mut(ROWS * stride).enumerate().for_each(|(index, cells)| {
            let rows = index * ROWS..left.rows().min((index + 1) * ROWS);
            let band = Band { first_column: first_column(rows.start), rows, stride, cells };
            self.multiply_band(left, right, band, Finish::Store);
        });
    }

    fn multiply_band(self, left: Left, right: &Matrix<u32>, band: Band, finish: Finish) {
        let Band { rows, first_column, stride, cells } = band;
        let top = rows.start;
        macro_rules! product {
            ($lanes:ty, $rows:literal) => {
                tiles::multiply::<$lanes, $rows>(
                    left,
                    right,
                    rows,
                    first_column,
                    #[inline(always)]
                    |row, column, sums| finish.apply(&mut cells[(row - top) * stride..], column, sums),
                )
            };
        }
        // SAFETY: an `Isa` holds only a level that was detected, and so does `bf16`.
        unsafe {
            match self.isa.level() {
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 if self.bf16 => x86::with_bf16(
                    #[inline(always)]
                    || product!(x86::HalvesAvx512, 8),
                ),
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => x86::with_avx512(
                    #[inline(always)]
                    || product!(x86::SinglesAvx512, 8),
                ),
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => x86::with_avx2(
                    #[inline(always)]
                    || product!(x86::SinglesAvx2, 4),
                ),
                _ => product!(Singles, 4),
            }
        }
    }
}

/// Some rows of a product, and the cells that they go to.
struct Band<'a> {
    rows: Range<usize>,
    first_column: usize,
    stride: usize,
    cells: &'a mut [f32],
}

fn copy_bits(values: &Matrix, words: &mut Matrix<u32>) {
    words.reshape(values.rows(), values.columns());
    words.cells_mut().copy_from_slice(bytemuck::cast_slice(values.cells()));
}

/// Bits whose upper half is the nearest bf16.
#[inline(always)]
fn rounded(value: f32) -> u32 {
    value.to_bits().wrapping_add(0x8000)
}

struct Singles;

impl Lanes for Singles {
    type Sum = f32;
    type Vector = [f32; 4];

    #[inline(always)]
    unsafe fn add_products(sums: [f32; 4], left: u32, right: [f32; 4]) -> [f32; 4] {
        std::array::from_fn(|lane| sums[lane] + f32::from_bits(left) * right[lane])
    }
}
