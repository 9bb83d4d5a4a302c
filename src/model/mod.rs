//! The model contract and ONNX Runtime sessions. No other module imports `ort`.

mod contract;
mod exit;
mod network;
mod pinned;
mod runtime;
mod session;

pub use contract::{Contract, Steps, Task, Thresholds};
pub use network::{Model, Output};
pub use runtime::Runtime;
pub use session::{Placement, Provider, Warn};

impl Task {
    /// The ONNX file of the default model.
    pub fn embedded_model(self) -> &'static [u8] {
        match self {
            Self::Anger => include_bytes!("../../models/anger.onnx"),
            Self::Emphasis => include_bytes!("../../models/emphasis.onnx"),
        }
    }
}
