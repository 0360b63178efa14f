//! The typed sessions of `demos.ron`.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::{Pc, Stroke, profile::named};

const DEMOS: &str = include_str!("../demos.ron");

#[derive(Deserialize)]
struct Demo {
    #[serde(default)]
    files: BTreeMap<String, String>,
    runs: Vec<Vec<Step>>,
}

#[derive(Deserialize)]
enum Step {
    Type(String),
    /// A key that has only a scan code.
    Press(u8),
    See(Vec<String>),
}

/// The name of every demo.
pub fn demo_names() -> Result<Vec<String>> {
    Ok(ron::from_str::<BTreeMap<String, Demo>>(DEMOS)?.into_keys().collect())
}

impl Pc {
    /// Plays a demo and checks its screens. With `save`, leaves them there as text and as pictures.
    pub fn play(&self, name: &str, save: Option<&Path>) -> Result<()> {
        let Demo { files, runs } = named(DEMOS, name)?;
        files.iter().try_for_each(|(name, text)| fs::write(self.scratch().join(name), text))?;
        let mut seen = Vec::new();
        for steps in &runs {
            let (mut strokes, mut wanted) = (Vec::new(), Vec::new());
            for step in steps {
                match step {
                    Step::Type(text) => strokes.push(Stroke::Text(text)),
                    Step::Press(code) => strokes.push(Stroke::Scan(*code)),
                    Step::See(parts) => {
                        strokes.push(Stroke::Photo);
                        wanted.push(parts);
                    }
                }
            }
            strokes.push(Stroke::Text(":quit\r"));
            for (screen, parts) in self.photograph("DOSSIER", &strokes)?.into_iter().zip(wanted) {
                let text = screen.text();
                for part in parts {
                    ensure!(
                        text.contains(part),
                        "{name}: expected {part:?} on this screen:\n{text}"
                    );
                }
                seen.push(screen);
            }
        }
        let Some(folder) = save else { return Ok(()) };
        fs::create_dir_all(folder)?;
        let mut transcript = String::new();
        for (number, screen) in (1..).zip(seen) {
            screen.save_picture(&folder.join(format!("{name}-{number}.png")))?;
            transcript += &format!("--- Screen {number} ---\n{}\n", screen.text());
        }
        Ok(fs::write(folder.join(format!("{name}.txt")), transcript)?)
    }
}
