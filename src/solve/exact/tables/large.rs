//! Kociemba's exact table for the first phase, and one of corners and edges for the second.

use bytemuck::{Pod, Zeroable};

use super::{
    Coset, Domino, Pruning, Small, VERSION,
    coordinate::{self, Classes, Coordinate, split},
    grid::Grid,
    guide::Guide,
    small::{FLIPS, ORDER_CLASSES, ORDERS, SLICES, TWISTS},
};
use crate::{
    Result,
    cube::Metric,
    kernel::memory::prefetch,
    solve::cache::{Table, cached},
    solve::exact::steps::{ALL_TURNS, DOMINO_TURNS, Steps},
    support::progress::Task,
};

const FLIP_SLICE_CLASSES: usize = 64430;

/// The tables, as they lie in their file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Large {
    cosets: [Guide; FLIP_SLICE_CLASSES * TWISTS],
    /// Distances alone: guides would take the tables past a gigabyte.
    corners_edges: [u8; ORDER_CLASSES * ORDERS],
    flip_slice_codes: [u32; SLICES * FLIPS],
    twist_images: [[u16; 16]; TWISTS],
    edge_images: [[u16; 16]; ORDERS],
}

impl Large {
    pub fn load(metric: Metric) -> Result<Table<Self>> {
        cached(&format!("two-phase-large-{metric}"), VERSION, 1, |table: &mut [Self]| table[0].fill(metric))
    }

    fn fill(&mut self, metric: Metric) -> Result<()> {
        let steps = 2 * self.cosets.len() + self.corners_edges.len();
        let task = Task::new("Building the large tables", steps as u64);
        let flip_slice = |cube: &_| coordinate::slice(cube) * FLIPS + coordinate::flip(cube);
        let flip_slice = Classes::new(Coordinate::new(flip_slice, SLICES * FLIPS, ALL_TURNS), 16);
        let twist = Coordinate::new(coordinate::twist, TWISTS, ALL_TURNS);
        self.flip_slice_codes.copy_from_slice(&flip_slice.codes);
        twist.fill_images(&mut self.twist_images);
        Grid::new(&flip_slice, &twist, Steps { turns: ALL_TURNS, metric })
            .fill_guides(&mut self.cosets, &task)?;

        let corners = Classes::new(Coordinate::new(coordinate::corner_order, ORDERS, DOMINO_TURNS), 16);
        let edges = Coordinate::new(coordinate::edge_order, ORDERS, DOMINO_TURNS);
        edges.fill_images(&mut self.edge_images);
        let grid = Grid::new(&corners, &edges, Steps { turns: DOMINO_TURNS, metric });
        grid.fill_distances(&mut self.corners_edges, &task)
    }
}

impl Pruning for (&Small, &Large) {
    /// A code into the table of cosets.
    type CosetProbe = u32;
    /// A code into the small table of corners, and an index into the table of corners and edges.
    type DominoProbe = (u32, u32);

    #[inline(always)]
    fn small(&self) -> &Small {
        self.0
    }

    #[inline(always)]
    fn before_coset(&self, coset: Coset) {
        prefetch(&self.1.flip_slice_codes, coset.slice as usize * FLIPS + coset.flip as usize);
    }

    #[inline(always)]
    fn probe_coset(&self, coset: Coset) -> u32 {
        let large = self.1;
        let (class, symmetry) =
            split(large.flip_slice_codes[coset.slice as usize * FLIPS + coset.flip as usize]);
        let index = class * TWISTS + large.twist_images[coset.twist as usize][symmetry] as usize;
        prefetch(&large.cosets, index);
        (16 * index + symmetry) as u32
    }

    #[inline(always)]
    fn coset_permits(&self, probe: u32, axis: usize, togo: i8) -> u32 {
        let (index, symmetry) = split(probe);
        self.0.unturn[axis][symmetry].apply(self.1.cosets[index].permits(togo))
    }

    #[inline(always)]
    fn before_domino(&self, domino: Domino) {
        prefetch(&self.0.corner_codes, domino.corners.into());
        prefetch(&self.1.edge_images, domino.edges.into());
    }

    #[inline(always)]
    fn probe_domino(&self, domino: Domino) -> Self::DominoProbe {
        let (small, large) = *self;
        let (class, symmetry) = split(small.corner_codes[domino.corners as usize]);
        let index = class * ORDERS + large.edge_images[domino.edges as usize][symmetry] as usize;
        prefetch(&large.corners_edges, index);
        (small.probe_corners(domino.corners, domino.slice), index as u32)
    }

    #[inline(always)]
    fn domino_permits(&self, (probe, index): Self::DominoProbe, togo: i8) -> u32 {
        let within_reach = self.1.corners_edges[index as usize] as i8 <= togo;
        self.0.corners_permit(probe, togo) * u32::from(within_reach)
    }
}
