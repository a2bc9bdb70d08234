//! Training rows, laid out for counting.
//!
//! Identical rows are merged, constant features are dropped, and each threshold of each feature
//! becomes a column. Where columns are few, a row holds a bit for each; otherwise it holds each
//! feature's rank.

use std::ops::Range;

use rayon::prelude::*;

use super::coding::Coding;
use crate::support::bits::set_bits;
use crate::{
    Result,
    encode::Features,
    kernel::{
        Isa,
        memory::HugeSlice,
        trees::histogram::{self, BLOCK, Bins, Block, Entry},
    },
    support::memory,
};

const ROWS_PER_TASK: usize = 1 << 14;

/// A candidate split: rows whose feature is at least `above` pass, and the others are at most `below`.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    pub feature: u16,
    pub below: u8,
    pub above: u8,
}

/// The distinct training rows.
pub struct Table {
    pub coding: Coding,
    pub columns: Vec<Column>,
    /// Feature `f` has the columns `starts[f]..starts[f + 1]`.
    starts: Vec<u32>,
    holds_bits: bool,
    /// Words in a row.
    pub stride: usize,
    pub words: HugeSlice<u64>,
    /// Where rows hold bits, the same bits column by column: splitting a large node then reads
    /// one short run of memory and not every row.
    bitmaps: Vec<u64>,
    /// The samples' targets, with those of one distinct row together.
    pub targets: Vec<f32>,
    /// Whether each of those samples is the last of its row.
    pub ends_row: Vec<bool>,
    /// The number of distinct rows.
    pub rows: usize,
}

impl Table {
    pub fn new(features: &Features, targets: &[f32]) -> Result<Self> {
        let (coding, width) = (Coding::of(features), features.width());
        let bytes = coding.stride(width);
        let coded = coding.apply(features);
        let row = |sample: u32| &coded[sample as usize * bytes..][..bytes];

        let mut order: Vec<(u64, u32)> =
            (0..targets.len() as u32).into_par_iter().map(|sample| (hash(row(sample)), sample)).collect();
        order.par_sort_unstable();
        let differs = |at: usize| {
            order.get(at + 1).is_none_or(|next| next.0 != order[at].0 || row(next.1) != row(order[at].1))
        };
        let ends_row: Vec<bool> = (0..order.len()).into_par_iter().map(differs).collect();
        let distinct: Vec<u32> =
            order.iter().zip(&ends_row).filter(|(_, ends)| **ends).map(|(sample, _)| sample.1).collect();

        let (columns, starts) = columns(&coding, width, &coded);
        let holds_bits = columns.len() <= 256 + 4 * width;
        let stride = if holds_bits { columns.len().div_ceil(64).max(1) } else { width.div_ceil(8) };
        let per_thread = 2 * size_of::<Entry>() * rayon::current_num_threads();
        memory::ensure_fits(
            distinct.len() as u64,
            "distinct training rows",
            (16 * stride + per_thread) as u64,
        )?;
        let mut table = Self {
            words: HugeSlice::zeroed(distinct.len() * stride)?,
            bitmaps: Vec::new(),
            targets: order.par_iter().map(|&(_, sample)| targets[sample as usize]).collect(),
            rows: distinct.len(),
            coding,
            columns,
            starts,
            holds_bits,
            stride,
            ends_row,
        };
        table.fill(&distinct, row);
        if holds_bits {
            table.bitmaps = transpose(&table.words, stride);
        }
        Ok(table)
    }

    fn fill<'a>(&mut self, samples: &[u32], coded_row: impl Fn(u32) -> &'a [u8] + Sync) {
        let mut ranks = vec![[0u8; 256]; self.width()];
        for column in &self.columns {
            ranks[column.feature as usize][column.above as usize..].iter_mut().for_each(|rank| *rank += 1);
        }
        let Self { coding, starts, holds_bits, .. } = &*self;
        let (coding, starts, holds_bits) = (coding.clone(), starts.clone(), *holds_bits);
        let rows = self.words.par_chunks_mut(self.stride).zip(samples).with_min_len(ROWS_PER_TASK);
        rows.for_each(|(words, &sample)| {
            let coded = coded_row(sample);
            let mut record = |feature: usize, code: u8| {
                let rank = ranks[feature][code as usize];
                if holds_bits {
                    (starts[feature] as usize..)
                        .take(rank.into())
                        .for_each(|column| words[column / 64] |= 1 << (column % 64));
                } else {
                    bytemuck::cast_slice_mut(words)[feature] = rank;
                }
            };
            if coding == Coding::Bits {
                for (index, word) in coded.as_chunks::<8>().0.iter().enumerate() {
                    set_bits(u64::from_le_bytes(*word)).for_each(|bit| record(64 * index + bit, 1));
                }
            } else {
                coded.iter().enumerate().for_each(|(feature, &code)| record(feature, code));
            }
        });
    }

    /// Features in a row, constant ones included.
    pub fn width(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn columns_of(&self, feature: usize) -> Range<usize> {
        self.starts[feature] as usize..self.starts[feature + 1] as usize
    }

    /// Blocks that hold a real column.
    pub fn used_blocks(&self) -> usize {
        self.columns.len().div_ceil(BLOCK)
    }

    /// An empty histogram.
    pub fn histogram(&self) -> Vec<Block> {
        vec![Block::default(); self.used_blocks().next_multiple_of(4)]
    }

    /// Overwrites a histogram from entries that index `words`: this table's, or a copy of some rows.
    pub fn count(
        &self,
        isa: Isa,
        words: &[u64],
        entries: &[Entry],
        bins: &mut Vec<Bins>,
        blocks: &mut [Block],
    ) {
        if self.holds_bits {
            histogram::count_bits(isa, words, self.stride, entries, blocks);
        } else {
            histogram::count_ranks(words, self.stride, &self.starts, entries, bins, blocks);
        }
    }

    /// A column as a test on a row's bytes: the byte, a mask, and the value that must be exceeded.
    pub fn test(&self, column: usize) -> (usize, u8, u8) {
        let feature = self.columns[column].feature as usize;
        if self.holds_bits {
            (column / 8, 1 << (column % 8), 0)
        } else {
            (feature, u8::MAX, (column - self.starts[feature] as usize) as u8)
        }
    }

    /// A column's bit for every row, if the table keeps them.
    pub fn bitmap(&self, column: usize) -> Option<&[u64]> {
        self.bitmaps.chunks(self.rows.div_ceil(64)).nth(column)
    }
}

/// Sorting by this puts equal rows together. It is fixed, because the order decides the bootstrap.
fn hash(row: &[u8]) -> u64 {
    let mix = |state: u64, word: u64| (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let (words, rest) = row.as_chunks::<8>();
    words
        .iter()
        .map(|word| u64::from_le_bytes(*word))
        .chain(rest.iter().map(|&byte| byte.into()))
        .fold(0, mix)
}

/// A column between each two neighbouring codes that occur, and where each feature's columns start.
fn columns(coding: &Coding, width: usize, coded: &[u8]) -> (Vec<Column>, Vec<u32>) {
    let stride = coding.stride(width);
    let empty = || vec![[false; 256]; stride];
    let mark = |mut occurs: Vec<[bool; 256]>, row: &[u8]| {
        occurs.iter_mut().zip(row).for_each(|(occurs, &byte)| occurs[byte as usize] = true);
        occurs
    };
    let parts: Vec<_> = coded.par_chunks(stride).with_min_len(ROWS_PER_TASK).fold(empty, mark).collect();
    let (mut columns, mut starts) = (Vec::new(), vec![0]);
    for feature in 0..width {
        let (byte, mask) = coding.locate(feature);
        let bytes = (0..=u8::MAX).filter(|&value| parts.iter().any(|occurs| occurs[byte][value as usize]));
        let mut codes: Vec<u8> = bytes.map(|value| (value & mask) >> mask.trailing_zeros()).collect();
        codes.sort_unstable();
        codes.dedup();
        columns.extend(codes.windows(2).map(|pair| Column {
            feature: feature as u16,
            below: pair[0],
            above: pair[1],
        }));
        starts.push(columns.len() as u32);
    }
    (columns, starts)
}

fn transpose(words: &[u64], stride: usize) -> Vec<u64> {
    let length = (words.len() / stride).div_ceil(64);
    let mut bitmaps = vec![0; 64 * stride * length];
    bitmaps.par_chunks_mut(64 * length).enumerate().for_each(|(word, bitmaps)| {
        for (group, rows) in words.chunks(64 * stride).enumerate() {
            let mut square = [0u64; 64];
            for (row, words) in rows.chunks(stride).enumerate() {
                set_bits(words[word]).for_each(|bit| square[bit] |= 1 << row);
            }
            square.into_iter().enumerate().for_each(|(bit, rows)| bitmaps[bit * length + group] = rows);
        }
    });
    bitmaps
}
