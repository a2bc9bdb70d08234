//! Cuts a layer of scored children down to its best distinct states.
//!
//! Most children are thrown away, so only those below a cut-off, taken from a sample, are ever
//! made, hashed and looked up in the end table.

use rand::RngExt;
use rayon::prelude::*;

use super::{
    guide::{Guide, Search},
    seen::Seen,
    step::{Child, Link, Node},
};
use crate::{cube::Move, support::random::Stream};

/// The best states that a restart keeps.
const KEPT_ON_RESTART: usize = 10;
const SAMPLE_SIZE: usize = 1024;
const PREFETCH_AHEAD: usize = 16;
/// Fewer children than this are not worth waking a thread for.
const PARALLEL_CHILDREN: usize = 2048;

/// A child that has been made.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub child: Child,
    pub fingerprint: u64,
    pub node: Node,
}

/// The result of a cut.
pub enum Cut {
    /// A child is in the end table: how it was reached, and the moves from there.
    Finished(Link, Vec<Move>),
    /// The next layer.
    Kept(Vec<Candidate>),
}

/// Keeps the best `width` children that have not been seen.
pub fn cut(search: &Search, parents: &[Node], batches: &[Vec<Child>], width: usize, seen: &mut Seen) -> Cut {
    let Search { guide, ends, parallel, .. } = *search;
    let total: usize = batches.iter().map(Vec::len).sum();
    let mut sample = sample(batches, total);
    let mut kept: Vec<Candidate> = Vec::with_capacity(total.min(width + width / 4));
    let (mut wanted, mut floor) = (0, Child(0));
    while kept.len() < width && floor.0 != u64::MAX {
        // Some of them will be duplicates, most of all from two ends, and the sample is not exact.
        wanted += (width - kept.len()) * (3 + 2 * ends) / 4 + total / sample.len().max(1);
        let rank = (wanted as u64 * sample.len() as u64 / total.max(1) as u64) as usize;
        let ceiling = if rank < sample.len() { *sample.select_nth_unstable(rank).1 } else { Child(u64::MAX) };
        let make = |batch: &Vec<Child>| make(guide, parents, batch, floor..ceiling);
        let (made, finished): (Vec<_>, Vec<_>) = if parallel && total >= PARALLEL_CHILDREN {
            batches.par_iter().map(make).unzip()
        } else {
            batches.iter().map(make).unzip()
        };
        if let Some((link, moves)) = finished.into_iter().flatten().next() {
            return Cut::Finished(link, moves);
        }
        seen.reserve(made.iter().map(Vec::len).sum(), kept.iter().map(|candidate| candidate.fingerprint));
        for batch in &made {
            for (index, candidate) in batch.iter().enumerate() {
                seen.prefetch(batch[(index + PREFETCH_AHEAD).min(batch.len() - 1)].fingerprint);
                if seen.insert(candidate.fingerprint) {
                    kept.push(*candidate);
                }
            }
        }
        floor = ceiling;
    }
    if kept.len() > width {
        let mut order: Vec<Child> = kept.iter().map(|candidate| candidate.child).collect();
        let first_dropped = *order.select_nth_unstable(width).1;
        kept.retain(|candidate| candidate.child < first_dropped);
    }
    Cut::Kept(kept)
}

/// Children at even steps through the layer, wherever the batches happen to end.
fn sample(batches: &[Vec<Child>], total: usize) -> Vec<Child> {
    let step = total.div_ceil(SAMPLE_SIZE) | 1;
    let (mut sample, mut before) = (Vec::with_capacity(total.min(SAMPLE_SIZE + 1)), 0usize);
    for batch in batches {
        sample.extend(batch.iter().skip(before.next_multiple_of(step) - before).step_by(step));
        before += batch.len();
    }
    sample
}

/// Makes the children within `band`, and finds the first that the end table can finish.
fn make(
    guide: &Guide,
    parents: &[Node],
    batch: &[Child],
    band: std::ops::Range<Child>,
) -> (Vec<Candidate>, Option<(Link, Vec<Move>)>) {
    let mut chosen = vec![Child(0); batch.len() + 1];
    let mut count = 0;
    for &child in batch {
        chosen[count] = child;
        count += usize::from(child.0.wrapping_sub(band.start.0) < band.end.0 - band.start.0);
    }
    let mut made = Vec::with_capacity(count);
    guide.stepper.isa.run(
        #[inline(always)]
        || {
            for &child in &chosen[..count] {
                let node = guide.stepper.child(&parents[child.link().parent()], child.link());
                let fingerprint = node.cube.fingerprint();
                guide.table.prefetch(fingerprint);
                made.push(Candidate { child, fingerprint, node });
            }
        },
    );
    let finished = made.iter().find_map(|candidate| {
        Some((candidate.child.link(), guide.table.finish(&candidate.node.cube, candidate.fingerprint)?))
    });
    (made, finished)
}

/// Restarts a layer: the best few children stay first, and the rest get a random order.
pub fn shuffle_all_but_best(batches: &mut [Vec<Child>], rng: &mut Stream) {
    let mut order = batches.concat();
    if order.len() <= KEPT_ON_RESTART {
        return;
    }
    let first_shuffled = *order.select_nth_unstable(KEPT_ON_RESTART).1;
    for child in batches.iter_mut().flatten() {
        let rank = if *child < first_shuffled { 0 } else { rng.random_range(1..u32::MAX) };
        *child = Child(u64::from(rank) << 32 | u64::from(child.0 as u32));
    }
}
