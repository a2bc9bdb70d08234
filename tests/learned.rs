//! The learned searches, on heuristics whose right answers are known.

use std::{
    collections::{HashMap, HashSet},
    process::Command,
    sync::{Arc, Mutex},
};

use cubelab::{
    Result,
    cube::{Cube, Metric, Puzzle, Rules, invert_moves},
    input::read_moves,
    learn::{Ready, ranking_accuracy},
    solve::{
        Heuristic, Scores, Solver,
        judge::{self, Attempt},
        learned::{AstarSpec, BeamSpec},
    },
    support::random::stream,
};
use serde_json::{Value, json};

const QTM: Rules = Rules::new(Puzzle::Cube3, Metric::Qtm);

/// A heuristic from a function of one state.
struct Plain<F>(Rules, Scores, F);

impl<F: Fn(&Cube) -> f32 + Send + Sync> Heuristic for Plain<F> {
    fn rules(&self) -> Rules {
        self.0
    }

    fn scores(&self) -> Scores {
        self.1
    }

    fn estimate(&self, cubes: &[Cube], estimates: &mut [f32]) -> Result<()> {
        let children =
            |cube: &Cube| Vec::from_iter(self.0.moves().iter().map(|&turn| self.0.puzzle.apply(cube, turn)));
        let scored = cubes.iter().flat_map(|cube| match self.1 {
            Scores::State => vec![*cube],
            Scores::Moves => children(cube),
            Scores::BothEnds => [children(cube), children(&cube.inverse())].concat(),
        });
        estimates.iter_mut().zip(scored).for_each(|(estimate, cube)| *estimate = self.2(&cube));
        Ok(())
    }
}

fn distances(rules: Rules, depth: u8) -> HashMap<Cube, u8> {
    let (mut found, mut layer) = (HashMap::from([(Cube::SOLVED, 0)]), vec![Cube::SOLVED]);
    for distance in 1..=depth {
        let children =
            layer.iter().flat_map(|cube| rules.moves().iter().map(|&turn| rules.puzzle.apply(cube, turn)));
        layer = children
            .filter(|&child| !found.contains_key(&child) && found.insert(child, distance).is_none())
            .collect();
    }
    found
}

fn scrambles(rules: Rules, length: usize, count: usize) -> Vec<Cube> {
    let mut rng = stream(5, "scrambles", length as u64);
    (0..count)
        .map(|_| {
            rules.walk(&mut rng).take(length).fold(Cube::SOLVED, |cube, turn| rules.puzzle.apply(&cube, turn))
        })
        .collect()
}

fn beam(settings: Value, heuristic: Arc<dyn Heuristic>, cube: &Cube) -> Result<Attempt> {
    let spec: BeamSpec = serde_json::from_value(settings).unwrap();
    judge::attempt(&*spec.build(heuristic, 1)?, cube, &spec.budget())
}

fn astar(settings: Value, heuristic: Arc<dyn Heuristic>, cube: &Cube) -> Result<Attempt> {
    let spec: AstarSpec = serde_json::from_value(settings).unwrap();
    judge::attempt(&*spec.build(heuristic, 1)?, cube, &spec.budget())
}

fn length(attempt: Result<Attempt>, metric: Metric) -> Option<usize> {
    attempt.unwrap().solution().map(|moves| metric.length(moves))
}

fn blind(rules: Rules) -> Arc<dyn Heuristic> {
    Arc::new(Plain(rules, Scores::State, |_: &Cube| 0.0))
}

fn forest() -> Arc<dyn Heuristic> {
    Ready::Forest.model(Metric::Qtm).unwrap().heuristic().unwrap()
}

#[test]
fn exact_estimates_or_an_exhaustive_width_give_shortest_solutions() {
    for (puzzle, metric, depth) in [
        (Puzzle::Cube3, Metric::Qtm, 5),
        (Puzzle::Cube3, Metric::Htm, 4),
        (Puzzle::Cube2, Metric::Qtm, 7),
        (Puzzle::Cube2, Metric::Htm, 5),
    ] {
        let rules = Rules::new(puzzle, metric);
        let table = Arc::new(distances(rules, depth));
        for cube in (0..=depth).flat_map(|length| scrambles(rules, length.into(), 3)) {
            let shortest = Some(table[&cube].into());
            for scores in [Scores::State, Scores::Moves, Scores::BothEnds] {
                let table = table.clone();
                let exact = Arc::new(Plain(rules, scores, move |cube: &Cube| {
                    table.get(cube).map_or(99.0, |&d| f32::from(d) - 3.0)
                }));
                for both_ends in [false, true] {
                    let narrow = beam(json!({"width": 1, "both_ends": both_ends}), exact.clone(), &cube);
                    assert_eq!(length(narrow, metric), shortest);
                    let single = astar(json!({"batch": 1, "both_ends": both_ends}), exact.clone(), &cube);
                    assert_eq!(length(single, metric), shortest);
                }
            }
            for end_table in [0, 2, depth] {
                assert_eq!(
                    length(
                        beam(json!({"width": 20_000, "end_table": end_table}), blind(rules), &cube),
                        metric
                    ),
                    shortest
                );
                assert_eq!(
                    length(astar(json!({"batch": 50, "end_table": end_table}), blind(rules), &cube), metric),
                    shortest
                );
            }
        }
    }
}

#[test]
fn a_solution_grows_at_whichever_end_the_estimates_lead_to() {
    // No two neighbours commute, so this is the only way to spell the state.
    let scramble = read_moves("R U F' L D B' R").unwrap();
    let part = |first: usize, last: usize| Cube::SOLVED.apply_all(&scramble[first..last]);
    let way = [(1, 7), (2, 7), (2, 6), (3, 6), (3, 5), (4, 5)].map(|(first, last)| part(first, last));
    let estimate = move |cube: &Cube| {
        way.iter().position(|on| on == cube || on.inverse() == *cube).map_or(1.0, |step| -(step as f32))
    };
    let (cube, expected) = (part(0, 7), invert_moves(&scramble));
    for scores in [Scores::State, Scores::Moves, Scores::BothEnds] {
        let heuristic = Arc::new(Plain(QTM, scores, estimate));
        let narrow = |both_ends| json!({"width": 1, "max_length": 7, "both_ends": both_ends});
        assert_eq!(beam(narrow(true), heuristic.clone(), &cube).unwrap().solution(), Some(&expected[..]));
        assert_eq!(beam(narrow(false), heuristic.clone(), &cube).unwrap().solution(), None);
        let single = json!({"batch": 1, "nodes": 200, "both_ends": true});
        assert_eq!(astar(single, heuristic, &cube).unwrap().solution(), Some(&expected[..]));
    }
}

#[test]
fn a_layer_holds_exactly_its_width_of_distinct_states() {
    struct Spy(Mutex<Vec<Vec<Cube>>>);
    impl Heuristic for Spy {
        fn rules(&self) -> Rules {
            QTM
        }
        fn scores(&self) -> Scores {
            Scores::Moves
        }
        fn estimate(&self, cubes: &[Cube], _: &mut [f32]) -> Result<()> {
            self.0.lock().unwrap().push(cubes.to_vec());
            Ok(())
        }
    }
    let spy = Arc::new(Spy(Mutex::default()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let attempt =
        pool.install(|| beam(json!({"width": 700, "max_length": 7}), spy.clone(), &scrambles(QTM, 30, 1)[0]));
    assert_eq!(length(attempt, Metric::Qtm), None);
    let layers = spy.0.lock().unwrap();
    assert_eq!(Vec::from_iter(layers.iter().map(Vec::len)), [1, 12, 114, 700, 700, 700]);
    assert!(layers.iter().all(|layer| HashSet::<&Cube>::from_iter(layer).len() == layer.len()));
}

#[test]
fn tiers_widen_and_restarts_change_the_search() {
    let cube = scrambles(QTM, 4, 1)[0];
    let narrow = json!({"width": 2, "max_moves": 4});
    assert_eq!(length(beam(json!({"tiers": [narrow]}), blind(QTM), &cube), Metric::Qtm), None);
    assert_eq!(
        length(beam(json!({"tiers": [narrow, {"width": 2000}]}), blind(QTM), &cube), Metric::Qtm),
        Some(4)
    );

    let solved = |tier: Value| {
        let cubes = scrambles(QTM, 14, 20);
        cubes
            .iter()
            .filter(|cube| beam(json!({"tiers": [tier]}), forest(), cube).unwrap().solution().is_some())
            .count()
    };
    let guided = solved(json!({"width": 500, "max_moves": 16, "patience": 0}));
    let restarted = solved(json!({"width": 500, "max_moves": 16, "restart_chance": 1}));
    assert!(guided > restarted, "{guided} against {restarted}");
}

#[test]
fn node_budgets_hold_and_give_the_same_answers_on_any_thread_count() {
    let mut lengths = Vec::new();
    for nodes in [60_000u64, 1_500_000] {
        let spec: BeamSpec = serde_json::from_value(json!({"nodes": nodes, "end_table": 5})).unwrap();
        let solver: Box<dyn Solver> = spec.build(forest(), 1).unwrap();
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let attempt = |cube| pool.install(|| judge::attempt(&*solver, cube, &spec.budget()).unwrap());
            Vec::from_iter(
                scrambles(QTM, 60, 6).iter().map(attempt).map(|attempt| (attempt.solutions, attempt.nodes)),
            )
        });
        assert_eq!(one, three);
        assert!(one.iter().all(|(_, spent)| *spent <= nodes));
        lengths.push(
            one.iter()
                .map(|(solutions, _)| solutions.first().map_or(99, |moves| Metric::Qtm.length(moves)))
                .sum::<usize>(),
        );
    }
    assert!(lengths[1] < lengths[0] && lengths[1] <= 6 * 26, "{lengths:?}");
}

#[test]
fn the_weight_of_astar_trades_length_for_nodes() {
    let totals = [1.0, 5.0].map(|weight| {
        let settings = json!({"weight": weight, "batch": 100, "end_table": 4});
        let attempts = Vec::from_iter(
            scrambles(QTM, 13, 10).iter().map(|cube| astar(settings.clone(), forest(), cube).unwrap()),
        );
        attempts.iter().map(|attempt| attempt.nodes).collect::<Vec<_>>()
    });
    assert_ne!(totals[0], totals[1]);
}

#[test]
fn a_cancelled_search_stops_and_bad_requests_are_refused() {
    let cube = scrambles(QTM, 30, 1)[0];
    let spec: BeamSpec = serde_json::from_value(json!({"time": "1h"})).unwrap();
    let budget = spec.budget();
    let control = budget.control.clone();
    let cancelling = Plain(QTM, Scores::State, move |_: &Cube| {
        control.cancel();
        0.0
    });
    assert_eq!(
        judge::attempt(&*spec.build(Arc::new(cancelling), 1).unwrap(), &cube, &budget).unwrap().nodes,
        12
    );

    let refusal = |settings, heuristic| beam(settings, heuristic, &cube).unwrap_err().to_string();
    assert!(refusal(json!({"width": 0}), blind(QTM)).contains("`width` must be"));
    assert!(refusal(json!({"end_table": 9}), blind(QTM)).contains("the limit for the 3x3 in qtm is 8"));
    assert!(
        refusal(json!({}), Arc::new(Plain(QTM, Scores::State, |_: &Cube| f32::NAN))).contains("not a number")
    );
    assert!(
        refusal(json!({"metric": "htm"}), Arc::new(Plain(QTM, Scores::Moves, |_: &Cube| 0.0)))
            .contains("cannot search in htm")
    );
}

#[test]
fn ranking_is_chance_for_a_blind_model_and_perfect_for_an_exact_one() {
    let states = Vec::from_iter(QTM.moves().iter().map(|&turn| (Cube::SOLVED.apply(turn), turn)));
    assert!((ranking_accuracy(&*blind(QTM), &states).unwrap() - 1.0 / 12.0).abs() < 1e-9);
    let exact = Plain(QTM, Scores::Moves, |cube: &Cube| f32::from(*cube != Cube::SOLVED));
    assert_eq!(ranking_accuracy(&exact, &states).unwrap(), 1.0);
}

/// The portable path is each kernel's plain twin, so the whole pipeline must not change with it.
#[test]
fn every_instruction_set_fits_predicts_and_searches_alike() {
    let folder = tempfile::tempdir().unwrap();
    let run = |isa: &str, line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cubelab"));
        let output = command
            .args(line.split(' '))
            .current_dir(folder.path())
            .env("CUBELAB_ISA", isa)
            .env("CUBELAB_CACHE", folder.path())
            .output()
            .unwrap();
        assert!(
            output.status.code() < Some(2) && output.status.code().is_some(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    };
    run("portable", "generate --samples 20000 --out data.npz");
    for options in [
        "--encoder one-hot",
        "--encoder manhattan",
        "--encoder pairs --model boosted",
        "--encoder odds --model boosted",
    ] {
        let results = cubelab::kernel::Isa::available().into_iter().map(|isa| {
            run(isa.name(), &format!("train data.npz {options} --trees 5 --out model"));
            run(isa.name(), "predict model data.npz --out predictions.npy");
            let answer: Value = serde_json::from_slice(&run(
                isa.name(),
                "solve RUF'LD2B'RUL --model model --nodes 1e5 --json",
            ))
            .unwrap();
            let read = |name| std::fs::read(folder.path().join(name)).unwrap();
            (read("model"), read("predictions.npy"), answer["solution"].clone(), answer["nodes"].clone())
        });
        let results: Vec<_> = results.collect();
        assert!(results.iter().all(|result| *result == results[0]), "{options}");
    }
}
