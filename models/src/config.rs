//! `config.json`, as Hugging Face's GPT-2 and Llama classes read it.

use dossier_engine::{Config, Family, Manifest, Token};
use dossier_storage::{File, Result};
use serde_json::Value;

use crate::read_json;

/// The most that a model file may have.
const LONGEST_CONTEXT: usize = 1 << 14;

pub(crate) struct Architecture {
    pub(crate) manifest: Manifest,
    pub(crate) theta: f64,
    /// Whether the embeddings are also the head.
    pub(crate) is_tied: bool,
}

/// Options that would change the forward pass, with the only values that the engine has.
const FIXED: [(&str, &[&str]); 9] = [
    ("activation_function", &["\"gelu_new\"", "\"gelu_pytorch_tanh\""]),
    ("scale_attn_weights", &["true"]),
    ("scale_attn_by_inverse_layer_idx", &["false"]),
    ("hidden_act", &["\"silu\""]),
    ("attention_bias", &["false"]),
    ("mlp_bias", &["false"]),
    ("rope_interleaved", &["false"]),
    ("rope_scaling", &[]),
    ("quantization_config", &[]),
];

pub(crate) fn read(file: &File, name: &str) -> Result<Architecture> {
    let json: Value = read_json(file)?;
    let unsupported = |key: &str, value: &Value| {
        file.invalid(format!(
            "its {key} is {value}, and Dossier runs only plain GPT-2 and Llama models"
        ))
    };
    let (family, keys) = match json["model_type"].as_str() {
        Some("gpt2") => (Family::Gpt2, ["n_positions", "n_embd", "n_head", "n_layer", "n_inner"]),
        Some("llama") => (
            Family::Llama,
            [
                "max_position_embeddings",
                "hidden_size",
                "num_attention_heads",
                "num_hidden_layers",
                "intermediate_size",
            ],
        ),
        _ => return Err(unsupported("model_type", &json["model_type"])),
    };
    for (key, allowed) in FIXED {
        if !json[key].is_null() && !allowed.contains(&&*json[key].to_string()) {
            return Err(unsupported(key, &json[key]));
        }
    }
    let rope = &json["rope_parameters"];
    if rope["rope_type"].as_str().is_some_and(|kind| kind != "default") {
        return Err(unsupported("rope_type", &rope["rope_type"]));
    }

    let find = |key: &str| json[key].as_u64().and_then(|number| usize::try_from(number).ok());
    let need =
        |key: &str| find(key).ok_or_else(|| file.invalid(format!("expected a number as {key}")));
    let [context, width, heads, layers, hidden] = keys;
    let (context, width, heads) = (need(context)?, need(width)?, need(heads)?);
    if find("head_dim").is_some_and(|channels| channels.checked_mul(heads) != Some(width)) {
        return Err(unsupported("head_dim", &json["head_dim"]));
    }
    let config = Config {
        vocabulary: need("vocab_size")?,
        context: if family == Family::Llama { context.min(LONGEST_CONTEXT) } else { context },
        width,
        heads,
        layers: need(layers)?,
        hidden: find(hidden).unwrap_or(width.saturating_mul(4)),
    };
    let mut manifest = Manifest::new(name, family, config);
    manifest.key_heads = find("num_key_value_heads").unwrap_or(heads);
    // Some models list several ends.
    let end = json["eos_token_id"][0].as_u64().map(|first| first as usize);
    manifest.end = end.map_or_else(|| need("eos_token_id"), Ok)?.try_into().unwrap_or(Token::MAX);
    let usual = if family == Family::Llama { 1e-6 } else { 1e-5 };
    let epsilon = json["rms_norm_eps"].as_f64().or(json["layer_norm_epsilon"].as_f64());
    manifest.epsilon = (epsilon.unwrap_or(usual) * 2f64.powi(32)).round() as u32;
    let theta = json["rope_theta"].as_f64().or(rope["rope_theta"].as_f64()).unwrap_or(10_000.0);
    let is_tied = json["tie_word_embeddings"].as_bool().unwrap_or(family == Family::Gpt2);
    Ok(Architecture { manifest, theta, is_tied })
}
