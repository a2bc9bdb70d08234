//! What every layer needs: errors, progress, seeds, quantities, memory checks and atomic files.

pub mod atomic;
pub mod bits;
pub mod error;
pub mod memory;
pub mod progress;
pub mod quantity;
pub mod random;
