//! States in a search, and the steps between them.
//!
//! A step adds a move to the start of the solution or to its end. The second is a move made on
//! the inverse of the state, as fewest-moves solvers do under the name NISS.

use crate::{
    cube::{Cube, Move, Puzzle, Rules, Tail, invert_moves},
    kernel::{Isa, shuffle::look_up_20},
};

/// Makes the moves of one set of rules, each as a single byte shuffle.
pub struct Stepper {
    pub rules: Rules,
    pub isa: Isa,
    maps: [[[u8; 32]; 2]; 18],
}

impl Stepper {
    pub fn new(rules: Rules) -> Self {
        let maps = Move::ALL.map(|turn| match (rules.puzzle, *Cube::place_maps(turn)) {
            (Puzzle::Cube3, maps) => maps,
            (Puzzle::Cube2, [corners, _]) => [corners, std::array::from_fn(|place| place as u8)],
        });
        Self { rules, isa: Isa::current(), maps }
    }

    #[inline(always)]
    pub fn step(&self, cube: &Cube, turn: Move) -> Cube {
        Cube(look_up_20(self.isa, &cube.0, &self.maps[turn.index()]))
    }

    /// Makes the child that `link` leads to from `parent`.
    #[inline(always)]
    pub fn child(&self, parent: &Node, link: Link) -> Node {
        let (mut tails, end) = (parent.tails, link.end());
        tails[end] = tails[end].after(link.turn());
        Node { cube: seen_from(&self.step(&seen_from(&parent.cube, end), link.turn()), end), tails }
    }
}

/// The cube on which the moves at an end are made: itself for 0, and its inverse for 1.
#[inline(always)]
pub fn seen_from(cube: &Cube, end: usize) -> Cube {
    if end == 0 { *cube } else { cube.inverse() }
}

/// A state, and as much of the way to it as limits the next move at each end.
#[derive(Clone, Copy)]
pub struct Node {
    pub cube: Cube,
    pub tails: [Tail; 2],
}

impl Node {
    pub fn root(cube: &Cube) -> Self {
        Self { cube: *cube, tails: [Tail::START; 2] }
    }
}

/// How a state was reached: its parent's number, an end and a move.
#[derive(Debug, Clone, Copy)]
pub struct Link(u32);

impl Link {
    #[inline(always)]
    pub fn new(parent: usize, end: usize, turn: usize) -> Self {
        Self((parent << 6 | end << 5 | turn) as u32)
    }

    /// The same step, from a parent that is numbered otherwise.
    pub fn with_parent(self, parent: usize) -> Self {
        Self::new(parent, self.end(), self.turn().index())
    }

    #[inline(always)]
    pub fn parent(self) -> usize {
        self.0 as usize >> 6
    }

    #[inline(always)]
    fn end(self) -> usize {
        self.0 as usize >> 5 & 1
    }

    #[inline(always)]
    fn turn(self) -> Move {
        Move::ALL[self.0 as usize % 32]
    }
}

/// The solution made of these links, latest first, and the moves that solve the state they reach.
pub fn solution(links: impl Iterator<Item = Link>, middle: Vec<Move>) -> Vec<Move> {
    let mut ends = [Vec::new(), Vec::new()];
    links.for_each(|link| ends[link.end()].insert(0, link.turn()));
    let [start, inverse] = ends;
    [start, middle, invert_moves(&inverse)].concat()
}

/// A child that has been scored but not made. Children order by estimate, then by link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Child(pub u64);

impl Child {
    #[inline(always)]
    pub fn new(estimate: f32, link: Link) -> Self {
        // Flips a float's bits so that they order as unsigned integers.
        let bits = estimate.to_bits();
        let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        Self(u64::from(ordered) << 32 | u64::from(link.0))
    }

    pub fn estimate(self) -> f32 {
        let ordered = (self.0 >> 32) as u32;
        f32::from_bits(ordered ^ ((!ordered as i32 >> 31) as u32 | 1 << 31))
    }

    #[inline(always)]
    pub fn link(self) -> Link {
        Link(self.0 as u32)
    }
}
