//! Runs `DOSSIER.EXE` in DOSBox or QEMU, for people, tests and benchmarks.

mod bench;
mod demo;
mod dosbox;
mod pc;
mod profile;
mod qemu;
mod report;
mod screen;
mod stress;
mod terminal;
mod typist;

pub use bench::era_names;
pub use demo::demo_names;
pub use pc::{Outcome, Pc};
pub use qemu::FreeDos;
pub use report::{REPORT_HEADING, report};
pub use typist::Stroke;
