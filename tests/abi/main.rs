//! The C ABI as C programs see it.

mod header;
#[cfg(target_os = "linux")]
mod programs;
