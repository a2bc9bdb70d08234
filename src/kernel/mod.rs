//! SIMD loops on slices, each with a plain twin, chosen at run time.
//!
//! Every kernel takes an [`Isa`], so a test can hold each path to the portable one. Kernels know
//! nothing of cubes or models, and the crate's `unsafe` arithmetic lives here.

// Other processors leave unused what only the x86-64 paths need.
#![cfg_attr(not(target_arch = "x86_64"), allow(unused))]

pub mod exact;
mod isa;
pub mod memory;
pub mod net;
pub mod pairs;
pub mod shuffle;
pub mod trees;
pub mod triples;

pub use isa::{Isa, Level};
