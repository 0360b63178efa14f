//! Hugging Face's `tokenizer.json`, or the `words.json` that Dossier's own recipe writes.

use std::collections::HashMap;

use dossier_engine::{Chat, Manifest, Token, write::Vocabulary};
use dossier_storage::{Encoding, File, Folder, Result};
use regex_syntax::hir::{Class, HirKind};
use serde::Deserialize;
use serde_json::Value;

use crate::{LARGEST_JSON, read_json};

#[derive(Deserialize)]
struct Words {
    /// What the model can generate.
    outputs: Vec<String>,
    /// What it only reads.
    inputs: Vec<String>,
}

#[derive(Deserialize)]
struct Tokenizer {
    #[serde(default)]
    added_tokens: Vec<Added>,
    #[serde(default)]
    normalizer: Value,
    #[serde(default)]
    pre_tokenizer: Value,
    model: Bpe,
}

#[derive(Deserialize)]
struct Added {
    id: Token,
    content: String,
}

#[derive(Deserialize)]
struct Bpe {
    vocab: HashMap<String, Token>,
    merges: Vec<Merge>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Merge {
    Spaced(String),
    Pair(String, String),
}

/// Also tells `manifest` how the model is talked to.
pub(crate) fn read(folder: &Folder, manifest: &mut Manifest) -> Result<Vocabulary> {
    if let Some(file) = folder.find("words.json")? {
        return words(&file, manifest);
    }
    let vocabulary = byte_pairs(&folder.open("tokenizer.json")?, manifest.config.vocabulary)?;
    let settings: Option<Value> =
        folder.find("tokenizer_config.json")?.as_ref().map(read_json).transpose()?;
    let template = match folder.find("chat_template.jinja")? {
        Some(file) => file.read_text(LARGEST_JSON, Encoding::UTF8, "save it as UTF-8")?,
        None => settings.unwrap_or_default()["chat_template"].to_string(),
    };
    let end = vocabulary
        .specials
        .iter()
        .find(|&&token| vocabulary.pieces[token as usize] == b"<|im_end|>");
    if let Some(&end) = end.filter(|_| template.contains("<|im_start|>")) {
        (manifest.chat, manifest.end) = (Chat::ChatMl, end);
    }
    Ok(vocabulary)
}

fn words(file: &File, manifest: &mut Manifest) -> Result<Vocabulary> {
    let (Words { outputs, inputs }, mut vocabulary) = (read_json(file)?, Vocabulary::default());
    if outputs.len() + inputs.len() != manifest.config.vocabulary || inputs.is_empty() {
        return Err(file.invalid("does not have the number of words that config.json gives"));
    }
    (manifest.chat, manifest.outputs) = (Chat::Words, outputs.len());
    // Its signs, such as <plain>, can be looked up by name.
    vocabulary.specials = (0..)
        .zip(&outputs)
        .filter(|(_, name)| name.starts_with('<'))
        .map(|(token, _)| token)
        .collect();
    vocabulary.pieces = outputs.into_iter().map(String::into_bytes).collect();
    vocabulary.words = inputs;
    Ok(vocabulary)
}

fn byte_pairs(file: &File, size: usize) -> Result<Vocabulary> {
    let Tokenizer { added_tokens, normalizer, pre_tokenizer, model } = read_json(file)?;
    let unsupported =
        || file.invalid("is not a byte-level BPE tokenizer like GPT-2's or SmolLM2's");
    let is_byte_level = |step: &Value| {
        step["type"] == "ByteLevel"
            && step["add_prefix_space"] == false
            && step["use_regex"] != false
    };
    let mut vocabulary = Vocabulary::default();
    vocabulary.has_lone_digits = match pre_tokenizer["pretokenizers"].as_array().map(Vec::as_slice)
    {
        _ if !normalizer.is_null() || size > 1 << 18 => return Err(unsupported()),
        None if is_byte_level(&pre_tokenizer) => false,
        Some([digits, bytes]) if digits["individual_digits"] == true && is_byte_level(bytes) => {
            true
        }
        _ => return Err(unsupported()),
    };

    vocabulary.pieces = vec![Vec::new(); size];
    let (shown, beyond) =
        (shown_bytes(), || file.invalid("has more tokens than config.json gives"));
    for (text, &token) in &model.vocab {
        let piece: Option<Vec<u8>> = text.chars().map(|c| shown.get(&c).copied()).collect();
        *vocabulary.pieces.get_mut(token as usize).ok_or_else(beyond)? = piece.unwrap_or_default();
    }
    for Added { id, content } in added_tokens {
        *vocabulary.pieces.get_mut(id as usize).ok_or_else(beyond)? = content.into_bytes();
        vocabulary.specials.push(id);
    }
    let tokens = |merge: &Merge| {
        let (left, right) = match merge {
            Merge::Spaced(both) => both.split_once(' ')?,
            Merge::Pair(left, right) => (&**left, &**right),
        };
        let token = |text: &str| model.vocab.get(text).copied();
        Some([token(left)?, token(right)?, token(&[left, right].concat())?])
    };
    let merges: Option<_> = model.merges.iter().map(tokens).collect();
    vocabulary.merges =
        merges.ok_or_else(|| file.invalid("has a merge of tokens that it lacks"))?;
    if let Ok(HirKind::Class(Class::Unicode(letters))) =
        regex_syntax::parse(r"\p{L}").map(|hir| hir.into_kind())
    {
        vocabulary.letters = letters.iter().map(|range| range.start()..=range.end()).collect();
    }
    Ok(vocabulary)
}

/// The file shows a printable Latin-1 byte as itself, and the others in order from U+0100.
fn shown_bytes() -> HashMap<char, u8> {
    let is_printable = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xA1..=0xAC | 0xAE..=0xFF);
    let (printable, others): (Vec<u8>, Vec<u8>) = (0..=255).partition(is_printable);
    printable
        .into_iter()
        .map(|byte| (char::from(byte), byte))
        .chain(('\u{100}'..).zip(others))
        .collect()
}
