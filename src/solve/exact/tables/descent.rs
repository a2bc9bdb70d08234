//! Tables that are exact, so that solving is a walk downhill with no search.

use super::{
    VERSION,
    coordinate::{Classes, Coordinate},
    grid::Grid,
    guide::Guide,
};
use crate::{
    Result,
    cube::{Cube, Move},
    solve::{
        cache::{Table, cached},
        exact::steps::Steps,
    },
    support::progress::Task,
};

/// The distance to a goal that two coordinates describe in full.
pub struct Descent {
    rows: Classes,
    columns: Coordinate,
    turns: u32,
    /// For the rows and for the columns: where each of the turns takes each one.
    moves: [Vec<[u16; 18]>; 2],
    guides: Table<Guide>,
}

impl Descent {
    pub fn load(name: &str, rows: Coordinate, columns: Coordinate, steps: Steps) -> Result<Self> {
        let name = format!("{name}-{}", steps.metric);
        let (len, rows) = (rows.len() * columns.len(), Classes::new(rows, 1));
        let guides = cached(&name, VERSION, len, |guides| {
            let task = Task::new(format!("Building {name}"), 2 * len as u64);
            Grid::new(&rows, &columns, steps).fill_guides(guides, &task)
        })?;
        let moves = [&rows.coordinate, &columns].map(|coordinate| {
            let mut moves = vec![[0; 18]; coordinate.len()];
            coordinate.fill_moves(&mut moves, steps.turns);
            moves
        });
        Ok(Self { rows, columns, turns: steps.turns, moves, guides })
    }

    #[inline]
    fn locate(&self, cube: &Cube) -> [usize; 2] {
        [self.rows.coordinate.number(cube), self.columns.number(cube)]
    }

    #[inline]
    fn guide(&self, [row, column]: [usize; 2]) -> Guide {
        self.guides[row * self.columns.len() + column]
    }

    pub fn distance(&self, cube: &Cube) -> u8 {
        self.guide(self.locate(cube)).distance()
    }

    /// A shortest way to the goal.
    pub fn descend(&self, cube: &Cube) -> Vec<Move> {
        let (mut case, mut way) = (self.locate(cube), Vec::with_capacity(16));
        while let Some(turn) = self.guide(case).best() {
            let rank = (self.turns & ((1 << turn.index()) - 1)).count_ones() as usize;
            case = [0, 1].map(|side| self.moves[side][case[side]][rank].into());
            way.push(turn);
        }
        way
    }

    /// Each case, as a cube for its row and one for its column, with its distance.
    pub fn cases(&self) -> impl Iterator<Item = (&Cube, &Cube, u8)> {
        let rows = self.rows.representatives.iter().zip(self.guides.chunks(self.columns.len()));
        rows.flat_map(|(row, guides)| {
            self.columns.cubes.iter().zip(guides).map(move |(column, guide)| (row, column, guide.distance()))
        })
    }

    /// How many cases lie at each distance.
    pub fn histogram(&self) -> Vec<u64> {
        let mut counts = [0; 256];
        self.guides.iter().for_each(|guide| counts[guide.distance() as usize] += 1);
        counts[..counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1)].to_vec()
    }
}
