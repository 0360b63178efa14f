//! `DOSSIER.EXE` in DOSBox, on a CPU that faults on anything later than a 386.

use std::fs;

use dossier_emu::Stroke::{Photo, Scan, Text};
use iced_x86::{CpuidFeature as Needs, Decoder};
use object::{Object, ObjectSection, ObjectSymbol};

use crate::support::{COPY_QUESTION, DOS_BUILD, User, assert_has};

const UP: u8 = 0x48;
const HOME: u8 = 0x47;
const DELETE: u8 = 0x53;

#[test]
fn json_equals_the_terminals_with_and_without_extended_memory() {
    let user = User::new();
    let questions = include_str!("../../assets/recipe/tuning/a.tsv").lines().skip(1).step_by(5);
    let mut lines: Vec<_> = questions.map(|row| row.split('\t').nth(2).unwrap()).collect();
    lines.extend([":pack dev", COPY_QUESTION, ":why", "and on FreeDOS?", "more", "1", ":packs"]);
    lines.extend([":find mouse", ":about", ":hlep", ":pack caf\u{e9}", ":history", ":help"]);
    let input = format!("\u{feff}{}\r\n", lines.join("\r\n"));
    user.save("IN.TXT", &input);
    let expected = user.run(&["--json"], input).output;
    assert_eq!(expected.lines().count(), lines.len());
    for profile in ["386", "386-bare"] {
        let outcome = user.pc(profile).run(&["DOSSIER --json < E:\\IN.TXT"]).unwrap().remove(0);
        assert_eq!(outcome.output, expected.replace('\n', "\r\n"), "{profile}");
    }
}

#[test]
fn calls_give_the_terminals_output_and_status() {
    let user = User::new().with_model();
    let calls = [
        &format!("ask {COPY_QUESTION}"),
        "ASK --strict qxzjv",
        "/?",
        "aks",
        "pack check",
        "model check M",
        "generate --model NOWHERE hello",
        "generate --model M --max-tokens 40 --ids hello",
        "generate --model M --max-tokens 40 --kernel plain hello",
        "generate --model M --ids --temperature 0.9 --top-k 40 --top-p 0.9 --seed 7 hello",
    ];
    let commands = calls.map(|call| format!("DOSSIER {}", call.replace(" M", " E:\\M")));
    for (call, outcome) in calls.iter().zip(user.pc("386").run(&commands).unwrap()) {
        let run = user.type_line(call);
        assert_eq!(outcome.output.replace("\r\n", "\n"), run.output, "{call}");
        assert_eq!(i32::from(outcome.status), run.status, "{call}");
    }
}

#[test]
fn a_first_chat_with_editing_and_history() {
    let strokes = [
        Text(":pack dos\t\rjunk\x1bxcopy a folder with its subfolderz\x08s"),
        Scan(HOME),
        Scan(DELETE),
        Text("\r"),
        Photo,
        Text(":clear\r"),
        Scan(UP),
        Scan(UP),
        Photo,
        Text("\x03:quit\r"),
    ];
    let user = User::new();
    let screens = user.pc("386").type_at("DOSSIER", &strokes).unwrap();
    let typed = format!("DOSHELP> {COPY_QUESTION}");
    assert_has(&screens[0], &[&typed, "XCOPY", "Source: DOSHELP copy-tree", "See also: [1]"]);
    assert_eq!(screens[1], typed);
    assert_has(&screens[2], &["Goodbye."]);
}

#[test]
fn long_output_is_paged() {
    let user = User::new();
    let pc = user.pc("386");
    let screens = pc.type_at("DOSSIER /?", &[Photo, Text("  ")]).unwrap();
    assert!(screens[0].starts_with("Dossier answers"), "{}", screens[0]);
    assert_has(&screens[0], &["-- More"]);
    assert!(screens[1].contains("Exit status") && !screens[1].contains("-- More"));
}

#[test]
fn faults_are_one_line_on_the_screen() {
    let user = User::new().with_model().with_packs();
    user.save("M/GPT2FX.BIN", [0; 100]);
    user.save("R/PACKS/DEV/DEV.KBT", "junk");
    let commands = "DOSSIER model check E:\\M\nDOSSIER --root E:\\R ask hello";
    let screen = user.pc("386").type_at(commands, &[]).unwrap().remove(0);
    assert_has(&screen, &["GPT2FX.BIN", "DEV.KBT", "Hello"]);
}

#[test]
fn an_export_equals_the_terminals() {
    let user = User::new();
    let outcome = user.pc("386").run(&["DOSSIER pack export PORTABLE E:\\D"]).unwrap();
    assert_eq!((outcome[0].status, user.type_line("pack export PORTABLE T").status), (0, 0));
    for name in ["KB2ALL.BIN", "KB2TERM.TXT", "PACK.INI"] {
        let read = |root| fs::read(user.folder().join(root).join("PACKS/PORTABLE").join(name));
        assert_eq!(read("D").unwrap(), read("T").unwrap(), "{name}");
    }
}

#[test]
fn it_answers_with_300_kb_free() {
    let user = User::new();
    let calls = [format!("LOADFIX -330 D:\\DOSSIER.EXE ask {COPY_QUESTION}")];
    assert_has(&user.pc("386-bare").run(&calls).unwrap()[0].output, &["XCOPY"]);
}

/// LLVM emits BSWAP even for a 386. CPUID runs only where the flags show that it exists.
#[test]
fn no_instruction_needs_more_than_a_386() {
    const OLD: [Needs; 5] =
        [Needs::INTEL8086, Needs::INTEL186, Needs::INTEL286, Needs::INTEL386, Needs::CPUID];
    let bytes = fs::read(&DOS_BUILD.elf).unwrap();
    let elf = object::File::parse(&*bytes).unwrap();
    let text = elf.section_by_name(".text").unwrap();
    let code: Vec<_> =
        Decoder::with_ip(32, text.data().unwrap(), text.address(), 0).into_iter().collect();
    // The MMX kernel is chosen only where CPUID reports it.
    let guarded: Vec<_> = elf
        .symbols()
        .filter(|symbol| symbol.name().is_ok_and(|name| name.contains("3mmx")))
        .map(|symbol| symbol.address()..symbol.address() + symbol.size())
        .collect();
    let late = code
        .iter()
        .filter(|one| {
            one.cpuid_features() != [Needs::MMX]
                || !guarded.iter().any(|range| range.contains(&one.ip()))
        })
        .filter(|one| one.is_invalid() || one.cpuid_features().iter().any(|n| !OLD.contains(n)));
    assert_eq!(
        late.map(|one| format!("{:?} at {:x}", one.mnemonic(), one.ip())).collect::<Vec<_>>(),
        [""; 0]
    );
    assert!(code.len() > 100_000);
}

#[test]
fn an_exe_that_was_cut_short_says_so() {
    let user = User::new();
    user.save("CUT.EXE", &fs::read(DOS_BUILD.folder.join("DOSSIER.EXE")).unwrap()[..100_000]);
    let outcome = user.pc("386").run(&["E:\\CUT"]).unwrap().remove(0);
    assert_eq!((outcome.output.contains("cannot be read to its end"), outcome.status), (true, 1));
}
