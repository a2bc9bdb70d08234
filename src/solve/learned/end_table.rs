//! A hash set of all states within a few moves of solved, with their distances.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use super::step::Stepper;
use crate::{
    Error, Result,
    cube::{Cube, Move, Rules, Tail},
    kernel::memory::prefetch,
    solve::cache::{Cache, Table},
    support::bits::set_bits,
};

const VERSION: u32 = 1;
/// A slot holds a tag from the state's fingerprint above its distance plus one. 0 is empty.
const DISTANCE_BITS: u32 = 4;
const MAX_DEPTH: u8 = 11;
/// Enough for 8 quarter turns or 7 face turns on the 3x3.
const MAX_SEQUENCES: u64 = 130_000_000;

/// The size of the ready solvers' tables: 64 MB.
const KEPT_SLOTS: usize = 1 << 24;
/// A smaller table is built in a few milliseconds, and not worth a file.
const CACHED_SLOTS: usize = 1 << 21;

pub struct EndTable {
    stepper: Stepper,
    depth: u8,
    slots: Table<u32>,
}

impl EndTable {
    pub fn check_depth(depth: u8) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(Error::input(format!("an end table of depth {depth} is too large; try 7")));
        }
        Ok(())
    }

    /// The table of this depth, which all solvers in the process share. A server makes a solver for
    /// each request, so tables outlive their users; only large idle ones are dropped.
    pub fn shared(rules: Rules, depth: u8) -> Result<Arc<Self>> {
        type Tables = HashMap<(Rules, u8), Arc<EndTable>>;
        static TABLES: LazyLock<Mutex<Tables>> = LazyLock::new(Mutex::default);
        let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = tables.get(&(rules, depth)) {
            return Ok(table.clone());
        }
        tables.retain(|_, table| table.slots.len() <= KEPT_SLOTS || Arc::strong_count(table) > 1);
        let table = Arc::new(Self::load(rules, depth)?);
        tables.insert((rules, depth), table.clone());
        Ok(table)
    }

    fn load(rules: Rules, depth: u8) -> Result<Self> {
        let sequences = sequences_within(rules, depth);
        if sequences > MAX_SEQUENCES {
            let deepest =
                (0..depth).rfind(|&less| sequences_within(rules, less) <= MAX_SEQUENCES).unwrap_or(0);
            return Err(Error::input(format!(
                "an end table of depth {depth} is too large; the limit for the {} in {} is {deepest}",
                rules.puzzle, rules.metric
            )));
        }
        let (stepper, capacity) = (Stepper::new(rules), (sequences as usize * 3 / 2 + 1).next_power_of_two());
        let cache = if capacity < CACHED_SLOTS { Cache::NOWHERE } else { Cache::of_user() };
        let name = format!("end-{}-{}-{depth}", rules.puzzle, rules.metric);
        let slots = cache.load(&name, VERSION, capacity, |slots| {
            let mut builder = Builder { stepper: &stepper, slots, distance: 0, pending: Vec::new() };
            // Deepening needs no frontier in memory, and a state is first met at its true distance.
            for distance in 0..=depth {
                builder.distance = distance;
                builder.visit(&Cube::SOLVED, Tail::START, distance);
                builder.insert_pending();
            }
            Ok(())
        })?;
        Ok(Self { stepper, depth, slots })
    }

    /// The greatest distance in the table.
    pub fn depth(&self) -> u8 {
        self.depth
    }

    #[inline(always)]
    pub fn prefetch(&self, fingerprint: u64) {
        prefetch(&self.slots, fingerprint as usize & (self.slots.len() - 1));
    }

    #[inline]
    fn distance(&self, fingerprint: u64) -> Option<u32> {
        (self.slots[find(&self.slots, fingerprint)] % (1 << DISTANCE_BITS)).checked_sub(1)
    }

    /// A shortest solution, if the state is in the table. Tags can collide, so the way home is
    /// walked and not taken on trust.
    #[inline]
    pub fn finish(&self, cube: &Cube, fingerprint: u64) -> Option<Vec<Move>> {
        self.descend(*cube, self.distance(fingerprint)?)
    }

    #[cold]
    fn descend(&self, mut cube: Cube, distance: u32) -> Option<Vec<Move>> {
        let mut moves = Vec::new();
        for left in (0..distance).rev() {
            let mut children =
                self.stepper.rules.moves().iter().map(|&turn| (turn, self.stepper.step(&cube, turn)));
            let (turn, child) =
                children.find(|(_, child)| self.distance(child.fingerprint()) == Some(left))?;
            moves.push(turn);
            cube = child;
        }
        (cube == Cube::SOLVED).then_some(moves)
    }
}

/// Adds the states at one distance.
struct Builder<'a> {
    stepper: &'a Stepper,
    slots: &'a mut [u32],
    distance: u8,
    /// Fingerprints whose slots are on their way from memory.
    pending: Vec<u64>,
}

impl Builder<'_> {
    fn visit(&mut self, cube: &Cube, tail: Tail, left: u8) {
        let moves = set_bits(self.stepper.rules.canonical(tail)).map(|index| Move::ALL[index]);
        match left {
            0 => self.pending.push(cube.fingerprint()),
            1 => self.stepper.isa.run(
                #[inline(always)]
                || {
                    for turn in moves {
                        let fingerprint = self.stepper.step(cube, turn).fingerprint();
                        prefetch(self.slots, fingerprint as usize & (self.slots.len() - 1));
                        self.pending.push(fingerprint);
                    }
                },
            ),
            _ => {
                moves.for_each(|turn| self.visit(&self.stepper.step(cube, turn), tail.after(turn), left - 1))
            }
        }
        if self.pending.len() >= 256 {
            self.insert_pending();
        }
    }

    fn insert_pending(&mut self) {
        for fingerprint in self.pending.drain(..) {
            let slot = find(self.slots, fingerprint);
            if self.slots[slot] == 0 {
                self.slots[slot] = tag(fingerprint) << DISTANCE_BITS | u32::from(self.distance + 1);
            }
        }
    }
}

fn tag(fingerprint: u64) -> u32 {
    (fingerprint >> (32 + DISTANCE_BITS)) as u32
}

/// The slot that holds this fingerprint, or the empty one where it belongs.
#[inline(always)]
fn find(slots: &[u32], fingerprint: u64) -> usize {
    let mask = slots.len() - 1;
    let mut slot = fingerprint as usize & mask;
    while slots[slot] != 0 && slots[slot] >> DISTANCE_BITS != tag(fingerprint) {
        slot = (slot + 1) & mask;
    }
    slot
}

/// The number of canonical sequences up to a length: a close upper bound on the states.
fn sequences_within(rules: Rules, depth: u8) -> u64 {
    let mut by_tail = [0u64; Tail::COUNT];
    by_tail[Tail::START.index()] = 1;
    let mut total = 1;
    for _ in 0..depth {
        let before = std::mem::replace(&mut by_tail, [0; Tail::COUNT]);
        for (tail, count) in
            before.into_iter().enumerate().map(|(index, count)| (Tail::from_index(index), count))
        {
            set_bits(rules.canonical(tail))
                .for_each(|index| by_tail[tail.after(Move::ALL[index]).index()] += count);
        }
        total += by_tail.iter().sum::<u64>();
    }
    total
}
