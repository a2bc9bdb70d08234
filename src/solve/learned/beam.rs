//! Adaptive beam search: which passes to make, and on which views of the cube.

use std::time::Instant;

use super::{
    Tier,
    guide::{Guide, Search, guided_solver},
    pass::End,
    schedule::{Hasty, Restarting, Spending, WIDEST},
};
use crate::{
    Result,
    cube::{Cube, Move, Puzzle, Symmetry, invert_moves, merge_moves},
    solve::{Budget, Meter},
    support::random::stream,
};

const FIRST_WIDTH: usize = 64;
/// The layers without a better best estimate that end a first pass. Each failure adds one.
const PATIENCE: usize = 4;
/// The same for a tier from both ends, which then tries from one.
const TIER_PATIENCE: usize = 6;
/// Where widening ends if nothing else limits it.
const LAST_WIDTH: usize = 16_384;
/// A pass that has not solved the cube in this many moves is lost, and a wider one does better.
const LONGEST: usize = 50;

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
            let mut schedule = Restarting::new(tier, limits.start(), &mut rng);
            let max_length = tier.max_moves.min(budget.max_length.unwrap_or(u8::MAX));
            for ends in (1..=search.ends).rev() {
                schedule.begin(if ends > 1 { TIER_PATIENCE } else { usize::MAX });
                if let End::Solved(moves) =
                    (Search { ends, ..*search }).pass(cube, max_length.into(), &mut schedule)?
                {
                    return Ok(Some(moves));
                }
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
                    let mut schedule = Hasty::new(width, PATIENCE + failures);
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
