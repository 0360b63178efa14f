//! What each list holds.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use dossier_storage::visible;
use dossier_tools::doctor::Finding;
use dossier_wording::{find, strip_start};

use super::{
    Action, WORDS,
    chat::{add_answer, add_emblem},
    page::Page,
    paint::Look,
};
use crate::{
    Machine,
    assistant::{Assistant, Shelving},
    catalog::installed,
    checkup::Checkup,
    cli::describe_shape,
    failure::Failure,
    machine::name_start,
    reply::Topic,
};

pub(super) enum Contents {
    Packs,
    Models,
    Memory,
    Chats,
    /// Topics or notes: the best matches, and then every title that has the words.
    Records(Shelving),
    /// The doctor's findings on a file or a folder.
    Findings(String, Vec<Finding>),
    Files(String),
}

#[derive(Default)]
pub(super) struct Row {
    pub(super) label: String,
    /// What a command calls it.
    pub(super) key: String,
    pub(super) is_current: bool,
    pub(super) is_folder: bool,
}

impl Row {
    fn new(label: &str, key: impl ToString) -> Self {
        Self { label: visible(label), key: key.to_string(), ..Self::default() }
    }

    pub(super) fn of_topic(Topic { pack, id, title }: Topic) -> Self {
        Self::new(&title, format!("{pack} {id}").trim_start())
    }
}

impl Contents {
    /// The name and the contents of the window that `request` asks for, such as `doctor C:\`.
    pub(super) fn named(request: &str, machine: &Machine) -> Option<(&'static str, Self)> {
        let (name, path) = request.split_once(' ').unwrap_or((request, ""));
        let files = || Self::Files(machine.current.resolve(""));
        let boot =
            machine.dos.map_or(String::new(), |survey| format!("{}:\\", survey().boot_drive));
        Some(match name {
            "packs" => ("packs", Self::Packs),
            "models" => ("models", Self::Models),
            "memory" => ("memory", Self::Memory),
            "chats" => ("chats", Self::Chats),
            "topics" => ("topics", Self::Records(Shelving::new(false))),
            "notes" => ("notes", Self::Records(Shelving::new(true))),
            "doctor" => (
                "doctor",
                Self::Findings(if path.is_empty() { boot } else { path.into() }, Vec::new()),
            ),
            "import" => ("import", files()),
            "summarize" => ("summarize", files()),
            "examine" => ("examine", files()),
            _ => return None,
        })
    }

    /// The key of its field's label, if it can be typed into.
    pub(super) fn field(&self) -> Option<&'static str> {
        match self {
            Self::Records(_) => Some("find"),
            Self::Files(_) => Some("name"),
            _ => None,
        }
    }

    pub(super) fn has_preview(&self) -> bool {
        !matches!(self, Self::Files(_) | Self::Memory)
    }

    pub(super) fn folder(&self) -> String {
        if let Self::Files(path) | Self::Findings(path, _) = self {
            path.clone()
        } else {
            String::new()
        }
    }

    pub(super) fn enter(&mut self, folder: &str) {
        *self = Self::Files(folder.into());
    }

    /// Goes into the folder that `typed` starts with, if there is one, and leaves the rest of it.
    pub(super) fn follow_path(&mut self, typed: &mut String, machine: &Machine) {
        let (Self::Files(folder), path) = (&*self, machine.path(typed)) else { return };
        let (inner, start) = path.split_at(path.rfind(['/', '\\']).map_or(0, |at| at + 1));
        let is_whole = inner.starts_with(['/', '\\']) || inner.contains(':');
        let named = if is_whole { machine.current.clone() } else { machine.current.folder(folder) };
        if !inner.is_empty() && named.folder(inner).list().is_ok() {
            (*self, *typed) = (Self::Files(named.folder(inner).resolve("")), start.into());
        }
    }

    /// The first rows, or why there are none.
    pub(super) fn rows(
        &mut self,
        query: &str,
        assistant: &mut Assistant,
    ) -> Result<Vec<Row>, String> {
        Ok(match self {
            Self::Packs => {
                let packs = assistant.packs().iter().map(|pack| Row {
                    is_current: pack.id == assistant.pack().id,
                    ..Row::new(&format!("{:3} {}", pack.icon(), pack.id), &pack.id)
                });
                packs.collect()
            }
            Self::Models => {
                let (all, current) =
                    (installed(assistant.machine(), &mut drop), assistant.current_model().path());
                let rows = all.iter().map(|model| Row {
                    is_current: model.place.path() == current,
                    ..Row::new(&model.manifest.name, &model.manifest.name)
                });
                rows.collect()
            }
            Self::Memory => assistant
                .facts()
                .iter()
                .map(|fact| Row::new(&format!("{}: {}", fact.key, fact.value), &fact.key))
                .collect(),
            Self::Chats => assistant
                .chat_titles()
                .into_iter()
                .map(|(number, title)| Row::new(&title, number))
                .collect(),
            Self::Records(shelving) => {
                assistant.best_topics(query, shelving).into_iter().map(Row::of_topic).collect()
            }
            Self::Findings(path, findings) => {
                let checkup = Checkup::new(
                    core::slice::from_ref(path),
                    assistant.encoding,
                    assistant.machine(),
                );
                *findings = checkup.map_err(Failure::into_message)?.findings;
                let row =
                    |(number, Finding { severity, file, line, message, .. }): (usize, &Finding)| {
                        Row::new(
                            &WORDS.say(
                                "finding",
                                &[&severity.name(), &&file[name_start(file)..], line, message],
                            ),
                            number,
                        )
                    };
                findings.iter().enumerate().map(row).collect()
            }
            Self::Files(folder) => files(folder, query, assistant.machine())?,
        })
    }

    /// Looks at one more record, and gives its row if it matches. Gives nothing after the last.
    pub(super) fn next_row(
        &mut self,
        query: &str,
        assistant: &mut Assistant,
    ) -> Option<Option<Row>> {
        let Self::Records(shelving) = self else { return None };
        let has = |topic: &Topic| {
            query
                .split_whitespace()
                .all(|word| find(&topic.title, word).or(find(&topic.id, word)).is_some())
        };
        Some(assistant.next_topic(shelving)?.filter(has).map(Row::of_topic))
    }

    pub(super) fn preview(&self, row: &Row, assistant: &mut Assistant) -> Page {
        let mut page = Page::default();
        match self {
            Self::Packs => {
                let place =
                    assistant.packs().iter().position(|pack| pack.id == row.key).unwrap_or(0);
                add_emblem(&mut page, assistant, place);
                let usage = assistant.packs()[place]
                    .usage()
                    .unwrap_or_else(|error| Some(error.to_string()));
                page.add_body(&usage.unwrap_or_default());
            }
            Self::Models => {
                let all = installed(assistant.machine(), &mut drop);
                for model in all.iter().filter(|model| model.manifest.name == row.key) {
                    page.add(&row.label, Look::Title);
                    page.add_body(&format!(
                        "\n{} KB; {}",
                        model.bytes / 1024,
                        describe_shape(model.manifest.config)
                    ));
                }
            }
            Self::Chats => page.add_body(&assistant.chat_text(&row.key)),
            Self::Records(_) => add_record(&mut page, &row.key, assistant),
            Self::Findings(_, findings) => {
                let Some(finding) = row.key.parse().ok().and_then(|at: usize| findings.get(at))
                else {
                    return page;
                };
                page.add(&format!("{}:{}\n", finding.file, finding.line), Look::Title);
                page.add_body(&finding.message);
                if !finding.fix.is_empty() {
                    page.add_body(&WORDS.say("fix", &[&finding.fix]));
                }
                if let Some(topic) = assistant.look_up(&finding.record).map(|reply| reply.title) {
                    let link = (topic, Action::Send(format!(":show {}", finding.record)));
                    page.add("", Look::Text);
                    page.add_links(&WORDS.say("see-also", &[]), Look::Aside, [link].into());
                }
            }
            Self::Memory | Self::Files(_) => {}
        }
        page
    }
}

fn add_record(page: &mut Page, name: &str, assistant: &mut Assistant) {
    if let Some(reply) = assistant.look_up(name) {
        add_answer(page, &reply, &|topic| Action::Follow(topic.clone()));
    }
}

/// The folders, and then the files, whose names begin with `start`.
fn files(folder: &str, start: &str, machine: &Machine) -> Result<Vec<Row>, String> {
    let folder = machine.current.folder(folder);
    let mut names = folder.list().map_err(|error| error.to_string())?;
    names.retain(|name| !name.starts_with('.') || !start.is_empty());
    let row = |name: String| {
        let is_folder = folder.stamp(&name).is_none();
        let slash = if machine.dos.is_some() { "\\" } else { "/" };
        Row {
            is_folder,
            ..Row::new(
                &[&*name, if is_folder { slash } else { "" }].concat(),
                folder.resolve(&name),
            )
        }
    };
    let names =
        ["..".into()].into_iter().chain(names).filter(|name| strip_start(name, start).is_some());
    let (folders, files): (Vec<_>, Vec<_>) = names.map(row).partition(|row| row.is_folder);
    Ok(folders.into_iter().chain(files).collect())
}
