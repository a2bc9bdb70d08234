//! Training on rows and on walks: what is learned, and that it can be repeated and resumed.

use cubelab::{
    Error, Result,
    cube::{Metric, Puzzle, Rules, Symmetry},
    encode::{Cells, Encoding, Features},
    kernel::{Isa, net::Arithmetic},
    learn::net::{Outputs, Walks, WalksSpec, fit_on_walks},
    model::{
        Model,
        net::{Net, NetSpec, Trainer},
    },
};

use crate::{QTM, SMALL, mean_difference, short_walks, small_spec, walk_ends};

fn refusal(result: Result<Net>) -> String {
    match result {
        Err(Error::Input(message)) => message,
        other => panic!("not refused: {:?}", other.err()),
    }
}

#[test]
fn stored_rows_of_every_kind_beat_the_mean() {
    let (cubes, lengths) = walk_ends(QTM, 6000, 6);
    let spec = NetSpec { layers: vec![64, 32], ..NetSpec::default() };
    for encoding in [Encoding::OneHot, Encoding::Manhattan] {
        let rows = encoding.encode(Puzzle::Cube3, &cubes);
        let net = Net::fit(&spec, &rows.slice(0..5000), &lengths[..5000], 1).unwrap();
        // The mean would be off by 1.5.
        let error = mean_difference(&net.evaluate(&rows.slice(5000..6000)), &lengths[5000..]);
        assert!(error < 0.75, "{encoding}: {error}");
    }
}

#[test]
fn a_small_table_in_awkward_units_is_learned() {
    let cells: Vec<f32> =
        (0..200).flat_map(|row| [5000.0 + row as f32, 7.0, (row % 7) as f32 * 1e-6]).collect();
    let targets: Vec<f32> =
        cells.chunks(3).map(|row| 1e4 * (row[0] - 5100.0).abs() + 1e11 * row[2]).collect();
    let rows = Features::new(3, Cells::Reals(cells.into()));
    let net = Net::fit(&small_spec(), &rows, &targets, 1).unwrap();
    // The targets span 1.6 million.
    assert!(mean_difference(&net.evaluate(&rows), &targets) < 2e4);
}

#[test]
fn a_value_network_learns_the_pocket_cube() {
    let walks = WalksSpec { outputs: Outputs::Value, metric: Metric::Htm, ..short_walks(100_000) };
    let net = fit_on_walks(&small_spec(), &walks, Puzzle::Cube2, 1, None).unwrap();
    let (cubes, lengths) = walk_ends(Rules::new(Puzzle::Cube2, Metric::Htm), 800, 8);
    // The mean would be off by 2.
    let error = mean_difference(&net.evaluate(&Encoding::Places.encode(Puzzle::Cube2, &cubes)), &lengths);
    assert!(error < 1.3, "{error}");
    let losses = net.losses();
    assert!(losses[losses.len() - 1].0 >= 100_000 && losses[losses.len() - 1].1 < losses[0].1 / 2.0);
}

#[test]
fn tied_weights_score_every_view_alike() {
    let walks = WalksSpec { symmetries: 48, ..short_walks(20_000) };
    let spec = NetSpec { layers: vec![192, 96], ..small_spec() };
    let net = fit_on_walks(&spec, &walks, Puzzle::Cube3, 1, None).unwrap();
    let scores = |cube| net.evaluate(&Encoding::Links.encode(Puzzle::Cube3, &[cube]));
    let (cube, moves) = (walk_ends(QTM, 5, 5).0[4], QTM.moves());
    let own = scores(cube);
    assert!(own.iter().any(|score| (score - own[0]).abs() > 0.1));
    for symmetry in Symmetry::all() {
        let [seen, inverted] = [cube, cube.inverse()].map(|cube| scores(symmetry.conjugate(&cube)));
        for (child, own) in own.iter().enumerate() {
            let (end, turn) = (child / 12, moves.binary_search(&symmetry.turn(moves[child % 12])).unwrap());
            assert!((seen[12 * end + turn] - own).abs() < 0.01);
            assert!((inverted[12 * (1 - end) + turn] - own).abs() < 0.01);
        }
    }
}

#[test]
fn a_step_of_tied_weights_is_nearly_orthogonal_as_a_whole() {
    let walks = Walks::new(&short_walks(1), Puzzle::Cube3, 1);
    let spec = NetSpec { layers: vec![32, 96, 16], batch: 2048, learning_rate: 0.1, ..small_spec() };
    let arithmetic = Arithmetic::single(Isa::current());
    let mut trainer = Trainer::new(&spec, &walks.group(), true, 1 << 30, 1, arithmetic).unwrap();
    let before = trainer.layers().to_vec();
    trainer.step(&walks).unwrap();
    // The first step has a hundredth of the rate, and the first layer four times the others'.
    for (layer, rate, rank) in [(0, 0.004, 32.0), (1, 0.001, 32.0), (2, 0.001, 16.0)] {
        let pairs = before[layer].weights.values().zip(trainer.layers()[layer].weights.values());
        let squares: f32 = pairs.map(|(old, new)| ((old - new) / rate - 0.01 * old).powi(2)).sum();
        // Muon leaves each singular value between about 0.7 and 1.2.
        assert!((0.45..1.45).contains(&(squares / rank)), "layer {layer}: {}", squares / rank);
    }
}

#[test]
fn the_seed_decides_the_weights_and_the_thread_count_does_not() {
    let spec = NetSpec { batch: 3000, ..small_spec() };
    let fit = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fit_on_walks(&spec, &short_walks(20_000), Puzzle::Cube3, seed, None))
            .unwrap()
            .tensors()
    };
    assert!(fit(1, 1) == fit(3, 1));
    assert!(fit(1, 1) != fit(1, 2));
}

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let fit = |spec: &NetSpec, samples, seed| {
        fit_on_walks(spec, &short_walks(samples), Puzzle::Cube3, seed, Some(&path))
    };
    // With no cool-down, this is the start of any longer run.
    fit(&NetSpec { cool_down: 0.0, ..small_spec() }, 10_000, 1).unwrap();
    assert!(refusal(fit(&small_spec(), 100_000, 2)).contains("its `seed` is 1, not 2"));
    assert!(refusal(fit(&small_spec(), 5_000, 1)).contains("another schedule"));
    let resumed = fit(&small_spec(), 100_000, 1).unwrap();
    assert!(resumed.tensors() == SMALL.tensors());
    assert_eq!(resumed.losses(), SMALL.losses());
    // That run cooled down, so it is the start of no other.
    assert!(refusal(fit(&small_spec(), 200_000, 1)).contains("another schedule"));

    let whole = std::fs::read(&path).unwrap();
    let mut changed = whole.clone();
    changed[whole.len() / 2] ^= 1;
    for damaged in [&changed, &whole[..whole.len() / 2]] {
        std::fs::write(&path, damaged).unwrap();
        assert!(fit(&small_spec(), 100_000, 1).unwrap().tensors() == SMALL.tensors());
        assert!(std::fs::read(&path).unwrap() == whole);
    }
}

#[test]
fn divergence_stops_with_advice() {
    let spec = NetSpec { learning_rate: 1e4, ..small_spec() };
    let stopped = fit_on_walks(&spec, &short_walks(1 << 40), Puzzle::Cube3, 1, None).err();
    assert!(matches!(stopped, Some(Error::Failed(message)) if message.contains("diverged")));
}

#[test]
fn bad_settings_are_named() {
    let fit = |spec: NetSpec, walks: WalksSpec| refusal(fit_on_walks(&spec, &walks, Puzzle::Cube3, 1, None));
    let walks = || short_walks(1000);
    assert!(fit(NetSpec { layers: vec![], ..small_spec() }, walks()).contains("`layers`"));
    assert!(fit(NetSpec { layers: vec![100], ..small_spec() }, walks()).contains("multiple of"));
    assert!(fit(NetSpec { batch: 0, ..small_spec() }, walks()).contains("`batch`"));
    assert!(fit(NetSpec { learning_rate: f64::NAN, ..small_spec() }, walks()).contains("`learning_rate`"));
    assert!(fit(small_spec(), short_walks(0)).contains("`samples`"));
    assert!(fit(small_spec(), WalksSpec { symmetries: 5, ..walks() }).contains("`symmetries`"));
    assert!(fit(small_spec(), WalksSpec { encoder: Encoding::Odds, ..walks() }).contains("`encoder`"));
    assert!(fit(small_spec(), WalksSpec { lookahead: 2.0, ..walks() }).contains("`lookahead`"));
    assert!(fit(small_spec(), WalksSpec { depth: "0..5".parse().unwrap(), ..walks() }).contains("`depth`"));
}
