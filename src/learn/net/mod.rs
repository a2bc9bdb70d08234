//! Networks that learn the cube from a stream of walks, and search with them in integers.

mod checkpoint;
mod search;
mod spec;
mod symmetries;
mod walks;

use std::{
    path::Path,
    time::{Duration, Instant},
};

pub use search::{ENCODINGS, heuristic, heuristic_on};
pub use spec::{Outputs, WalksSpec};
pub use walks::Walks;

use self::checkpoint::Checkpoint;
use super::{About, Fitted, Kind, Source, Trained};
use crate::{
    Result,
    cube::{Puzzle, Rules},
    kernel::{Isa, net::Arithmetic},
    model::net::{Net, NetSpec, Trainer},
    support::progress::{self, Task},
};

const CHECKPOINT_PERIOD: Duration = Duration::from_secs(20);

/// Trains a network on fresh walks, as [`fit_on_walks`] does, and describes it.
pub fn train_on_walks(
    net: &NetSpec,
    walks: &WalksSpec,
    puzzle: Puzzle,
    seed: u64,
    checkpoint: Option<&Path>,
) -> Result<Trained> {
    let fitted = fit_on_walks(net, walks, puzzle, seed, checkpoint)?;
    let source = Source::Cubes { encoding: walks.encoder, rules: Rules::new(puzzle, walks.metric) };
    let settings = serde_json::json!({"net": net, "walks": walks});
    let about = About::new(Kind::Net, source, fitted.inputs(), settings, seed, walks.samples.0);
    Ok(Trained::new(about, Fitted::Net(fitted)))
}

/// Trains a network on fresh walks.
///
/// With a `checkpoint`, it goes on from that file if there is one, and rewrites it every few
/// seconds, when interrupted and at the end. The result is the same as that of an unbroken run.
pub fn fit_on_walks(
    net: &NetSpec,
    walks: &WalksSpec,
    puzzle: Puzzle,
    seed: u64,
    checkpoint: Option<&Path>,
) -> Result<Net> {
    walks.check()?;
    let (examples, samples) = (Walks::new(walks, puzzle, seed), walks.samples.0);
    let arithmetic = Arithmetic::fastest(Isa::current());
    let mut trainer = Trainer::new(net, &examples.group(), true, samples, seed, arithmetic)?;
    let checkpoint = checkpoint.map(|path| Checkpoint::new(path, net, walks, puzzle, seed));
    if let Some(checkpoint) = &checkpoint {
        checkpoint.resume(&mut trainer)?;
    }
    if trainer.samples_seen() > 0 {
        progress::note(format_args!("Resuming the network after {} samples", trainer.samples_seen()));
    }
    let task = Task::new("Training the network", samples.saturating_sub(trainer.samples_seen()));
    let mut saved = Instant::now();
    // Inside the pool, a step does not have to wake a worker and wait for it.
    rayon::scope(|_| {
        while !trainer.is_done() {
            trainer.step(&examples)?;
            let going_on = task.advance(net.batch as u64);
            let due = going_on.is_err() || trainer.is_done() || saved.elapsed() >= CHECKPOINT_PERIOD;
            if let Some(checkpoint) = checkpoint.as_ref().filter(|_| due) {
                checkpoint.save(&trainer)?;
                saved = Instant::now();
            }
            going_on?;
        }
        Ok(Net::new(examples.finish(trainer.layers()), trainer.curve()))
    })
}
