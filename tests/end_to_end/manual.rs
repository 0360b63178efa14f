//! Runs each `console` block of the manual as a new user.
//!
//! A line that starts with `$ dossier` is a call, and one that starts with a pack's prompt is the
//! next line of a conversation. `$ cat FILE` makes the file that it shows. `...` stands for anything.

use std::fs;

use crate::support::{PACKS, User};

fn is_shown(expected: &str, output: &str) -> bool {
    let [expected, output] =
        [expected, output].map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut parts = expected.split("...").map(str::trim);
    let start = output.strip_prefix(parts.next().unwrap());
    let rest = parts.fold(start, |rest, part| Some(rest?.split_once(part)?.1));
    rest.is_some_and(|rest| rest.is_empty() || expected.ends_with("..."))
}

fn typed(line: &str) -> Option<&str> {
    line.split_once("> ").filter(|(prompt, _)| PACKS.contains(prompt)).map(|(_, typed)| typed)
}

fn run(block: &str) {
    let (user, lines) = (User::new(), block.lines().collect::<Vec<_>>());
    let (mut said, mut answered) = (String::new(), String::new());
    for step in lines.chunk_by(|_, next| !next.starts_with("$ ") && typed(next).is_none()) {
        let expected = step[1..].join("\n");
        if let Some(path) = step[0].strip_prefix("$ cat ") {
            user.save(path, expected);
        } else if let Some(arguments) = step[0].strip_prefix("$ dossier ") {
            let run = user.type_line(arguments);
            assert!(
                run.status == 0 && is_shown(&expected, &run.output),
                "{}\n{}{}",
                step[0],
                run.output,
                run.errors
            );
        } else {
            said += &format!("{}\n", typed(step[0]).unwrap());
            let all = User::new().run(&[], said.clone()).output;
            assert!(
                is_shown(&expected, &all[answered.len()..]),
                "{}\n{}",
                step[0],
                &all[answered.len()..]
            );
            answered = all;
        }
    }
}

#[test]
fn every_example_session_is_true() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let pages = fs::read_dir(format!("{root}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages
        .filter(|path| path.extension().unwrap() == "md")
        .chain([format!("{root}/README.md").into()]);
    let text: String = pages.map(|path| fs::read_to_string(path).unwrap()).collect();
    let blocks: Vec<_> =
        text.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    blocks.iter().for_each(|block| run(block));
    assert!(blocks.len() >= 5);
}

#[test]
fn a_session_that_differs_is_noticed() {
    assert!(is_shown("a ... c", "a\nb c") && is_shown("a ...", "a b"));
    assert!(!is_shown("a ... c", "a b c d") && !is_shown("b ...", "a b") && !is_shown("a", "a b"));
}
