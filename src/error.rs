//! The library's one error type. Each variant has a stable status code in the C API.

/// What went wrong. The message names the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or option is out of range.
    #[error("{0}")]
    Argument(String),
    /// Samples that are not audio: NaN, infinity or floats far outside [-1, 1].
    #[error("{0}")]
    Audio(String),
    /// The handle cannot do this any more: it is finished, or its engine is gone.
    #[error("{0}")]
    State(String),
    /// The stream's queue is full, so the input was dropped.
    #[error("the stream's queue is full because the workers are behind; the input was dropped")]
    Overloaded,
    /// A model cannot be loaded or run, or breaks the model contract.
    #[error("{0}")]
    Model(String),
    /// ONNX Runtime is missing or unfit.
    #[error("{0}")]
    Runtime(String),
    /// The requested execution provider cannot run.
    #[error("{0}")]
    Provider(String),
    /// A file cannot be read or written.
    #[error("{0}")]
    Io(String),
    /// A file's content is damaged, ambiguous or of an unsupported kind.
    #[error("{0}")]
    Format(String),
    /// The input is past a stated limit.
    #[error("{0}")]
    Limit(String),
    /// A fault in voxcue itself, such as a caught panic.
    #[error("internal error: {0}")]
    Internal(String),
}

/// The result of a fallible voxcue call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.to_string())
    }
}

impl Error {
    /// Puts the model's name before a cause that lies in it.
    pub(crate) fn about_model(self, name: &str) -> Self {
        if let Self::Model(cause) = self { Self::Model(format!("the model {name}: {cause}")) } else { self }
    }
}

/// Runs `work`, and turns a panic into [`Error::Internal`].
pub(crate) fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let literal = panic.downcast_ref::<&str>().map(|text| text.to_string());
        let formatted = panic.downcast_ref::<String>().cloned();
        Err(Error::Internal(literal.or(formatted).unwrap_or_else(|| "a panic".into())))
    })
}
