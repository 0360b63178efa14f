//! `cargo figures`: the measurements that `dossier bench` cannot make of itself.

mod answers;
mod llama;
mod notes;
mod own;
mod questions;
mod scale;
mod start;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets");

#[derive(Parser)]
#[command(bin_name = "cargo figures", about = "Measures the figures that the docs give")]
enum Task {
    /// Scores the replies to a file of questions
    Answers {
        questions: PathBuf,
        /// Lists each question that was missed
        #[arg(long)]
        misses: bool,
        /// Puts DOSHELP's questions to this image of the single floppy, in DOSBox
        #[arg(long)]
        floppy: Option<PathBuf>,
    },
    /// Scores the replies to questions about files of notes
    Own { notes: Vec<PathBuf> },
    /// Times a whole `dossier ask`, here and on the emulated 486
    Start,
    /// Times the import of many notes, and questions over them, here and on the emulated 486
    Notes,
    /// Times a model file beside llama.cpp on the same model
    Llama {
        /// llama.cpp's llama-bench, built for this CPU
        llama_bench: PathBuf,
        gguf: PathBuf,
        model: PathBuf,
    },
    /// Times questions over many records, beside SQLite FTS5
    Scale {
        #[arg(default_value_t = 100_000)]
        records: usize,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Answers { questions, misses, floppy } => {
            answers::score(&questions, misses, floppy.as_deref())
        }
        Task::Llama { llama_bench, gguf, model } => llama::compare(&llama_bench, &gguf, &model),
        Task::Notes => notes::time(),
        Task::Own { notes } => own::score(&notes),
        Task::Start => start::time(),
        Task::Scale { records } => scale::compare(records),
    }
}
