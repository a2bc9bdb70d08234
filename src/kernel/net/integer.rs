//! Layers in integers, which give the same bits on every path.

#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{
    Left, Matrix,
    tiles::{self, Lanes},
};
use crate::kernel::{Isa, Level};

/// The largest activation.
pub const MAX_ACTIVATION: u8 = 127;
/// Without VNNI, products gather in 16 bits: those of the first two bytes of this many words in
/// one sum, and those of the last two in another.
pub const RUN: usize = 8;

/// A dense layer on activations of seven bits.
#[derive(Clone)]
pub struct ByteLayer {
    /// A column for each output. A word holds the signed weights of four consecutive inputs. The
    /// weights that share a sum of a [`RUN`] must not overflow it, whatever the activations.
    pub weights: Matrix<u32>,
    /// One row: what each output's sum is multiplied by.
    pub scales: Matrix,
    /// One row: what is then added.
    pub biases: Matrix,
}

/// Where a [`ByteLayer`] writes.
pub enum Target<'a> {
    /// Outputs as they are.
    Reals(&'a mut Matrix),
    /// Outputs clamped and rounded to activations, four to a word.
    Activations(&'a mut Matrix<u32>),
}

impl ByteLayer {
    /// Runs the layer on a row of activations for each sample.
    pub fn apply(&self, isa: Isa, activations: &Matrix<u32>, mut target: Target) {
        let (rows, outputs) = (activations.rows(), self.weights.columns());
        match &mut target {
            Target::Reals(reals) => reals.reshape(rows, outputs),
            Target::Activations(words) => words.reshape(rows, outputs.div_ceil(4)),
        }
        macro_rules! product {
            ($lanes:ty, $rows:literal) => {
                tiles::multiply::<$lanes, $rows>(
                    Left::Plain(activations),
                    &self.weights,
                    0..rows,
                    0,
                    #[inline(always)]
                    |row, column, sums| self.finish(&mut target, row, column, sums),
                )
            };
        }
        // SAFETY: an `Isa` holds only a level that was detected.
        unsafe {
            match isa.level() {
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => x86::with_avx512(
                    #[inline(always)]
                    || product!(x86::BytesAvx512, 8),
                ),
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => x86::with_avx2(
                    #[inline(always)]
                    || product!(x86::BytesAvx2, 4),
                ),
                _ => product!(Bytes, 4),
            }
        }
    }

    #[inline(always)]
    fn finish(&self, target: &mut Target, row: usize, column: usize, sums: &[i32]) {
        let count = sums.len();
        let (scales, biases) =
            (&self.scales.cells()[column..][..count], &self.biases.cells()[column..][..count]);
        match target {
            Target::Reals(reals) => {
                let start = row * reals.stride() + column;
                rescale(sums, scales, biases, &mut reals.cells_mut()[start..][..count], |output| output);
            }
            Target::Activations(words) => {
                let start = 4 * row * words.stride() + column;
                let bytes = &mut bytemuck::cast_slice_mut(words.cells_mut())[start..][..count];
                rescale(sums, scales, biases, bytes, activation);
            }
        }
    }
}

#[inline(always)]
fn rescale<T>(sums: &[i32], scales: &[f32], biases: &[f32], targets: &mut [T], convert: impl Fn(f32) -> T) {
    for (((target, &sum), scale), bias) in targets.iter_mut().zip(sums).zip(scales).zip(biases) {
        *target = convert(sum as f32 * scale + bias);
    }
}

#[inline(always)]
fn activation(output: f32) -> u8 {
    /// Adding this leaves the nearest integer in a small number's lowest bits.
    const ROUNDER: f32 = (1 << 23) as f32;
    let (positive, top) = (if output > 0.0 { output } else { 0.0 }, f32::from(MAX_ACTIVATION));
    (if positive < top { positive } else { top } + ROUNDER).to_bits() as u8
}

/// Four outputs in plain Rust, laid out for 128-bit vectors of 16-bit lanes.
struct Bytes;

impl Lanes for Bytes {
    type Sum = i32;
    type Vector = [i16; 8];
    const RUN: Option<usize> = Some(RUN);

    #[inline(always)]
    unsafe fn add_products(mut sums: [i16; 8], left: u32, right: [i16; 8]) -> [i16; 8] {
        let left: [i16; 8] = bytemuck::cast([left; 4]);
        for lane in 0..8 {
            let low = (left[lane] & 0xff).wrapping_mul(right[lane] << 8 >> 8);
            sums[lane] =
                sums[lane].wrapping_add(low).wrapping_add((left[lane] >> 8).wrapping_mul(right[lane] >> 8));
        }
        sums
    }

    #[inline(always)]
    unsafe fn add_run(sums: [i16; 8], run: [i16; 8]) -> [i16; 8] {
        let (sums, pairs): ([i32; 4], [i32; 4]) = (bytemuck::cast(sums), bytemuck::cast(run));
        bytemuck::cast::<[i32; 4], _>(std::array::from_fn(|at| {
            sums[at] + (pairs[at] >> 16) + (pairs[at] << 16 >> 16)
        }))
    }
}
