//! Which rows train a model and which test it.

use std::hash::{DefaultHasher, Hash, Hasher};

use rand::RngExt;
use rayon::prelude::*;

use super::seen;
use crate::{
    cube::Cube,
    encode::{Cells, Features},
    support::random,
};

/// The share of rows held out by default, as in MagicSolver.
pub const TEST_SHARE: f64 = 0.33;

/// Row numbers, each list in rising order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Split {
    /// The rows that a model is fitted on.
    pub train: Vec<u32>,
    /// The rows that it is measured on.
    pub test: Vec<u32>,
}

impl Split {
    /// Holds out a uniformly random `test_share` of the rows. A share between 0 and 1 leaves at
    /// least one row on each side, if there are two.
    pub fn new(rows: usize, test_share: f64, seed: u64) -> Self {
        let mut held_out = ((rows as f64 * test_share).round() as usize).min(rows);
        if rows >= 2 && test_share > 0.0 && test_share < 1.0 {
            held_out = held_out.clamp(1, rows - 1);
        }
        let rows = u32::try_from(rows).expect("datasets are limited to fewer rows");
        let mut rng = random::stream(seed, "split", 0);
        let mut split =
            Self { train: Vec::with_capacity(rows as usize - held_out), test: Vec::with_capacity(held_out) };
        for row in 0..rows {
            let wanted = (held_out - split.test.len()) as u32;
            if rng.random_range(0..rows - row) < wanted { &mut split.test } else { &mut split.train }
                .push(row);
        }
        split
    }
}

/// The share of test rows whose state is also in a training row.
pub fn overlap(cubes: &[Cube], split: &Split) -> f64 {
    share_seen(split, |row| cubes[row].fingerprint())
}

/// The share of test rows whose features are also those of a training row.
pub fn table_overlap(features: &Features, split: &Split) -> f64 {
    share_seen(split, |row| {
        let mut hasher = DefaultHasher::new();
        match features.slice(row..row + 1).cells() {
            Cells::Bits(words) => words.hash(&mut hasher),
            Cells::Bytes(bytes) => bytes.hash(&mut hasher),
            Cells::Reals(reals) => bytemuck::cast_slice::<f32, u32>(reals).hash(&mut hasher),
        }
        hasher.finish()
    })
}

fn share_seen(split: &Split, fingerprint: impl Fn(usize) -> u64 + Sync) -> f64 {
    let mut trained = seen::with_capacity(split.train.len());
    trained.extend(split.train.iter().map(|&row| fingerprint(row as usize)));
    let repeats = split.test.par_iter().filter(|&&row| trained.contains(&fingerprint(row as usize))).count();
    repeats as f64 / split.test.len().max(1) as f64
}

/// The values in these rows.
pub fn gather<T: Copy, U: From<T>>(values: &[T], rows: &[u32]) -> Vec<U> {
    rows.iter().map(|&row| values[row as usize].into()).collect()
}
