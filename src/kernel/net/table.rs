//! An integer layer on inputs that are zeros and ones: a sum of rows of bytes.

use fearless_simd::{dispatch, prelude::*, u16x32};

use super::{MAX_ACTIVATION, Matrix};
use crate::kernel::Isa;

const LINE: usize = 64;
/// Units that are summed together. Their rows stay in the cache while a whole batch reads them.
const STRIP: usize = 2 * LINE;

/// One input's weights, plus 128. A word holds one of the first 64 units in its low byte and one
/// of the others in its high byte, so that rows add up without being widened first.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([[u16; 32]; 2]);

struct Strip {
    /// One for each input.
    rows: Vec<Row>,
    /// In steps of the weights.
    offsets: [[i16; LINE]; 2],
    /// In 65,536ths.
    factors: [[u16; LINE]; 2],
}

/// A layer with a byte for each input and unit. Every path gives the same bits.
pub struct ByteTable {
    inputs: usize,
    units: usize,
    strips: Vec<Strip>,
}

impl ByteTable {
    /// `weight` takes an input and a unit. `line` gives a unit's factor, from 0 to 1, and its
    /// offset: the activation is the sum of its weights times the one, plus the other.
    pub fn new(
        inputs: usize,
        units: usize,
        weight: impl Fn(usize, usize) -> i8,
        line: impl Fn(usize) -> (f32, f32),
    ) -> Self {
        let strip = |first: usize| {
            let row = |input| {
                let byte = |unit| if unit < units { u16::from(weight(input, unit) as u8 ^ 0x80) } else { 0 };
                let word = |unit| byte(unit) | byte(unit + LINE) << 8;
                Row([first, first + 32].map(|first| std::array::from_fn(|lane| word(first + lane))))
            };
            let (mut offsets, mut factors) = ([[0; LINE]; 2], [[0; LINE]; 2]);
            for lane in 0..STRIP.min(units - first) {
                let (factor, offset) = line(first + lane);
                factors.as_flattened_mut()[lane] = (factor * 65536.0).ceil() as u16;
                // Half a step more makes the product round to the nearest.
                offsets.as_flattened_mut()[lane] = ((offset + 0.5) / factor).round() as i16;
            }
            Strip { rows: (0..inputs).map(row).collect(), offsets, factors }
        };
        Self { inputs, units, strips: (0..units).step_by(STRIP).map(strip).collect() }
    }

    /// Writes the activations, four to a word, of the rows whose ones are listed.
    pub fn apply<const ONES: usize>(&self, isa: Isa, ones: &[[u16; ONES]], target: &mut Matrix<u32>) {
        const { assert!(ONES * 128 < 1 << 15, "a sum must fit 16 bits") };
        target.reshape(ones.len(), self.units.div_ceil(4));
        let stride = 4 * target.stride();
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(target.cells_mut());
        dispatch!(isa.simd(), simd => {
            let last = ones.as_flattened().iter().fold(0, |last, &one| last.max(one));
            assert!(usize::from(last) < self.inputs, "there is no input {last}");
            for (strip, first) in self.strips.iter().zip((0..).step_by(STRIP)) {
                for (ones, row) in ones.iter().zip(bytes.chunks_exact_mut(stride)) {
                    // SAFETY: every input was checked above.
                    let sums = unsafe { strip.sum(simd, ones) };
                    // The last strip may have room for one line only.
                    for (half, line) in row[first..].as_chunks_mut().0.iter_mut().take(2).enumerate() {
                        *line = activate(&sums[half], &strip.offsets[half], &strip.factors[half]);
                    }
                }
            }
        });
    }
}

impl Strip {
    /// # Safety
    /// Each of the ones must be the number of an input.
    #[inline(always)]
    unsafe fn sum<S: Simd, const ONES: usize>(&self, simd: S, ones: &[u16; ONES]) -> [[i16; LINE]; 2] {
        let [mut words, mut highs] = [[u16x32::splat(simd, 0); 2]; 2];
        for &one in ones {
            // SAFETY: the caller vouches for it.
            let Row(row) = unsafe { self.rows.get_unchecked(usize::from(one)) };
            for part in 0..2 {
                let weights = u16x32::load_array_ref(simd, &row[part]);
                words[part] += weights;
                highs[part] += weights >> 8;
            }
        }
        let (mut sums, excess) = ([[[0; 32]; 2]; 2], u16x32::splat(simd, 128 * ONES as u16));
        for part in 0..2 {
            (words[part] - (highs[part] << 8) - excess).store_array(&mut sums[0][part]);
            (highs[part] - excess).store_array(&mut sums[1][part]);
        }
        bytemuck::cast(sums)
    }
}

#[inline(always)]
fn activate(sums: &[i16; LINE], offsets: &[i16; LINE], factors: &[u16; LINE]) -> [u8; LINE] {
    let mut activations = [0; LINE];
    for lane in 0..LINE {
        let positive = sums[lane].saturating_add(offsets[lane]).max(0) as u16;
        let scaled = (u32::from(positive) * u32::from(factors[lane])) >> 16;
        activations[lane] = (scaled as u16).min(MAX_ACTIVATION.into()) as u8;
    }
    activations
}
