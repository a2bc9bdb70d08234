//! A network as the heuristic of a search.

use std::sync::Arc;

use crate::{
    Error, Result,
    cube::{CORNERS, Cube, PIECES, PLACES, Rules},
    encode::{Encoding, LINK_ONES, ones},
    kernel::Isa,
    model::net::{Net, Quantised},
    solve::{Heuristic, Scores},
    support::random,
};

/// The encodings that a network can search with in integers. The first starts with the second.
pub const ENCODINGS: [Encoding; 2] = [Encoding::Links, Encoding::Places];
/// The walks whose states set the scales of the integer network.
const SAMPLE_WALKS: usize = 48;
const SAMPLE_DEPTH: usize = 24;

/// Scores states by the first `SEEN` blocks of their links.
struct Estimator<const SEEN: usize> {
    net: Quantised<SEEN>,
    rules: Rules,
    scores: Scores,
}

/// Rounds a network on one of [`ENCODINGS`] to integers, for search. Its outputs are any of the
/// kinds of [`Scores`].
pub fn heuristic(net: &Net, rules: Rules) -> Result<Arc<dyn Heuristic>> {
    heuristic_on(Isa::current(), net, rules)
}

/// The same on a chosen instruction set. All of them give the same estimates, bit for bit.
pub fn heuristic_on(isa: Isa, net: &Net, rules: Rules) -> Result<Arc<dyn Heuristic>> {
    let Rules { puzzle, metric } = rules;
    if !ENCODINGS.iter().any(|encoding| encoding.width(puzzle) == net.inputs()) {
        return Err(Error::input(format!(
            "neither links nor places gives the {puzzle} {} inputs",
            net.inputs()
        )));
    }
    let kinds = [Scores::State, Scores::Moves, Scores::BothEnds];
    let Some(scores) = kinds.into_iter().find(|scores| scores.count(rules) == net.outputs()) else {
        let [_, moves, both] = kinds.map(|scores| scores.count(rules));
        return Err(Error::input(format!(
            "a network for the {puzzle} in {metric} has 1, {moves} or {both} outputs, not {}",
            net.outputs()
        )));
    };
    Ok(match net.inputs() / PLACES {
        CORNERS => Arc::new(Estimator::<CORNERS>::new(isa, net, rules, scores)),
        PIECES => Arc::new(Estimator::<PIECES>::new(isa, net, rules, scores)),
        _ => Arc::new(Estimator::<LINK_ONES>::new(isa, net, rules, scores)),
    })
}

impl<const SEEN: usize> Estimator<SEEN> {
    fn new(isa: Isa, net: &Net, rules: Rules, scores: Scores) -> Self {
        let (mut samples, mut rng) = (Vec::new(), random::stream(0, "net scales", 0));
        for _ in 0..SAMPLE_WALKS {
            let mut cube = Cube::SOLVED;
            for turn in rules.walk(&mut rng).take(SAMPLE_DEPTH) {
                cube = rules.puzzle.apply(&cube, turn);
                samples.push(ones(&cube));
            }
        }
        Self { net: Quantised::new(net, &samples, isa), rules, scores }
    }
}

impl<const SEEN: usize> Heuristic for Estimator<SEEN> {
    fn rules(&self) -> Rules {
        self.rules
    }

    fn scores(&self) -> Scores {
        self.scores
    }

    fn estimate(&self, cubes: &[Cube], estimates: &mut [f32]) -> Result<()> {
        let rows: Vec<_> = cubes.iter().map(ones).collect();
        self.net.evaluate(&rows, estimates);
        Ok(())
    }
}
