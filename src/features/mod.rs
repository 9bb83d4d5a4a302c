//! The feature sets. The same code makes them for training and for serving.

pub mod compare;
pub mod deltas;
pub mod extractor;
pub mod functionals;
pub mod logmel;
mod per_rate;
pub mod pooling;
pub mod prosody;
pub mod set;

pub use extractor::Extractor;
pub use set::{FeatureConfig, FeatureSet, RowSource};
