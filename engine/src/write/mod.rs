//! Making model files. This is the only part of the engine that uses floating point.

mod quantize;
mod vocabulary;

use alloc::{format, string::String, vec::Vec};

use dossier_storage::crc32;

pub use vocabulary::Vocabulary;

use crate::{
    Config, Manifest, Matrix,
    dmf::{
        container::{ALIGNMENT, HEADER, SECTION, TAG, VERSION},
        manifest::{CHATS, FAMILIES},
    },
};

/// A model file in the making. The documentation of `dmf/mod.rs` names its sections.
pub struct Writer {
    text: String,
    sections: Vec<u8>,
}

impl Writer {
    /// Starts a file, or names the value in `manifest` that the engine cannot run with.
    pub fn new(manifest: &Manifest, vocabulary: &Vocabulary) -> Result<Self, &'static str> {
        fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: T) -> &'static str {
            names.iter().find(|(_, known)| *known == value).map_or("", |(name, _)| name)
        }
        manifest.fault().map_or(Ok(()), Err)?;
        let Manifest { name, key_heads, outputs, epsilon, end, .. } = manifest;
        let Config { vocabulary: size, context, width, heads, layers, hidden } = manifest.config;
        let (family, chat) = (name_of(&FAMILIES, manifest.family), name_of(&CHATS, manifest.chat));
        let sparse_after = manifest.sparse_after.unwrap_or(0);
        let text = format!(
            "\nname={name}\nfamily={family}\nchat={chat}\nvocabulary={size}\noutputs={outputs}\n\
             end={end}\ncontext={context}\nsparse_after={sparse_after}\nwidth={width}\n\
             heads={heads}\nkey_heads={key_heads}\nlayers={layers}\nhidden={hidden}\n\
             epsilon={epsilon}\n"
        );
        let mut writer = Self { text, sections: Vec::new() };
        for (name, bytes) in vocabulary.sections().ok_or("vocabulary")? {
            writer.section(name, &bytes, "");
        }
        Ok(writer)
    }

    /// Adds a matrix.
    pub fn matrix(&mut self, name: &str, matrix: &Matrix) {
        let details = format!(" {} {}", matrix.layout.bits as u8, matrix.shift);
        self.section(name, matrix.section.held().unwrap_or_default(), &details);
    }

    /// Adds a norm's gains.
    pub fn gains(&mut self, name: &str, gains: &[f32]) {
        self.fixed(name, gains.iter().map(|&gain| f64::from(gain) * 65536.0));
    }

    /// Adds the biases of the matrix or norm called `name`.
    pub fn biases(&mut self, name: &str, biases: &[f32]) {
        self.fixed(&format!("{name}.bias"), biases.iter().map(|&bias| f64::from(bias) * 4096.0));
    }

    /// Adds rotary positions with base `theta`, for heads of `channels`.
    pub fn rotation(&mut self, theta: f64, channels: usize) {
        let radians = |pair: usize| theta.powf(-2.0 * pair as f64 / channels as f64);
        let turns = (0..channels / 2).map(|pair| radians(pair) / core::f64::consts::TAU);
        self.fixed("rotation", turns.map(|turn| turn * 2f64.powi(32)));
    }

    fn fixed(&mut self, name: &str, values: impl Iterator<Item = f64>) {
        let bytes: Vec<u8> =
            values.flat_map(|value| (value.round() as i32).to_le_bytes()).collect();
        self.section(name, &bytes, "");
    }

    fn section(&mut self, name: &str, bytes: &[u8], details: &str) {
        let (offset, length) = (self.sections.len().next_multiple_of(ALIGNMENT), bytes.len());
        self.text += &format!("{SECTION}{name}={offset} {length} {}{details}\n", crc32(0, bytes));
        self.sections.resize(offset, 0);
        self.sections.extend(bytes);
    }

    /// The file's bytes, unless they pass the 2 GB that DOS can seek in.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        // TYPE stops at this.
        self.text.push('\x1a');
        let numbers = [VERSION, self.text.len() as u32, crc32(0, self.text.as_bytes())];
        let mut head =
            [TAG, numbers.map(u32::to_le_bytes).as_flattened(), self.text.as_bytes()].concat();
        head.resize((HEADER + self.text.len()).next_multiple_of(ALIGNMENT), 0);
        self.sections.splice(..0, head);
        i32::try_from(self.sections.len()).ok().map(|_| self.sections)
    }
}
