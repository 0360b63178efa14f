//! Small, odd and real DOS machines.

use std::{env, fs, path::Path};

use dossier_dos_build::PARITY_QUESTIONS;
use dossier_emu::{
    FreeDos, Pc,
    Stroke::{Photo, Text},
    demo_names,
};

use crate::{
    disks::single_floppy,
    support::{COPY_QUESTION, PROGRAM, User, assert_has, gpt2_basic},
};

/// A COM program that writes `count` bytes from the start of `segment` to standard output.
fn dumper(segment: u16, count: u16) -> Vec<u8> {
    let ([segment_low, segment_high], [low, high]) = (segment.to_le_bytes(), count.to_le_bytes());
    let point = [0xB8, segment_low, segment_high, 0x8E, 0xD8, 0x31, 0xD2, 0xB9, low, high];
    [&point[..], &[0xBB, 0x01, 0x00, 0xB4, 0x40, 0xCD, 0x21, 0xC3]].concat()
}

/// Runs every kind of call, and then fifty more, between two looks at the vectors and free memory.
fn assert_runs_and_leaves_dos_alone(user: &User, pc: &Pc, mode: &str) {
    let input = PARITY_QUESTIONS.to_owned()
        + "my name is Sam\n:note the till printer is on LPT2\nwho am i\nwhere is the till printer\n";
    user.save("IN.TXT", &input);
    user.save("VECTORS.COM", dumper(0, 1024));
    let generate = "generate --ids --max-tokens 20 --model";
    let look = ["E:\\VECTORS".to_owned(), "DOSSIER doctor".into()];
    let calls = [
        "DOSSIER --json < E:\\IN.TXT".into(),
        format!("DOSSIER {generate} E:\\M hello"),
        "DOSSIER ask :status".into(),
        "DOSSIER model check NOWHERE".into(),
        "DOSSIER bench tui".into(),
    ];
    let repeats = vec!["DOSSIER model check E:\\M".into(); 50];
    let outcomes = pc.run(&[&look[..], &calls, &repeats, &look].concat()).unwrap();
    let outputs: Vec<_> = outcomes.iter().map(|o| o.output.replace("\r\n", "\n")).collect();
    assert_eq!(outputs[2], User::new().run(&["--json"], input).output, "{mode}");
    assert_eq!(outputs[3], user.type_line(&format!("{generate} M hello")).output, "{mode}");
    assert_has(&outputs[4], &[&format!("Mode: {mode}."), "with the 386 kernel", "at the peak"]);
    assert!(outputs[7..57].iter().all(|output| output.contains("It opens")), "{mode}");
    assert_has(&outputs[6], &["A key shows in"]);
    assert_has(&outputs[1], &["This machine"]);
    assert!(!outputs[0].is_empty());
    assert_eq!(outputs[..2], outputs[57..], "{mode}");
}

#[test]
fn dosbox_is_left_as_it_was() {
    for (profile, mode) in [("386", "XMS"), ("386-bare", "conventional memory")] {
        let user = User::new().with_model();
        assert_runs_and_leaves_dos_alone(&user, &user.pc(profile), mode);
    }
}

/// The count is repeatable, so this is no timed test.
#[test]
fn a_token_takes_no_more_instructions_than_are_recorded() {
    User::new().pc("486").check_instructions().unwrap();
}

fn freedos(setup: &str) -> Option<FreeDos> {
    let floppy = env::var_os("DOSSIER_FREEDOS").expect("DOSSIER_FREEDOS is set");
    Some(FreeDos::new(Path::new(&floppy), setup).unwrap())
}

#[test]
#[ignore = "needs DOSSIER_FREEDOS"]
fn freedos_runs_it_under_every_memory_manager() {
    let setups = [
        ("bare", "conventional memory"),
        ("himem", "XMS"),
        ("emm-ram", "VCPI"),
        ("emm-noems", "VCPI"),
        ("hdpmi", "DPMI"),
        ("cwsdpmi", "DPMI"),
    ];
    for (setup, mode) in setups {
        let user = User::new().with_model();
        let mut pc = user.pc("386");
        pc.freedos = freedos(setup);
        assert_runs_and_leaves_dos_alone(&user, &pc, mode);
    }
}

#[test]
#[ignore = "needs DOSSIER_FREEDOS"]
fn freedos_runs_the_mmx_kernel_with_the_same_replies() {
    let (user, call) = (User::new(), "ask --json make this polite: send Ann the 3 disks");
    // CWSDPMI starts its clients with the coprocessor switched off, and MMX would fault.
    for (setup, kernel) in [("bare", "mmx"), ("emm-ram", "mmx"), ("cwsdpmi", "386")] {
        let mut pc = user.pc("pentium-133");
        pc.freedos = freedos(setup);
        let outcomes = pc.run(&[format!("DOSSIER {call}"), "DOSSIER ask :status".into()]).unwrap();
        assert_eq!(outcomes[0].output.trim_end(), user.type_line(call).output.trim_end());
        assert_has(&outcomes[1].output, &[&format!("with the {kernel} kernel")]);
    }
}

/// Running out of memory goes by way of the panic handler.
#[test]
fn running_out_of_memory_on_the_full_screen_leaves_dos_as_it_was() {
    let user = User::new();
    user.save("VECTORS.COM", dumper(0, 1024));
    user.save("BIG.TXT", (0..6000).map(|number| format!("W{number}. ")).collect::<String>());
    let pc = user.pc("386-bare");
    let look = |name| format!("E:\\VECTORS > {name}\nDOSSIER doctor >> {name}");
    let commands =
        format!("LOADFIX -80\n{}\nECHO before\nDOSSIER tui\n{}", look("ONE"), look("TWO"));
    let screen =
        pc.type_at(&commands, &[Text(":summarize E:\\BIG.TXT\r:quit\r")]).unwrap().remove(0);
    assert!(screen.contains("before") && !screen.contains("F1 Help"), "{screen}");
    assert_has(&screen, &["KB more memory"]);
    assert_eq!(pc.read("ONE").unwrap(), pc.read("TWO").unwrap());
}

#[test]
#[ignore = "needs DOSSIER_FREEDOS"]
fn freedos_runs_it_from_a_write_protected_floppy() {
    let floppy = single_floppy();
    let user = User::new();
    user.save("IN.TXT", "xcopy\r\nmy name is Sam\r\n");
    let mut pc = user.pc("386");
    pc.mount('B', floppy.folder()).unwrap();
    pc.freedos = freedos("bare");
    let outcome = pc.run(&["SET DOSSIER_HOME=\nB:\\DOSSIER < E:\\IN.TXT"]).unwrap().remove(0);
    assert_has(&outcome.output, &["Source: DOSHELP", "only until you quit"]);
}

#[test]
#[ignore = "needs DOSSIER_SHARED"]
fn gpt2_basics_models_stream_through_550_kb_with_the_same_tokens() {
    let user = User::new();
    let mut pc = user.pc("386-bare");
    pc.mount('F', &gpt2_basic()).unwrap();
    let (models, call) = (["MODEL", "MQ4", "PACKS/CHAT/MODEL"], "generate --max-tokens 12 --model");
    let commands =
        models.map(|name| format!("LOADFIX -F\nLOADFIX -80\nDOSSIER {call} F:/{name} DOS"));
    for (name, outcome) in models.iter().zip(pc.run(&commands).unwrap()) {
        let run = user.type_line(&format!("{call} {} DOS", gpt2_basic().join(name).display()));
        assert_eq!(
            (outcome.output.trim_end(), outcome.status),
            (run.output.trim_end(), 0),
            "{name}"
        );
    }
}

#[test]
fn too_little_memory_is_met_with_how_much_it_takes() {
    let user = User::new().with_model();
    assert_has(
        &user.type_line("generate --memory 4 --model M hi").errors,
        &["M: needs", "has 4 KB"],
    );
    let screen = user.pc("386-bare").type_at("LOADFIX -480 D:\\DOSSIER.EXE", &[]).unwrap();
    assert_has(&screen[0], &["needs 300 KB"]);
}

#[test]
fn it_fits_40_columns_and_a_monochrome_card() {
    let set_mode = |mode: u8| [0xB8, mode, 0x00, 0xCD, 0x10, 0xC3];
    for (mode, segment, columns) in [(1, 0xB800, 40), (7, 0xB000, 80)] {
        let user = User::new();
        user.save("MODE.COM", set_mode(mode));
        user.save("DUMP.COM", dumper(segment, columns * 25 * 2));
        let pc = user.pc("386");
        let batch =
            format!("E:\\MODE\nDOSSIER ask {COPY_QUESTION} < E:\\MODE.COM\nE:\\DUMP > SHOWN\n");
        pc.run_batch(&batch).unwrap();
        let cells = fs::read(pc.scratch().join("SHOWN")).unwrap();
        let rows = cells.chunks(2 * usize::from(columns));
        let rows: Vec<String> =
            rows.map(|r| r.iter().step_by(2).map(|&c| c as char).collect()).collect();
        assert_has(&rows.join("\n"), &["Source: DOSHELP copy-tree; checked against FreeDOS help"]);
        let is_plain = cells.iter().skip(1).step_by(2).all(|&attribute| attribute == 7);
        assert_eq!(is_plain, mode == 7);
    }
}

#[test]
fn plain_output_has_no_colour_no_paging_and_no_clearing() {
    let user = User::new();
    user.save("DUMP.COM", dumper(0xB800, 4000));
    let pc = user.pc("386");
    let typed = format!(":help\r:help\r{COPY_QUESTION}\r:clear\r");
    let strokes = [Text(&typed), Photo, Text(":quit\r")];
    let screens = pc.type_at("DOSSIER --plain\nE:\\DUMP > SHOWN", &strokes).unwrap();
    assert_has(&screens[0], &["Source: DOSHELP copy-tree", "CHAT> :clear"]);
    let cells = fs::read(pc.scratch().join("SHOWN")).unwrap();
    assert!(cells.len() == 4000 && cells.iter().skip(1).step_by(2).all(|&colour| colour == 7));
}

#[test]
fn every_demo_shows_what_it_should() {
    let user = User::new();
    for name in demo_names().unwrap() {
        user.pc("386").play(&name, Some(user.folder())).unwrap();
    }
    assert_has(&user.read("memory.txt"), &["Screen 2", "Your sound card"]);
    assert!(fs::read(user.folder().join("notes-2.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_long_conversation_equals_the_terminals_in_flat_memory() {
    assert_eq!(User::new().pc("386").stress(&PROGRAM, 300).unwrap().len(), 20);
}
