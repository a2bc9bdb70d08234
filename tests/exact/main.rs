//! The exact solvers, held to published counts and to plain breadth-first search.

mod cache;
mod catalog;
mod commands;
mod optimal;
mod pocket;
mod thistlethwaite;
mod two_phase;

use std::{collections::HashMap, path::PathBuf, sync::LazyLock};

use cubelab::{
    catalog::SolverSpec,
    cube::{Cube, Metric, Puzzle, Rules},
    solve::{
        cache::Cache,
        judge::{self, Attempt},
    },
    support::random,
};

const METRICS: [Metric; 2] = [Metric::Htm, Metric::Qtm];

/// A cache that starts empty on every run, so that the builder is what gets tested.
static CACHE: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("exact-tables");
    Cache::at(&folder).clear().unwrap();
    // SAFETY: only the standard library reads the environment here, and it takes a lock.
    unsafe { std::env::set_var("CUBELAB_CACHE", &folder) };
    folder
});

fn use_test_cache() {
    LazyLock::force(&CACHE);
}

/// The judged attempts of the solver that some JSON describes.
fn solve(puzzle: Puzzle, spec: &str, cubes: &[Cube]) -> Vec<Attempt> {
    use_test_cache();
    let spec: SolverSpec = serde_json::from_str(spec).unwrap();
    judge::attempt_all(&*spec.build(puzzle, None, 0).unwrap(), cubes, &spec.budget()).unwrap()
}

fn length(attempt: &Attempt, metric: Metric) -> usize {
    metric.length(attempt.solution().expect("it is solved"))
}

fn random_cubes(puzzle: Puzzle, count: usize) -> Vec<Cube> {
    let rng = &mut random::stream(1, "exact tests", 0);
    (0..count).map(|_| puzzle.random(rng)).collect()
}

/// `count` cubes, each `depth` random moves from solved.
fn scrambles(metric: Metric, depth: usize, count: usize) -> Vec<Cube> {
    let (rules, rng) =
        (Rules::new(Puzzle::Cube3, metric), &mut random::stream(2, "exact tests", depth as u64));
    (0..count)
        .map(|_| rules.walk(rng).take(depth).fold(Cube::SOLVED, |cube, turn| cube.apply(turn)))
        .collect()
}

fn scrambled(moves: &str) -> Cube {
    cubelab::input::read_cube(moves, Default::default()).unwrap().cube
}

/// True distances up to twice a radius, by meeting in the middle. It shares nothing with the solvers.
struct Ball(HashMap<Cube, usize>);

impl Ball {
    fn new(metric: Metric, radius: usize) -> Self {
        let (mut distances, mut layer) = (HashMap::from([(Cube::SOLVED, 0)]), vec![Cube::SOLVED]);
        let turns = Rules::new(Puzzle::Cube3, metric).moves();
        for distance in 1..=radius {
            let children = layer.iter().flat_map(|cube| turns.iter().map(|&turn| cube.apply(turn)));
            layer = children
                .filter(|&child| {
                    !distances.contains_key(&child) && distances.insert(child, distance).is_none()
                })
                .collect();
        }
        Self(distances)
    }

    fn distance(&self, cube: &Cube) -> usize {
        self.0.iter().filter_map(|(way, out)| Some(out + self.0.get(&cube.then(way))?)).min().unwrap()
    }
}

/// What `work` gives on one thread and on three.
fn on_one_and_three_threads<T: Send>(work: impl Fn() -> T + Sync) -> [T; 2] {
    [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&work))
}
