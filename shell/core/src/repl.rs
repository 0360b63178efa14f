//! The conversation: at a prompt, or line by line from redirected input.

use alloc::format;

use crate::{
    Console, Style, Typed, VERSION,
    assistant::Assistant,
    failure::{Failure, Result},
    input::Input,
    output::{Format, Printer, present},
    reply::Effect,
    screen::Desk,
    wording::say,
};

pub(crate) fn converse(
    assistant: &mut Assistant,
    format: Format,
    console: &mut dyn Console,
) -> Result {
    let is_text = format == Format::Text;
    let has_screen = is_text && console.has_keyboard() && console.screen().is_some();
    if has_screen {
        Printer::new(console).paragraphs(&(say("banner", &[&VERSION]) + "\n"), Style::Aside)?;
    }
    let (mut input, mut outcome) = (Input::new(assistant.encoding), Ok(()));
    loop {
        let line = if console.has_keyboard() {
            let name = if assistant.is_waiting() { "" } else { &assistant.pack().id };
            match console.edit_line(&format!("{name}> "), &assistant.completer()) {
                Typed::Line(line) => Ok(line),
                Typed::Cancelled => {
                    assistant.stop_waiting();
                    continue;
                }
                Typed::End => break,
            }
        } else {
            let Some(line) = input.next_line(console)? else { break };
            line
        };
        let mut reply = match &line {
            Ok(line) if line.trim().is_empty() && !assistant.is_waiting() => continue,
            Ok(line) => assistant.respond(line, console),
            Err(reason) => {
                outcome = Err(Failure::Status(1));
                assistant.refuse(reason.clone())
            }
        };
        if has_screen && reply.effect == Effect::Clear {
            console.clear_screen();
            continue;
        }
        if reply.effect == Effect::Screen {
            let opened = has_screen.then(|| Desk::open(assistant, console).map(Desk::run));
            match opened.unwrap_or_else(|| Err(Failure::failed("no-screen", &[]))) {
                Ok(true) => break,
                Ok(false) => continue,
                Err(failure) => reply.body = failure.into_message(),
            }
        }
        present(&reply, line.as_deref().unwrap_or_default(), assistant, format, console)?;
        if reply.effect == Effect::Quit {
            break;
        } else if is_text && !(has_screen && assistant.is_waiting()) {
            console.write("\n", Style::Plain)?;
        }
    }
    outcome
}
