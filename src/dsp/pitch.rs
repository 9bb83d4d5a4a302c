//! The pitch tracker.
