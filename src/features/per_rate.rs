//! Tables that are made once for each analysis rate, and shared by all streams.

use std::sync::OnceLock;

pub(super) struct PerRate<T>([OnceLock<T>; 2]);

impl<T> PerRate<T> {
    pub(super) const fn new() -> Self {
        Self([OnceLock::new(), OnceLock::new()])
    }

    /// The table for `rate_hz`, which must be 8000 or 16000.
    pub(super) fn get(&self, rate_hz: u32, make: impl FnOnce() -> T) -> &T {
        assert!([8000, 16000].contains(&rate_hz), "features are analysed at 8000 or 16000 Hz");
        self.0[usize::from(rate_hz == 16000)].get_or_init(make)
    }
}
