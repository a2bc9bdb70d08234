//! A trainer's state on disk: a safetensors file, followed by its BLAKE3 hash.

use std::{io::ErrorKind, path::Path};

use serde_json::{Value, json};

use super::WalksSpec;
use crate::{
    Error, Result,
    cube::Puzzle,
    model::{
        Tensors,
        net::{NetSpec, Trainer},
    },
    support::{atomic, progress},
};

const VERSION: u32 = 1;
const HEADER_KEY: &str = "cubelab-checkpoint";

/// A file, and the settings that a run must share with it to go on from it.
pub(super) struct Checkpoint<'a> {
    path: &'a Path,
    settings: Value,
}

impl<'a> Checkpoint<'a> {
    pub fn new(path: &'a Path, net: &NetSpec, walks: &WalksSpec, puzzle: Puzzle, seed: u64) -> Self {
        // The trainer judges the rest, which matters only through the rates of the steps so far.
        let settings = json!({
            "version": VERSION, "seed": seed, "puzzle": puzzle, "layers": net.layers, "batch": net.batch,
            "depth": walks.depth, "metric": walks.metric, "outputs": walks.outputs, "symmetries": walks.symmetries,
            "lookahead": walks.lookahead, "encoder": walks.encoder,
        });
        Self { path, settings }
    }

    pub fn save(&self, trainer: &Trainer) -> Result<()> {
        let bytes = trainer.state().to_bytes(HEADER_KEY, self.settings.to_string())?;
        atomic::write_bytes(self.path, [&bytes[..], blake3::hash(&bytes).as_bytes()].concat())
    }

    /// Restores the trainer if the file exists and is whole. One from another run is refused,
    /// never overwritten.
    pub fn resume(&self, trainer: &mut Trainer) -> Result<()> {
        let path = self.path.display();
        let file = match std::fs::read(self.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
            read => read.map_err(|cause| Error::reading(self.path, cause))?,
        };
        let Some((bytes, _)) =
            file.split_last_chunk::<32>().filter(|(bytes, hash)| blake3::hash(bytes) == **hash)
        else {
            progress::note(format_args!("The checkpoint {path} is damaged, so training starts again"));
            return Ok(());
        };
        let restored = self.state_in(bytes).and_then(|state| trainer.restore(&state));
        restored.map_err(|cause| {
            Error::input(format!("cannot resume from {path}: {cause}; remove it to start again"))
        })
    }

    fn state_in(&self, bytes: &[u8]) -> Result<Tensors> {
        let (state, settings) = Tensors::from_bytes(bytes, HEADER_KEY).map_err(Error::input)?;
        let settings = settings.ok_or_else(|| Error::input("it is not a checkpoint"))?;
        let settings: Value = serde_json::from_str(&settings).map_err(Error::input)?;
        let mut wanted = self.settings.as_object().into_iter().flatten();
        if let Some((key, value)) = wanted.find(|(key, value)| settings[key] != **value) {
            return Err(Error::input(format!("its `{key}` is {}, not {value}", settings[key])));
        }
        Ok(state)
    }
}
