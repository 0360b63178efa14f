//! A [`Reply`] as text for people, as JSON, or as GPT2-BASIC's record line.

mod file;
mod json;
mod printer;
mod records;
mod wrap;

use alloc::{format, string::String};

use dossier_wording::strip_start;

pub(crate) use file::{as_file, as_markdown};
pub(crate) use json::{finding_line, json_object, quote};
pub(crate) use printer::Printer;
pub(crate) use records::record_line;
pub(crate) use wrap::wrap;

use crate::{Console, Style, assistant::Assistant, failure::Result, reply::Reply, wording::say};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Records,
}

pub(crate) fn present(
    reply: &Reply,
    question: &str,
    assistant: &Assistant,
    format: Format,
    console: &mut dyn Console,
) -> Result {
    let line = match format {
        Format::Text => return print(reply, assistant.is_conversing, &mut Printer::new(console)),
        Format::Json => json::line(reply),
        Format::Records => records::line(reply, question, assistant),
    };
    Ok(console.write(&line, Style::Plain)?)
}

/// How to show a line of a reply's body.
pub(crate) fn style_of(line: &str) -> Style {
    let starts_with = |start: &str| strip_start(line, start).is_some();
    match () {
        () if starts_with("    ") => Style::Code,
        () if starts_with("warning") => Style::Warning,
        () => Style::Plain,
    }
}

fn print(reply: &Reply, can_pick: bool, printer: &mut Printer) -> Result {
    if !reply.title.is_empty() {
        printer.paragraphs(&format!("{}\n", reply.title), Style::Title)?;
    }
    for line in reply.body.split('\n') {
        printer.paragraphs(line, style_of(line))?;
    }
    if !reply.credit.is_empty() {
        printer.paragraphs(&format!("\n{}", reply.credit), Style::Aside)?;
    }
    if reply.id.is_some() && !reply.topics.is_empty() {
        let mut line: String = say("see-also", &[]);
        for (number, topic) in (1..).zip(&reply.topics) {
            line += &match can_pick {
                true => format!(" [{number}]{}{}", wrap::TIE, topic.title),
                false => format!(" {}", topic.id),
            };
        }
        printer.paragraphs(&line, Style::Aside)?;
    }
    Ok(())
}
