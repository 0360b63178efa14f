//! `GPT2CFG.TXT`: `key=value` lines, with keys in any case.

use alloc::{format, string::String};

use dossier_storage::{File, Result, content_lines};

use super::read_text;
use crate::{Config, kernel::truncating::MAX_ROW, tokenizer::basic::FIRST_PIECE};

/// Also gives the profile's name.
pub(super) fn read(file: &File) -> Result<(Config, String)> {
    let text = read_text(file, 16 * 1024)?;
    let find = |key: &str| {
        let mut pairs = content_lines(&text).filter_map(|(_, line)| line.split_once('='));
        let pair = pairs.find(|(name, _)| name.trim_ascii().eq_ignore_ascii_case(key));
        pair.map(|(_, value)| value.trim_ascii())
    };
    let number = |key: &str, least: usize, most: usize| {
        let value = find(key).ok_or_else(|| file.invalid(format!("{key} is missing")))?;
        value.parse().ok().filter(|n| (least..=most).contains(n)).ok_or_else(|| {
            file.invalid(format!("expected {key} from {least} to {most}, found {value}"))
        })
    };
    // These limits keep every buffer's length within 32 bits.
    let config = Config {
        vocabulary: number("vocab_size", FIRST_PIECE, 4096)?,
        context: number("n_positions", 1, 4096)?,
        width: number("n_embd", 1, MAX_ROW)?,
        heads: number("n_head", 1, MAX_ROW)?,
        layers: number("n_layer", 1, 48)?,
        hidden: number("hidden_dim", 1, MAX_ROW)?,
    };
    if !config.width.is_multiple_of(config.heads) {
        let Config { heads, width, .. } = config;
        return Err(file.invalid(format!("n_head {heads} does not divide n_embd {width}")));
    }
    Ok((config, find("profile").unwrap_or("custom").into()))
}
