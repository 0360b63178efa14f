//! `GPT2VEC.TXT`: values that GPT2-BASIC computed, to compare ours with.
//!
//! ```text
//! V|name|token count|id,...|pair count|id:logit,...
//! P|name|phase|vector length|pair count|index:value,...
//! ```

use alloc::{format, string::String, vec::Vec};

use dossier_storage::{Folder, Result, content_lines};

use super::read_text;
use crate::{Model, Observer, Q12, Token};

/// Compares `model` with the vector file in `folder`, and says how many values matched.
/// The first that differs is an error. There is no count if there is no file.
pub fn check_vectors(model: &mut Model, folder: &Folder) -> Result<Option<usize>> {
    let Some(file) = folder.find("GPT2VEC.TXT")? else { return Ok(None) };
    let text = read_text(&file, 1024 * 1024)?;
    let (mut case, mut seen, mut matched) = ("", Latest::default(), 0);
    for (number, line) in content_lines(&text) {
        let fault = |problem: String| file.invalid(format!("line {number}: {problem}"));
        let malformed = || fault("expected a V line, or a P line after its V line".into());
        let fields: Vec<&str> = line.split('|').map(str::trim_ascii).collect();
        let (phase, count, pairs) = match fields[..] {
            ["V", name, _, tokens, count, pairs] => {
                let tokens: Option<Vec<Token>> =
                    tokens.split(',').map(|t| t.parse().ok()).collect();
                model.run(&tokens.ok_or_else(malformed)?, &mut seen)?;
                case = name;
                ("logits", count, pairs)
            }
            ["P", name, phase, _, count, pairs] if name == case => (phase, count, pairs),
            _ => return Err(malformed()),
        };
        if count.parse() != Ok(pairs.split(',').count()) {
            return Err(malformed());
        }
        for pair in pairs.split(',') {
            let parsed = pair.split_once(':').and_then(|(i, v)| i.parse().ok().zip(v.parse().ok()));
            let (index, expected): (usize, i32) = parsed.ok_or_else(malformed)?;
            let Q12(found) = seen.value(phase, index).ok_or_else(malformed)?;
            if found != expected {
                return Err(fault(format!(
                    "{phase}[{index}] should be {expected}, but is {found}"
                )));
            }
            matched += 1;
        }
    }
    if matched == 0 {
        return Err(file.invalid("holds no values"));
    }
    Ok(Some(matched))
}

/// The last vector of each phase: that of the last layer at the last position.
#[derive(Default)]
struct Latest(Vec<(&'static str, Vec<Q12>)>);

impl Latest {
    fn value(&self, phase: &str, index: usize) -> Option<Q12> {
        self.0.iter().find(|(name, _)| *name == phase)?.1.get(index).copied()
    }
}

impl Observer for Latest {
    fn see(&mut self, phase: &'static str, values: &[Q12]) {
        self.0.retain(|(name, _)| *name != phase);
        self.0.push((phase, values.to_vec()));
    }
}
