//! The built-in packs, compiled from `packs/`, the meaning table, and the default model.

#![no_std]

/// Each file of an installation: its path and its contents.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
