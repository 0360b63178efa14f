//! Pretrained models: [`download`] fetches one from Hugging Face, and [`convert`] makes a Dossier
//! model file of it. Nothing else in Dossier touches the network.

mod config;
mod convert;
mod hub;
mod tensors;
mod vocabulary;

use dossier_storage::{Encoding, File, Result};
use serde::de::DeserializeOwned;

pub use convert::convert;
pub use hub::download;

const LARGEST_JSON: usize = 64 << 20;

fn read_json<T: DeserializeOwned>(file: &File) -> Result<T> {
    let text = file.read_text(LARGEST_JSON, Encoding::UTF8, "save it as UTF-8")?;
    serde_json::from_str(&text).map_err(|error| file.invalid(error.to_string()))
}
