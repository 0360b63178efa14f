//! `dossier`: input, output and start-up on a modern terminal. The assistant is `dossier_core`.

mod console;
mod display;
mod html;
mod models;
mod prompt;
mod settings;

use std::{env, io, process::ExitCode};

use dossier_core::{Console, Machine};
use dossier_storage::{Host, Memory};
use tracing_subscriber::fmt::{format::FmtSpan, time::Uptime};

use console::Terminal;
use settings::Settings;

fn main() -> ExitCode {
    if env::var_os("DOSSIER_LOG")
        .is_some_and(|level| !["", "0", "off"].iter().any(|off| level == *off))
    {
        let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false);
        log.with_timer(Uptime::default()).with_span_events(FmtSpan::CLOSE).init();
    }
    let home = settings::home();
    let (settings, fault) = match Settings::read(&home) {
        Ok(settings) => (settings, None),
        Err(fault) => (Settings::default(), Some(fault)),
    };
    let mut terminal = Terminal::new(settings.colour);
    if let Some(fault) = fault {
        terminal.write_error(&format!("dossier: warning: {fault}; using the default settings\n"));
    }
    let arguments: Result<Vec<_>, _> =
        env::args_os().skip(1).map(|word| word.into_string()).collect();
    let Ok(arguments) = arguments else {
        terminal.write_error("dossier: an argument is not UTF-8; use @FILE with --encoding\n");
        return ExitCode::from(2);
    };

    let built_in = Memory::default();
    dossier_assets::FILES.iter().for_each(|&(path, contents)| built_in.insert(path, contents));
    let mut machine = Machine::new(Host::folder(""), built_in.root(), Host::folder(home));
    machine.tilde = env::home_dir().map(|path| path.to_string_lossy().into());
    machine.html = Some(html::to_text);
    machine.importer = Some(&models::Hub);
    machine.threads = Some(models::threads);
    (machine.pack, machine.model) = (settings.pack, settings.model);
    dossier_core::run(&arguments, &machine, &mut terminal).into()
}
