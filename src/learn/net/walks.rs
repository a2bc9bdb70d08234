//! Samples from fresh walks, and what a network should learn from each.

use std::ops::Range;

use half::f16;
use rand::RngExt;

use super::{Outputs, WalksSpec, symmetries};
use crate::{
    cube::{Cube, Move, PIECES, PLACES, Puzzle, Rules},
    encode::{LINK_ONES, ones},
    kernel::net::Matrix,
    model::net::{Examples, Group, Inputs, Layer},
    support::random,
};

/// Moves in one unit of a raw output, which thus stays near the range -2..2.
const LENGTH_SCALE: f32 = 4.0;
/// The weight of the cross-entropy beside the squared error in moves.
const POLICY_LOSS: f32 = 4.0;

/// Where a state lies on its walk.
pub struct Position {
    length: u8,
    /// The moves to the states before and after it, as indices into [`Rules::moves`].
    back: u8,
    onward: u8,
    /// The first move of the walk, which is the one that undoes the last on the inverse.
    first: u8,
    /// What to add to the lengths of those two states.
    corrections: [f32; 2],
}

/// The states along non-cancelling walks.
///
/// For [`Outputs::Moves`], a network has two outputs a move. The first estimates the length at the
/// child, and is taught by the two children that the walk knows. The second is the logit that this
/// move undoes the last one. [`Outputs::BothEnds`] has both for the inverse's moves too, after the
/// state's own. The inverse's lengths need no labels, since they share their weights.
pub struct Walks {
    spec: WalksSpec,
    rules: Rules,
    seed: u64,
}

impl Walks {
    /// The stream for these settings.
    pub fn new(spec: &WalksSpec, puzzle: Puzzle, seed: u64) -> Self {
        Self { spec: spec.clone(), rules: Rules::new(puzzle, spec.metric), seed }
    }

    /// The symmetries that the network keeps, by their effect on its inputs and outputs.
    pub fn group(&self) -> Group {
        symmetries::group(self.rules, &self.spec)
    }

    fn middle(&self) -> f32 {
        f32::from(self.spec.depth.min + self.spec.depth.max) / 2.0
    }

    /// Turns trained layers into those of a model, whose outputs are in moves: one, or one a child.
    pub(super) fn finish(&self, trained: &[Layer]) -> Vec<Layer> {
        let moves = self.rules.moves().len();
        let children = self.spec.outputs.ends() * moves;
        let map = match self.spec.outputs {
            Outputs::Value => Matrix::from_fn(1, 1, |_, _| LENGTH_SCALE),
            Outputs::Moves | Outputs::BothEnds => Matrix::from_fn(2 * children, children, |output, child| {
                let own = f32::from(output % children == child);
                let same_end = f32::from(output % children / moves == child / moves);
                if output < children {
                    LENGTH_SCALE * own
                } else {
                    self.spec.policy as f32 * (same_end / moves as f32 - own)
                }
            }),
        };
        let mut layers = trained.to_vec();
        layers[trained.len() - 1] = trained[trained.len() - 1].followed_by(&map, self.middle());
        // Half precision is finer than search needs, and halves the file.
        for weight in layers.iter_mut().flat_map(|layer| layer.weights.cells_mut()) {
            *weight = f16::from_f32(*weight).to_f32();
        }
        layers
    }
}

impl Examples for Walks {
    type Label = Position;

    fn draw(&self, samples: Range<u64>, inputs: &mut Inputs) -> Vec<Position> {
        let mut rng = random::stream(self.seed, "net walks", samples.start);
        let (count, depth) = ((samples.end - samples.start) as usize, self.spec.depth);
        let index = |turn: Move| self.rules.moves().binary_search(&turn).expect("a step of the rules") as u8;
        let blocks = self.spec.encoder.width(self.rules.puzzle) / PLACES;
        let mut positions = Vec::with_capacity(count);
        inputs.sparse.clear();
        // The last walk is cut short, so the first starts late: every length is equally likely.
        let mut shortest = rng.random_range(depth.range());
        while positions.len() < count {
            let (mut cube, mut back, mut first) = (Cube::SOLVED, 0, None);
            for (length, turn) in (0..=depth.max).zip(self.rules.walk(&mut rng)) {
                let first = *first.get_or_insert(index(turn));
                if length >= shortest && positions.len() < count {
                    match blocks {
                        LINK_ONES => inputs.sparse.push(ones::<LINK_ONES>(&cube)),
                        _ => inputs.sparse.push(ones::<PIECES>(&cube).into_iter().take(blocks)),
                    }
                    positions.push(Position {
                        length,
                        back,
                        onward: index(turn),
                        first,
                        corrections: [0.0; 2],
                    });
                }
                (cube, back) = (cube.apply(turn), index(turn.inverse()));
            }
            shortest = depth.min;
        }
        positions
    }

    /// A state's neighbours on its walk are in the same chunk, so looking ahead costs no extra pass.
    fn refine(&self, positions: &mut [Position], outputs: &Matrix) {
        if self.spec.outputs == Outputs::Value {
            return;
        }
        for row in 0..positions.len() {
            let length = positions[row].length;
            let (ends, moves) = (self.spec.outputs.ends(), self.rules.moves().len());
            let least = |lengths: &[f32]| lengths.iter().copied().fold(f32::INFINITY, f32::min);
            let best = outputs.row(row).chunks(moves).take(ends).map(least).sum::<f32>() / ends as f32;
            let own = 1.0 + LENGTH_SCALE * best + self.middle();
            let correction = self.spec.lookahead as f32 * (own - f32::from(length));
            if let Some(after) = positions.get_mut(row + 1).filter(|after| after.length == length + 1) {
                after.corrections[0] = correction;
            }
            if let Some(before) = positions[..row].last_mut().filter(|before| before.length + 1 == length) {
                before.corrections[1] = correction;
            }
            // The state after a walk's last one is not drawn.
            if length == self.spec.depth.max {
                positions[row].corrections[1] = correction;
            }
        }
    }

    fn loss(&self, position: &Position, outputs: &mut [f32]) -> f32 {
        let error = |output: f32, step: f32| {
            LENGTH_SCALE * output + self.middle() - f32::from(position.length) - step
        };
        if self.spec.outputs == Outputs::Value {
            let error = error(outputs[0], 0.0);
            outputs[0] = 2.0 * LENGTH_SCALE * error;
            return error * error;
        }
        let (back, onward) = (position.back as usize, position.onward as usize);
        let (lengths, logits) = outputs.split_at_mut(outputs.len() / 2);
        let errors = [
            error(lengths[back], position.corrections[0] - 1.0),
            error(lengths[onward], position.corrections[1] + 1.0),
        ];
        lengths.fill(0.0);
        lengths[back] += LENGTH_SCALE * errors[0];
        lengths[onward] += LENGTH_SCALE * errors[1];

        let ends = logits.chunks_mut(self.rules.moves().len()).zip([back, position.first.into()]);
        let policy: f32 = ends.map(|(logits, undoing)| cross_entropy(logits, undoing)).sum();
        (errors[0] * errors[0] + errors[1] * errors[1]) / 2.0 + policy
    }
}

/// The weighted loss of logits whose label is `right`. It replaces them by its derivatives.
fn cross_entropy(logits: &mut [f32], right: usize) -> f32 {
    let top = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let margin = top - logits[right];
    logits.iter_mut().for_each(|logit| *logit = (*logit - top).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds *= POLICY_LOSS / total);
    logits[right] -= POLICY_LOSS;
    POLICY_LOSS * (margin + total.ln())
}
