//! Real keystrokes in a pseudo-terminal.

use std::{
    io::{Read, Write},
    sync::mpsc::{Receiver, channel},
    thread,
    time::Duration,
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{COPY_QUESTION, PROGRAM, User, assert_has};

const ROWS: u16 = 200;

struct Session {
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    bytes: Vec<u8>,
    columns: u16,
    prompts: usize,
    child: Box<dyn Child + Send + Sync>,
    _window: Box<dyn MasterPty + Send>,
}

impl Session {
    fn start(user: &User, columns: u16, variables: &[(&str, &str)]) -> Self {
        let size = PtySize { rows: ROWS, cols: columns, ..PtySize::default() };
        let pair = native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new(&*PROGRAM);
        command.env_clear();
        command.env("DOSSIER_HOME", user.folder());
        [("TERM", "xterm")].iter().chain(variables).for_each(|(name, v)| command.env(name, v));
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let keys = pair.master.take_writer().unwrap();
        let mut session =
            Self { keys, output, bytes: vec![], columns, prompts: 0, child, _window: pair.master };
        session.enter("");
        session
    }

    fn press(&mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    fn wait_for(&mut self, text: &str, count: usize) {
        while String::from_utf8_lossy(&self.bytes).matches(text).count() < count {
            let more = self.output.recv_timeout(Duration::from_secs(60));
            self.bytes.extend(more.unwrap_or_else(|_| panic!("stuck at:\n{}", self.screen())));
        }
    }

    /// Presses keys, and waits for the next prompt, which turns bracketed paste on.
    fn enter(&mut self, keys: &str) -> String {
        self.press(keys);
        self.prompts += 1;
        self.wait_for("\x1b[?2004h", self.prompts);
        self.screen()
    }

    fn screen(&self) -> String {
        let mut parser = vt100::Parser::new(ROWS, self.columns.max(20), 0);
        parser.process(&self.bytes);
        parser.screen().contents()
    }

    fn has_colour(&self) -> bool {
        String::from_utf8_lossy(&self.bytes).contains("\x1b[32m")
    }

    fn finish(mut self) {
        self.press("\x04");
        assert!(self.child.wait().unwrap().success());
    }
}

#[test]
fn a_first_chat_with_completion_and_history() {
    let user = User::new();
    let mut session = Session::start(&user, 80, &[]);
    session.enter(":pack dos\t\r");
    let screen = session.enter(&format!("{COPY_QUESTION}\r"));
    assert_has(&screen, &[":help", "CHAT> :pack DOSHELP", "DOSHELP> copy", "Source: DOSHELP"]);
    assert!(session.has_colour());
    assert_eq!(session.enter("\x1b[A\r").matches("Source: DOSHELP copy-tree").count(), 2);
    assert!(!session.enter(":cle\t\r").contains("Source"));
    session.finish();
}

#[test]
fn a_paste_is_one_question() {
    let user = User::new();
    let mut session = Session::start(&user, 80, &[]);
    let screen = session.enter("\x1b[200~copy a folder\rwith its subfolders\x1b[201~\r");
    assert_eq!(screen.matches("Source: ").count(), 1);
    assert_has(&screen, &["copy-tree"]);
    session.finish();
}

#[test]
fn lines_typed_ahead_are_all_answered() {
    let user = User::new();
    let mut session = Session::start(&user, 80, &[]);
    session.enter("my name is Sam\r2 + 2\rwho am I\r");
    session.enter("");
    assert_has(&session.enter(""), &["2 + 2 = 4", "Your name: Sam"]);
    session.finish();
}

#[test]
fn ctrl_c_drops_a_line_and_keeps_the_conversation() {
    let user = User::new();
    let mut session = Session::start(&user, 80, &[]);
    session.enter("xcopy\r");
    session.enter("never mind\x03");
    let screen = session.enter(":history\r");
    assert!(screen.contains("\n> xcopy") && !screen.contains("\n> never"), "{screen}");
    session.finish();
}

#[test]
fn colour_can_be_turned_off() {
    let (plain, configured) = (User::new(), User::new());
    configured.save("settings.ron", "(colour: false)");
    for (user, variables) in [(&plain, &[("NO_COLOR", "1")][..]), (&configured, &[])] {
        let mut session = Session::start(user, 80, variables);
        assert_has(&session.enter(&format!("{COPY_QUESTION}\r")), &["XCOPY"]);
        assert!(!session.has_colour());
        session.finish();
    }
}

#[test]
fn replies_fit_any_window() {
    let user = User::new();
    let mut session = Session::start(&user, 36, &[]);
    let screen = session.enter("xcopy\r");
    // The parser joins a row that overflowed to the next.
    assert!(screen.lines().all(|line| line.len() <= 36), "{screen}");
    session.finish();

    let mut session = Session::start(&user, 1, &[]);
    assert_has(&session.enter(":pack dev\r").replace('\n', ""), &["Activepack:DEV"]);
    session.finish();
}

#[test]
fn the_full_screen_takes_keys_and_gives_the_terminal_back() {
    let user = User::new();
    let mut session = Session::start(&user, 80, &[]);
    session.enter(":screen\r");
    session.press("2 + 2\r");
    session.wait_for("calculated", 1);
    session.press("\x1bOQ");
    session.wait_for("PORTABLE", 1);
    assert_has(&session.screen(), &["Packs", "F1 Help"]);
    let screen = session.enter("\x1bfb");
    assert!(screen.contains("CHAT> :screen") && !screen.contains("F1 Help"), "{screen}");
    assert_has(&session.enter(":history\r"), &["2 + 2 = 4"]);

    // It opens with the last answer on it.
    let earlier = String::from_utf8_lossy(&session.bytes).matches("calculated").count();
    session.press(":screen\r");
    session.wait_for("calculated", earlier + 1);
    let id = session.child.process_id().unwrap().to_string();
    assert!(
        std::process::Command::new("sh").args(["-c", "kill $0", &id]).status().unwrap().success()
    );
    session.wait_for("\x1b[?1049l", 2);
}
