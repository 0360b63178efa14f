use alloc::{boxed::Box, vec::Vec};

use dossier_storage::{Error, File, Folder, Result};

use crate::{
    Config, Footprint, Generation, Kernel, Limits, Manifest, Observer, Q12, Sampling, Threads,
    Token, Tokenizer, Work, basic, dmf,
};

/// A model that is ready to run.
pub struct Model {
    pub(crate) config: Config,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) network: Network,
    pub(crate) warnings: Vec<Error>,
    pub(crate) footprint: Footprint,
}

pub(crate) enum Network {
    Basic(Box<basic::Network>),
    Dmf(Box<dmf::Network>),
}

impl Model {
    /// Opens a GPT2-BASIC model folder.
    pub fn open(folder: &Folder) -> Result<Self> {
        Self::open_within(folder, usize::MAX)
    }

    /// The same, keeping at most `bytes` in memory and streaming the rest. The tokens do not change.
    ///
    /// On top come 8 bytes for each token of the vocabulary while sampling, and 8 for each rare
    /// key or value that needs more than 16 bits.
    pub fn open_within(folder: &Folder, bytes: usize) -> Result<Self> {
        basic::files::open(folder, bytes)
    }

    /// Opens a `.DMF` model file. Checksums are compared at once, except for streamed matrices
    /// and those of a large mapped file. They wait for [`Manifest::verify`].
    pub fn open_file(file: File, limits: Limits) -> Result<Self> {
        dmf::open(file, limits)
    }

    /// What a model file says of itself. A GPT2-BASIC folder has none.
    pub fn manifest(&self) -> Option<&Manifest> {
        match &self.network {
            Network::Basic(_) => None,
            Network::Dmf(network) => Some(&network.manifest),
        }
    }

    /// What it keeps in memory.
    pub fn footprint(&self) -> Footprint {
        self.footprint
    }

    /// Its shape.
    pub fn config(&self) -> Config {
        self.config
    }

    /// How many weights it has.
    pub fn parameters(&self) -> u64 {
        self.manifest().map_or(basic::files::parameter_count(&self.config), Manifest::parameters)
    }

    /// Its name, or the profile that GPT2-BASIC's configuration gives it.
    pub fn profile(&self) -> &str {
        match &self.network {
            Network::Basic(network) => &network.profile,
            Network::Dmf(network) => &network.manifest.name,
        }
    }

    /// What it has done since it was opened.
    pub fn work(&self) -> Work {
        match &self.network {
            Network::Basic(network) => network.state.multiplier.work,
            Network::Dmf(network) => network.state.multiplier.work,
        }
    }

    /// Its tokenizer.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.tokenizer
    }

    /// Faults in optional files that it runs without.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// Runs with `kernel` in place of [`Kernel::best`].
    pub fn set_kernel(&mut self, kernel: Kernel) {
        match &mut self.network {
            Network::Basic(network) => {
                network.state.multiplier.kernel = kernel;
                network.weights.head.prepare(kernel);
            }
            Network::Dmf(network) => network.state.multiplier.kernel = kernel,
        }
    }

    /// Shares a model file's work among `threads`. GPT2-BASIC's models are too small to gain.
    pub fn set_threads(&mut self, threads: &'static dyn Threads) {
        if let Network::Dmf(network) = &mut self.network {
            network.state.multiplier.threads = Some(threads);
        }
    }

    /// The tokens that follow `prompt`, until the end of the text.
    pub fn generate(&mut self, prompt: &[Token], sampling: Sampling) -> Generation<'_> {
        Generation::new(self, prompt, sampling)
    }

    /// Every token's score as the one to follow `tokens`, of which it sees a context's worth.
    /// It goes on from where they first differ from the last call's.
    pub fn logits(&mut self, tokens: &[Token]) -> Result<&[Q12]> {
        self.run(tokens, &mut ())
    }

    /// How many of `tokens`, from the first, it last read.
    pub fn cached(&self, tokens: &[Token]) -> usize {
        let cached = match &self.network {
            Network::Basic(network) => &network.cached,
            Network::Dmf(network) => &network.cached,
        };
        cached.iter().zip(tokens).take_while(|(old, new)| old == new).count()
    }

    /// The same as [`Self::logits`], in sight of `observer`.
    pub fn logits_observed(
        &mut self,
        tokens: &[Token],
        mut observer: &mut dyn Observer,
    ) -> Result<&[Q12]> {
        self.run(tokens, &mut observer)
    }

    pub(crate) fn run(&mut self, tokens: &[Token], observer: &mut impl Observer) -> Result<&[Q12]> {
        let tokens = &tokens[tokens.len().saturating_sub(self.config.context)..];
        match &mut self.network {
            Network::Basic(network) => {
                network.read(tokens, observer)?;
                network.state.predict(&network.weights, observer)?;
                Ok(&network.state.logits)
            }
            Network::Dmf(network) => {
                network.run(tokens, observer)?;
                Ok(&network.state.logits)
            }
        }
    }
}

/// How many of `tokens` the cache already has. It has no residual stream, so the last always runs.
pub(crate) fn reusable(cached: &[Token], tokens: &[Token]) -> usize {
    cached.iter().zip(&tokens[..tokens.len() - 1]).take_while(|(old, new)| old == new).count()
}
