//! A tiny seeded model, laid out as Hugging Face lays them out.

use std::collections::BTreeMap;

use oorandom::Rand32;
use serde_json::{Value, json};

use crate::support::User;

pub(super) const WIDTH: usize = 64;
pub(super) const HEADS: usize = 4;
pub(super) const LAYERS: usize = 2;
pub(super) const VOCABULARY: usize = 261;
const HIDDEN: usize = 88;
const CONTEXT: usize = 256;

pub(super) struct Pretrained {
    pub(super) is_llama: bool,
    /// Each tensor's shape and values.
    pub(super) tensors: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
}

impl Pretrained {
    pub(super) fn new(family: &str) -> Self {
        let (is_llama, mut random, mut tensors) =
            (family == "llama", Rand32::new(5), BTreeMap::new());
        let mut add = |name: String, shape: &[usize]| {
            let is_gain = shape.len() == 1 && name.ends_with("weight");
            let value = |_| f32::from(is_gain) + (random.rand_float() - 0.5) * 0.6;
            tensors
                .insert(name, (shape.to_vec(), (0..shape.iter().product()).map(value).collect()));
        };
        let llama: [(_, &[_]); 9] = [
            ("input_layernorm", &[WIDTH]),
            ("post_attention_layernorm", &[WIDTH]),
            ("self_attn.q_proj", &[WIDTH, WIDTH]),
            ("self_attn.k_proj", &[WIDTH / 2, WIDTH]),
            ("self_attn.v_proj", &[WIDTH / 2, WIDTH]),
            ("self_attn.o_proj", &[WIDTH, WIDTH]),
            ("mlp.gate_proj", &[HIDDEN, WIDTH]),
            ("mlp.up_proj", &[HIDDEN, WIDTH]),
            ("mlp.down_proj", &[WIDTH, HIDDEN]),
        ];
        let gpt2: [(_, &[_]); 6] = [
            ("ln_1", &[WIDTH]),
            ("ln_2", &[WIDTH]),
            ("attn.c_attn", &[WIDTH, 3 * WIDTH]),
            ("attn.c_proj", &[WIDTH, WIDTH]),
            ("mlp.c_fc", &[WIDTH, HIDDEN]),
            ("mlp.c_proj", &[HIDDEN, WIDTH]),
        ];
        let (prefix, parts, last, table) = if is_llama {
            ("layers", &llama[..], "norm", "embed_tokens")
        } else {
            ("h", &gpt2[..], "ln_f", "wte")
        };
        let layers = (0..LAYERS).flat_map(|layer| {
            parts.iter().map(move |&(name, shape)| (format!("{prefix}.{layer}.{name}"), shape))
        });
        for (name, shape) in layers.chain([(last.into(), &[WIDTH][..])]) {
            add(format!("{name}.weight"), shape);
            if !is_llama {
                add(format!("{name}.bias"), &shape[shape.len() - 1..]);
            }
        }
        add(format!("{table}.weight"), &[VOCABULARY, WIDTH]);
        add("wpe.weight".into(), &[CONTEXT, WIDTH]);
        Self { is_llama, tensors }
    }

    pub(super) fn save(&self, user: &User, folder: &str) {
        self.files().iter().for_each(|(name, bytes)| user.save(&format!("{folder}/{name}"), bytes));
    }

    pub(super) fn files(&self) -> [(&'static str, Vec<u8>); 4] {
        let config = match self.is_llama {
            true => json!({
                "model_type": "llama", "hidden_size": WIDTH, "num_attention_heads": HEADS, "num_key_value_heads": HEADS / 2,
                "num_hidden_layers": LAYERS, "intermediate_size": HIDDEN, "max_position_embeddings": CONTEXT,
                "vocab_size": VOCABULARY, "eos_token_id": 260, "rms_norm_eps": 1e-5, "rope_theta": 500, "rope_scaling": null, "tie_word_embeddings": true,
            }),
            false => json!({
                "model_type": "gpt2", "n_embd": WIDTH, "n_head": HEADS, "n_layer": LAYERS, "n_inner": HIDDEN,
                "n_positions": CONTEXT, "vocab_size": VOCABULARY, "eos_token_id": 260,
            }),
        };
        let settings = json!({ "chat_template": self.is_llama.then_some("{{ '<|im_start|>' }}") });
        let text = |value: Value| value.to_string().into_bytes();
        [
            ("config.json", text(config)),
            ("tokenizer.json", text(tokenizer())),
            ("tokenizer_config.json", text(settings)),
            ("model.safetensors", self.safetensors()),
        ]
    }

    fn safetensors(&self) -> Vec<u8> {
        let (mut head, mut data) = (serde_json::Map::new(), Vec::new());
        for (name, (shape, values)) in &self.tensors {
            let start = data.len();
            data.extend(values.iter().flat_map(|value| value.to_le_bytes()));
            let name = format!("{}{name}", if self.is_llama { "model." } else { "" });
            head.insert(
                name,
                json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] }),
            );
        }
        let head = Value::from(head).to_string();
        [&(head.len() as u64).to_le_bytes(), head.as_bytes(), &data].concat()
    }
}

fn tokenizer() -> Value {
    let bytes =
        ('!'..='~').chain('\u{a1}'..='\u{ac}').chain('\u{ae}'..='\u{143}').map(String::from);
    let vocabulary: BTreeMap<String, usize> =
        bytes.chain(["he", "Ġt", "Ġthe"].map(String::from)).zip(0..).collect();
    json!({
        "added_tokens": [{ "id": 259, "content": "<|im_start|>" }, { "id": 260, "content": "<|im_end|>" }],
        "pre_tokenizer": { "type": "ByteLevel", "add_prefix_space": false },
        "model": { "vocab": vocabulary, "merges": ["h e", ["Ġ", "t"], "Ġt he"] },
    })
}
