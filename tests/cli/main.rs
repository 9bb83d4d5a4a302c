//! The `voxcue` command as scripts and people run it, on real ONNX Runtime.
//!
//! Where a test needs to know what is angry, it uses a toy model that calls loud sound so.
#![cfg(all(feature = "cli", unix))]

mod analyze;
#[path = "../engine/audio.rs"]
#[allow(dead_code)]
mod audio;
mod endings;
mod evaluate;
mod features;
mod folders;
#[path = "../engine/onnx.rs"]
#[allow(dead_code)]
mod onnx;
mod support;
mod text;
mod usage;
mod words;
