//! `cargo emu`: builds the DOS program and runs it in an emulator.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::{Args, Parser};
use dossier_emu::{FreeDos, Pc, REPORT_HEADING, demo_names, era_names, report};
use dossier_storage::{Encoding, Host};

#[derive(Parser)]
#[command(bin_name = "cargo emu", about = "Builds DOSSIER.EXE and runs it in DOSBox or QEMU")]
enum Task {
    /// Opens Dossier in a window
    Run(Session),
    /// Runs Dossier with no window, and prints its output
    Exec(Session),
    /// Types the sessions of qemu/demos.ron in DOSBox, and checks their screens
    Demo {
        /// Which to play; all of them by default
        names: Vec<String>,
        /// A folder for transcripts and screenshots
        #[arg(long)]
        save: Option<PathBuf>,
    },
    /// Compares a long conversation in DOSBox with the terminal's, and watches memory
    Stress {
        #[arg(long, default_value_t = 5000)]
        turns: usize,
    },
    /// Times Dossier on the era profiles
    Bench {
        /// Which of qemu/profiles.ron; all that have a speed by default
        profiles: Vec<String>,
        /// A GPT2-BASIC folder: times its MODEL, and any GPT2.EXE there beside ours
        #[arg(long, value_name = "DIR")]
        original: Option<PathBuf>,
        /// Fails if a token takes more instructions than qemu/instructions.ron allows
        #[arg(long, conflicts_with_all = ["profiles", "original"])]
        check: bool,
    },
    /// Checks a log that HWTEST.BAT wrote, and prints a row of results
    Report {
        log: PathBuf,
        /// The real machine that it ran on; without this the row says "Emulated"
        #[arg(long)]
        machine: Option<String>,
    },
}

#[derive(Args)]
struct Session {
    /// A machine from qemu/profiles.ron
    #[arg(long, default_value = "486")]
    profile: String,
    /// Uses QEMU with this FreeDOS boot floppy, such as the Floppy Edition's at freedos.org
    #[arg(long, value_name = "FLOPPY")]
    qemu: Option<PathBuf>,
    /// Memory drivers from qemu/setups.ron, which must lie beside the floppy
    #[arg(long, default_value = "bare", requires = "qemu")]
    setup: String,
    /// A folder to show as drive E:
    #[arg(long)]
    mount: Option<PathBuf>,
    /// Dossier's own arguments
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

impl Session {
    fn pc(&self) -> Result<Pc> {
        let freedos = self.qemu.as_ref().map(|path| FreeDos::new(path, &self.setup)).transpose()?;
        let mut pc = new_pc(&self.profile)?;
        pc.freedos = freedos;
        self.mount.iter().try_for_each(|folder| pc.mount('E', folder))?;
        Ok(pc)
    }

    fn command(&self) -> String {
        format!("DOSSIER {}", self.arguments.join(" "))
    }
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Run(session) => session.pc()?.open(&session.command())?,
        Task::Exec(session) => {
            let outcome = session.pc()?.run(&[session.command()])?.remove(0);
            print!("{}", outcome.output.replace("\r\n", "\n"));
            if let status @ 1.. = outcome.status {
                eprintln!(
                    "DOSSIER ended with status {status}; `cargo emu run` shows its messages."
                );
                return Ok(status.into());
            }
        }
        Task::Demo { names, save } => {
            let build = dossier_dos_build::build()?;
            for name in if names.is_empty() { demo_names()? } else { names } {
                Pc::new("386", &build)?.play(&name, save.as_deref())?;
                println!("{name}: every screen is as expected");
            }
        }
        Task::Stress { turns } => {
            println!("Taking {turns} turns in DOSBox. A thousand take a minute or two.");
            let kilobytes = new_pc("386")?.stress(&terminal_program()?, turns)?;
            println!("Every reply equals the terminal's. KB in use: {kilobytes:?}");
        }
        Task::Bench { check: true, .. } => {
            println!("Emulated instructions a token: {:?}", new_pc("486")?.check_instructions()?);
        }
        Task::Bench { profiles, original, .. } => {
            let profiles = if profiles.is_empty() { era_names()? } else { profiles };
            profiles.iter().try_for_each(|profile| bench(profile, original.as_deref()))?;
        }
        Task::Report { log, machine } => {
            let bytes = fs::read(&log).with_context(|| log.display().to_string())?;
            let log = Encoding::CP437.decode(&bytes).unwrap_or_default();
            let row = report(&log, machine.as_deref().unwrap_or("Emulated"), &terminal_program()?)?;
            println!("{REPORT_HEADING}\n{row}");
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn bench(profile: &str, original: Option<&Path>) -> Result<()> {
    let Some(folder) = original else {
        let figures = new_pc(profile)?.bench("")?;
        let [question, reply, tokens] =
            ["question_ms", "reply_ms", "tokens_per_s"].map(|name| figures[name]);
        println!(
            "{profile}, emulated: question {question} ms, reply {reply} ms, {tokens} tokens/s with random weights"
        );
        return Ok(());
    };
    let ours = new_pc(profile)?.perf("DOSSIER", folder)?;
    print!("{profile}, emulated: {ours:.2} tokens/s");
    if Host::folder(folder).stamp("GPT2.EXE").is_some() {
        let theirs = new_pc(profile)?.perf("GPT2", folder)?;
        print!("; GPT2-BASIC {theirs:.2}, so {:.1} times", ours / theirs);
    }
    println!();
    Ok(())
}

fn new_pc(profile: &str) -> Result<Pc> {
    Pc::new(profile, &dossier_dos_build::build()?)
}

fn terminal_program() -> Result<PathBuf> {
    Ok(escargot::CargoBuild::new().package("dossier-shell").bin("dossier").run()?.path().into())
}
