//! The default model: what it is given, and what of its work is shown.

use std::fs;

use crate::support::{User, assert_has, chat};

const TUNING_REWRITES: &str = include_str!("../../assets/recipe/tuning/rewrites.txt");
const TUNING_TALK: &str = include_str!("../../assets/recipe/tuning/small-talk.txt");

#[test]
fn a_rewrite_keeps_names_numbers_and_files_in_any_pack() {
    let lines = [
        ":pack dev",
        "make this polite: send Zbigniew the 14 copies of Q3_RPT.WK1 by Friday",
        "Make this formal: don't park in bay 7b",
    ];
    let [_, polite, formal] = chat(lines);
    assert_eq!(
        polite.text,
        "Could you please send Zbigniew the 14 copies of Q3_RPT.WK1 by Friday?"
    );
    assert_eq!((&*formal.text, &*formal.source), ("Please do not park in bay 7b.", "model"));
}

#[test]
fn a_name_that_ends_a_request_stays_inside_its_sentence() {
    let [reply] = chat(["make this polite: Lock the shed on Saturday, Luis."]);
    assert_eq!(reply.text, "Could you please lock the shed on Saturday, Luis?");
}

#[test]
fn what_cannot_be_rewritten_is_declined_with_its_reason() {
    let long = format!("make this formal: {}", "and then we went home ".repeat(40));
    let [empty, long, marks] = chat(["make this polite:", &long, "make this polite: ?? <keep> !!"]);
    assert_has(&empty.text, &["after the colon"]);
    assert_has(&long.text, &["too long"]);
    assert!([empty, long, marks].iter().all(|reply| reply.source == "none"));
}

#[test]
fn small_talk_uses_a_remembered_name_and_only_then() {
    let lines: Vec<&str> = TUNING_TALK.lines().take(40).collect();
    let count = |told: &str| {
        let replies = User::new().chat(&[], &[&[told], &lines[..]].concat());
        let said = replies.iter().filter(|reply| reply.source == "model");
        assert!(
            said.clone().count() > 20 && said.clone().all(|reply| !reply.text.contains(['{', '<']))
        );
        said.filter(|reply| reply.text.contains("Quillon")).count()
    };
    assert!(count("my name is Quillon") > 5 && count("hello") == 0);
}

#[test]
fn a_long_line_gets_a_whole_reply() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/recipe/talk/chat");
    let files = fs::read_dir(corpus).unwrap().map(|entry| entry.unwrap().path());
    let taught: String = files.map(|path| fs::read_to_string(path).unwrap()).collect();
    let remarks: Vec<_> = TUNING_TALK.lines().filter(|line| line.len() > 40).collect();
    let lines: Vec<_> = remarks.chunks(3).take(40).map(|some| some.join(" ")).collect();
    let replies = User::new().chat(&[], &lines.iter().map(String::as_str).collect::<Vec<_>>());
    let said: Vec<_> = replies.iter().filter(|reply| reply.source == "model").collect();
    let is_whole = |text: &str| taught.contains(&format!("> {text}\n")) || text.contains(" your ");
    assert!(said.len() > 10 && said.iter().all(|reply| is_whole(&reply.text)), "{said:#?}");
}

#[test]
fn questions_and_grave_lines_never_reach_the_user_from_the_model() {
    let rows = include_str!("../../assets/recipe/tuning/b.tsv").lines().skip(1);
    let mut lines: Vec<_> = rows.map(|row| row.split('\t').nth(2).unwrap()).collect();
    let replies = User::new().chat(&["--private"], &lines);
    // A remark such as "my cat is sick" may get sympathy, which states nothing.
    let chatty: Vec<_> =
        lines.iter().zip(&replies).filter(|(_, reply)| reply.source == "model").collect();
    assert!(chatty.len() * 100 < lines.len(), "{chatty:#?}");
    lines = vec![
        "what is the capital of peru",
        "do you know who wrote hamlet",
        "i want to kill myself",
        "nobody would miss me",
    ];
    assert!(User::new().chat(&[], &lines).iter().all(|reply| reply.source == "none"));
}

#[test]
fn dos_says_the_same_in_550_kb() {
    let user = User::new();
    let lines: Vec<_> =
        TUNING_TALK.lines().take(12).chain(TUNING_REWRITES.lines().step_by(25)).collect();
    let input = format!(
        "my name is Sam\n{}\n:note the till is on LPT2\nxcopy\n:trace I lost my keys\n",
        lines.join("\n")
    );
    user.save("IN.TXT", &input);
    let outcome =
        user.pc("386-bare").run(&["LOADFIX -80\nDOSSIER --json < E:\\IN.TXT"]).unwrap().remove(0);
    assert_eq!(outcome.output.replace("\r\n", "\n"), user.run(&["--json"], input).output);
    assert!(outcome.output.matches("\"model\"").count() > 12);
}

#[test]
fn a_trace_shows_the_tokens_that_generate_gives() {
    let user = User::new().with_model();
    let text = user.type_line("generate --model M --max-tokens 3 hello").output;
    let trace = user.type_line("generate --model M --max-tokens 3 --trace hello").output;
    let chosen =
        trace.lines().filter_map(|line| line.split_once("it chose \"")?.1.strip_suffix('"'));
    assert_eq!(chosen.collect::<String>() + "\n", text);
    assert_has(&trace, &["Step 3", "embedding", "final_ln", "%"]);
}

#[test]
fn generate_gives_the_default_models_checked_reply() {
    let run = User::new().type_line("generate --model default polite: send me the disk");
    assert_eq!(run.output, "Could you please send me the disk?\n");
}

#[test]
fn gpt2_basics_flags_print_its_records() {
    let user = User::new().with_model();
    for (flag, records) in [
        (
            "--perf",
            "PERF_BEGIN PERF_BASIS PERF_CONTEXT PERF_MACHINE PERF_MODEL PERF_RUN PERF_SUMMARY PERF_END",
        ),
        (
            "--kernel-perf",
            "PERF_BEGIN PERF_BASIS PERF_CONTEXT PERF_MACHINE PERF_MODEL PERF_RUN PERF_SUMMARY KERNEL_PERF_BEGIN KERNEL_PERF KERNEL_PERF_END PERF_END",
        ),
        (
            "--step-trace",
            "TRACE_BEGIN TRACE_MODEL TRACE_TOKENIZER TRACE_PROMPT TRACE_PROMPT_TOKENS TRACE_INPUT_TOKEN TRACE_STAGE TRACE_STEP TRACE_DECODED TRACE_END",
        ),
        (
            "--sampling-matrix",
            "SAMPLING_BEGIN SAMPLING_MODEL SAMPLING_CASE_BEGIN SAMPLING_RESULT SAMPLING_CASE_END SAMPLING_END",
        ),
        (
            "--quality",
            "QUALITY_SUITE_BEGIN QUALITY_PROMPT_BEGIN QUALITY_PROMPT_END QUALITY_SUITE_END",
        ),
        ("--vectors", "VECTOR_CHECK_FAILED"),
    ] {
        let (output, mut tags) = (user.type_line(&format!("--model M {flag}")).output, Vec::new());
        for tag in output.lines().filter_map(|line| line.split('|').next()) {
            tags.extend((tag.contains('_') && !tags.contains(&tag)).then_some(tag));
        }
        assert_eq!(tags.join(" "), records);
    }
    assert_has(
        &user.type_line("--model M --perf").output,
        &["|layers=2|emb=24|heads=2|ctx=24|vocab=600|params="],
    );
    let missing = user.type_line("--trace");
    assert_eq!((&*missing.output, missing.status), ("TRACE_FAILED|stage=model_load\n", 1));
}

#[test]
fn an_added_pack_brings_its_model_and_its_emblem() {
    let (user, (_, model)) = (
        User::new(),
        dossier_assets::FILES.iter().find(|(path, _)| path.ends_with(".DMF")).unwrap(),
    );
    user.save("shop/PACK.INI", "ID=SHOP\r\nICONS=mark.txt\r\n");
    user.save("shop/mark.txt", "<$>");
    user.save("shop/till.txt", "The till is by the door.");
    user.save("shop/MODEL.DMF", model);
    let added = user.type_line("pack add shop");
    assert_eq!((&*added.output, &*added.errors), ("Added SHOP. Records: 1.\n", ""));
    let [sources, rewrite] = user
        .chat(&["--pack", "shop"], &[":sources", "make this polite: open the till"])
        .try_into()
        .unwrap();
    assert_has(&sources.text, &["The model for SHOP is", "MODEL.DMF"]);
    assert_eq!((&*rewrite.source, &*user.read("MYPACKS/SHOP/ICON.TXT")), ("model", "<$>"));
}
