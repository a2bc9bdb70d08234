//! Thistlethwaite's algorithm: four phases through nested subgroups, each by a shortest way.

mod searching;

use std::{array, sync::OnceLock};

pub(super) use searching::Searching;

use super::{
    steps::{ALL_TURNS, DOMINO_TURNS, HALF_TURNS, ORIENTED_TURNS, Steps},
    tables::{
        coordinate::{self, Coordinate, choice, order},
        descent::Descent,
    },
};
use crate::{
    Result,
    cube::{CORNERS, Cube, Metric, Puzzle, Rules},
    solve::{Budget, Outcome, Solver, Stage},
};

/// A coordinate's key and the bound on it.
type Key = (fn(&Cube) -> usize, usize);

struct Phase {
    goal: &'static str,
    turns: u32,
    /// The phase is over when both have their value on the solved cube.
    keys: [Key; 2],
}

const PHASES: [Phase; 4] = [
    Phase { goal: "orient the edges", turns: ALL_TURNS, keys: [(|_| 0, 1), (coordinate::flip, 2048)] },
    Phase {
        goal: "orient the corners and place one slice",
        turns: ORIENTED_TURNS,
        keys: [(coordinate::slice, 495), (coordinate::twist, 2187)],
    },
    Phase {
        goal: "reach the half-turn group",
        turns: DOMINO_TURNS,
        keys: [(second_slice, 70), (corner_coset, 70 * 16)],
    },
    Phase {
        goal: "solve by half turns",
        turns: HALF_TURNS,
        keys: [(coordinate::corner_order, 40320), (slice_orders, 24 * 24 * 24)],
    },
];

/// The two sets of corners that half turns keep apart. In each, the first corner shares its x, y
/// and z with the other three in turn.
const TETRADS: [[usize; 4]; 2] = [[0, 7, 2, 5], [1, 6, 3, 4]];

/// Which of the U and D slots hold UF, UB, DF and DB.
fn second_slice(cube: &Cube) -> usize {
    choice([1, 3, 5, 7].into_iter().map(|edge| cube.0[CORNERS + edge] / 2))
}

/// Which of 420 cosets of the half-turn group the corners are in.
///
/// Four things pair up in three ways, and a half turn permutes those ways alike in both tetrads.
/// So a coset is the slots of one tetrad, and which pairing of the other goes with each of its own.
fn corner_coset(cube: &Cube) -> usize {
    let slots = TETRADS.map(|tetrad| tetrad.map(|corner| cube.0[corner] / 3));
    let [own, other] =
        slots.map(|slots| slots.map(|slot| slots.iter().filter(|&&below| below < slot).count()));
    let mut partners = [0; 4];
    (1..4).for_each(|corner| partners[own[0] ^ own[corner]] = other[0] ^ other[corner]);
    16 * choice(slots[0].into_iter()) + 4 * partners[1] + partners[2]
}

/// The order of the edges within each of the three slices.
fn slice_orders(cube: &Cube) -> usize {
    let within = |first: usize| order::<4>(array::from_fn(|edge| cube.0[CORNERS + first + 2 * edge] / 4));
    24 * (24 * within(0) + within(1)) + coordinate::slice_order(cube)
}

/// Looks every phase up.
pub(super) struct Thistlethwaite {
    metric: Metric,
    pub tables: &'static [Descent],
}

impl Thistlethwaite {
    pub fn new(metric: Metric) -> Result<Self> {
        // Their coordinates take as long as a thousand solves, and a server makes a solver for each.
        static TABLES: [OnceLock<Vec<Descent>>; 2] = [const { OnceLock::new() }; 2];
        let kept = &TABLES[metric as usize];
        if let Some(tables) = kept.get() {
            return Ok(Self { metric, tables });
        }
        let load = |(number, phase): (u8, &Phase)| {
            let [rows, columns] = phase.keys.map(|(key, keys)| Coordinate::new(key, keys, phase.turns));
            Descent::load(
                &format!("thistlethwaite-{number}"),
                rows,
                columns,
                Steps { turns: phase.turns, metric },
            )
        };
        let tables = (1..).zip(&PHASES).map(load).collect::<Result<_>>()?;
        Ok(Self { metric, tables: kept.get_or_init(|| tables) })
    }
}

impl Solver for Thistlethwaite {
    fn rules(&self) -> Rules {
        Rules::new(Puzzle::Cube3, self.metric)
    }

    fn solve(&self, cube: &Cube, _: &Budget) -> Result<Outcome> {
        let mut cube = *cube;
        let descend = |(phase, table): (&Phase, &Descent)| {
            let moves = table.descend(&cube);
            cube = cube.apply_all(&moves);
            Stage { goal: phase.goal, nodes: moves.len() as u64 + 1, moves }
        };
        Ok(super::in_stages(PHASES.iter().zip(self.tables).map(descend).collect()))
    }
}
