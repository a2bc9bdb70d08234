//! What both searches stand on: scoring children in batches, and the end table.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    end_table::EndTable,
    step::{Child, Link, Node, Stepper, seen_from},
};
use crate::{
    Error, Result,
    cube::{Cube, Metric, Move, Rules},
    solve::{Budget, Heuristic, Meter, Scores},
    support::bits::set_bits,
};

/// A heuristic with the moves and the end table that a search uses it with.
pub struct Guide {
    pub heuristic: Arc<dyn Heuristic>,
    pub stepper: Stepper,
    pub table: Arc<EndTable>,
    /// The table's depth as the user chose it.
    pub end_table: u8,
    /// 2 if a solution grows at both ends, and otherwise 1.
    ends: usize,
}

impl Guide {
    pub fn new(
        heuristic: Arc<dyn Heuristic>,
        metric: Option<Metric>,
        end_table: Option<u8>,
        both_ends: Option<bool>,
    ) -> Result<Self> {
        let trained = heuristic.rules();
        let rules = Rules::new(trained.puzzle, metric.unwrap_or(trained.metric));
        if rules != trained && heuristic.scores() != Scores::State {
            return Err(Error::input(format!(
                "this model scores the moves of {}, so it cannot search in {}",
                trained.metric, rules.metric
            )));
        }
        let end_table = end_table.unwrap_or(0);
        // Looking a state up at depth 1 is the same as testing each of its children for the goal.
        let table = EndTable::shared(rules, end_table.max(1))?;
        let ends = 1 + usize::from(both_ends.unwrap_or(heuristic.scores() == Scores::BothEnds));
        Ok(Self { heuristic, stepper: Stepper::new(rules), table, end_table, ends })
    }

    /// Solutions of one cube differ in length by multiples of this: a quarter turn flips parity.
    pub fn length_step(&self) -> usize {
        if self.stepper.rules.metric == Metric::Qtm { 2 } else { 1 }
    }
}

/// A guide at work on one cube.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub guide: &'a Guide,
    pub meter: &'a Meter<'a>,
    pub ends: usize,
    pub parallel: bool,
}

impl<'a> Search<'a> {
    pub fn new(guide: &'a Guide, meter: &'a Meter<'a>, budget: &Budget) -> Self {
        Self { guide, meter, ends: guide.ends, parallel: !budget.single_thread }
    }

    /// The most children that a state has.
    pub fn branching(&self) -> usize {
        self.ends * self.guide.stepper.rules.moves().len()
    }

    /// Scores every child that does not cancel, in batches, and charges them to the meter.
    /// Batches that start after the search is halted come back empty.
    pub fn expand(&self, parents: &[Node]) -> Result<Vec<Vec<Child>>> {
        let Self { meter, parallel, .. } = *self;
        let per_parent = match self.guide.heuristic.scores() {
            Scores::State => self.branching(),
            Scores::Moves => self.ends,
            Scores::BothEnds => 1,
        };
        let threads = if parallel { rayon::current_num_threads() } else { 1 };
        let batches = parents.len().div_ceil((self.guide.heuristic.batch_size() / per_parent).max(1));
        let size = parents.len().div_ceil(batches.next_multiple_of(threads).max(1)).max(8);
        let score = |(batch, parents): (usize, &[Node])| {
            let children = if meter.halted() { Vec::new() } else { self.score(parents, batch * size)? };
            meter.spend(children.len() as u64);
            Ok(children)
        };
        if parallel {
            parents.par_chunks(size).with_max_len(1).enumerate().map(score).collect()
        } else {
            parents.chunks(size).enumerate().map(score).collect()
        }
    }

    fn score(&self, parents: &[Node], first: usize) -> Result<Vec<Child>> {
        let mut children = Vec::with_capacity(parents.len() * self.branching());
        match self.guide.heuristic.scores() {
            Scores::State => self.score_states(parents, first, &mut children)?,
            _ => self.score_moves(parents, first, &mut children)?,
        }
        Ok(children)
    }

    /// Makes every child, and asks for its estimate. One at the far end is scored as its inverse.
    fn score_states(&self, parents: &[Node], first: usize, children: &mut Vec<Child>) -> Result<()> {
        let mut cubes = Vec::with_capacity(children.capacity());
        self.guide.stepper.isa.run(
            #[inline(always)]
            || {
                for (parent, node) in (first..).zip(parents) {
                    for end in 0..self.ends {
                        let cube = seen_from(&node.cube, end);
                        for turn in set_bits(self.guide.stepper.rules.lengthening(node.tails[end])) {
                            cubes.push(self.guide.stepper.step(&cube, Move::ALL[turn]));
                            children.push(Child::new(0.0, Link::new(parent, end, turn)));
                        }
                    }
                }
            },
        );
        for (child, estimate) in children.iter_mut().zip(self.estimates(&cubes)?) {
            *child = Child::new(estimate, child.link());
        }
        Ok(())
    }

    /// Asks for the scores of each parent's moves, and of its inverse's if those come apart.
    fn score_moves(&self, parents: &[Node], first: usize, children: &mut Vec<Child>) -> Result<()> {
        let rules = self.guide.stepper.rules;
        let asked = if self.guide.heuristic.scores() == Scores::Moves { self.ends } else { 1 };
        let cubes: Vec<Cube> =
            parents.iter().flat_map(|node| (0..asked).map(|end| seen_from(&node.cube, end))).collect();
        let estimates = self.estimates(&cubes)?;
        for ((parent, node), row) in
            (first..).zip(parents).zip(estimates.chunks(estimates.len() / parents.len()))
        {
            for (end, scores) in row.chunks(rules.moves().len()).take(self.ends).enumerate() {
                let allowed = rules.lengthening(node.tails[end]);
                for (turn, &score) in rules.moves().iter().zip(scores) {
                    // Whether a move cancels cannot be predicted, so it is no branch.
                    children.push(Child::new(score, Link::new(parent, end, turn.index())));
                    children.truncate(children.len() - (!allowed >> turn.index() & 1) as usize);
                }
            }
        }
        Ok(())
    }

    fn estimates(&self, cubes: &[Cube]) -> Result<Vec<f32>> {
        let mut estimates =
            vec![0.0; cubes.len() * self.guide.heuristic.scores().count(self.guide.stepper.rules)];
        self.guide.heuristic.estimate(cubes, &mut estimates)?;
        if estimates.iter().fold(false, |any, estimate| any | estimate.is_nan()) {
            return Err(Error::failed("the heuristic gave an estimate that is not a number"));
        }
        Ok(estimates)
    }
}

/// Implements [`Solver`](crate::solve::Solver) for a search that has a `guide` and a `search`.
macro_rules! guided_solver {
    ($search:ty) => {
        impl $crate::solve::Solver for $search {
            fn rules(&self) -> $crate::cube::Rules {
                self.guide.stepper.rules
            }

            fn solve(&self, cube: &Cube, budget: &Budget) -> Result<$crate::solve::Outcome> {
                let meter = budget.start();
                let solution = match self.guide.table.finish(cube, cube.fingerprint()) {
                    Some(shortest) => Some(shortest),
                    // On a pool thread, the caller works on each layer and does not sleep between them.
                    None if !budget.single_thread => rayon::scope(|_| self.search(cube, budget, &meter))?,
                    None => self.search(cube, budget, &meter)?,
                };
                let solutions = solution.into_iter().collect();
                Ok($crate::solve::Outcome { solutions, nodes: meter.nodes(), ..Default::default() })
            }

            fn end_table(&self) -> Option<u8> {
                Some(self.guide.end_table)
            }

            fn heuristic(&self) -> Option<&dyn $crate::solve::Heuristic> {
                Some(&*self.guide.heuristic)
            }
        }
    };
}
pub(super) use guided_solver;
