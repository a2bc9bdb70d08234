//! States to feature rows.
//!
//! ```
//! use cubelab::{cube::{Cube, Puzzle}, encode::Encoding};
//!
//! let features = Encoding::OneHot.encode(Puzzle::Cube3, &[Cube::SOLVED]);
//! assert_eq!((features.rows(), features.width()), (1, 324));
//! ```

mod features;
mod pairwise;
mod piecewise;

use std::{borrow::Cow, fmt, str::FromStr, sync::OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use features::{Cells, Features};
pub(crate) use links::{ONES as LINK_ONES, ones};

use crate::{
    Error,
    cube::{Cube, Puzzle},
};

/// Turns states into rows of bits or of small integers.
pub trait Encoder: Send + Sync {
    /// What each feature is called.
    fn names(&self) -> &[String];

    /// Whether the features are bits, packed as in [`Cells::Bits`], and not a byte each.
    fn packs_bits(&self) -> bool {
        false
    }

    /// Overwrites `rows` with a row for each cube, on the calling thread.
    fn fill(&self, cubes: &[Cube], rows: &mut [u8]);
}

/// Lists the encoders. Each line names a variant, and a file with `fn encoder(Puzzle) -> impl Encoder`.
macro_rules! encodings {
    ($($(#[$doc:meta])* $variant:ident = $name:literal in $module:ident,)*) => {
        $(mod $module;)*

        /// An encoder, by name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema, clap::ValueEnum)]
        pub enum Encoding {
            $($(#[$doc])* #[serde(rename = $name)] #[value(name = $name)] $variant,)*
        }

        impl Encoding {
            /// Every encoder.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in configs and on the command line.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            fn encoder(self, puzzle: Puzzle) -> &'static dyn Encoder {
                match self {$(
                    Self::$variant => {
                        static BUILT: [OnceLock<Box<dyn Encoder>>; 2] = [const { OnceLock::new() }; 2];
                        BUILT[puzzle as usize].get_or_init(|| Box::new($module::encoder(puzzle))).as_ref()
                    }
                )*}
            }
        }
    };
}

encodings! {
    /// A bit for each sticker and colour: 324 for the 3x3.
    OneHot = "one-hot" in one_hot,
    /// Seven sums of how far pieces and stickers are from home.
    Manhattan = "manhattan" in manhattan,
    /// For each sticker, 0 on its own face, 1 on a neighbour and 2 on the opposite face.
    ManhattanStickers = "manhattan-stickers" in manhattan_stickers,
    /// How many pairs of pieces are at each exact distance from home.
    Pairs = "pairs" in pairs,
    /// How much likelier pieces, pairs and triples are placed so after a short walk than at random.
    Odds = "odds" in odds,
    /// A bit for each piece and place: 480 for the 3x3.
    Places = "places" in places,
    /// The places, and how each corner lies to the edges: 2,784 bits for the 3x3.
    Links = "links" in links,
}

impl Encoding {
    /// Features in a row.
    pub fn width(self, puzzle: Puzzle) -> usize {
        self.feature_names(puzzle).len()
    }

    /// What each feature is called.
    pub fn feature_names(self, puzzle: Puzzle) -> &'static [String] {
        self.encoder(puzzle).names()
    }

    /// Encodes states on all threads.
    pub fn encode(self, puzzle: Puzzle, cubes: &[Cube]) -> Features<'static> {
        const CHUNK: usize = 4096;
        self.encode_with(puzzle, cubes.len(), |encoder, rows, stride| {
            let chunks = cubes.par_chunks(CHUNK).zip(rows.par_chunks_mut(CHUNK * stride));
            chunks.for_each(|(cubes, rows)| encoder.fill(cubes, rows));
        })
    }

    /// Encodes states on the calling thread.
    pub fn encode_batch(self, puzzle: Puzzle, cubes: &[Cube]) -> Features<'static> {
        self.encode_with(puzzle, cubes.len(), |encoder, rows, _| encoder.fill(cubes, rows))
    }

    fn encode_with(
        self,
        puzzle: Puzzle,
        rows: usize,
        fill: impl FnOnce(&dyn Encoder, &mut [u8], usize),
    ) -> Features<'static> {
        let (encoder, width) = (self.encoder(puzzle), self.width(puzzle));
        let cells = if encoder.packs_bits() {
            let mut words = vec![0u64; rows * width.div_ceil(64)];
            fill(encoder, bytemuck::cast_slice_mut(&mut words), 8 * width.div_ceil(64));
            Cells::Bits(Cow::Owned(words))
        } else {
            let mut bytes = vec![0; rows * width];
            fill(encoder, &mut bytes, width);
            Cells::Bytes(Cow::Owned(bytes))
        };
        Features::new(width, cells)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|encoding| encoding.name().eq_ignore_ascii_case(name));
        found
            .copied()
            .ok_or_else(|| Error::unknown("encoder", name, Self::ALL.iter().map(|encoding| encoding.name())))
    }
}
