//! Network arithmetic: matrix products in bf16, f32 and 8-bit integers, and sums of chosen rows.
//!
//! All three number types share one tiled loop ([`tiles`]), because each instruction set multiplies
//! 32-bit words: a word holds one f32, two bf16 or four bytes.

mod float;
mod integer;
mod matrix;
mod sparse;
mod table;
mod tiles;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use float::{Arithmetic, Finish};
pub use integer::{ByteLayer, MAX_ACTIVATION, RUN, Target};
pub use matrix::Matrix;
pub use sparse::Selection;
pub use table::ByteTable;
pub use tiles::Left;
