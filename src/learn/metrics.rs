//! How good a model's estimates are.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    cube::{Cube, Move},
    solve::{Heuristic, Scores},
};

/// Errors of a regression.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Errors {
    /// The mean absolute error.
    pub mae: f64,
    /// The root of the mean squared error.
    pub rmse: f64,
    /// The share of the targets' variance that is explained. As in scikit-learn, targets that do
    /// not vary give 1 for a perfect fit and 0 for any other.
    pub r2: f64,
    /// The rows compared.
    pub rows: usize,
}

impl Errors {
    /// Compares each prediction with its target.
    pub fn of(targets: &[f32], predictions: &[f32]) -> Self {
        assert_eq!(targets.len(), predictions.len());
        let count = targets.len() as f64;
        let mean = targets.iter().map(|&target| f64::from(target)).sum::<f64>() / count;
        let (mut absolute, mut squared, mut spread) = (0.0, 0.0, 0.0);
        for (&target, &prediction) in targets.iter().zip(predictions) {
            let error = f64::from(prediction) - f64::from(target);
            absolute += error.abs();
            squared += error * error;
            spread += (f64::from(target) - mean).powi(2);
        }
        let r2 = if spread > 0.0 { 1.0 - squared / spread } else { f64::from(squared == 0.0) };
        Self { mae: absolute / count, rmse: (squared / count).sqrt(), r2, rows: targets.len() }
    }
}

/// How well a heuristic ranks a state's children: the share of states for which it puts first the
/// child that undoes the last move of the walk. Each state comes with that last move. A tie among
/// `n` children counts as `1 / n`.
pub fn ranking_accuracy(heuristic: &dyn Heuristic, states: &[(Cube, Move)]) -> Result<f64> {
    let rules = heuristic.rules();
    let moves = rules.moves();
    let score = |states: &[(Cube, Move)]| {
        let cubes: Vec<Cube> = match heuristic.scores() {
            Scores::Moves | Scores::BothEnds => states.iter().map(|(cube, _)| *cube).collect(),
            Scores::State => states
                .iter()
                .flat_map(|(cube, _)| moves.iter().map(|&turn| rules.puzzle.apply(cube, turn)))
                .collect(),
        };
        let mut estimates = vec![0.0; cubes.len() * heuristic.scores().count(rules)];
        heuristic.estimate(&cubes, &mut estimates)?;
        let credit = |((_, last), children): (&(Cube, Move), &[f32])| {
            let children = &children[..moves.len()];
            let best = children.iter().copied().fold(f32::INFINITY, f32::min);
            let firsts = || moves.iter().zip(children).filter(|(_, estimate)| **estimate == best);
            f64::from(firsts().any(|(turn, _)| *turn == last.inverse())) / firsts().count().max(1) as f64
        };
        Ok(states.iter().zip(estimates.chunks(estimates.len() / states.len())).map(credit).sum())
    };
    let credits: Vec<f64> = states.par_chunks(1024).map(score).collect::<Result<_>>()?;
    Ok(credits.iter().sum::<f64>() / states.len() as f64)
}
