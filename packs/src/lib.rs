//! Packs: folders of knowledge, each described by a `PACK.INI`.
//!
//! An installation has `PACKS/PACKS.TXT`, which lists its packs, and a folder for each beside it.
//! [`Installation`] opens them, whether Dossier or GPT2-BASIC made them. [`read_sources`] reads
//! `.REC` files, a [`Draft`] makes a pack of a folder, and [`export`] writes one for GPT2-BASIC.

#![no_std]

extern crate alloc;

mod builds;
mod check;
mod emblem;
mod export;
mod installation;
mod manifest;
mod pack;
mod sources;
mod workshop;

pub use export::{Exported, export};
pub use installation::Installation;
pub use pack::{Origin, Pack, Shelf};
pub use sources::read_sources;
pub use workshop::{Draft, uninstall};

/// Takes each fault that does not stop the work.
type Warn<'a> = &'a mut dyn FnMut(dossier_storage::Error);
