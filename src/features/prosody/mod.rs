//! The emphasis paper's features.

use super::set::{FeatureConfig, RowSource};
use crate::error::{Error, Result};

pub(super) fn source(config: &FeatureConfig) -> Result<Box<dyn RowSource>> {
    Err(Error::Argument(format!("this build has no {} set", config.set.name())))
}
