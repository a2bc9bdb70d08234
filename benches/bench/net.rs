//! Training and inference beside PyTorch, and what rounding to integers costs.

use cubelab::{
    cube::{Cube, Metric, Puzzle, Rules},
    encode::Encoding,
    kernel::{Isa, net::Arithmetic},
    learn::{
        Fitted, Ready, Trained,
        net::{Outputs, Walks, WalksSpec, fit_on_walks, heuristic, heuristic_on},
    },
    model::net::{Net, NetSpec, Trainer},
    solve::Heuristic,
    support::{quantity::Count, random},
};
use rayon::prelude::*;

use crate::{
    Bench,
    timing::{median, show_seconds},
};

const PEER: &str = "PyTorch in bf16";
const QTM: Rules = Rules::new(Puzzle::Cube3, Metric::Qtm);

pub fn run(bench: &mut Bench) {
    let spec = |batch| NetSpec { layers: vec![1024, 256, 256], batch, ..NetSpec::default() };
    let walks = WalksSpec {
        encoder: Encoding::Places,
        outputs: Outputs::Moves,
        symmetries: 1,
        samples: Count(50_000),
        ..WalksSpec::default()
    };
    let paths: Vec<Isa> = Isa::available().into_iter().rev().collect();
    let cubes = states(QTM, 32_768);
    let mut peer = serde_json::Value::Null;
    for (batch, paths) in [(16_384, &paths[..1]), (4096, &paths[..])] {
        let (threads, size) = (rayon::current_num_threads().to_string(), batch.to_string());
        peer = bench.python("net.py", &[&threads, &size, &"1024", &"256", &"256"]);
        for &isa in paths {
            let what = format!("Train 480-1024-256-256, a sample in a batch of {batch}, {}", isa.name());
            bench.versus(&what, training(&spec(batch), &walks, isa), PEER, peer["train"].as_f64());
        }
    }
    let net = fit_on_walks(&spec(4096), &walks, Puzzle::Cube3, 1, None).expect("training");
    for &isa in &paths {
        let pass = scoring(&net, &cubes, isa);
        let what = format!("Score a state's moves with it, {} ({:.2}M a second)", isa.name(), 1e-6 / pass);
        bench.versus(&what, pass, PEER, peer["infer"].as_f64());
    }
    let ready = Ready::Net.model(Metric::Qtm).expect("a ready network");
    let spec = serde_json::from_value(ready.about().settings["net"].clone()).expect("its settings");
    for &isa in &paths {
        let sample = show_seconds(training(&spec, &WalksSpec::default(), isa));
        bench.figure(&format!("Train the ready network, a sample, {}", isa.name()), sample);
    }
    for &isa in &paths {
        let pass = show_seconds(scoring(network(&ready), &cubes, isa));
        bench.figure(&format!("Score both ends' moves with it, {}", isa.name()), pass);
    }
    for metric in [Metric::Qtm, Metric::Htm] {
        rounding_loss(bench, Rules::new(Puzzle::Cube3, metric));
    }
}

fn runs(isa: Isa) -> usize {
    if isa == Isa::PORTABLE { 3 } else { 21 }
}

/// Seconds a sample.
fn training(spec: &NetSpec, walks: &WalksSpec, isa: Isa) -> f64 {
    let examples = Walks::new(walks, Puzzle::Cube3, 1);
    let trainer = Trainer::new(spec, &examples.group(), true, 1 << 30, 1, Arithmetic::fastest(isa));
    let mut trainer = trainer.expect("a trainer");
    rayon::scope(|_| median(runs(isa), || trainer.step(&examples).expect("a step"))) / spec.batch as f64
}

/// Seconds a state.
fn scoring(net: &Net, cubes: &[Cube], isa: Isa) -> f64 {
    let heuristic = heuristic_on(isa, net, QTM).expect("a heuristic");
    rayon::scope(|_| median(runs(isa), || estimates(&*heuristic, cubes))) / cubes.len() as f64
}

fn network(model: &Trained) -> &Net {
    let Fitted::Net(net) = model.fitted() else { unreachable!("it is a network") };
    net
}

fn rounding_loss(bench: &mut Bench, rules: Rules) {
    let model = Ready::Net.model(rules.metric).expect("a ready network");
    let (net, cubes) = (network(&model), states(rules, 16_384));
    let reals = net.evaluate(&Encoding::Links.encode(rules.puzzle, &cubes));
    let integers = estimates(&*heuristic(net, rules).expect("a heuristic"), &cubes);
    let error = reals.iter().zip(&integers).map(|(a, b)| (a - b).abs()).sum::<f32>() / reals.len() as f32;
    let best = |scores: &[f32]| (0..scores.len()).min_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let pairs = reals.chunks(net.outputs()).zip(integers.chunks(net.outputs()));
    let agreed = 100.0 * pairs.filter(|(a, b)| best(a) == best(b)).count() as f64 / cubes.len() as f64;
    bench.figure(
        &format!("Ready {} network, integers against f32", rules.metric),
        format!("{error:.3} moves apart; the same best move for {agreed:.1}%"),
    );
}

/// The ends of walks of 1 to 24 steps.
fn states(rules: Rules, count: usize) -> Vec<Cube> {
    let mut rng = random::stream(1, "bench walks", 0);
    (0..count)
        .map(|index| {
            rules.walk(&mut rng).take(1 + index % 24).fold(Cube::SOLVED, |cube, turn| cube.apply(turn))
        })
        .collect()
}

fn estimates(heuristic: &dyn Heuristic, cubes: &[Cube]) -> Vec<f32> {
    let (batch, moves) = (heuristic.batch_size(), heuristic.scores().count(heuristic.rules()));
    let mut estimates = vec![0.0; cubes.len() * moves];
    (cubes.par_chunks(batch).zip(estimates.par_chunks_mut(batch * moves)))
        .try_for_each(|(cubes, estimates)| heuristic.estimate(cubes, estimates))
        .expect("estimates");
    estimates
}
