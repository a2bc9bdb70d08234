//! min2phase's five tables, each for a pair of coordinates, with the move tables of both phases.

use bytemuck::{Pod, Zeroable};

use super::{
    Coset, Domino, Pruning, VERSION,
    coordinate::{self, Classes, Coordinate, split},
    grid::Grid,
    guide::{Guide, Unturn},
};
use crate::{
    Result,
    cube::{Cube, Metric, Symmetry},
    kernel::memory::prefetch,
    solve::cache::{Table, cached},
    solve::exact::steps::{ALL_TURNS, DOMINO_TURNS, Steps},
    support::progress::Task,
};

pub const TWISTS: usize = 2187;
pub const FLIPS: usize = 2048;
pub const SLICES: usize = 495;
pub const ORDERS: usize = 40320;
pub const ORDER_CLASSES: usize = 2768;
const TWIST_CLASSES: usize = 324;
const FLIP_CLASSES: usize = 336;
const SLICE_ORDERS: usize = 24;
const LAYERS: usize = 140;

/// For each move, its column in the move tables of the domino group.
static DOMINO_COLUMNS: [u8; 32] = {
    let (mut columns, mut turn) = ([0; 32], 0);
    while turn < 17 {
        columns[turn] = (DOMINO_TURNS & ((1 << turn) - 1)).count_ones() as u8;
        turn += 1;
    }
    columns
};

/// The tables, as they lie in their file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Small {
    twist_slice: [Guide; TWIST_CLASSES * SLICES],
    flip_slice: [Guide; FLIP_CLASSES * SLICES],
    twist_flip: [Guide; TWIST_CLASSES * FLIPS],
    corners_slice: [Guide; ORDER_CLASSES * SLICE_ORDERS],
    edges_layers: [Guide; ORDER_CLASSES * LAYERS],
    /// By axis and symmetry.
    pub(super) unturn: [[Unturn; 16]; 3],
    twist_moves: [[u16; 18]; TWISTS],
    flip_moves: [[u16; 18]; FLIPS],
    slice_moves: [[u16; 18]; SLICES],
    corner_moves: [[u16; 10]; ORDERS],
    edge_moves: [[u16; 10]; ORDERS],
    slice_order_moves: [[u16; 10]; SLICE_ORDERS],
    flip_images: [[u16; 8]; FLIPS],
    slice_images: [[u16; 8]; SLICES],
    slice_order_images: [[u16; 16]; SLICE_ORDERS],
    layer_images: [[u16; 16]; LAYERS],
    /// One spare entry keeps the struct free of padding.
    twist_codes: [u16; TWISTS + 1],
    flip_codes: [u16; FLIPS],
    pub(super) corner_codes: [u16; ORDERS],
    edge_codes: [u16; ORDERS],
    corner_layers: [u16; ORDERS],
}

/// The size and strength of one of the small tables.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    /// The two coordinates, the one that symmetry reduces first.
    pub name: &'static str,
    /// The symmetry classes of the first coordinate.
    pub classes: usize,
    /// The values of the second.
    pub values: usize,
    /// The mean distance over the table's entries.
    pub mean: f64,
}

/// Which slots hold the four U corners, and whether the corners' order is odd.
fn layers(cube: &Cube) -> usize {
    2 * coordinate::choice(cube.0[..4].iter().map(|place| place / 3))
        + usize::from(coordinate::corners_are_odd(cube))
}

impl Small {
    pub fn load(metric: Metric) -> Result<Table<Self>> {
        cached(&format!("two-phase-small-{metric}"), VERSION, 1, |table: &mut [Self]| table[0].fill(metric))
    }

    /// The rotations that bring each axis upright.
    pub fn axes() -> [Symmetry; 3] {
        [0, 16, 32].map(|index| Symmetry::all().nth(index).expect("there are 48"))
    }

    fn fill(&mut self, metric: Metric) -> Result<()> {
        let twist = Classes::new(Coordinate::new(coordinate::twist, TWISTS, ALL_TURNS), 8);
        let flip = Classes::new(Coordinate::new(coordinate::flip, FLIPS, ALL_TURNS), 8);
        let slice = Coordinate::new(coordinate::slice, SLICES, ALL_TURNS);
        let slice_order = Coordinate::new(coordinate::slice_order, SLICE_ORDERS, DOMINO_TURNS);
        let layers = Coordinate::new(layers, LAYERS, DOMINO_TURNS);
        let orders = |key, moves: &mut [[u16; 10]], codes: &mut [u16]| {
            let classes = Classes::new(Coordinate::new(key, ORDERS, DOMINO_TURNS), 16);
            classes.coordinate.fill_moves(moves, DOMINO_TURNS);
            classes.fill_codes(codes);
            classes
        };
        let (corners, edges) = rayon::join(
            || orders(coordinate::corner_order, &mut self.corner_moves, &mut self.corner_codes),
            || orders(coordinate::edge_order, &mut self.edge_moves, &mut self.edge_codes),
        );
        twist.coordinate.fill_moves(&mut self.twist_moves, ALL_TURNS);
        flip.coordinate.fill_moves(&mut self.flip_moves, ALL_TURNS);
        slice.fill_moves(&mut self.slice_moves, ALL_TURNS);
        slice_order.fill_moves(&mut self.slice_order_moves, DOMINO_TURNS);
        flip.coordinate.fill_images(&mut self.flip_images);
        slice.fill_images(&mut self.slice_images);
        slice_order.fill_images(&mut self.slice_order_images);
        layers.fill_images(&mut self.layer_images);
        twist.fill_codes(&mut self.twist_codes);
        flip.fill_codes(&mut self.flip_codes);
        for (entry, cube) in self.corner_layers.iter_mut().zip(&corners.coordinate.cubes) {
            *entry = layers.number(cube) as u16;
        }
        for (unturns, axis) in self.unturn.iter_mut().zip(Self::axes()) {
            for (unturn, symmetry) in unturns.iter_mut().zip(Symmetry::all()) {
                *unturn = Unturn::new(axis, symmetry);
            }
        }
        let tables: [(&mut [Guide], _, _, _); 5] = [
            (&mut self.twist_slice, &twist, &slice, ALL_TURNS),
            (&mut self.flip_slice, &flip, &slice, ALL_TURNS),
            (&mut self.twist_flip, &twist, &flip.coordinate, ALL_TURNS),
            (&mut self.corners_slice, &corners, &slice_order, DOMINO_TURNS),
            (&mut self.edges_layers, &edges, &layers, DOMINO_TURNS),
        ];
        let entries: usize = tables.iter().map(|table| table.0.len()).sum();
        let task = Task::new("Building the small tables", 2 * entries as u64);
        tables.into_iter().try_for_each(|(guides, rows, columns, turns)| {
            Grid::new(rows, columns, Steps { turns, metric }).fill_guides(guides, &task)
        })
    }

    pub fn summaries(&self) -> Vec<Summary> {
        let summary = |name, guides: &[Guide], codes: &[u16]| {
            let classes = codes.iter().map(|&code| split(code).0 + 1).max().unwrap_or(1);
            let total: u64 = guides.iter().map(|guide| u64::from(guide.distance())).sum();
            Summary {
                name,
                classes,
                values: guides.len() / classes,
                mean: total as f64 / guides.len() as f64,
            }
        };
        vec![
            summary("corner twist x slice places", &self.twist_slice, &self.twist_codes),
            summary("edge flip x slice places", &self.flip_slice, &self.flip_codes),
            summary("corner twist x edge flip", &self.twist_flip, &self.twist_codes),
            summary("corner order x slice order", &self.corners_slice, &self.corner_codes),
            summary("edge order x corner layers", &self.edges_layers, &self.edge_codes),
        ]
    }

    #[inline(always)]
    pub fn step_coset(&self, coset: Coset, turn: usize) -> Coset {
        Coset {
            twist: self.twist_moves[coset.twist as usize][turn],
            flip: self.flip_moves[coset.flip as usize][turn],
            slice: self.slice_moves[coset.slice as usize][turn],
        }
    }

    #[inline(always)]
    pub fn before_domino_step(&self, domino: Domino) {
        prefetch(&self.corner_moves, domino.corners.into());
        prefetch(&self.edge_moves, domino.edges.into());
    }

    #[inline(always)]
    pub fn step_domino(&self, domino: Domino, turn: usize) -> Domino {
        let column = DOMINO_COLUMNS[turn % 32] as usize;
        Domino {
            corners: self.corner_moves[domino.corners as usize][column],
            edges: self.edge_moves[domino.edges as usize][column],
            slice: self.slice_order_moves[domino.slice as usize][column],
        }
    }

    /// Where the orders of the corners and middle edges are in their table, as a code.
    #[inline(always)]
    pub fn probe_corners(&self, corners: u16, slice: u16) -> u32 {
        let (class, symmetry) = split(self.corner_codes[corners as usize]);
        let index = class * SLICE_ORDERS + self.slice_order_images[slice as usize][symmetry] as usize;
        prefetch(&self.corners_slice, index);
        (16 * index + symmetry) as u32
    }

    /// The entry at a code from [`Self::probe_corners`].
    #[inline(always)]
    pub fn corner_guide(&self, code: u32) -> Guide {
        self.corners_slice[split(code).0]
    }

    #[inline(always)]
    pub(super) fn corners_permit(&self, code: u32, togo: i8) -> u32 {
        self.unturn[0][split(code).1].apply(self.corner_guide(code).permits(togo))
    }
}

impl Pruning for Small {
    /// Codes into the tables of twist and flip, flip and slice, and twist and slice.
    type CosetProbe = [u32; 3];
    /// Codes into the tables of corners and of edges.
    type DominoProbe = [u32; 2];

    #[inline(always)]
    fn small(&self) -> &Small {
        self
    }

    #[inline(always)]
    fn probe_coset(&self, coset: Coset) -> [u32; 3] {
        let (twist, by_twist) = split(self.twist_codes[coset.twist as usize]);
        let (flip, by_flip) = split(self.flip_codes[coset.flip as usize]);
        let slices = &self.slice_images[coset.slice as usize];
        let twist_flip = twist * FLIPS + self.flip_images[coset.flip as usize][by_twist % 8] as usize;
        let flip_slice = flip * SLICES + slices[by_flip % 8] as usize;
        let twist_slice = twist * SLICES + slices[by_twist % 8] as usize;
        prefetch(&self.twist_flip, twist_flip);
        prefetch(&self.flip_slice, flip_slice);
        prefetch(&self.twist_slice, twist_slice);
        [16 * twist_flip + by_twist, 16 * flip_slice + by_flip, 16 * twist_slice].map(|code| code as u32)
    }

    #[inline(always)]
    fn coset_permits(&self, probe: [u32; 3], axis: usize, togo: i8) -> u32 {
        let [(twist_flip, by_twist), (flip_slice, by_flip), (twist_slice, _)] = probe.map(split);
        let unturn = &self.unturn[axis];
        let twisted = self.twist_flip[twist_flip].permits(togo) & self.twist_slice[twist_slice].permits(togo);
        unturn[by_twist].apply(twisted) & unturn[by_flip].apply(self.flip_slice[flip_slice].permits(togo))
    }

    #[inline(always)]
    fn probe_domino(&self, domino: Domino) -> [u32; 2] {
        let corners = self.probe_corners(domino.corners, domino.slice);
        let (class, symmetry) = split(self.edge_codes[domino.edges as usize]);
        let layers = self.corner_layers[domino.corners as usize] as usize;
        let edges = class * LAYERS + self.layer_images[layers][symmetry] as usize;
        prefetch(&self.edges_layers, edges);
        [corners, (16 * edges + symmetry) as u32]
    }

    #[inline(always)]
    fn domino_permits(&self, [corners, edges]: [u32; 2], togo: i8) -> u32 {
        let (edges, symmetry) = split(edges);
        self.corners_permit(corners, togo)
            & self.unturn[0][symmetry].apply(self.edges_layers[edges].permits(togo))
    }
}
