//! The symmetries that a network is built to keep, by what they do to its inputs and outputs.

use std::collections::HashMap;

use super::{Outputs, WalksSpec};
use crate::{
    cube::{Cube, Face, PIECES, PLACES, Rules, Symmetry},
    encode::{LINK_ONES, ones},
    model::net::Group,
    support::random,
};

/// The sizes of the groups on offer.
pub(super) const GROUP_SIZES: [usize; 5] = [1, 8, 16, 24, 48];
/// Random cubes enough to tell any two inputs apart: each is 1 on a 24th of them.
const PROBES: usize = 640;

/// The group of this size, less any symmetries that lead out of the puzzle's moves.
fn symmetries(rules: Rules, size: usize) -> Vec<Symmetry> {
    let keeps_axis = |symmetry: Symmetry, face: Face| symmetry.face(face).axis() == face.axis();
    let in_group = |&symmetry: &Symmetry| match size {
        1 => symmetry.index() == 0,
        8 => keeps_axis(symmetry, Face::U) && keeps_axis(symmetry, Face::R),
        16 => keeps_axis(symmetry, Face::U),
        24 => !symmetry.mirrors(),
        _ => true,
    };
    let keeps_moves =
        |symmetry: &Symmetry| rules.moves().iter().all(|&turn| rules.moves().contains(&symmetry.turn(turn)));
    Symmetry::all().filter(in_group).filter(keeps_moves).collect()
}

/// Each symmetry, and whether the cube is inverted first. That swaps the ends of a solution.
pub(super) fn views(rules: Rules, spec: &WalksSpec) -> Vec<(Symmetry, bool)> {
    let symmetries = symmetries(rules, spec.symmetries);
    (0..spec.outputs.ends())
        .flat_map(|end| symmetries.iter().map(move |&symmetry| (symmetry, end == 1)))
        .collect()
}

pub(super) fn group(rules: Rules, spec: &WalksSpec) -> Group {
    let (moves, width) = (rules.moves(), spec.encoder.width(rules.puzzle));
    let mut rng = random::stream(0, "net symmetries", 0);
    let probes: Vec<Cube> = (0..PROBES).map(|_| rules.puzzle.random(&mut rng)).collect();
    // An input's image is the one that is 1 on the images of the same cubes.
    let signatures = |view: &dyn Fn(&Cube) -> Cube| {
        // An `own` input can mean the same as a `partner` one, and must not be taken for it.
        let is_own =
            |input: usize| (input / PLACES).checked_sub(PIECES).is_some_and(|block| block / 24 % 2 == 0);
        let mut signatures: Vec<_> = (0..width).map(|input| (is_own(input), 0u64)).collect();
        for probe in &probes {
            for &one in &ones::<LINK_ONES>(&view(probe))[..width / PLACES] {
                signatures[usize::from(one)].1 ^= probe.fingerprint();
            }
        }
        signatures
    };
    let own = signatures(&|cube| *cube);
    let inputs = |&(symmetry, inverted): &(Symmetry, bool)| {
        let seen = signatures(&|cube| symmetry.conjugate(&if inverted { cube.inverse() } else { *cube }));
        let images: HashMap<_, _> = seen.into_iter().zip(0..).collect();
        // Some inputs of a 2x2 are never 1.
        own.iter().enumerate().map(|(input, own)| if own.1 == 0 { input } else { images[own] }).collect()
    };
    let outputs = |&(symmetry, inverted): &(Symmetry, bool)| {
        let image = |output: usize| {
            let turn = symmetry.turn(moves[output % moves.len()]);
            let block = (output / moves.len()) ^ usize::from(inverted);
            block * moves.len() + moves.binary_search(&turn).expect("the symmetry keeps the moves")
        };
        match spec.outputs {
            Outputs::Value => vec![0],
            outputs => (0..2 * outputs.ends() * moves.len()).map(image).collect(),
        }
    };
    let views = views(rules, spec);
    Group { inputs: views.iter().map(inputs).collect(), outputs: views.iter().map(outputs).collect() }
}
