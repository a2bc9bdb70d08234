//! Adaptive beam search: which passes to make, and how wide.

use std::time::Instant;

use rand::RngExt;

use super::{
    Tier,
    guide::{Guide, Search, guided_solver},
    layer,
    pass::{End, Schedule},
    step::Child,
};
use crate::{
    Result,
    cube::{Cube, Move, Puzzle, Symmetry, invert_moves, merge_moves},
    solve::{Budget, Meter},
    support::random::{Stream, stream},
};

const FIRST_WIDTH: usize = 64;
/// The layers without a better best estimate that end a first pass. Each failure adds one.
const PATIENCE: usize = 4;
/// Where widening ends if nothing else limits it.
const LAST_WIDTH: usize = 16_384;
/// The widest layer that the search picks by itself. It takes about half a gigabyte.
const WIDEST: usize = 1 << 21;
/// A pass that has not solved the cube in this many moves is lost, and a wider one does better.
const LONGEST: usize = 50;
/// Each shortening pass costs up to this many times as much as all before it.
const GROWTH: f64 = 10.0;

pub struct Beam {
    pub guide: Guide,
    pub tiers: Vec<Tier>,
    pub seed: u64,
}

guided_solver!(Beam);

impl Beam {
    fn search(&self, cube: &Cube, budget: &Budget, meter: &Meter) -> Result<Option<Vec<Move>>> {
        let search = Search::new(&self.guide, meter, budget);
        if self.tiers.is_empty() {
            self.widen(&search, cube, budget)
        } else {
            self.try_tiers(&search, cube, budget)
        }
    }

    fn try_tiers(&self, search: &Search, cube: &Cube, budget: &Budget) -> Result<Option<Vec<Move>>> {
        let mut rng = stream(self.seed, "restarts", cube.fingerprint());
        for tier in &self.tiers {
            let limits = Budget {
                time: tier.time.map(|time| time.0),
                nodes: tier.nodes.map(|nodes| nodes.0),
                ..Budget::default()
            };
            let mut schedule =
                Restarting { tier, meter: limits.start(), rng: &mut rng, progress: Progress::default() };
            let max_length = tier.max_moves.min(budget.max_length.unwrap_or(u8::MAX));
            if let End::Solved(moves) = search.pass(cube, max_length.into(), &mut schedule)? {
                return Ok(Some(moves));
            }
        }
        Ok(None)
    }

    /// Widens until the cube is solved, then spends the rest of the budget on shortening.
    fn widen(&self, search: &Search, cube: &Cube, budget: &Budget) -> Result<Option<Vec<Move>>> {
        let started = Instant::now();
        let limited = budget.improves() || budget.max_length.is_some();
        let mut best: Option<Vec<Move>> = None;
        let (mut width, mut failures) = (FIRST_WIDTH, 0);
        for view in View::all(self.guide.stepper.rules.puzzle) {
            let cube = view.of(cube);
            let end = match &best {
                None if width > if limited { WIDEST } else { LAST_WIDTH } => break,
                None => {
                    // Both ends give shorter solutions, but also more ways into a trap.
                    let ends = if failures == 0 || budget.max_length.is_some() { search.ends } else { 1 };
                    let mut schedule =
                        Hasty { width, patience: PATIENCE + failures, progress: Progress::default() };
                    Search { ends, ..*search }.pass(
                        &cube,
                        budget.max_length.map_or(LONGEST, usize::from),
                        &mut schedule,
                    )?
                }
                Some(moves) => {
                    let Some(mut schedule) = Spending::new(search, started) else { break };
                    let length = self.guide.stepper.rules.metric.length(moves);
                    search.pass(&cube, length.saturating_sub(self.guide.length_step()), &mut schedule)?
                }
            };
            match end {
                End::Solved(moves) => best = Some(merge_moves(view.solution(moves))),
                End::Failed => {
                    // Another view is the cheapest way past a trap, so the first retries hardly widen.
                    width = width.saturating_add(width.saturating_mul(failures) / 4);
                    failures += 1;
                }
                End::Exhausted => break,
            }
            if search.meter.spent() || (best.is_some() && !budget.improves()) {
                break;
            }
        }
        Ok(best)
    }
}

/// The same problem seen another way, so that a new pass does not repeat the last one's mistakes.
#[derive(Clone, Copy)]
struct View {
    symmetry: Symmetry,
    inverted: bool,
}

impl View {
    fn all(puzzle: Puzzle) -> impl Iterator<Item = Self> {
        // Views along another axis differ most, so they come first. Any but the identity would
        // move the corner that a 2x2 is held by.
        let mut symmetries: Vec<_> = Symmetry::all().collect();
        symmetries.sort_by_key(|symmetry| (symmetry.index() % 8, symmetry.index() / 8 % 2));
        if puzzle == Puzzle::Cube2 {
            let identity = symmetries[0];
            symmetries.fill(identity);
        }
        // A model may treat the inverse alike, or the flips, so the first twelve take each axis both ways.
        let view = move |number: usize| Self {
            symmetry: symmetries[number % 48],
            inverted: (number + number / 6 + number / 48) % 2 == 1,
        };
        (0..96).map(view)
    }

    fn of(self, cube: &Cube) -> Cube {
        self.symmetry.conjugate(&if self.inverted { cube.inverse() } else { *cube })
    }

    fn solution(self, moves: Vec<Move>) -> Vec<Move> {
        let back = self.symmetry.inverse();
        let moves: Vec<Move> = moves.into_iter().map(|turn| back.turn(turn)).collect();
        if self.inverted { invert_moves(&moves) } else { moves }
    }
}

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
struct Hasty {
    width: usize,
    patience: usize,
    progress: Progress,
}

impl Schedule for Hasty {
    fn width(&mut self, children: &mut [Vec<Child>], _: usize) -> Option<usize> {
        (self.progress.stale_after(children)? < self.patience).then_some(self.width)
    }
}

/// A tier: one width, its own limits, and restarts by chance or on stagnation.
struct Restarting<'a> {
    tier: &'a Tier,
    meter: Meter<'a>,
    rng: &'a mut Stream,
    progress: Progress,
}

impl Schedule for Restarting<'_> {
    fn width(&mut self, children: &mut [Vec<Child>], _: usize) -> Option<usize> {
        self.meter.spend(children.iter().map(Vec::len).sum::<usize>() as u64);
        let stale = self.progress.stale_after(children)?;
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
struct Spending<'a> {
    search: &'a Search<'a>,
    /// The meter's reading at which this pass should end, if it is not the last.
    until: u64,
    /// The last reading of clock and meter, and the states a second measured then.
    reading: (Instant, u64),
    rate: f64,
}

impl<'a> Spending<'a> {
    fn new(search: &'a Search<'a>, started: Instant) -> Option<Self> {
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
