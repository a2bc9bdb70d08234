//! Searches that follow a model's estimates: adaptive beam search and batched weighted A*.
//!
//! Both work with any [`Heuristic`](super::Heuristic). Their only other help is an optional table
//! of the states near solved, whose depth every result states.

mod astar;
mod beam;
mod end_table;
mod guide;
mod layer;
mod pass;
mod schedule;
mod seen;
mod spec;
mod step;

pub use spec::{AstarSpec, BeamSpec, Tier};
