//! GPT2-BASIC model folders, read as they are.
//!
//! | File | Holds |
//! |---|---|
//! | `GPT2CFG.TXT` | the shape |
//! | `GPT2FX.BIN` | every tensor, in Q20.12 |
//! | `GPT2EXP.BIN` | the table behind softmax and GELU |
//! | `VOCAB.BIN` | the tokenizer; without it, bytes |
//! | `GPT2TQ4.BIN`, `GPT2HQ4.BIN` | optional 4-bit token embedding and head |
//! | `GPT2HSL.BIN` | optional list of the only tokens that the head scores |
//! | `GPT2VEC.TXT` | optional known results |
//!
//! Integers are little-endian `i32`. The first three files once had `TINY` in place of `GPT2`.

mod config;
mod head;
mod q4;
mod tensors;
pub(crate) mod vectors;
mod vocabulary;

use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};

use dossier_storage::{Encoding, Error, File, Folder, Result};

use crate::{
    Config, Model, Q12, Tokenizer,
    basic::forward::State,
    basic::functions::ExpTable,
    basic::weights::{Layer, Table, Tensor, Weights},
    basic::{Network, plan},
    budget::Budget,
    model,
    tokenizer::Kind,
};
use q4::{Q4Tensor, Role};
use tensors::Cursor;
#[cfg(test)]
pub(crate) use tensors::FixedTensor;
pub(crate) use tensors::parameter_count;

pub(crate) fn open(folder: &Folder, budget: usize) -> Result<Model> {
    let (config, profile) = config::read(&open_required(folder, "CFG.TXT")?)?;
    let file = Rc::new(open_required(folder, "FX.BIN")?);
    require_size(&file, 4 * parameter_count(&config))?;
    let tokenizer = vocabulary::read(folder, config.vocabulary)?;
    let mut warnings = Vec::new();
    let (mut weights, weight_bytes) =
        read_weights(folder, &file, &config, &mut |error| warnings.push(error))?;

    // The cached tokens, and the window of a generation.
    let token_bytes = 4 * (2 * config.context + 1);
    let least = weight_bytes + tokenizer.memory() + State::bytes(&config) + token_bytes;
    let needed = least.max(tokenizer.memory() + vocabulary::scratch_bytes(config.vocabulary));
    Budget(budget).require(needed, folder.path())?;
    let mut state = State::new(&config, &file)?;
    let footprint = plan::settle(&mut weights, least, budget - least, &mut state.logits)?;
    let cached = Vec::with_capacity(config.context);
    let network =
        model::Network::Basic(Box::new(Network { config, profile, weights, state, cached }));
    Ok(Model { config, tokenizer: Tokenizer(Kind::Basic(tokenizer)), network, warnings, footprint })
}

/// Reads only the vectors, so every matrix is streamed. Also gives the memory that they take.
fn read_weights(
    folder: &Folder,
    file: &Rc<File>,
    config: &Config,
    warn: &mut dyn FnMut(Error),
) -> Result<(Weights, usize)> {
    /// What a layer's structures take besides their values, and what the open files take.
    const OVERHEAD: usize = 1024;
    let &Config { vocabulary, context, width, layers, hidden, .. } = config;
    // GPT2FX.BIN holds the same tensors, so the format says to carry on without a faulty one.
    let mut q4 = |role| Q4Tensor::open(folder, role, config).map_err(&mut *warn).unwrap_or(None);
    let (q4_tokens, q4_head) = (q4(Role::Tokens), q4(Role::Head));
    let exp = read_exp_table(&open_required(folder, "EXP.BIN")?)?;

    let mut cursor = Cursor::new(file);
    let tokens = cursor.tensor(vocabulary * width);
    let positions = Table::new(Box::new(cursor.tensor(context * width)), context * width);
    let attention_norm = cursor.norms(layers, width);
    let [query, key, value, projection] = [(); 4].map(|()| cursor.linears(layers, width, width));
    let feed_norm = cursor.norms(layers, width);
    let expand = cursor.linears(layers, width, hidden);
    let contract = cursor.linears(layers, hidden, width);
    let final_norm = cursor.norms(1, width).load(0)?;
    let (head, head_bytes) = head::read(folder, &cursor.linears(1, width, vocabulary), q4_head)?;

    let load_layer = |layer| -> Result<Layer> {
        Ok(Layer {
            attention_norm: attention_norm.load(layer)?,
            query: query.load(layer)?,
            key: key.load(layer)?,
            value: value.load(layer)?,
            projection: projection.load(layer)?,
            feed_norm: feed_norm.load(layer)?,
            expand: expand.load(layer)?,
            contract: contract.load(layer)?,
        })
    };
    let values = layers * (9 * width + hidden) + 2 * width + ExpTable::ENTRIES;
    let bytes = 4 * values + head_bytes + OVERHEAD * (layers + 1);
    let mut loaded = Vec::with_capacity(layers);
    for layer in 0..layers {
        loaded.push(load_layer(layer)?);
    }
    let tokens: Box<dyn Tensor> = match q4_tokens {
        Some(q4_tokens) => Box::new(q4_tokens),
        None => Box::new(tokens),
    };
    Ok((Weights { tokens, positions, layers: loaded, final_norm, head, exp }, bytes))
}

fn open_required(folder: &Folder, suffix: &str) -> Result<File> {
    folder
        .open(&format!("GPT2{suffix}"))
        .or_else(|error| folder.open(&format!("TINY{suffix}")).map_err(|_| error))
}

fn read_exp_table(file: &File) -> Result<ExpTable> {
    require_size(file, 4 * ExpTable::ENTRIES as u64)?;
    let table: Vec<Q12> = read_integers(file, 0, ExpTable::ENTRIES)?.map(Q12).collect();
    if table[0] != Q12::ONE || !table.is_sorted_by(|a, b| a >= b && *b >= Q12::ZERO) {
        return Err(file.invalid("expected a table that falls from 4096 toward 0"));
    }
    Ok(ExpTable(table))
}

fn require_size(file: &File, expected: u64) -> Result<()> {
    file.require(0, expected)?;
    match file.size() {
        size if size == expected => Ok(()),
        size => Err(file.invalid(format!("too long: expected {expected} bytes, found {size}"))),
    }
}

fn read_integers(file: &File, at: u64, count: usize) -> Result<impl Iterator<Item = i32> + use<>> {
    let bytes = file.read(at, 4 * count)?;
    Ok((0..count).map(move |index| i32::from_le_bytes(bytes.as_chunks().0[index])))
}

/// Checks a four-byte tag and the integers after it.
fn require_header(file: &File, tag: &str, expected: &[(&str, usize)]) -> Result<()> {
    if file.read(0, 4)? != tag.as_bytes() {
        return Err(file.invalid(format!("expected it to start with {tag}")));
    }
    for (found, &(name, value)) in read_integers(file, 4, expected.len())?.zip(expected) {
        if usize::try_from(found) != Ok(value) {
            return Err(file.invalid(format!("expected {name} {value}, found {found}")));
        }
    }
    Ok(())
}

fn read_text(file: &File, limit: usize) -> Result<String> {
    file.read_text(limit, Encoding::UTF8, "save it as ASCII")
}
