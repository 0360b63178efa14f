//! The command line, which is the same on both platforms.

mod arguments;
mod ask;
mod bench;
mod files;
mod generate;
mod meter;
mod models;
mod original;
mod packs;
mod screens;
mod stages;
mod tail;
mod verify;

use alloc::{format, string::String, vec::Vec};

use dossier_storage::{Encoding, Folder};
use dossier_wording::nearest;

use crate::{
    Console, IS_FLOPPY, Machine, Style, VERSION,
    assistant::{Assistant, Library},
    failure::{Failure, Result, warn},
    loader::Loader,
    output::Printer,
    repl,
    wording::{help_rows, say},
};
pub(crate) use arguments::Arguments;
pub(crate) use models::describe as describe_shape;
use original::Mode;

/// One run of the program.
struct Call<'a> {
    arguments: Arguments,
    machine: &'a Machine,
    console: &'a mut dyn Console,
}

type Action = fn(&mut Call, &[String]) -> Result;

/// Each command, how many words may follow it, and what it does.
const COMMANDS: [(&str, [usize; 2], Action); 21] = [
    ("ask", [0, usize::MAX], ask::ask),
    ("import", [1, usize::MAX], files::import),
    ("doctor", [0, usize::MAX], files::doctor),
    ("generate", [0, usize::MAX], if_whole(generate::generate)),
    ("tui", [0, 0], if_whole(screens::tui)),
    ("visual", [0, usize::MAX], if_whole(screens::visual)),
    ("bench tui", [0, 0], if_whole(screens::bench)),
    ("bench", [0, 0], if_whole(bench::bench)),
    ("verify", [0, 1], verify::verify),
    ("pack list", [0, 0], packs::list),
    ("pack new", [1, 1], if_whole(packs::new)),
    ("pack build", [1, 1], if_whole(packs::build)),
    ("pack check", [0, 1], if_whole(packs::check)),
    ("pack add", [1, 1], if_whole(packs::add)),
    ("pack remove", [1, 1], if_whole(packs::remove)),
    ("pack export", [2, 2], if_whole(packs::export)),
    ("model list", [0, 0], if_whole(models::list)),
    ("model pull", [1, 1], if_whole(models::pull)),
    ("model import", [1, 1], if_whole(models::import)),
    ("model remove", [1, 1], if_whole(models::remove)),
    ("model check", [0, 1], if_whole(models::check)),
];

const fn if_whole(action: Action) -> Action {
    if IS_FLOPPY { |_, _| Err(Failure::failed("not-on-floppy", &[])) } else { action }
}

/// Runs the program with the arguments that follow its name, and gives its exit status.
pub fn run(arguments: &[String], machine: &Machine, console: &mut dyn Console) -> u8 {
    let outcome = Arguments::parse(arguments)
        .and_then(|arguments| Call { arguments, machine, console }.dispatch());
    outcome.map_or_else(|failure| failure.report(console), |()| 0)
}

/// The same, given DOS's unsplit command tail.
pub fn run_command_tail(tail: &str, machine: &Machine, console: &mut dyn Console) -> u8 {
    if tail::is_full(tail) {
        warn(console, &say("full-tail", &[]));
    }
    run(&tail::split(tail), machine, console)
}

impl Call<'_> {
    fn dispatch(&mut self) -> Result {
        let words = core::mem::take(&mut self.arguments.words);
        if self.arguments.is_plain {
            self.console.make_plain();
        }
        if self.arguments.wants_help {
            return self.print(&say("usage", &[&help_rows("call-"), &help_rows("option-")]));
        } else if self.arguments.wants_version {
            return self.print(&say("version", &[&VERSION]));
        } else if words.is_empty()
            && !IS_FLOPPY
            && let Some(mode) =
                self.arguments.mode.or(self.arguments.wants_trace.then_some(Mode::Trace))
        {
            return original::run(self, mode);
        } else if words.is_empty() {
            return repl::converse(&mut self.assistant()?, self.arguments.format, self.console);
        }

        let first_word = |name: &'static str| name.split(' ').next().unwrap_or(name);
        let mut forms = Vec::new();
        for (name, [fewest, most], action) in COMMANDS {
            if let Some((start, rest)) = words.split_at_checked(name.split(' ').count())
                && start.join(" ").eq_ignore_ascii_case(name)
                && (fewest..=most).contains(&rest.len())
            {
                return action(self, rest);
            } else if first_word(name).eq_ignore_ascii_case(&words[0]) {
                let row = say(&format!("call-{name}"), &[]);
                forms.push(String::from(row.split("  ").next().unwrap_or(name)));
            }
        }
        Err(match nearest(&words[0], &mut COMMANDS.iter().map(|(name, ..)| first_word(name))) {
            _ if !forms.is_empty() => Failure::usage("bad-call", &[&forms.join(", or ")]),
            Some(near) if words[0].len() > 2 => Failure::usage("near-call", &[&words[0], &near]),
            _ => Failure::usage("no-call", &[&words[0]]),
        })
    }

    fn assistant(&mut self) -> Result<Assistant> {
        // Most questions need no model, so one that cannot be found does not stop them.
        let model = self.chosen_model().map_err(|why| warn(self.console, &why.into_message()));
        let mut assistant =
            Assistant::new(self.machine, self.library()?, &self.root(), model.ok().flatten());
        (assistant.is_private, assistant.encoding) = (self.arguments.is_private, self.encoding());
        assistant.loader = self.loader();
        Ok(assistant)
    }

    fn may_save(&self) -> Result {
        if self.arguments.is_private { Err(Failure::usage("private", &[])) } else { Ok(()) }
    }

    fn library(&mut self) -> Result<Library> {
        self.open_library(self.root(), self.machine).map(|(library, _)| library)
    }

    /// Also says whether every pack opened without a fault.
    fn open_library(&mut self, root: Folder, machine: &Machine) -> Result<(Library, bool)> {
        let mut faults = Vec::new();
        let opened = Library::open(root, &machine.built_in, &machine.home, &mut faults);
        faults.iter().for_each(|fault| warn(self.console, fault));
        let mut library = opened?;
        if let Some(id) = &self.arguments.pack {
            library.active = library.find_pack(id).map_err(Failure::Usage)?;
        } else if let Some(id) = &self.machine.pack {
            library.active =
                library.find_pack(id).map_err(|why| warn(self.console, &why)).unwrap_or(0);
        }
        Ok((library, faults.is_empty()))
    }

    fn root(&self) -> Folder {
        let named = self.arguments.root.as_ref().map(|path| self.machine.current.folder(path));
        named.unwrap_or_else(|| self.machine.built_in.clone())
    }

    fn loader(&self) -> Loader {
        Loader { start_threads: self.machine.threads, ..self.arguments.loader }
    }

    fn encoding(&self) -> Encoding {
        self.arguments.encoding.unwrap_or(self.machine.current.encoding())
    }

    fn print(&mut self, text: &str) -> Result {
        Printer::new(self.console).paragraphs(text, Style::Plain)
    }
}
