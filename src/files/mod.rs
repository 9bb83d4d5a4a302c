//! Readers for audio, word timings and label tables, and feature writers.
