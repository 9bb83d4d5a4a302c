//! The ONNX Runtime release that the build fetches, and where it is kept. The build script includes this file too.

use std::path::PathBuf;

/// The newest release known to have no telemetry on Linux and macOS.
pub const VERSION: &str = "1.28.0";

/// The per-user folder that holds the library and its licence files.
pub fn folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("voxcue").join(format!("onnxruntime-{VERSION}")))
}

/// The library's file name on `os`, which is spelt as in `std::env::consts::OS`.
pub fn file_name(os: &str) -> &'static str {
    match os {
        "windows" => "onnxruntime.dll",
        "macos" => "libonnxruntime.dylib",
        _ => "libonnxruntime.so",
    }
}
