//! The readers and writers, on files as users have them.

#![cfg(feature = "files")]

mod annotations;
mod audio;
mod fuzz;
mod limits;
mod memory;
mod output;
mod public_files;
mod support;
mod tables;
mod words;
