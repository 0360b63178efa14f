//! An integer-only GPT. Every CPU and every kernel gives the same tokens.
//!
//! From the bottom up:
//!
//! - [`Q12`] and [`Kernel`]: fixed-point arithmetic, and the inner loops in plain and tuned forms.
//! - Two kinds of network: a GPT2-BASIC folder, run with that program's arithmetic, and Dossier's
//!   own model file, which holds a GPT-2 or a Llama as quantized [`Matrix`] values.
//! - [`Model`]: either of those, with its [`Tokenizer`]. What does not fit its [`Limits`] is streamed.
//! - [`Generation`]: [`Sampling`], as an iterator over new tokens. An [`Observer`] sees inside it.
//!
//! ```
//! use dossier_engine::{Config, Model, Sampling, synthetic};
//!
//! let config = Config { vocabulary: 258, context: 32, width: 16, heads: 2, layers: 1, hidden: 32 };
//! let mut model = Model::open(&synthetic::folder(config, 7))?;
//! let prompt = model.tokenizer().encode("Hello");
//! let tokens: Vec<_> = model.generate(&prompt, Sampling::GREEDY).take(5).collect::<Result<_, _>>()?;
//! assert_eq!(tokens.len(), 5);
//! # Ok::<(), dossier_storage::Error>(())
//! ```

#![cfg_attr(not(test), no_std)]

extern crate alloc;
#[cfg(all(feature = "write", not(test)))]
extern crate std;

mod basic;
mod budget;
mod config;
mod dmf;
mod fixed;
mod generate;
mod kernel;
mod model;
mod observer;
mod sampling;
pub mod synthetic;
mod threads;
mod tokenizer;
#[cfg(feature = "write")]
pub mod write;

pub use basic::files::vectors::check_vectors;
pub use budget::{Footprint, Limits, Work};
pub use config::Config;
pub use dmf::{
    manifest::{Chat, Family, Manifest},
    matrix::Matrix,
};
pub use fixed::Q12;
pub use generate::Generation;
pub use kernel::{Kernel, tiles::Bits};
pub use model::Model;
pub use observer::Observer;
pub use sampling::{Sampling, likeliest};
pub use threads::Threads;
pub use tokenizer::{Token, Tokenizer};
