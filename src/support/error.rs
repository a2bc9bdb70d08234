//! The one error type. Its variant decides the exit status.

use std::{io, path::Path};

/// Why something could not be done.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The request or one of its files is at fault.
    #[error("{0}")]
    Input(String),
    /// The request was sound, but the work failed.
    #[error("{0}")]
    Failed(String),
    /// A file could not be written, which says nothing of the work that was to go in it.
    #[error("{0}")]
    Unwritable(String),
    /// The user stopped the work.
    #[error("interrupted")]
    Interrupted,
    /// Nobody reads standard output any more.
    #[error("the output was closed")]
    ClosedPipe,
}

/// A result with cubelab's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An [`Error::Input`].
    pub fn input(message: impl ToString) -> Self {
        Self::Input(message.to_string())
    }

    /// An [`Error::Failed`].
    pub fn failed(message: impl ToString) -> Self {
        Self::Failed(message.to_string())
    }

    /// A file that the user named could not be read.
    pub fn reading(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Input(format!("cannot read {}: {cause}", path.display()))
    }

    /// A file could not be written.
    pub fn writing(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Unwritable(format!("cannot write {}: {cause}", path.display()))
    }

    /// Refuses an unknown `name`, suggesting the nearest of the `known` ones.
    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let hint = match nearest(name, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => "none is defined".into(),
            None => format!("choose from {}", known.join(", ")),
        };
        Self::Input(format!("unknown {kind} `{name}`; {hint}"))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::failed(error),
        }
    }
}

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&name, candidate), candidate))
        .filter(|(similarity, _)| *similarity > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
