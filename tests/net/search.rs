//! Integer inference, and the ready networks.

use cubelab::{
    cube::{Metric, Puzzle, Rules},
    encode::Encoding,
    kernel::Isa,
    learn::{
        Fitted, Ready,
        net::{Outputs, WalksSpec, fit_on_walks, heuristic, heuristic_on},
    },
    model::{
        Tensors,
        net::{Net, NetSpec},
    },
    solve::{Budget, judge, learned::BeamSpec},
    support::{quantity::Count, random},
};
use safetensors::Dtype;

use crate::{QTM, SMALL, mean_difference, short_walks, small_spec, walk_ends};

/// Holds every path, and every way of batching, to the portable one, and that one to f32.
fn assert_rounds_well(net: &Net, rules: Rules, longest: usize, tolerance: f32) {
    let (cubes, _) = walk_ends(rules, 301, longest);
    let estimates = |isa, batch: usize| {
        let (heuristic, mut all) =
            (heuristic_on(isa, net, rules).unwrap(), vec![0.0; cubes.len() * net.outputs()]);
        for (cubes, estimates) in cubes.chunks(batch).zip(all.chunks_mut(batch * net.outputs())) {
            heuristic.estimate(cubes, estimates).unwrap();
        }
        all
    };
    let portable = estimates(Isa::PORTABLE, 1000);
    for isa in Isa::available() {
        assert!(estimates(isa, 1000) == portable && estimates(isa, 7) == portable, "{isa:?}");
    }
    let encoding = if net.inputs() == 480 { Encoding::Places } else { Encoding::Links };
    let loss = mean_difference(&portable, &net.evaluate(&encoding.encode(rules.puzzle, &cubes)));
    assert!(loss < tolerance, "rounding moved the estimates by {loss}");
}

#[test]
fn odd_shapes_round_alike_on_every_path() {
    for (layers, puzzle, encoder, outputs) in [
        (vec![38], Puzzle::Cube2, Encoding::Links, Outputs::BothEnds),
        (vec![197, 21, 67], Puzzle::Cube3, Encoding::Places, Outputs::Moves),
        (vec![131, 35], Puzzle::Cube3, Encoding::Links, Outputs::Value),
    ] {
        let walks = WalksSpec { symmetries: 1, metric: Metric::Htm, encoder, outputs, ..short_walks(30_000) };
        let net = fit_on_walks(&NetSpec { layers, ..small_spec() }, &walks, puzzle, 1, None).unwrap();
        assert_rounds_well(&net, Rules::new(puzzle, Metric::Htm), 8, 0.08);
    }
}

#[test]
fn weights_of_one_sign_do_not_overflow_the_narrow_sums() {
    let mut tensors = Tensors::default();
    for (index, (inputs, outputs)) in [(480, 96), (96, 40), (40, 12)].into_iter().enumerate() {
        let weights = vec![1.0 / inputs as f32; inputs * outputs];
        tensors.insert(&format!("{index}.weight"), Dtype::F32, &[outputs, inputs], &weights);
        tensors.insert(&format!("{index}.bias"), Dtype::F32, &[outputs], &vec![0.0f32; outputs]);
    }
    assert_rounds_well(&Net::from_tensors(&tensors, 480).unwrap(), QTM, 8, 0.004);
}

#[test]
fn a_network_trained_in_a_moment_solves_short_scrambles() {
    let spec = BeamSpec { width: Some(Count(30)), ..BeamSpec::default() };
    let solver = spec.build(heuristic(&SMALL, QTM).unwrap(), 0).unwrap();
    let (cubes, lengths) = walk_ends(QTM, 30, 6);
    for (attempt, length) in
        judge::attempt_all(&*solver, &cubes, &Budget::default()).unwrap().iter().zip(lengths)
    {
        assert!(QTM.metric.length(attempt.solution().unwrap()) <= length as usize);
    }
}

#[test]
fn a_network_for_other_rules_is_refused() {
    let refusal = heuristic(&SMALL, Rules::new(Puzzle::Cube3, Metric::Htm)).err().unwrap();
    assert!(refusal.to_string().contains("1, 18 or 36 outputs"));
}

#[test]
fn the_ready_networks_round_well_and_solve_random_cubes_without_a_table() {
    for (metric, longest_mean) in [(Metric::Qtm, 24), (Metric::Htm, 22)] {
        let model = Ready::Net.model(metric).unwrap();
        let Fitted::Net(net) = model.fitted() else { panic!("not a network") };
        assert_rounds_well(net, Rules::new(Puzzle::Cube3, metric), 24, 0.12);

        let spec = BeamSpec {
            metric: Some(metric),
            width: Some(Count(1000)),
            end_table: Some(0),
            ..BeamSpec::default()
        };
        let solver = Ready::Net.solver(&spec, Puzzle::Cube3, 0).unwrap();
        let cubes: Vec<_> =
            (0..8).map(|index| Puzzle::Cube3.random(&mut random::stream(1, "cubes", index))).collect();
        let attempts = judge::attempt_all(&*solver, &cubes, &Budget::default()).unwrap();
        let moves: usize = attempts.iter().map(|attempt| metric.length(attempt.solution().unwrap())).sum();
        assert!(moves <= longest_mean * cubes.len(), "{metric}: {moves} moves in all");
    }
}

#[test]
fn a_trap_costs_the_ready_network_only_a_few_narrow_passes() {
    // One in five first passes ends among cycles of joined pairs, which look a move from solved.
    let spec = BeamSpec { nodes: Some(Count(110_000)), ..BeamSpec::default() };
    let solver = Ready::Net.solver(&spec, Puzzle::Cube3, 0).unwrap();
    let mut rng = random::stream(2, "cubes", 0);
    let cubes: Vec<_> = (0..300).map(|_| Puzzle::Cube3.random(&mut rng)).collect();
    let attempts = judge::attempt_all(&*solver, &cubes, &spec.budget()).unwrap();
    assert!(attempts.iter().all(|attempt| attempt.solution().is_some()));
}

#[test]
fn a_pass_of_fixed_width_that_is_trapped_goes_again_from_one_end() {
    let mut rng = random::stream(3, "cubes", 0);
    let cubes: Vec<_> = (0..100).map(|_| Puzzle::Cube3.random(&mut rng)).collect();
    let [both, one] = [true, false].map(|both_ends| {
        let spec = BeamSpec { width: Some(Count(50)), both_ends: Some(both_ends), ..BeamSpec::default() };
        let solver = Ready::Net.solver(&spec, Puzzle::Cube3, 0).unwrap();
        judge::attempt_all(&*solver, &cubes, &spec.budget()).unwrap()
    });
    assert!(both.iter().zip(&one).all(|(both, one)| both.solution().is_some() || one.solution().is_none()));
}
