//! `tests/fixtures/version-1` is a data folder as users have it. It must open, whole, for ever.

use std::{fs, path::Path};

use crate::support::{User, assert_has, parse_replies};

const QUESTIONS: [[&str; 2]; 7] = [
    ["who am I", "Zoë"],
    ["which port is the till printer on", "Café till"],
    ["where is the lathe key", "red tin"],
    [":notes", "2. "],
    [":chats show 1", "my name is Zoë"],
    ["how do I tighten the plotter belt", "brass screw"],
    ["knock knock, workshop", "Come in"],
];

fn user_of(version: &str) -> User {
    fn copy(from: &Path, to: &str, user: &User) {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let name = format!("{to}{}", entry.file_name().display());
            match entry.path() {
                path if path.is_dir() => copy(&path, &format!("{name}/"), user),
                path => user.save(&name, fs::read(path).unwrap()),
            }
        }
    }
    let user = User::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(version), "", &user);
    user
}

#[test]
fn version_1_opens_on_both_platforms() {
    let (user, lines) = (user_of("version-1"), QUESTIONS.map(|[line, _]| line));
    user.save("IN.TXT", lines.join("\r\n"));
    let calls = ["SET DOSSIER_HOME=E:\\", "DOSSIER --json --private < E:\\IN.TXT"];
    let on_dos = parse_replies(&user.pc("386").run(&calls).unwrap()[1].output);
    for replies in [user.chat(&[], &lines), on_dos] {
        assert_eq!(replies.len(), QUESTIONS.len());
        replies
            .iter()
            .zip(QUESTIONS)
            .for_each(|(reply, [_, part])| assert_has(&reply.text, &[part]));
        assert_eq!(replies[3].related.len(), 2, "a deleted note is back");
    }
    assert_eq!(user.type_line("pack check").status, 0);
}

#[test]
fn a_version_1_model_file_gives_the_tokens_that_it_always_has() {
    let user = user_of("model-1");
    assert_eq!(user.type_line("model check tiny").status, 0);
    assert_eq!(
        user.type_line("generate --model tiny --ids --max-tokens 12 the cat").output,
        user.read("IDS.TXT")
    );
}
