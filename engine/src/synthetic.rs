//! A seeded model of any shape, for tests and for timing where no trained model is at hand.
//!
//! Its weights are computed as they are read, so it takes no room. Its text is noise.

use alloc::{borrow::Cow, boxed::Box, format, rc::Rc, string::String, vec::Vec};

use dossier_storage::{Cause, Folder, Source, Storage};

use crate::{
    Config,
    basic::{files::parameter_count, functions::ExpTable},
};

const FILES: [&str; 4] = ["GPT2CFG.TXT", "GPT2EXP.BIN", "GPT2FX.BIN", "VOCAB.BIN"];

/// A GPT2-BASIC model folder with random weights and a lexicon of three-letter words.
pub fn folder(config: Config, seed: u32) -> Folder {
    Folder::new(Rc::new(Synthetic { config, seed }), "")
}

#[derive(Clone, Copy)]
struct Synthetic {
    config: Config,
    seed: u32,
}

impl Storage for Synthetic {
    fn open(&self, path: &str) -> Result<Box<dyn Source>, Cause> {
        let bytes = match FILES.iter().position(|&name| name == path) {
            Some(0) => config_text(&self.config).into_bytes(),
            Some(1) => {
                ExpTable::standard().0.iter().flat_map(|entry| entry.0.to_le_bytes()).collect()
            }
            Some(2) => return Ok(Box::new(*self)),
            Some(_) => lexicon(self.config.vocabulary as u32),
            None => return Err(Cause::NotFound),
        };
        Ok(Box::new(Cow::from(bytes)))
    }

    fn list(&self, _path: &str) -> Result<Vec<String>, Cause> {
        Ok(FILES.map(String::from).into())
    }
}

/// The weights, evenly spread between -0.5 and 0.5.
impl Source for Synthetic {
    fn size(&self) -> u64 {
        4 * parameter_count(&self.config)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), Cause> {
        for (at, byte) in (offset as u32..).zip(buffer) {
            let mixed = (at / 4 + 1).wrapping_add(self.seed << 24).wrapping_mul(0x9E37_79B1);
            let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B);
            *byte = (mixed as i32 >> 20).to_le_bytes()[at as usize % 4];
        }
        Ok(())
    }
}

fn config_text(config: &Config) -> String {
    let Config { vocabulary, context, width, heads, layers, hidden } = config;
    format!(
        "vocab_size={vocabulary}\nn_positions={context}\nn_embd={width}\n\
         n_head={heads}\nn_layer={layers}\nhidden_dim={hidden}\n"
    )
}

fn lexicon(size: u32) -> Vec<u8> {
    let mut bytes = size.to_le_bytes().to_vec();
    for id in 0..size {
        let letter = |place: u32| b'a' + (id / place % 26) as u8;
        bytes.extend(4u32.to_le_bytes());
        bytes.extend([b' ', letter(676), letter(26), letter(1)]);
        bytes.extend([0; 12]);
        bytes.extend(id.to_le_bytes());
    }
    bytes.extend(b"\0\0\0\0MODE\x02\0\0\0");
    bytes
}
