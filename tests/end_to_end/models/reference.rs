//! GPT-2 and Llama in floating point, straight from their papers.

use super::fixture::{HEADS, LAYERS, Pretrained, WIDTH};

const CHANNELS: usize = WIDTH / HEADS;

fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn add(left: &[f32], right: &[f32]) -> Vec<f32> {
    left.iter().zip(right).map(|(a, b)| a + b).collect()
}

impl Pretrained {
    fn get(&self, name: &str, part: &str) -> &[f32] {
        &self.tensors[&format!("{name}.{part}")].1
    }

    fn linear(&self, name: &str, x: &[f32]) -> Vec<f32> {
        let weights = self.get(name, "weight");
        if self.is_llama {
            return weights.chunks(x.len()).map(|row| dot(row, x)).collect();
        }
        let rows = weights.chunks(weights.len() / x.len()).zip(x);
        rows.fold(self.get(name, "bias").into(), |sum: Vec<f32>, (row, x)| {
            sum.iter().zip(row).map(|(sum, w)| sum + w * x).collect()
        })
    }

    fn norm(&self, name: &str, x: &[f32]) -> Vec<f32> {
        let mean = if self.is_llama { 0.0 } else { x.iter().sum::<f32>() / WIDTH as f32 };
        let x = add(x, &[-mean; WIDTH]);
        let size = (dot(&x, &x) / WIDTH as f32 + 1e-5).sqrt();
        let scaled: Vec<f32> =
            x.iter().zip(self.get(name, "weight")).map(|(x, gain)| x / size * gain).collect();
        if self.is_llama { scaled } else { add(&scaled, self.get(name, "bias")) }
    }
}

fn rotated(mut heads: Vec<f32>, position: usize) -> Vec<f32> {
    for head in heads.chunks_mut(CHANNELS) {
        for at in 0..CHANNELS / 2 {
            let (sin, cos) =
                (position as f32 * 500f32.powf(-2.0 * at as f32 / CHANNELS as f32)).sin_cos();
            let (x, y) = (head[at], head[at + CHANNELS / 2]);
            (head[at], head[at + CHANNELS / 2]) = (x * cos - y * sin, y * cos + x * sin);
        }
    }
    heads
}

fn attend(query: &[f32], past: &[[Vec<f32>; 2]]) -> Vec<f32> {
    let channel = |at: usize| {
        let own = at / CHANNELS / (WIDTH / past[0][0].len()) * CHANNELS;
        let query = &query[at / CHANNELS * CHANNELS..][..CHANNELS];
        let weights: Vec<f32> = past
            .iter()
            .map(|[key, _]| (dot(query, &key[own..]) / (CHANNELS as f32).sqrt()).exp())
            .collect();
        let values: Vec<f32> = past.iter().map(|[_, value]| value[own + at % CHANNELS]).collect();
        dot(&weights, &values) / weights.iter().sum::<f32>()
    };
    (0..WIDTH).map(channel).collect()
}

/// The logits after `tokens`.
pub(super) fn logits(model: &Pretrained, tokens: &[u32]) -> Vec<f32> {
    let (table, last) = if model.is_llama { ("embed_tokens", "norm") } else { ("wte", "ln_f") };
    let (table, mut caches, mut x) =
        (model.get(table, "weight"), vec![Vec::new(); LAYERS], Vec::new());
    for (position, &token) in tokens.iter().enumerate() {
        x = table[token as usize * WIDTH..][..WIDTH].to_vec();
        if !model.is_llama {
            x = add(&x, &model.get("wpe", "weight")[position * WIDTH..]);
        }
        for (layer, cache) in caches.iter_mut().enumerate() {
            let name = |part: &str| {
                format!("{}.{layer}.{part}", if model.is_llama { "layers" } else { "h" })
            };
            let (linear, norm) = (
                |part, x: &[f32]| model.linear(&name(part), x),
                |part, x: &[f32]| model.norm(&name(part), x),
            );
            if model.is_llama {
                let normed = norm("input_layernorm", &x);
                let [q, k, v] = ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"]
                    .map(|part| linear(part, &normed));
                cache.push([rotated(k, position), v]);
                x = add(&x, &linear("self_attn.o_proj", &attend(&rotated(q, position), cache)));
                let [gate, up] = ["mlp.gate_proj", "mlp.up_proj"]
                    .map(|part| linear(part, &norm("post_attention_layernorm", &x)));
                let gated: Vec<f32> = gate
                    .iter()
                    .zip(up)
                    .map(|(gate, up)| gate / (1.0 + (-gate).exp()) * up)
                    .collect();
                x = add(&x, &linear("mlp.down_proj", &gated));
            } else {
                let all = linear("attn.c_attn", &norm("ln_1", &x));
                cache.push([all[WIDTH..2 * WIDTH].into(), all[2 * WIDTH..].into()]);
                x = add(&x, &linear("attn.c_proj", &attend(&all[..WIDTH], cache)));
                let gelu =
                    |x: f32| 0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044715 * x.powi(3))).tanh());
                let expanded: Vec<f32> =
                    linear("mlp.c_fc", &norm("ln_2", &x)).into_iter().map(gelu).collect();
                x = add(&x, &linear("mlp.c_proj", &expanded));
            }
        }
    }
    let normed = model.norm(last, &x);
    table.chunks(WIDTH).map(|row| dot(row, &normed)).collect()
}
