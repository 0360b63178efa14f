//! The full screen, driven by events and read back as text.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use dossier_core::{
    Completer, Console, Display, Event, Key, Machine, OutputError, Picture, Screen, Style, Typed,
};
use dossier_emu::Stroke::{Photo, Scan, Text};
use dossier_storage::{Cause, Memory};
use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::support::{COPY_QUESTION, User, assert_has};

#[derive(Debug, Clone)]
enum Step {
    Do(Event),
    Type(&'static str),
    /// An event that arrives while the assistant is at work.
    Interrupt(Event),
    /// Clicks where this text last is.
    ClickOn(&'static str),
    Resize(u16, u16),
    Look,
}
use Step::*;

const fn key(key: Key) -> Step {
    Do(Event::Key(key))
}

const fn function(number: u8) -> Step {
    key(Key::Function(number))
}

#[derive(Default)]
struct Script {
    steps: VecDeque<Step>,
    size: (u16, u16),
    rows: Vec<String>,
    attributes: Vec<u8>,
    seen: Vec<String>,
}

#[derive(Clone)]
struct Fake(Rc<RefCell<Script>>);

impl Display for Fake {
    fn size(&self) -> (u16, u16) {
        self.0.borrow().size
    }

    fn has_colour(&self) -> bool {
        true
    }

    fn show(&mut self, picture: &Picture) {
        let (script, cells) = (&mut *self.0.borrow_mut(), picture.cells().collect::<Vec<_>>());
        script.attributes = cells.iter().map(|&(_, attribute)| attribute).collect();
        let row = |cells: &[(&str, u8)]| {
            // A wide character hides the cell after it.
            let shown = (0..cells.len()).filter(|&at| at == 0 || cells[at - 1].0.width() < 2);
            shown.map(|at| cells[at].0).collect::<String>()
        };
        script.rows = cells.chunks(usize::from(script.size.0).max(1)).map(row).collect();
        assert!(
            script.rows.iter().all(|row| row.width() == usize::from(script.size.0)),
            "{:#?}",
            script.rows
        );
    }

    fn event(&mut self, wait: bool) -> Option<Event> {
        let script = &mut *self.0.borrow_mut();
        let is_working = script.rows.last().is_some_and(|row| row.contains("Working"));
        while wait || (is_working && matches!(script.steps.front(), Some(Interrupt(_)))) {
            match script.steps.pop_front().unwrap_or(Do(Event::Closed)) {
                Do(event) | Interrupt(event) => return Some(event),
                Type(text) => {
                    let keys = text
                        .chars()
                        .map(|c| key(if c == '\r' { Key::Enter } else { Key::Char(c) }));
                    keys.rev().for_each(|key| script.steps.push_front(key));
                }
                ClickOn(text) => {
                    let found = script
                        .rows
                        .iter()
                        .enumerate()
                        .rev()
                        .find_map(|(y, row)| Some((row[..row.rfind(text)?].width(), y)));
                    let (x, y) = found.unwrap_or_else(|| panic!("no {text} in {:#?}", script.rows));
                    return Some(Event::Click(x as u16, y as u16));
                }
                Resize(columns, rows) => {
                    script.size = (columns, rows);
                    return Some(Event::Resized);
                }
                Look => script.seen.push(script.rows.join("\n")),
            }
        }
        None
    }
}

impl Console for Fake {
    fn full_screen(&mut self) -> Option<Box<dyn Display>> {
        Some(Box::new(self.clone()))
    }

    fn screen(&self) -> Option<Screen> {
        Some(Screen::new(80))
    }

    fn has_keyboard(&self) -> bool {
        true
    }

    fn write(&mut self, text: &str, _: Style) -> Result<(), OutputError> {
        panic!("{text:?} was printed over the screen")
    }

    fn write_error(&mut self, text: &str) {
        panic!("{text:?} was printed over the screen")
    }

    fn read_input(&mut self, _: &mut [u8]) -> Result<usize, Cause> {
        Ok(0)
    }

    fn edit_line(&mut self, _: &str, _: &Completer) -> Typed {
        Typed::End
    }

    fn interrupted(&mut self) -> bool {
        false
    }

    fn clear_screen(&mut self) {}

    fn microseconds(&mut self) -> u64 {
        0
    }

    fn now(&mut self) -> [u16; 5] {
        [1994, 5, 17, 9, 30]
    }
}

/// Everything is in memory, so a stray key can reach no real file.
fn play(steps: &[Step]) -> Script {
    let [current, built_in, home] = [(); 3].map(|()| Memory::default());
    dossier_assets::FILES.iter().for_each(|&(path, contents)| built_in.insert(path, contents));
    current.insert(
        "CONFIG.SYS",
        &b"DEVICE=C:\\DOS\\EMM386.EXE NOEMS\r\nDEVICE=C:\\DOS\\HIMEM.SYS\r\nFILES=3\r\n"[..],
    );
    current.insert("SHOP/TILL.TXT", &b"The till printer takes an ERC-38 ribbon."[..]);
    let mut fake = Fake(Rc::new(RefCell::new(Script {
        steps: steps.to_vec().into(),
        size: (80, 25),
        ..Script::default()
    })));
    let machine = Machine::new(current.root(), built_in.root(), home.root());
    assert_eq!(dossier_core::run(&["tui".into()], &machine, &mut fake), 0);
    fake.0.take()
}

#[test]
fn each_window_looks_as_it_should() {
    let told = Type("my name is Sam\r:note the till printer is on LPT2\r");
    let windows: [(_, &[_]); 13] = [
        ("welcome", &[]),
        (
            "answer",
            &[Type("xcopy\r"), key(Key::PageDown), key(Key::PageDown), Type(":calc 15% of 240\r")],
        ),
        ("menu", &[key(Key::Alt('f'))]),
        ("help", &[function(1)]),
        ("packs", &[function(2), key(Key::Down)]),
        ("topics", &[function(3), Type("deltr")]),
        ("notes", &[told.clone(), function(4)]),
        ("memory", &[told.clone(), function(5)]),
        ("confirm", &[told.clone(), function(5), key(Key::Alt('r'))]),
        ("chats", &[told, function(6)]),
        ("doctor", &[function(7)]),
        ("import", &[key(Key::Alt('f')), Type("i")]),
        ("inspector", &[function(8), key(Key::Right), key(Key::Down)]),
    ];
    for (name, steps) in windows {
        insta::assert_snapshot!(name, play(&[steps, &[Look]].concat()).seen[0]);
    }
}

#[test]
fn what_is_under_an_answer_works_by_key_and_by_mouse() {
    let asked = [Resize(80, 60), Type(COPY_QUESTION), key(Key::Enter)];
    let after = |steps: &[Step]| play(&[&asked, steps, &[Look]].concat()).seen.remove(0);
    assert_has(&after(&[key(Key::Tab), key(Key::Enter)]), &["> :show DOSHELP"]);
    assert_has(&after(&[ClickOn("[source]")]), &["Facts are quoted from"]);
    assert_has(&after(&[ClickOn("[explain]")]), &["> :why", "copy-tree"]);
    assert_eq!(after(&[ClickOn("[more]")]).matches("Source: ").count(), 2);
    assert_has(&after(&[ClickOn("[save]"), Type("A.TXT\r")]), &["Saved A.TXT"]);
    assert!(!after(&[key(Key::Cancel)]).contains("[explain]"));
    assert_has(&after(&[ClickOn("[rewrite]")]), &["CHAT> make this polite:"]);
    let sum = after(&[Type(":pack doshelp\rwhat is 2+2\r")]);
    assert!(sum.contains("[show config]") && !sum.contains("[more]"), "{sum}");
}

#[test]
fn a_resize_keeps_the_latest_answer_in_view() {
    let asked = [Type(COPY_QUESTION), Type("\rxcopy\rwhat is 41+1\r")];
    let seen = play(&[&asked[..], &[Resize(40, 25), Look, Resize(80, 12), Look]].concat()).seen;
    assert!(seen.iter().all(|screen| screen.contains("42")), "{seen:#?}");
}

#[test]
fn tab_lists_the_commands_that_a_start_could_become() {
    let seen = play(&[Type(":s"), key(Key::Tab), Look, Type("o"), key(Key::Tab), Look]).seen;
    assert_has(&seen[0], &[":status", ":sources"]);
    assert!(seen[1].contains("CHAT> :sources") && !seen[1].contains(":status"));
}

#[test]
fn windows_send_the_prompts_own_commands() {
    let seen = play(&[
        function(2),
        key(Key::Down),
        key(Key::Enter),
        Look,
        function(4),
        key(Key::Alt('i')),
        Type("sh\rti\r"),
        Look,
        function(4),
        Look,
        key(Key::Alt('d')),
        key(Key::Enter),
        Look,
        key(Key::Alt('d')),
        Type("y"),
        Look,
        function(3),
        Type("xcopy"),
        key(Key::Tab),
        key(Key::Right),
        key(Key::Enter),
        key(Key::Enter),
        Look,
    ])
    .seen;
    assert_has(&seen[0], &["Active pack: DOSHELP", "DOSHELP>"]);
    assert_has(&seen[1], &["1 added"]);
    assert!(seen[2].contains("ERC-38") && seen[3].contains("ERC-38"));
    assert_has(&seen[4], &["Deleted the note"]);
    assert!(
        seen[5].contains("> :show DOSHELP") && !seen[5].contains(":show DOSHELP xcopy "),
        "{}",
        seen[5]
    );
}

#[test]
fn a_typed_folder_is_entered_and_a_menu_keeps_the_typed_line() {
    let seen = play(&[
        Type("go home"),
        key(Key::Alt('w')),
        Type("p"),
        Look,
        key(Key::Alt('f')),
        Type("ishop/"),
        key(Key::Alt('d')),
        Look,
    ])
    .seen;
    assert_has(&seen[0], &["CHAT> make this polite: go home"]);
    assert_has(&seen[1], &["TILL.TXT", "This folder: ", "shop"]);
}

#[test]
fn esc_stops_a_reply_and_other_keys_wait() {
    let (waiting, stop) =
        (Interrupt(Event::Key(Key::Char('z'))), Interrupt(Event::Key(Key::Escape)));
    let seen = play(&[Type("make this polite: send me the disk\r"), waiting, stop, Look]).seen;
    assert_has(&seen[0], &["Stopped.", "CHAT> z"]);
}

#[test]
fn wide_and_combining_characters_line_up_and_controls_stay_text() {
    let paste = Do(Event::Paste(":note 漢字 cafe\u{301} \u{1b}[2J\r\n😀 ".repeat(9)));
    let seen =
        play(&[paste, Look, key(Key::Enter), Look, key(Key::Alt('l')), function(4), Look]).seen;
    assert!(
        seen.iter().all(|screen| screen.contains("漢字 cafe\u{301}") && !screen.contains('\u{1b}'))
    );
}

#[test]
fn monochrome_uses_only_what_an_mda_can_show() {
    let attributes =
        play(&[key(Key::Alt('o')), Type("c"), function(3), key(Key::Alt('h'))]).attributes;
    assert!(attributes.iter().all(|attribute| [0x00, 0x07, 0x0F, 0x70].contains(attribute)));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn any_keys_at_any_size_leave_it_working(steps in prop::collection::vec(prop_oneof![
        3 => (1..=10u8).prop_map(function),
        6 => prop::sample::select(vec![
            Key::Up, Key::Down, Key::Left, Key::Right, Key::PageUp, Key::PageDown, Key::Home, Key::End, Key::Tab,
            Key::BackTab, Key::Enter, Key::Escape, Key::Backspace, Key::Char('漢'), Key::Char('c'), Key::Alt('t'),
        ]).prop_map(key),
        2 => (0..60u16, 0..16u16).prop_map(|(columns, rows)| Resize(columns, rows)),
        2 => (0..80u16, 1..25u16).prop_map(|(x, y)| Do(Event::Click(x, y))),
        1 => (-3..=3i8).prop_map(|rows| Do(Event::Wheel(rows))),
    ], 0..60)) {
        let script = play(&[&steps[..], &[Resize(80, 25), Look]].concat());
        // The keys may have chosen Exit.
        prop_assert!(script.seen.iter().all(|screen| screen.contains("F1 Help")));
    }
}

#[test]
fn dos_shows_it_and_puts_the_screen_back() {
    const F3: u8 = 0x3D;
    const ALT_F: u8 = 0x21;
    let strokes = [
        Text("xcopy\r:clear\r:screen\r"),
        Text(COPY_QUESTION),
        Text("\r"),
        Photo,
        Scan(F3),
        Text("deltree"),
        Photo,
        Text("\x1bI passed my driving test\r"),
        Photo,
        Scan(ALT_F),
        Text("b"),
        Photo,
        Text(":quit\r"),
    ];
    for (profile, start) in [("386", ""), ("386-bare", "LOADFIX -80\n")] {
        let screens =
            User::new().pc(profile).type_at(&format!("{start}DOSSIER"), &strokes).unwrap();
        assert_has(&screens[0], &["File", "\u{2551}", "XCOPY", "F1 Help"]);
        assert_has(&screens[1], &["Find: deltree", "DELTREE"]);
        assert_has(&screens[2], &["Generated by the default model"]);
        assert_eq!(screens[3], "CHAT> :screen\nCHAT>");
    }
}

#[test]
fn visual_returns_to_the_text_screen() {
    let (user, commands) = (
        User::new(),
        "ECHO before\nDOSSIER visual I passed my exam\nIF NOT ERRORLEVEL 1 ECHO after",
    );
    let screens = user.pc("386").type_at(commands, &[Text("  \x1b")]).unwrap();
    assert_eq!(screens[0], "before\nafter");
    assert_has(&user.type_line("visual hello").errors, &["needs DOS"]);
}
