//! The C ABI: pointer checks and a panic guard, no logic. `include/voxcue.h` is generated from this module.
//!
//! Every function trusts its caller as the header's conventions say: a pointer is null, or valid for its type and
//! stated length throughout the call. That one promise is the safety contract of each `unsafe fn` here.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod boundary;
mod engine;
mod error;
mod event;
mod extractor;
#[cfg(feature = "files")]
mod files;
mod options;
mod stream;
