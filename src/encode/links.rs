//! `links`: the places of the pieces, and how corners and edges lie to each other.
//!
//! A link is a corner's sticker and the edge sticker before it, clockwise round their face. There
//! are 24, one for each rotation of the cube. Solving rejoins them, and a network that is shown
//! them does not have to find them among the places.

use std::{array, sync::LazyLock};

use super::{Encoder, Encoding};
use crate::cube::{
    CORNERS, Cube, PIECES, PLACES, Puzzle, Symmetry,
    geometry::{facelet_at, place_of},
};

/// A link is numbered like the corner place of its corner sticker.
const LINKS: usize = 24;
/// The features that are 1 on a 3x3: one in each block of 24.
pub const ONES: usize = PIECES + 4 * LINKS;

/// Rows have 32 entries, so that a look-up needs no check.
struct Tables {
    /// For each corner place, the links that the corner's three stickers then lie on.
    corner: [[u8; 3]; 32],
    /// The same for an edge.
    edge: [[u8; 2]; 32],
    /// Where the second link lies, once the cube is rotated so that the first is link 0.
    seen_from: [[u8; 32]; 32],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let carried = |rotation: Symmetry, piece: usize, place: u8| {
        place_of(rotation.facelet_map()[usize::from(facelet_at(piece, place, 0))])
    };
    let (mut link_of_edge, mut seen_from) = ([0; 32], [[0; 32]; 32]);
    for rotation in Symmetry::rotations() {
        let link = carried(rotation, 0, 0);
        link_of_edge[usize::from(carried(rotation, CORNERS, 0))] = link;
        for other in 0..LINKS as u8 {
            seen_from[usize::from(link)][usize::from(carried(rotation, 0, other))] = other;
        }
    }
    Tables {
        corner: array::from_fn(|place| array::from_fn(|sticker| (place / 3 * 3 + (place + sticker) % 3) as u8)),
        edge: array::from_fn(|place| [link_of_edge[place], link_of_edge[place ^ 1]]),
        seen_from,
    }
});

/// The columns that are 1 among the first `COUNT` blocks. The first 20 blocks are `places`.
#[inline(always)]
pub fn ones<const COUNT: usize>(cube: &Cube) -> [u16; COUNT] {
    let mut digits = [0; ONES];
    let (places, links) = digits.split_at_mut(PIECES);
    places.copy_from_slice(&cube.0);
    if COUNT > PIECES {
        fill_links(cube, links.as_chunks_mut().0.as_mut_array().expect("four blocks a link"));
    }
    array::from_fn(|block| (PLACES * block) as u16 + u16::from(digits[block]))
}

#[inline(always)]
fn fill_links(cube: &Cube, [own, partner, inverse_own, inverse_partner]: &mut [[u8; LINKS]; 4]) {
    let Tables { corner, edge, seen_from } = &*TABLES;
    let at = |link: u8| usize::from(link) % 32;
    // Where each link's two stickers are now, and which stickers lie on each link.
    let [mut corner_at, mut edge_at, mut corner_on, mut edge_on] = [[0u8; 32]; 4];
    for piece in 0..CORNERS {
        corner_at[3 * piece..][..3].copy_from_slice(&corner[at(cube.0[piece])]);
    }
    for piece in CORNERS..PIECES {
        for (home, now) in edge[2 * (piece - CORNERS)].into_iter().zip(edge[at(cube.0[piece])]) {
            edge_at[at(home)] = now;
            edge_on[at(now)] = home;
        }
    }
    for link in 0..LINKS {
        corner_on[at(corner_at[link])] = link as u8;
    }
    for link in 0..LINKS {
        own[link] = seen_from[at(corner_at[link])][at(edge_at[link])];
        partner[link] = edge_at[at(corner_on[link])];
        inverse_own[link] = seen_from[at(corner_on[link])][at(edge_on[link])];
        inverse_partner[link] = edge_on[at(corner_at[link])];
    }
}

struct Links {
    names: Vec<String>,
}

/// The 2x2 has no edges, and so only its places.
pub fn encoder(puzzle: Puzzle) -> impl Encoder {
    let mut names = Encoding::Places.feature_names(puzzle).to_vec();
    for part in ["own", "partner", "inverse-own", "inverse-partner"].iter().filter(|_| puzzle == Puzzle::Cube3) {
        names.extend((0..LINKS * LINKS).map(|cell| format!("{part}-{}@{}", cell / LINKS, cell % LINKS)));
    }
    Links { names }
}

impl Encoder for Links {
    fn names(&self) -> &[String] {
        &self.names
    }

    fn packs_bits(&self) -> bool {
        true
    }

    fn fill(&self, cubes: &[Cube], rows: &mut [u8]) {
        rows.fill(0);
        for (cube, row) in cubes.iter().zip(rows.chunks_mut(8 * self.names.len().div_ceil(64))) {
            for &one in &ones::<ONES>(cube)[..self.names.len() / PLACES] {
                row[usize::from(one / 8)] |= 1 << (one % 8);
            }
        }
    }
}
