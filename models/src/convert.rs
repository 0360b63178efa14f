//! From a Hugging Face folder to a Dossier model file.

use dossier_engine::{Bits, Chat, Config, Family, Manifest, Matrix, write::Writer};
use dossier_storage::{Folder, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    config::{self, Architecture},
    tensors::Tensors,
    vocabulary,
};

pub(crate) const WEIGHTS: &str = "model.safetensors";
const SHARDS: &str = "model.safetensors.index.json";
const HEAD: &str = "lm_head.weight";

/// Gives the bytes of a model file called `name`, from `config.json`, `model.safetensors` and the
/// tokenizer in `folder`. The matrices that suffer most from rounding get more than `bits`.
pub fn convert(
    folder: &Folder,
    name: &str,
    bits: Bits,
    sparse_after: Option<usize>,
) -> Result<Vec<u8>> {
    let (Architecture { manifest, theta, is_tied }, writer) = begin(folder, name, sparse_after)?;
    if folder.stamp(WEIGHTS).is_none() && folder.stamp(SHARDS).is_some() {
        return Err(folder
            .open(SHARDS)?
            .invalid("the weights are in shards; save them as one model.safetensors"));
    }
    let file = folder.open(WEIGHTS)?;
    let careful =
        if bits == Bits::Four && manifest.chat != Chat::Words { Bits::Eight } else { bits };
    let mut job =
        Job { tensors: Tensors::open(&file)?, writer, manifest: &manifest, bits, careful, is_tied };

    let progress = ProgressBar::new(manifest.config.layers as u64);
    progress.set_style(
        ProgressStyle::with_template("Converting {wide_bar} {pos}/{len}")
            .expect("a fixed template"),
    );
    match manifest.family {
        Family::Gpt2 => job.gpt2(&progress)?,
        _ => job.llama(theta, &progress)?,
    }
    job.writer.finish().ok_or_else(|| file.invalid("is too large: a model file may have 2 GB"))
}

/// All that can be done, and refused, without the weights.
pub(crate) fn begin(
    folder: &Folder,
    name: &str,
    sparse_after: Option<usize>,
) -> Result<(Architecture, Writer)> {
    let config = folder.open("config.json")?;
    let mut found = config::read(&config, name)?;
    found.manifest.sparse_after = sparse_after;
    let vocabulary = vocabulary::read(folder, &mut found.manifest)?;
    match Writer::new(&found.manifest, &vocabulary) {
        Ok(writer) => Ok((found, writer)),
        Err(key) => {
            Err(config.invalid(format!("the model's {key} is beyond what Dossier can run")))
        }
    }
}

struct Job<'a> {
    is_tied: bool,
    tensors: Tensors<'a>,
    writer: Writer,
    manifest: &'a Manifest,
    bits: Bits,
    /// For the matrices whose errors cost most.
    careful: Bits,
}

impl Job<'_> {
    fn matrix(&mut self, name: &str, weights: &[f32], inputs: usize, bits: Bits) -> Result<()> {
        let matrix = Matrix::quantize(weights, inputs, bits);
        self.writer.matrix(
            name,
            &matrix
                .ok_or_else(|| self.tensors.file.invalid(format!("{name} cannot be quantized")))?,
        );
        Ok(())
    }

    fn norm(&mut self, name: &str, stored: &str) -> Result<()> {
        let read =
            |part| self.tensors.read(&format!("{stored}.{part}"), &[self.manifest.config.width]);
        self.writer.gains(name, &read("weight")?);
        if self.manifest.family == Family::Gpt2 {
            self.writer.biases(name, &read("bias")?);
        }
        Ok(())
    }

    /// The embeddings are stored once where they are also the head.
    fn head(&mut self, embeddings: &str, bits: Bits) -> Result<()> {
        let Config { vocabulary, width, .. } = self.manifest.config;
        if self.is_tied && self.manifest.outputs == vocabulary {
            let stored = if self.tensors.has(embeddings) { embeddings } else { HEAD };
            return self.matrix(
                "head",
                &self.tensors.read(stored, &[vocabulary, width])?,
                width,
                bits,
            );
        }
        self.matrix(
            "head",
            &self.tensors.read(HEAD, &[self.manifest.outputs, width])?,
            width,
            bits,
        )?;
        self.matrix(
            "tokens",
            &self.tensors.read(embeddings, &[vocabulary, width])?,
            width,
            self.bits,
        )
    }

    fn llama(&mut self, theta: f64, progress: &ProgressBar) -> Result<()> {
        let Config { width, heads, layers, hidden, .. } = self.manifest.config;
        let keys = width / heads * self.manifest.key_heads;
        self.writer.rotation(theta, width / heads);
        for layer in progress.wrap_iter(0..layers) {
            self.norm(
                &format!("{layer}.attention_norm"),
                &format!("layers.{layer}.input_layernorm"),
            )?;
            self.norm(
                &format!("{layer}.feed_norm"),
                &format!("layers.{layer}.post_attention_layernorm"),
            )?;
            let matrices: [(_, &[_], _, _); 5] = [
                ("query", &["self_attn.q"], [width, width], self.bits),
                ("key_and_value", &["self_attn.k", "self_attn.v"], [keys, width], self.careful),
                ("projection", &["self_attn.o"], [width, width], self.bits),
                ("expand", &["mlp.gate", "mlp.up"], [hidden, width], self.bits),
                ("contract", &["mlp.down"], [width, hidden], self.bits),
            ];
            for (name, parts, shape, bits) in matrices {
                let read =
                    |part| self.tensors.read(&format!("layers.{layer}.{part}_proj.weight"), &shape);
                let weights = parts.iter().map(read).collect::<Result<Vec<_>>>()?.concat();
                self.matrix(&format!("{layer}.{name}"), &weights, shape[1], bits)?;
            }
        }
        self.norm("final_norm", "norm")?;
        self.head("embed_tokens.weight", self.careful)
    }

    fn gpt2(&mut self, progress: &ProgressBar) -> Result<()> {
        let Config { context, width, layers, hidden, .. } = self.manifest.config;
        self.matrix(
            "positions",
            &self.tensors.read("wpe.weight", &[context, width])?,
            width,
            Bits::Sixteen,
        )?;
        for layer in progress.wrap_iter(0..layers) {
            self.norm(&format!("{layer}.attention_norm"), &format!("h.{layer}.ln_1"))?;
            self.norm(&format!("{layer}.feed_norm"), &format!("h.{layer}.ln_2"))?;
            // Each has its name, where it is stored, the shape there, and its own rows.
            let matrices = [
                ("query", "attn.c_attn", [3 * width, width], 0..width),
                ("key_and_value", "attn.c_attn", [3 * width, width], width..3 * width),
                ("projection", "attn.c_proj", [width, width], 0..width),
                ("expand", "mlp.c_fc", [hidden, width], 0..hidden),
                ("contract", "mlp.c_proj", [width, hidden], 0..width),
            ];
            for (name, stored, [rows, inputs], own) in matrices {
                let (name, stored) = (format!("{layer}.{name}"), format!("h.{layer}.{stored}"));
                let weights =
                    self.tensors.read_transposed(&format!("{stored}.weight"), rows, inputs)?;
                self.matrix(
                    &name,
                    &weights[own.start * inputs..own.end * inputs],
                    inputs,
                    self.bits,
                )?;
                self.writer
                    .biases(&name, &self.tensors.read(&format!("{stored}.bias"), &[rows])?[own]);
            }
        }
        self.norm("final_norm", "ln_f")?;
        // A few of the head's inputs are in the hundreds, and magnify its rounding.
        self.head("wte.weight", if self.bits == Bits::Four { Bits::Eight } else { Bits::Sixteen })
    }
}
