//! The Rust half of `fidelity.py`. It takes a model file, and perhaps the length after which
//! attention is sparse. Each line of input is JSON:
//!
//! - a text, which gives a line of its token ids;
//! - a list of ids, which gives the logits after each of its second half, as little-endian `i32`.

use std::{
    env,
    error::Error,
    io::{self, Write},
};

use dossier_engine::{Limits, Model, Token};
use dossier_storage::Host;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(untagged)]
enum Request {
    Text(String),
    Tokens(Vec<Token>),
}

fn main() -> Result<(), Box<dyn Error>> {
    let (path, mut limits) = (env::args().nth(1).ok_or("name a model file")?, Limits::default());
    limits.sparse_after = env::args().nth(2).map(|length| length.parse()).transpose()?;
    let (mut model, mut out) =
        (Model::open_file(Host::folder("").open(&path)?, limits)?, io::stdout().lock());
    for line in io::stdin().lines() {
        match serde_json::from_str(&line?)? {
            Request::Text(text) => writeln!(out, "{:?}", model.tokenizer().encode(&text))?,
            Request::Tokens(tokens) => {
                for last in tokens.len() / 2..tokens.len() - 1 {
                    let logits = model.logits(&tokens[..=last])?.iter();
                    out.write_all(
                        &logits.flat_map(|logit| logit.0.to_le_bytes()).collect::<Vec<_>>(),
                    )?;
                }
            }
        }
        out.flush()?;
    }
    Ok(())
}
