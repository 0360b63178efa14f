//! A model file's tensors.

use alloc::{format, vec::Vec};

use dossier_storage::Result;

use super::{container::Container, functions::Norm, matrix::Matrix};
use crate::{Config, Family, Manifest, Q12};

pub(crate) struct Weights {
    /// Without it, the head's rows are the embeddings.
    pub(super) tokens: Option<Matrix>, // (V, E)
    pub(super) positions: Option<Matrix>, // (P, E)
    /// How far each pair of channels turns from one position to the next. 2^32 is a whole turn.
    pub(super) rotation: Vec<i32>, // (D / 2) or none
    pub(super) layers: Vec<Layer>,
    pub(super) final_norm: Norm,
    pub(super) head: Matrix, // (outputs, E)
}

pub(super) struct Layer {
    pub(super) attention_norm: Norm,
    pub(super) query: Matrix,         // (E, E)
    pub(super) key_and_value: Matrix, // (2 * key heads * D, E)
    pub(super) projection: Matrix,    // (E, E)
    pub(super) feed_norm: Norm,
    pub(super) expand: Matrix,   // (F or 2F, E)
    pub(super) contract: Matrix, // (E, F)
}

impl Weights {
    /// Reads only the vectors, so every matrix is streamed.
    pub(super) fn read(head: &Container, manifest: &Manifest) -> Result<Self> {
        let Config { vocabulary, context, width, layers, hidden, .. } = manifest.config;
        let is_gpt2 = manifest.family == Family::Gpt2;
        let bias = |name: &str, count| -> Result<Vec<Q12>> {
            let stored = is_gpt2.then(|| head.integers(&format!("{name}.bias"), count));
            Ok(stored.transpose()?.unwrap_or_default().into_iter().map(Q12).collect())
        };
        let norm = |name: &str| -> Result<Norm> {
            let (gain, epsilon) = (head.integers(name, width)?, manifest.epsilon);
            Ok(Norm { gain, bias: bias(name, width)?, epsilon })
        };
        let layer = |number: usize| -> Result<Layer> {
            let linear = |name: &str, rows, inputs| -> Result<Matrix> {
                let name = format!("{number}.{name}");
                Ok(Matrix { bias: bias(&name, rows)?, ..Matrix::open(head, &name, rows, inputs)? })
            };
            Ok(Layer {
                attention_norm: norm(&format!("{number}.attention_norm"))?,
                query: linear("query", width, width)?,
                key_and_value: linear("key_and_value", manifest.key_and_value(), width)?,
                projection: linear("projection", width, width)?,
                feed_norm: norm(&format!("{number}.feed_norm"))?,
                expand: linear("expand", manifest.expanded(), width)?,
                contract: linear("contract", width, hidden)?,
            })
        };
        let has_tokens = manifest.outputs < vocabulary || head.find("section.tokens").is_some();
        let rotation = (!is_gpt2).then(|| head.integers("rotation", manifest.channels() / 2));
        Ok(Self {
            tokens: has_tokens
                .then(|| Matrix::open(head, "tokens", vocabulary, width))
                .transpose()?,
            positions: is_gpt2
                .then(|| Matrix::open(head, "positions", context, width))
                .transpose()?,
            rotation: rotation.transpose()?.unwrap_or_default(),
            layers: (0..layers).map(layer).collect::<Result<_>>()?,
            final_norm: norm("final_norm")?,
            head: Matrix::open(head, "head", manifest.outputs, width)?,
        })
    }

    /// The matrices that a token needs the whole of, in order.
    pub(super) fn multiplied(&mut self) -> impl Iterator<Item = &mut Matrix> {
        let layers = self.layers.iter_mut().flat_map(|layer| {
            let Layer { query, key_and_value, projection, expand, contract, .. } = layer;
            [query, key_and_value, projection, expand, contract]
        });
        layers.chain([&mut self.head])
    }

    /// Those that it needs one row of.
    pub(super) fn looked_up(&mut self) -> impl Iterator<Item = &mut Matrix> {
        self.positions.iter_mut().chain(&mut self.tokens)
    }
}
