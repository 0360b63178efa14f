//! `tui`, `visual` and `bench tui`.

use alloc::{string::String, vec::Vec};

use super::{Call, bench::thousandths};
use crate::{
    Event, Key, Style,
    failure::{Failure, Result},
    output::{Format, json_object},
    screen::Desk,
    visual,
    wording::{PHRASES, say},
};

/// DOS's clock is slow, so each kind of key is timed over this many presses.
const PRESSES: usize = 60;

pub(super) fn tui(call: &mut Call, _: &[String]) -> Result {
    if !call.console.has_keyboard() || call.console.screen().is_none() {
        return Err(Failure::failed("no-screen", &[]));
    }
    Desk::open(&mut call.assistant()?, call.console)?.run();
    Ok(())
}

pub(super) fn visual(call: &mut Call, words: &[String]) -> Result {
    call.machine.dos.ok_or_else(|| Failure::failed("no-vga", &[]))?;
    let text = call.text(words)?;
    let course = call.assistant()?.course(&text, call.console)?;
    visual::show(
        course,
        &mut *call.console.canvas().ok_or_else(|| Failure::failed("no-vga", &[]))?,
    );
    Ok(())
}

/// Times keys from their arrival until the screen shows them, with the conversation full of text.
pub(super) fn bench(call: &mut Call, _: &[String]) -> Result {
    let mut assistant = call.assistant()?;
    assistant.is_private = true;
    let mut desk = Desk::open(&mut assistant, call.console)?;
    for question in PHRASES.phrases("bench-questions") {
        question
            .chars()
            .map(Key::Char)
            .chain([Key::Enter])
            .for_each(|key| desk.handle(Event::Key(key)));
    }
    let typing = [Key::Char('m'), Key::Backspace];
    let kinds = [
        ("typing_ms", Key::Escape, typing),
        ("scrolling_ms", Key::Escape, [Key::PageUp, Key::PageDown]),
        ("menu_ms", Key::Function(10), [Key::Right, Key::Left]),
        ("searching_ms", Key::Function(3), typing),
    ];
    let time = |(name, opener, keys): (_, _, [Key; 2])| {
        desk.handle(Event::Key(opener));
        while desk.work().is_some() {}
        let start = desk.microseconds();
        for &key in keys.iter().cycle().take(PRESSES) {
            desk.handle(Event::Key(key));
            desk.draw();
        }
        (name, thousandths((desk.microseconds() - start) / PRESSES as u64))
    };
    let times: Vec<_> = kinds.map(time).into();
    drop(desk);
    match call.arguments.format {
        Format::Json => Ok(call.console.write(&json_object(&times), Style::Plain)?),
        _ => call.print(&say("bench-keys", &[&times[0].1, &times[1].1, &times[2].1, &times[3].1])),
    }
}
