//! A reply is right if the start of its text has the question's key fact.

use std::{fs, path::Path};

use anyhow::{Result, ensure};
use dossier_dos_build::Image;
use dossier_emu::Pc;
use fancy_regex::Regex;
use serde_json::Value;

use crate::questions::{self, Program, Question};

const COUNTED_CHARACTERS: usize = 1000;

pub(crate) fn score(path: &Path, lists_misses: bool, floppy: Option<&Path>) -> Result<()> {
    let (mut asked, mut verdicts) = (questions::read(path)?, Vec::new());
    let replies = if let Some(image) = floppy {
        asked.retain(|question| question.must.is_none() || question.pack == "DOSHELP");
        ask_floppy(image, &asked)?
    } else {
        let program = Program::build()?;
        asked.iter().map(|question| program.ask(&question.text)).collect::<Result<_>>()?
    };
    for (question, reply) in asked.iter().zip(replies) {
        let words: Vec<_> = reply["text"].as_str().unwrap_or_default().split_whitespace().collect();
        let text: String = words.join(" ").chars().take(COUNTED_CHARACTERS).collect();
        let has = |must| Regex::new(&format!("(?i){must}"));
        let verdict = match (&question.must, reply["source"] == "none") {
            (None, true) => "rightly declined",
            (None, false) => "wrongly answered",
            (Some(_), true) => "declined",
            (Some(must), false) if has(must)?.is_match(&text)? => "right",
            (Some(_), false) => "wrong",
        };
        if lists_misses && !verdict.starts_with("right") {
            println!("{verdict}\t{}\t{}", question.text, reply["id"]);
        }
        verdicts.push(verdict);
    }
    for group in [&["right", "wrong", "declined"][..], &["rightly declined", "wrongly answered"]] {
        let total = verdicts.iter().filter(|verdict| group.contains(verdict)).count();
        for name in group {
            let count = verdicts.iter().filter(|verdict| *verdict == name).count();
            println!("{name}: {count} of {total} ({:.1}%)", 100.0 * count as f64 / total as f64);
        }
    }
    Ok(())
}

fn ask_floppy(image: &Path, asked: &[Question]) -> Result<Vec<Value>> {
    let (mut pc, files) = (Pc::new("386", &dossier_dos_build::build()?)?, tempfile::tempdir()?);
    Image::open(image).take_all(files.path())?;
    pc.mount('A', files.path())?;
    let lines: String =
        asked.iter().map(|question| format!(":clear\n{}\n", question.text)).collect();
    fs::write(pc.scratch().join("ASKED.TXT"), lines)?;
    let output = pc.run(&["A:\\DOSSIER --json --private < ASKED.TXT"])?.remove(0).output;
    ensure!(output.lines().count() == 2 * asked.len(), "the floppy did not answer every line");
    Ok(output.lines().skip(1).step_by(2).map(serde_json::from_str).collect::<Result<_, _>>()?)
}
