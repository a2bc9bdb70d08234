//! Products with a matrix of zeros and ones, as sums of the rows that the ones choose.

use super::{Arithmetic, Finish, Matrix, matrix::BLOCK};

/// A matrix of zeros and ones, kept as the columns of the ones in each row.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    ends: Vec<u32>,
    ones: Vec<u16>,
}

impl Selection {
    /// Removes every row.
    pub fn clear(&mut self) {
        self.ends.clear();
        self.ones.clear();
    }

    /// Adds a row with ones in these columns.
    pub fn push(&mut self, ones: impl IntoIterator<Item = u16>) {
        self.ones.extend(ones);
        self.ends.push(self.ones.len() as u32);
    }

    /// Writes the transpose to `target`, given that there are `columns` columns.
    pub fn transpose_into(&self, columns: usize, target: &mut Self) {
        target.clear();
        target.ends.resize(columns, 0);
        target.ones.resize(self.ones.len(), 0);
        self.ones.iter().for_each(|&column| target.ends[column as usize] += 1);
        let mut start = 0;
        for end in &mut target.ends {
            start += std::mem::replace(end, start);
        }
        for (row, ones) in self.rows().enumerate() {
            for &column in ones {
                let end = &mut target.ends[column as usize];
                target.ones[*end as usize] = row as u16;
                *end += 1;
            }
        }
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = &[u16]> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.ones[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}

impl Arithmetic {
    /// Multiplies `selection` by a table that was packed across, into `target`, which takes
    /// `columns` columns.
    pub fn sum_rows(
        self,
        selection: &Selection,
        table: &Matrix<u32>,
        columns: usize,
        target: &mut Matrix,
        finish: Finish,
    ) {
        target.reshape(selection.ends.len(), columns);
        self.isa().run(
            #[inline(always)]
            || {
                // A strip of the table stays in the cache while every row of the selection reads it.
                const STRIP: usize = 4 * BLOCK;
                let whole = table.columns().next_multiple_of(BLOCK) / STRIP * STRIP;
                for word in (0..whole).step_by(STRIP) {
                    self.sum_strip::<STRIP>(selection, table, word, target, finish);
                }
                for word in (whole..table.columns()).step_by(BLOCK) {
                    self.sum_strip::<BLOCK>(selection, table, word, target, finish);
                }
            },
        );
    }

    #[inline(always)]
    fn sum_strip<const WORDS: usize>(
        self,
        selection: &Selection,
        table: &Matrix<u32>,
        first: usize,
        target: &mut Matrix,
        finish: Finish,
    ) {
        let (cells, stride) = (&table.cells()[first..], table.stride());
        let (target_stride, padded) = (target.stride(), target.columns().next_multiple_of(BLOCK));
        for (row, ones) in selection.rows().enumerate() {
            let row = &mut target.cells_mut()[row * target_stride..];
            let (mut lows, mut highs) = ([0.0; WORDS], [0.0; WORDS]);
            if !self.bf16 {
                for &one in ones {
                    let words = &cells[usize::from(one) * stride..][..WORDS];
                    for lane in 0..WORDS {
                        highs[lane] += f32::from_bits(words[lane]);
                    }
                }
                finish.apply(row, first, &{ highs });
                continue;
            }
            for &one in ones {
                let words = &cells[usize::from(one) * stride..][..WORDS];
                for lane in 0..WORDS {
                    lows[lane] += f32::from_bits(words[lane] << 16);
                    highs[lane] += f32::from_bits(words[lane] & 0xffff_0000);
                }
            }
            let mut sums = [[0.0; 2]; WORDS];
            for lane in 0..WORDS {
                sums[lane] = [lows[lane], highs[lane]];
            }
            finish.apply(row, 2 * first, &sums.as_flattened()[..(2 * WORDS).min(padded - 2 * first)]);
        }
    }
}
