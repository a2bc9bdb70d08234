//! One pass of beam search, from a cube down to a solution or a limit.

use super::{
    guide::Search,
    layer::{self, Cut},
    seen::Seen,
    step::{Child, Link, Node, solution},
};
use crate::{
    Result,
    cube::{Cube, Move},
};

/// Decides, layer by layer, how a pass goes on.
pub trait Schedule {
    /// The width of the next layer, with `layers_left` to come after it, or `None` to give up.
    /// It may reorder the children.
    fn width(&mut self, children: &mut [Vec<Child>], layers_left: usize) -> Option<usize>;
}

/// How a pass ended.
pub enum End {
    Solved(Vec<Move>),
    /// Some states were dropped, so a wider pass might do better.
    Failed,
    /// No state was dropped: there is no solution so short.
    Exhausted,
}

impl Search<'_> {
    /// Looks for a solution of at most `max_length` steps, for a cube outside the end table.
    pub fn pass(&self, cube: &Cube, max_length: usize, schedule: &mut impl Schedule) -> Result<End> {
        let Self { guide, meter, .. } = *self;
        let branching = self.branching() as u64;
        let mut beam = vec![Node::root(cube)];
        let mut trail: Vec<Vec<Link>> = Vec::new();
        let mut seen = Seen::default();
        let mut end = End::Exhausted;
        for layers_left in (0..max_length.saturating_sub(guide.table.depth().into())).rev() {
            if meter.nodes_left().is_some_and(|left| left < beam.len() as u64 * branching) {
                return Ok(End::Failed);
            }
            let mut children = self.expand(&beam)?;
            let Some(width) = schedule.width(&mut children, layers_left).filter(|_| !meter.halted()) else {
                return Ok(End::Failed);
            };
            let affordable = meter.nodes_left().map_or(usize::MAX, |left| (left / branching).max(1) as usize);
            let width = width.min(affordable);
            match layer::cut(self, &beam, &children, width, &mut seen) {
                Cut::Finished(link, ending) => {
                    return Ok(End::Solved(solution(retrace(&trail, link), ending)));
                }
                Cut::Kept(kept) => {
                    if kept.len() == width {
                        end = End::Failed;
                    }
                    trail.push(kept.iter().map(|candidate| candidate.child.link()).collect());
                    beam.clear();
                    beam.extend(kept.iter().map(|candidate| candidate.node));
                }
            }
        }
        Ok(end)
    }
}

fn retrace(trail: &[Vec<Link>], last: Link) -> impl Iterator<Item = Link> {
    let mut layers = trail.iter().rev();
    std::iter::successors(Some(last), move |link| Some(layers.next()?[link.parent()]))
}
