//! How wide each layer of a pass is, and when the pass gives up.

use std::time::Instant;

use rand::RngExt;

use super::{Tier, guide::Search, layer, pass::Schedule, step::Child};
use crate::{solve::Meter, support::random::Stream};

/// The widest layer that the search picks by itself. It takes up to a gigabyte.
pub const WIDEST: usize = 1 << 21;
/// Each shortening pass costs up to this many times as much as all before it.
const GROWTH: f64 = 10.0;

/// How long a pass has gone without a better best estimate.
#[derive(Default)]
struct Progress {
    best: Option<f32>,
    stale: usize,
}

impl Progress {
    /// Takes in a layer, and gives the layers since the best one.
    fn stale_after(&mut self, children: &[Vec<Child>]) -> Option<usize> {
        let best = children.iter().flatten().min()?.estimate();
        self.stale += 1;
        if self.best.is_none_or(|before| best < before) {
            (self.best, self.stale) = (Some(best), 0);
        }
        Some(self.stale)
    }
}

/// One width, until the pass is trapped among states that look near and are not.
pub struct Hasty {
    width: usize,
    patience: usize,
    progress: Progress,
}

impl Hasty {
    pub fn new(width: usize, patience: usize) -> Self {
        Self { width, patience, progress: Progress::default() }
    }
}

impl Schedule for Hasty {
    fn width(&mut self, children: &mut [Vec<Child>], _: usize) -> Option<usize> {
        (self.progress.stale_after(children)? < self.patience).then_some(self.width)
    }
}

/// A tier: one width, its own limits, and restarts by chance or on stagnation.
pub struct Restarting<'a> {
    tier: &'a Tier,
    meter: Meter<'a>,
    rng: &'a mut Stream,
    progress: Progress,
    gives_up_after: usize,
}

impl<'a> Restarting<'a> {
    pub fn new(tier: &'a Tier, meter: Meter<'a>, rng: &'a mut Stream) -> Self {
        Self { tier, meter, rng, progress: Progress::default(), gives_up_after: usize::MAX }
    }

    /// Starts a pass within the tier's limits, to end after so many layers without progress.
    pub fn begin(&mut self, gives_up_after: usize) {
        (self.progress, self.gives_up_after) = (Progress::default(), gives_up_after);
    }
}

impl Schedule for Restarting<'_> {
    fn width(&mut self, children: &mut [Vec<Child>], _: usize) -> Option<usize> {
        self.meter.spend(children.iter().map(Vec::len).sum::<usize>() as u64);
        let stale = self.progress.stale_after(children).filter(|&stale| stale < self.gives_up_after)?;
        let stagnant = self.tier.patience > 0 && stale >= self.tier.patience.into();
        if self.rng.random_bool(self.tier.restart_chance) || stagnant {
            layer::shuffle_all_but_best(children, self.rng);
            self.progress.stale = 0;
        }
        (!self.meter.spent()).then(|| self.tier.width.get())
    }
}

/// Shares a budget evenly among the layers of a pass whose greatest length is known.
///
/// One wide pass beats many narrow ones, but it must know which length to aim at. So each pass
/// takes a bounded multiple of what came before, and the last takes all that is left.
pub struct Spending<'a> {
    search: &'a Search<'a>,
    /// The meter's reading at which this pass should end, if it is not the last.
    until: u64,
    /// The last reading of clock and meter, and the states a second measured then.
    reading: (Instant, u64),
    rate: f64,
}

impl<'a> Spending<'a> {
    pub fn new(search: &'a Search<'a>, started: Instant) -> Option<Self> {
        let spent = search.meter.nodes();
        let rate = spent as f64 / started.elapsed().as_secs_f64();
        let mut schedule = Self { search, until: u64::MAX, reading: (Instant::now(), spent), rate };
        let left = schedule.affordable();

        let mut share = left / GROWTH;
        while share > spent as f64 * GROWTH {
            share /= GROWTH;
        }
        if share > spent as f64 {
            schedule.until = spent + share as u64;
        }
        (left > spent as f64 / 50.0).then_some(schedule)
    }

    fn affordable(&self) -> f64 {
        let meter = self.search.meter;
        let by_time = meter.time_left().map_or(f64::INFINITY, |left| 0.97 * left.as_secs_f64() * self.rate);
        let by_nodes = meter.nodes_left().unwrap_or(u64::MAX).min(self.until.saturating_sub(meter.nodes()));
        by_time.min(by_nodes as f64)
    }
}

impl Schedule for Spending<'_> {
    fn width(&mut self, _: &mut [Vec<Child>], layers_left: usize) -> Option<usize> {
        let (now, nodes) = (Instant::now(), self.search.meter.nodes());
        if nodes - self.reading.1 > 4096 {
            self.rate = (nodes - self.reading.1) as f64 / (now - self.reading.0).as_secs_f64();
            self.reading = (now, nodes);
        }
        let branching = self.search.branching() as f64;
        Some(((self.affordable() / layers_left.max(1) as f64 / branching) as usize).clamp(16, WIDEST))
    }
}
