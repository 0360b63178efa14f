//! Dossier beside llama.cpp's own benchmark, turn and turn about.

use std::{
    io::Read,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wait4::Wait4;

const ROUNDS: usize = 3;

/// Tokens a second on a prompt of 128 and in making 64, and the peak resident megabytes.
type Figures = [f64; 3];

pub(crate) fn compare(llama_bench: &Path, gguf: &Path, model: &Path) -> Result<()> {
    let build =
        escargot::CargoBuild::new().package("dossier-shell").bin("dossier").release().run()?;
    let home = tempfile::tempdir()?;
    println!("| Threads | Figure | Dossier | llama.cpp | Ratio |\n|---|---|---|---|---|");
    for threads in ["1", "2"] {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let mut dossier = build.command();
            dossier.env("DOSSIER_HOME", home.path()).args([
                "bench",
                "--json",
                "--threads",
                threads,
                "--model",
            ]);
            ours.push(measure(dossier.arg(model), ["/prompt_tokens_per_s", "/tokens_per_s"])?);
            let mut llama = Command::new(llama_bench);
            llama.args(["-p", "128", "-n", "64", "-r", "3", "-o", "json", "-t", threads, "-m"]);
            theirs.push(measure(llama.arg(gguf), ["/0/avg_ts", "/1/avg_ts"])?);
        }
        for (index, name) in
            ["Prompt, tokens/s", "Generation, tokens/s", "Peak, MB"].iter().enumerate()
        {
            let [ours, theirs] = [&ours, &theirs].map(|rounds| {
                let mut values: Vec<f64> = rounds.iter().map(|figures| figures[index]).collect();
                values.sort_by(f64::total_cmp);
                values[ROUNDS / 2]
            });
            println!("| {threads} | {name} | {ours:.0} | {theirs:.0} | {:.2} |", ours / theirs);
        }
    }
    Ok(())
}

fn measure(command: &mut Command, pointers: [&str; 2]) -> Result<Figures> {
    let started = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let (mut child, mut output) = (started.with_context(|| format!("{command:?}"))?, String::new());
    child.stdout.take().context("no output")?.read_to_string(&mut output)?;
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed");
    let json: Value = serde_json::from_str(&output)?;
    let [prompt, generation] = pointers
        .map(|pointer| json.pointer(pointer).and_then(Value::as_f64).context(pointer.to_owned()));
    Ok([prompt?, generation?, ended.rusage.maxrss as f64 / 1e6])
}
