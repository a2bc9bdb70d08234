//! The backward pass against finite differences of the loss.

use std::ops::Range;

use cubelab::{
    cube::{Metric, Puzzle},
    kernel::{
        Isa,
        net::{Arithmetic, Matrix},
    },
    learn::net::{Outputs, Walks, WalksSpec},
    model::net::{Examples, Group, Inputs, Layer, NetSpec, Trainer},
    support::random,
};
use rand::RngExt;
use safetensors::Dtype;

/// Two shards, the second with a short chunk.
const BATCH: usize = 1301;

/// Rows of five real features.
struct Waves;

impl Examples for Waves {
    type Label = f32;

    fn draw(&self, samples: Range<u64>, inputs: &mut Inputs) -> Vec<f32> {
        let mut rng = random::stream(1, "waves", samples.start);
        inputs.dense = Matrix::from_fn(samples.count(), 5, |_, _| rng.random_range(-1.0..1.0));
        (0..inputs.dense.rows()).map(|row| 1.0 + inputs.dense.row(row).iter().sum::<f32>().sin()).collect()
    }

    fn loss(&self, label: &f32, outputs: &mut [f32]) -> f32 {
        let error = outputs[0] - label;
        outputs[0] = 2.0 * error;
        error * error
    }
}

fn flatten(layers: &[Layer]) -> Vec<Vec<f32>> {
    layers
        .iter()
        .flat_map(|layer| [&layer.weights, &layer.biases])
        .map(|matrix| matrix.values().collect())
        .collect()
}

fn started(examples: &impl Examples, group: &Group, sparse: bool, arithmetic: Arithmetic) -> Trainer {
    let spec = NetSpec { layers: vec![38, 18, 22], batch: BATCH, ..NetSpec::default() };
    let mut trainer = Trainer::new(&spec, group, sparse, 1 << 30, 3, arithmetic).unwrap();
    trainer.step(examples).unwrap();
    trainer
}

/// Nudges each matrix in turn, and compares the change in loss with the one that the gradient predicts.
fn assert_matches_differences(examples: &impl Examples, group: &Group, sparse: bool) {
    for isa in Isa::available() {
        let mut trainer = started(examples, group, sparse, Arithmetic::single(isa));
        let (state, gradients) = (trainer.state(), flatten(trainer.gradients(examples).1));
        let mut rng = random::stream(2, "directions", 0);
        for (index, gradient) in gradients.iter().enumerate() {
            let name = format!("values.{index}");
            let free: Vec<f32> = state.values(&name, Dtype::F32).unwrap();
            let with = |values: &[f32]| {
                let mut changed = state.clone();
                changed.insert(&name, Dtype::F32, &[values.len()], values);
                changed
            };
            // Numbering the free values shows which cells share each one.
            trainer.restore(&with(&Vec::from_iter((0..free.len()).map(|number| number as f32)))).unwrap();
            let mut slopes = vec![0.0; free.len()];
            for (&number, slope) in flatten(trainer.layers())[index].iter().zip(gradient) {
                slopes[number as usize] += slope;
            }
            // Random sizes weigh each entry differently; the signs keep the change well above rounding.
            let direction: Vec<f32> =
                slopes.iter().map(|x| x.signum() * rng.random_range(0.0..0.001)).collect();
            let predicted =
                slopes.iter().zip(&direction).map(|(x, step)| x * step).sum::<f32>() / BATCH as f32;
            let [above, below] = [1.0, -1.0].map(|sign| {
                let values: Vec<f32> =
                    free.iter().zip(&direction).map(|(value, step)| value + sign * step).collect();
                trainer.restore(&with(&values)).unwrap();
                trainer.gradients(examples).0
            });
            let measured = (above - below) / 2.0;
            assert!(
                (measured / predicted - 1.0).abs() < 0.02,
                "{isa:?}, {name}: {measured} against {predicted}"
            );
        }
    }
}

fn walks(outputs: Outputs, puzzle: Puzzle, metric: Metric) -> Walks {
    // A label that looks ahead is held fixed by the gradient, but would move with a nudge.
    let spec = WalksSpec { outputs, metric, symmetries: 1, lookahead: 0.0, ..WalksSpec::default() };
    Walks::new(&spec, puzzle, 1)
}

#[test]
fn on_real_features() {
    assert_matches_differences(&Waves, &Group::trivial(5, 1), false);
}

#[test]
fn on_walks() {
    for walks in [
        walks(Outputs::BothEnds, Puzzle::Cube3, Metric::Qtm),
        walks(Outputs::Moves, Puzzle::Cube2, Metric::Qtm),
        walks(Outputs::Value, Puzzle::Cube2, Metric::Htm),
    ] {
        assert_matches_differences(&walks, &walks.group(), true);
    }
}

#[test]
fn bf16_gradients_are_near_the_f32_ones() {
    let walks = walks(Outputs::Moves, Puzzle::Cube3, Metric::Htm);
    let [fast, plain] = [Arithmetic::fastest(Isa::current()), Arithmetic::single(Isa::PORTABLE)]
        .map(|arithmetic| flatten(started(&walks, &walks.group(), true, arithmetic).gradients(&walks).1));
    for (fast, plain) in fast.iter().zip(&plain) {
        let error: f32 = fast.iter().zip(plain).map(|(a, b)| (a - b).powi(2)).sum();
        assert!(error < 0.01 * plain.iter().map(|x| x * x).sum::<f32>());
    }
}
