//! The assistant that both programs run.
//!
//! A program describes its files as a [`Machine`], implements [`Console`], and calls [`run`] or
//! [`run_command_tail`]. From there a line flows one way:
//!
//! ```text
//! cli (arguments) -> repl or screen -> assistant (stages) -> Reply -> text, JSON, records or cells
//! ```
//!
//! What the assistant says and listens for is in `data/`.

#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod assistant;
mod catalog;
mod checkup;
mod cli;
mod completer;
mod console;
mod editor;
mod failure;
mod import;
mod input;
mod loader;
mod machine;
mod output;
mod repl;
mod reply;
mod screen;
mod trace;
mod visual;
mod wording;

pub use cli::{run, run_command_tail};
pub use completer::Completer;
pub use console::{Console, OutputError, Resources, Screen, Style, Typed};
pub use dossier_engine::{Bits, Threads};
pub use dossier_tools::doctor::Survey;
pub use editor::{Key, LineEditor};
pub use machine::{Importer, Machine};
pub use screen::{Display, Event, Picture};
pub use visual::Canvas;

/// What this rules out is never called, and so the linker drops it.
const IS_FLOPPY: bool = cfg!(feature = "floppy");
const VERSION: &str = env!("CARGO_PKG_VERSION");
