//! Batched weighted A*, as in DeepCubeA.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use super::{
    guide::{Guide, Search, guided_solver},
    step::{Child, Link, Node, solution},
};
use crate::{
    Result,
    cube::{Cube, Move},
    solve::{Budget, Meter},
};

pub struct Astar {
    pub guide: Guide,
    pub weight: f32,
    pub batch: usize,
}

guided_solver!(Astar);

/// A state that has left the queue.
struct Closed {
    node: Node,
    moves: u8,
    link: Option<Link>,
}

impl Astar {
    /// A queue entry with room to grow, and its share of the closed states.
    pub const BYTES_PER_NODE: u64 = 24;
    /// The queue only grows, so a search with no node budget stops here.
    const DEFAULT_NODES: u64 = 30_000_000;
    /// Closed states are numbered within a [`Link`].
    const MAX_NODES: u64 = 200_000_000;

    fn search(&self, cube: &Cube, budget: &Budget, meter: &Meter) -> Result<Option<Vec<Move>>> {
        let (guide, search) = (&self.guide, Search::new(&self.guide, meter, budget));
        let node_limit = budget.nodes.unwrap_or(Self::DEFAULT_NODES).min(Self::MAX_NODES);
        let branching = search.branching() as u64;
        let mut closed = vec![Closed { node: Node::root(cube), moves: 0, link: None }];
        let mut fewest_moves = HashMap::from([(cube.fingerprint(), 0)]);
        let mut queue = BinaryHeap::new();
        let mut max_length = usize::from(budget.max_length.unwrap_or(u8::MAX));
        let (mut best, mut expanded) = (None, 0);
        while expanded < closed.len() && !meter.halted() {
            let parents: Vec<Node> = closed[expanded..].iter().map(|state| state.node).collect();
            if meter.nodes() + parents.len() as u64 * branching > node_limit {
                break;
            }
            for child in search.expand(&parents)?.into_iter().flatten() {
                let parent = expanded + child.link().parent();
                let cost = f32::from(closed[parent].moves) + 1.0 + self.weight * child.estimate();
                queue.push(Reverse(Child::new(cost, child.link().with_parent(parent))));
            }
            expanded = closed.len();
            while closed.len() - expanded < self.batch
                && let Some(Reverse(child)) = queue.pop()
            {
                let link = child.link();
                let moves = closed[link.parent()].moves + 1;
                if usize::from(moves) + usize::from(guide.table.depth()) > max_length {
                    continue;
                }
                let node = guide.stepper.child(&closed[link.parent()].node, link);
                let fingerprint = node.cube.fingerprint();
                let fewest = fewest_moves.entry(fingerprint).or_insert(u8::MAX);
                if moves >= *fewest {
                    continue;
                }
                *fewest = moves;
                match guide.table.finish(&node.cube, fingerprint) {
                    None => closed.push(Closed { node, moves, link: Some(link) }),
                    Some(ending) => {
                        let links = std::iter::successors(Some(link), |link| closed[link.parent()].link);
                        let solution = solution(links, ending);
                        max_length = solution.len().saturating_sub(guide.length_step());
                        best = Some(solution);
                    }
                }
            }
            if best.is_some() && !budget.improves() {
                break;
            }
        }
        Ok(best)
    }
}
