//! Model files: safetensors, with [`About`] as JSON under the metadata key `cubelab`.

use std::{fs, path::Path};

use super::{About, Fitted, Kind, Source, Trained, about::FORMAT_VERSION};
use crate::{
    Error, Result,
    encode::Features,
    model::{Tensors, net::Net, trees::Ensemble},
    support::{atomic, memory},
};

const METADATA_KEY: &str = "cubelab";

impl Trained {
    /// Writes the model, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        atomic::write_bytes(path, self.to_bytes()?)
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.model()
            .tensors()
            .to_bytes(METADATA_KEY, serde_json::to_string(self.about()).map_err(Error::failed)?)
    }

    /// Reads a model file.
    pub fn load(path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::reading(path, cause);
        memory::ensure_fits(fs::metadata(path).map_err(unreadable)?.len(), "bytes of a model file", 5)?;
        let parts = parse(&fs::read(path).map_err(unreadable)?);
        parts.and_then(assemble).map_err(|cause| Error::reading(path, cause))
    }

    /// Reads the contents of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        parse(bytes).and_then(assemble)
    }
}

fn parse(bytes: &[u8]) -> Result<(About, Tensors)> {
    let foreign = |cause| Error::input(format!("it is not a model file, or it is damaged ({cause})"));
    let (tensors, about) = Tensors::from_bytes(bytes, METADATA_KEY).map_err(foreign)?;
    let about = about.ok_or_else(|| {
        Error::input(format!("its metadata has no `{METADATA_KEY}` entry to describe the model"))
    })?;
    let malformed = |cause| Error::input(format!("its description is malformed: {cause}"));
    let about: serde_json::Value = serde_json::from_str(&about).map_err(malformed)?;
    if let Some(version) = about["version"].as_u64().filter(|&version| version != u64::from(FORMAT_VERSION)) {
        return Err(Error::input(format!(
            "it has format version {version}, and this cubelab reads version {FORMAT_VERSION}"
        )));
    }
    Ok((serde_json::from_value(about).map_err(malformed)?, tensors))
}

fn assemble((mut about, tensors): (About, Tensors)) -> Result<Trained> {
    if let Source::Cubes { encoding, rules } = about.source() {
        let width = encoding.width(rules.puzzle);
        if ![0, width].contains(&about.width) {
            return Err(Error::input(format!(
                "it takes {} features, but {encoding} has {width}",
                about.width
            )));
        }
        about.width = width;
    }
    if !(1..=Features::MAX_WIDTH).contains(&about.width) {
        return Err(Error::input(
            "its description needs `encoder`, `puzzle` and `metric`, or else a valid `width`",
        ));
    }
    let fitted = match about.kind {
        Kind::Net => Fitted::Net(Net::from_tensors(&tensors, about.width)?),
        _ => Fitted::Trees(Ensemble::from_tensors(&tensors, about.width)?),
    };
    Ok(Trained::new(about, fitted))
}
