//! The one matrix product, a tile of registers at a time.

use std::ops::Range;

use bytemuck::Pod;

use super::{Matrix, matrix::BLOCK};

/// The left factor of a product, as words.
#[derive(Clone, Copy)]
pub enum Left<'a> {
    /// A row of the result comes from a row of words.
    Plain(&'a Matrix<u32>),
    /// A row of the result comes from a column of words.
    Transposed(&'a Matrix<u32>),
}

impl Left<'_> {
    pub(super) fn rows(self) -> usize {
        match self {
            Self::Plain(words) => words.rows(),
            Self::Transposed(words) => words.columns(),
        }
    }
}

/// A vector of sums, and the instruction that adds products of words to it.
pub(super) trait Lanes {
    type Sum: Pod;
    /// Whole sums, with nothing between them.
    type Vector: Copy;

    /// Adds, in each lane, the product of `left` and that lane's word of `right`.
    ///
    /// # Safety
    /// The processor must have the instructions that the implementation uses.
    unsafe fn add_products(sums: Self::Vector, left: u32, right: Self::Vector) -> Self::Vector;

    /// If products gather in lanes narrower than a sum, how many words deep those can go.
    const RUN: Option<usize> = None;

    /// Adds what a run has gathered to the whole sums.
    ///
    /// # Safety
    /// As for [`Lanes::add_products`].
    #[inline(always)]
    unsafe fn add_run(_sums: Self::Vector, run: Self::Vector) -> Self::Vector {
        run
    }
}

/// Multiplies `rows` from `column` on, and hands each finished run of sums to `finish` with its row
/// and first column. Runs cover the padding too.
///
/// # Safety
/// As for [`Lanes::add_products`].
#[inline(always)]
pub(super) unsafe fn multiply<L: Lanes, const ROWS: usize>(
    left: Left,
    right: &Matrix<u32>,
    rows: Range<usize>,
    mut column: usize,
    mut finish: impl FnMut(usize, usize, &[L::Sum]),
) {
    let lanes = size_of::<L::Vector>() / 4;
    let end = right.columns().next_multiple_of(lanes);
    assert!(rows.start.is_multiple_of(BLOCK) && rows.end <= left.rows() && column.is_multiple_of(BLOCK));
    while column < end {
        // Three vectors fill AVX-512's 32 registers, and would spill from 16. One alone waits on
        // loads, so four go as two and two.
        let vectors = match (end - column) / lanes {
            1 => 1,
            3 | 5.. if lanes == 16 => 3,
            _ => 2,
        };
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            match vectors {
                1 => panel::<L, ROWS, 1>(left, right, rows.clone(), column, &mut finish),
                2 => panel::<L, ROWS, 2>(left, right, rows.clone(), column, &mut finish),
                _ => panel::<L, ROWS, 3>(left, right, rows.clone(), column, &mut finish),
            }
        }
        column += vectors * lanes;
    }
}

#[inline(always)]
unsafe fn panel<L: Lanes, const ROWS: usize, const VECTORS: usize>(
    left: Left,
    right: &Matrix<u32>,
    rows: Range<usize>,
    column: usize,
    finish: &mut impl FnMut(usize, usize, &[L::Sum]),
) {
    const { assert!(BLOCK.is_multiple_of(ROWS)) };
    let (words, depth, row_step, depth_step) = match left {
        Left::Plain(words) => (words.cells(), words.columns(), words.stride(), 1),
        Left::Transposed(words) => (words.cells(), words.rows(), 1, words.stride()),
    };
    assert_eq!(depth, right.rows(), "the factors do not fit");
    let (right_words, right_step) = (right.cells(), right.stride());
    for top in rows.step_by(ROWS) {
        // SAFETY: a vector is made of sums, for which any bits will do.
        let zeros: [[L::Vector; VECTORS]; ROWS] = unsafe { std::mem::zeroed() };
        let (mut finished, mut start) = (zeros, 0);
        while start < depth {
            let (mut run, end) = (zeros, L::RUN.map_or(depth, |run| depth.min(start + run)));
            // SAFETY: both matrices are padded to whole blocks, which hold whole tiles, and the
            // caller vouches for the instructions.
            unsafe {
                for k in start..end {
                    let factors = right_words.as_ptr().add(k * right_step + column);
                    let factors = factors.cast::<[L::Vector; VECTORS]>().read_unaligned();
                    for (row, sums) in run.iter_mut().enumerate() {
                        let word = *words.get_unchecked((top + row) * row_step + k * depth_step);
                        for (sum, factor) in sums.iter_mut().zip(factors) {
                            *sum = L::add_products(*sum, word, factor);
                        }
                    }
                }
                for (sum, &run) in finished.as_flattened_mut().iter_mut().zip(run.as_flattened()) {
                    *sum = L::add_run(*sum, run);
                }
            }
            start = end;
        }
        for (row, sums) in finished.iter().enumerate() {
            // SAFETY: as above.
            let sums = unsafe { std::slice::from_raw_parts(sums.as_ptr().cast(), size_of_val(sums) / 4) };
            finish(top + row, column, sums);
        }
    }
}
