//! A cube as twenty bytes: where each piece is.

use std::{array, fmt, sync::LazyLock};

use bytemuck::{Pod, Zeroable};
use rand::{Rng, RngExt, seq::SliceRandom};

use super::{
    Facelets, Move,
    geometry::{self, FaceletMap},
};

/// Corner pieces, numbered 0 to 7.
pub const CORNERS: usize = 8;
/// Edge pieces, numbered 8 to 19.
pub const EDGES: usize = 12;
/// All pieces that move.
pub const PIECES: usize = CORNERS + EDGES;
/// The places that a piece can be in.
pub const PLACES: usize = 24;

/// A state of the cube: for each piece, its place.
///
/// A corner's place is `3 * slot + twist` and an edge's is `2 * slot + flip`, where edge slots
/// count from 0. A place thus names the facelet that holds the piece's reference sticker, and a
/// move is one small table look-up for every byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Cube(pub [u8; PIECES]);

/// For each move, where it takes each corner place and each edge place.
static PLACE_MAPS: LazyLock<[[[u8; 32]; 2]; 18]> = LazyLock::new(|| {
    Move::ALL.map(|turn| {
        let map = geometry::layer_turn(turn.face(), 0..=0, turn.quarters());
        [0, CORNERS].map(|piece| {
            array::from_fn(|place| {
                geometry::place_of(map[geometry::facelet_at(piece, (place % PLACES) as u8, 0) as usize])
            })
        })
    })
});

/// 3 for a corner and 2 for an edge.
const fn sides(piece: usize) -> u8 {
    if piece < CORNERS { 3 } else { 2 }
}

/// The number of the first piece of the same kind.
const fn first_of_kind(piece: usize) -> usize {
    if piece < CORNERS { 0 } else { CORNERS }
}

impl Cube {
    /// Every piece at home.
    pub const SOLVED: Self = Self([0, 3, 6, 9, 12, 15, 18, 21, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22]);

    /// Where a move takes each corner place, and each edge place. Only the first 24 entries count.
    pub fn place_maps(turn: Move) -> &'static [[u8; 32]; 2] {
        &PLACE_MAPS[turn.index()]
    }

    /// The state that a motion of the facelets leaves a solved cube in.
    pub(super) fn from_facelet_map(map: &FaceletMap) -> Self {
        Self(array::from_fn(|piece| geometry::place_of(map[geometry::slot_facelets(piece)[0] as usize])))
    }

    /// A uniformly random solvable state.
    pub fn random(rng: &mut impl Rng) -> Self {
        let mut slots: [usize; PIECES] = array::from_fn(|piece| piece);
        slots[..CORNERS].shuffle(rng);
        slots[CORNERS..].shuffle(rng);
        let mut cube =
            Self(array::from_fn(|piece| Self::SOLVED.0[slots[piece]] + rng.random_range(0..sides(piece))));
        if cube.is_odd() {
            cube.0.swap(PIECES - 2, PIECES - 1);
        }
        cube.0[0] = cube.0[0] / 3 * 3 + (cube.0[0] + 3 - cube.total_twist()) % 3;
        cube.0[CORNERS] ^= cube.total_flip();
        cube
    }

    /// The slot that a piece is in, numbered like the pieces.
    #[inline]
    pub fn slot(&self, piece: usize) -> usize {
        first_of_kind(piece) + (self.0[piece] / sides(piece)) as usize
    }

    /// A corner's twist (0 to 2) or an edge's flip (0 or 1).
    #[inline]
    pub fn orientation(&self, piece: usize) -> u8 {
        self.0[piece] % sides(piece)
    }

    /// The sum of the twists, modulo 3. It is 0 on a solvable cube.
    pub fn total_twist(&self) -> u8 {
        (0..CORNERS).map(|piece| self.orientation(piece)).sum::<u8>() % 3
    }

    /// The sum of the flips, modulo 2. It is 0 on a solvable cube.
    pub fn total_flip(&self) -> u8 {
        (CORNERS..PIECES).map(|piece| self.orientation(piece)).sum::<u8>() % 2
    }

    /// Whether the pieces are an odd number of swaps from home, as on no solvable 3x3.
    pub fn is_odd(&self) -> bool {
        let slots: [usize; PIECES] = array::from_fn(|piece| self.slot(piece));
        let inversions: usize =
            (0..PIECES).map(|i| slots[..i].iter().filter(|&&slot| slot > slots[i]).count()).sum();
        inversions % 2 == 1
    }

    /// The state after a move.
    #[inline]
    #[must_use]
    pub fn apply(&self, turn: Move) -> Self {
        let maps = Self::place_maps(turn);
        Self(array::from_fn(|piece| maps[usize::from(piece >= CORNERS)][self.0[piece] as usize % 32]))
    }

    /// The state after a sequence of moves.
    #[must_use]
    pub fn apply_all(&self, moves: &[Move]) -> Self {
        moves.iter().fold(*self, |cube, &turn| cube.apply(turn))
    }

    /// The state after the moves that make `self` and then those that make `next`.
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        Self(array::from_fn(|piece| {
            let (place, sides) = (next.0[self.slot(piece)], sides(piece));
            place / sides * sides + (place + self.orientation(piece)) % sides
        }))
    }

    /// The state that the solution of `self` leaves a solved cube in.
    #[inline]
    #[must_use]
    pub fn inverse(&self) -> Self {
        let mut inverse = Self::SOLVED;
        // With a loop for each kind of piece, the divisors are constants.
        for (corner, place) in (0..).zip(&self.0[..CORNERS]) {
            inverse.0[usize::from(place / 3)] = 3 * corner + [0, 2, 1][usize::from(place % 3)];
        }
        for (edge, place) in (0..).zip(&self.0[CORNERS..]) {
            inverse.0[CORNERS + usize::from(place / 2)] = 2 * edge + place % 2;
        }
        inverse
    }

    /// The colour of every sticker.
    pub fn facelets(&self) -> Facelets {
        let mut facelets = Facelets::SOLVED;
        for piece in 0..PIECES {
            for (sticker, home) in geometry::slot_facelets(piece).iter().enumerate() {
                facelets.0[geometry::facelet_at(piece, self.0[piece], sticker) as usize] = home / 9;
            }
        }
        facelets
    }

    /// A well-mixed hash that is the same on every machine.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        let word = |at: usize| u64::from_le_bytes(self.0[at..at + 8].try_into().expect("eight bytes"));
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        let first = fold(word(0) ^ 0xa3b1_9535_c4f1_e7d9, word(8) ^ 0xe703_7ed1_a0b4_a8db);
        fold(first ^ (word(12) >> 32), 0x9e37_79b9_7f4a_7c15)
    }
}

impl fmt::Debug for Cube {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Cube({})", self.facelets())
    }
}
