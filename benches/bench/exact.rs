//! The exact solvers on one thread, beside the min2phase crate, with tables built from nothing.

use std::{path::Path, process::Command};

use cubelab::{
    catalog::SolverSpec,
    cube::{Cube, Metric, Puzzle, Rules},
    input::read_cube,
    solve::{Budget, cache::Cache, judge},
    support::random,
};

use crate::timing::{Bench, median, show_seconds, timed};

const OPTICUBE_EXAMPLE: &str = "R F' R' F' R2 F2 R2 U' F'";

pub fn run(bench: &mut Bench) {
    let (cache, before) = (bench.path("tables"), std::env::var_os("CUBELAB_CACHE"));
    // SAFETY: groups run one at a time, so no other thread is reading the environment.
    unsafe { std::env::set_var("CUBELAB_CACHE", &cache) };
    builds(bench, &cache);
    two_phase(bench);
    others(bench);
    // SAFETY: as above. An empty value means the usual folder.
    unsafe { std::env::set_var("CUBELAB_CACHE", before.unwrap_or_default()) };
}

fn builds(bench: &mut Bench, cache: &Path) {
    let cubelab = |arguments: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_cubelab")).args(arguments).output();
        assert!(output.expect("cubelab runs").status.success(), "{arguments:?}");
    };
    let size =
        || Cache::at(cache).list().expect("a readable cache").iter().map(|table| table.bytes).sum::<u64>();
    for (what, option) in [
        ("small tables", "--tables=small"),
        ("large tables", "--tables=large"),
        ("Thistlethwaite's tables", "--solver=thistlethwaite"),
        ("the 2x2's table", "--puzzle=2x2"),
    ] {
        let (before, ((), seconds)) = (size(), timed(|| cubelab(&["tables", "build", option])));
        let megabytes = (size() - before) as f64 / 1e6;
        bench.figure(
            &format!("Build {what}, all threads"),
            format!("{}, {megabytes:.0} MB", show_seconds(seconds)),
        );
    }
    let cube = uniform(Puzzle::Cube3, 1)[0].facelets().to_string();
    bench.figure(
        "`cubelab solve CUBE`, whole process",
        show_seconds(median(21, || cubelab(&["solve", &cube]))),
    );
}

fn two_phase(bench: &mut Bench) {
    let cubes = uniform(Puzzle::Cube3, 2000);
    let facelets: Vec<String> = cubes.iter().map(|cube| cube.facelets().to_string()).collect();
    // Its first call builds its tables.
    min2phase::solve(&facelets[0], 21);
    for limit in [21, 20] {
        let solve = |cube| assert!(!min2phase::solve(cube, limit).starts_with("Error"));
        let theirs = timed(|| facelets.iter().for_each(solve)).1 / cubes.len() as f64;
        for tables in ["small", "large"] {
            let ours = Run::of(
                &format!("two-phase: {{tables: {tables}, max_length: {limit}}}"),
                Puzzle::Cube3,
                &cubes,
            );
            let what = format!("Two-phase, {tables} tables, at most {limit} moves");
            assert_eq!(ours.unsolved, 0, "{what}");
            bench.versus(&what, ours.seconds, "min2phase", Some(theirs));
        }
    }
    for (what, settings, count) in [
        ("default", "", 2000),
        ("default in quarter turns", "metric: qtm", 1000),
        ("small tables, 10 ms", "time: 10ms", 300),
        ("large tables, 10 ms", "time: 10ms, tables: large", 500),
    ] {
        let run = Run::of(&format!("two-phase: {{{settings}}}"), Puzzle::Cube3, &cubes[..count]);
        bench.figure(&format!("Two-phase, {what}"), run);
    }
}

fn others(bench: &mut Bench) {
    let (big, small) = (Puzzle::Cube3, Puzzle::Cube2);
    let example = read_cube(OPTICUBE_EXAMPLE, Default::default()).expect("a scramble").cube;
    for (what, spec, puzzle, cubes) in [
        ("Thistlethwaite", "thistlethwaite: {}", big, uniform(big, 100_000)),
        ("Thistlethwaite without tables", "thistlethwaite: {tables: none}", big, uniform(big, 5)),
        (
            "Optimal, large tables, 16-move scrambles",
            "optimal: {tables: large}",
            big,
            scrambles(Metric::Htm, 16, 10),
        ),
        (
            "Optimal, small tables, 14 quarter turns",
            "optimal: {metric: qtm}",
            big,
            scrambles(Metric::Qtm, 14, 50),
        ),
        ("2x2 optimal", "optimal: {}", small, uniform(small, 1_000_000)),
        ("2x2 two-stage, OptiCube's example", "two-stage: {}", small, vec![example]),
    ] {
        bench.figure(what, Run::of(spec, puzzle, &cubes));
    }
}

/// A solver's means over some cubes. The time includes the judge's replay of each answer.
struct Run {
    seconds: f64,
    length: f64,
    unsolved: usize,
}

impl Run {
    fn of(yaml: &str, puzzle: Puzzle, cubes: &[Cube]) -> Self {
        let spec: SolverSpec = serde_saphyr::from_str(yaml).expect("valid settings");
        let solver = spec.build(puzzle, None, 0).expect("its tables");
        let budget = Budget { single_thread: true, ..spec.budget() };
        let length = |cube| {
            let attempt = judge::attempt(&*solver, cube, &budget).expect("a sound answer");
            attempt.solution().map(|moves| solver.rules().metric.length(moves))
        };
        let (lengths, seconds) = timed(|| cubes.iter().filter_map(length).collect::<Vec<_>>());
        Self {
            seconds: seconds / cubes.len() as f64,
            length: lengths.iter().sum::<usize>() as f64 / lengths.len() as f64,
            unsolved: cubes.len() - lengths.len(),
        }
    }
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} a cube, {:.2} moves", show_seconds(self.seconds), self.length)?;
        if self.unsolved > 0 { write!(f, ", {} unsolved", self.unsolved) } else { Ok(()) }
    }
}

fn uniform(puzzle: Puzzle, count: usize) -> Vec<Cube> {
    let rng = &mut random::stream(1, "exact benchmark", 0);
    (0..count).map(|_| puzzle.random(rng)).collect()
}

fn scrambles(metric: Metric, depth: usize, count: usize) -> Vec<Cube> {
    let (rules, rng) = (Rules::new(Puzzle::Cube3, metric), &mut random::stream(1, "exact benchmark", 1));
    (0..count).map(|_| Cube::SOLVED.apply_all(&rules.walk(rng).take(depth).collect::<Vec<_>>())).collect()
}
