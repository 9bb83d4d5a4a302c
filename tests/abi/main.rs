//! The C ABI as C programs see it.

mod header;
