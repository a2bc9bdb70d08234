//! What the 3x3 searches ask of their tables, whichever size those are.

use super::{Large, Small, coordinate};
use crate::{
    Result,
    cube::{Cube, Metric},
    solve::{cache::Table, exact::Tables},
};

/// How far a cube is from the domino group <U, D, R2, L2, F2, B2>, where all three are 0.
#[derive(Debug, Clone, Copy)]
pub struct Coset {
    pub twist: u16,
    pub flip: u16,
    pub slice: u16,
}

impl Coset {
    #[inline]
    pub fn of(cube: &Cube) -> Self {
        let [twist, flip, slice] =
            [coordinate::twist(cube), coordinate::flip(cube), coordinate::slice(cube)].map(|n| n as u16);
        Self { twist, flip, slice }
    }

    #[inline(always)]
    pub fn is_domino(self) -> bool {
        self.twist | self.flip | self.slice == 0
    }
}

/// A cube within the domino group: the orders of its corners, U and D edges, and middle edges.
#[derive(Debug, Clone, Copy)]
pub struct Domino {
    pub corners: u16,
    pub edges: u16,
    pub slice: u16,
}

impl Domino {
    #[inline(always)]
    pub fn is_solved(self) -> bool {
        self.corners | self.edges | self.slice == 0
    }
}

/// Lower bounds for both phases. Each is read in two steps, so that many loads can be under way.
pub trait Pruning: Sync {
    type CosetProbe: Copy + Default;
    type DominoProbe: Copy + Default;

    /// The move and symmetry tables, which both sizes share.
    fn small(&self) -> &Small;

    /// Starts loading what a probe reads on its way to the entries.
    fn before_coset(&self, _coset: Coset) {}

    fn probe_coset(&self, coset: Coset) -> Self::CosetProbe;

    /// The moves that may lead into the domino group within `togo`, for a coset that was taken of
    /// the cube as seen along `axis`.
    fn coset_permits(&self, probe: Self::CosetProbe, axis: usize, togo: i8) -> u32;

    fn before_domino(&self, _domino: Domino) {}

    fn probe_domino(&self, domino: Domino) -> Self::DominoProbe;

    /// The moves that may lead to the solved cube within `togo`.
    fn domino_permits(&self, probe: Self::DominoProbe, togo: i8) -> u32;
}

/// The tables of one size and metric.
#[derive(Clone)]
pub struct Loaded {
    pub small: Table<Small>,
    pub large: Option<Table<Large>>,
}

impl Loaded {
    pub fn new(size: Tables, metric: Metric) -> Result<Self> {
        let large = (size == Tables::Large).then(|| Large::load(metric)).transpose()?;
        Ok(Self { small: Small::load(metric)?, large })
    }
}
