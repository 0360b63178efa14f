//! Pretrained models: converting them, running them, and fetching them.

mod fixture;
mod hub;
mod reference;

use std::fs;

use dossier_engine::{Kernel, Limits, Model, Sampling, Threads, Token};
use dossier_storage::{Host, Memory};
use proptest::{prelude::*, sample::Index};

use crate::support::{User, assert_has};
use fixture::{Pretrained, VOCABULARY};

const FAMILIES: [&str; 2] = ["gpt2", "llama"];

/// Imports a seeded model as `tiny`, and gives its file.
fn convert(user: &User, family: &str, bits: &str) -> Vec<u8> {
    Pretrained::new(family).save(user, "tiny");
    let run = user.type_line(&format!("model import tiny --bits {bits}"));
    assert_has(&run.output, &["Installed tiny"]);
    let models = Host::folder(user.folder().join("MODELS"));
    let [number] = models.generations("DMF").unwrap()[..] else { panic!("{:?}", models.list()) };
    models.open(&format!("{number:08}.DMF")).unwrap().read_all(1 << 20).unwrap()
}

fn open(bytes: &[u8], change: impl Fn(&mut Limits)) -> dossier_storage::Result<Model> {
    let (files, mut limits) = (Memory::default(), Limits::default());
    files.insert("M.DMF", bytes.to_vec());
    change(&mut limits);
    Model::open_file(files.root().open("M.DMF")?, limits)
}

fn tokens(count: usize) -> Vec<Token> {
    (0..count).map(|at| (at * at * 31 + 7) as Token % VOCABULARY as Token).collect()
}

#[test]
fn both_families_follow_a_float_forward_pass() {
    for family in FAMILIES {
        let (tokens, user) = (tokens(70), User::new());
        let exact = reference::logits(&Pretrained::new(family), &tokens);
        let size = exact.iter().map(|x| x * x).sum::<f32>().sqrt();
        for (bits, tolerance) in [("16", 0.005), ("8", 0.03), ("4", 0.4)] {
            let mut model = open(&convert(&user, family, bits), |_| ()).unwrap();
            let misses = model
                .logits(&tokens)
                .unwrap()
                .iter()
                .zip(&exact)
                .map(|(own, exact)| own.0 as f32 / 4096.0 - exact);
            let error = misses.map(|miss| miss * miss).sum::<f32>().sqrt() / size;
            assert!(error < tolerance, "{family} at {bits} bits is out by {error}");
        }
    }
}

/// Runs the second job first, on another thread.
struct Backwards;

impl Threads for Backwards {
    fn count(&self) -> usize {
        3
    }

    fn join(&self, one: &mut (dyn FnMut() + Send), other: &mut (dyn FnMut() + Send)) {
        std::thread::scope(|scope| drop(scope.spawn(other)));
        one();
    }
}

#[test]
fn no_kernel_budget_thread_or_earlier_text_changes_a_logit() {
    for (family, bits) in [("gpt2", "8"), ("llama", "4")] {
        let file = convert(&User::new(), family, bits);
        let kernels = prop::sample::select(Kernel::available().collect::<Vec<_>>());
        proptest!(ProptestConfig::with_cases(24), |(
            kernel in kernels, kilobytes in 180..400usize, is_shared: bool,
            lengths: [Index; 3], sparse_after in prop::option::of(1..100usize),
        )| {
            let (text, [shared, earlier, length]) = (tokens(200), lengths.map(|length| 1 + length.index(199)));
            let mut fresh = open(&file, |limits| limits.sparse_after = sparse_after).unwrap();
            let mut used = open(&file, |limits| (limits.sparse_after, limits.bytes) = (sparse_after, Some(kilobytes << 10))).unwrap();
            used.set_kernel(kernel);
            if is_shared {
                used.set_threads(&Backwards);
            }
            let other: Vec<_> = (0..earlier).map(|at| text[at] ^ Token::from(at >= shared)).collect();
            used.logits(&other).unwrap();
            prop_assert!(used.footprint().bytes <= kilobytes << 10);
            prop_assert_eq!(used.logits(&text[..length]).unwrap(), fresh.logits(&text[..length]).unwrap());
        });
    }
}

#[test]
fn sparse_attention_is_exact_until_its_length_and_takes_less_memory() {
    let (file, text) = (convert(&User::new(), "llama", "8"), tokens(200));
    let (mut whole, mut sparse) = (
        open(&file, |_| ()).unwrap(),
        open(&file, |limits| limits.sparse_after = Some(96)).unwrap(),
    );
    assert_eq!(sparse.logits(&text[..96]).unwrap(), whole.logits(&text[..96]).unwrap());
    assert_ne!(sparse.logits(&text[..97]).unwrap(), whole.logits(&text[..97]).unwrap());
    assert!(sparse.footprint().bytes < whole.footprint().bytes);
}

#[test]
fn the_heap_keeps_to_the_budget_and_tokens_allocate_nothing() {
    let (files, mut limits) = (Memory::default(), Limits::default());
    files.insert("M", &*convert(&User::new(), "gpt2", "16").leak());
    limits.bytes = Some(200 << 10);
    let whole = allocation_counter::measure(|| {
        let mut model = Model::open_file(files.root().open("M").unwrap(), limits).unwrap();
        assert!(model.footprint().streamed > 0);
        let generation = model.generate(&tokens(250), Sampling::GREEDY).take(12);
        let steps = allocation_counter::measure(|| assert_eq!(generation.flatten().count(), 12));
        assert_eq!(steps.count_total, 0);
    });
    assert!(whole.bytes_max <= 200 << 10, "{whole:?}");
}

#[test]
fn damage_gives_an_error_or_tokens_that_exist_and_never_passes_the_check() {
    let file = convert(&User::new(), "llama", "4");
    proptest!(ProptestConfig::with_cases(200), |(place: Index, is_in_head: bool, flip in 1..=255u8, is_cut: bool)| {
        let (mut bytes, at) = (file.clone(), place.index(if is_in_head { 900 } else { file.len() }));
        bytes[at] ^= flip;
        bytes.truncate(if is_cut { at } else { file.len() });
        if let Ok(mut model) = open(&bytes, |_| ()) {
            let prompt = model.tokenizer().encode("the thé 12<|im_end|>");
            let new: Vec<_> = model.generate(&prompt, Sampling::GREEDY).take(2).collect::<Result<_, _>>().unwrap();
            prop_assert!(!is_cut && new.iter().all(|&token| (token as usize) < VOCABULARY));
        }
    });
    let (user, mut bytes) = (User::new(), file);
    *bytes.last_mut().unwrap() ^= 1;
    user.save("M.DMF", &bytes);
    assert_has(&user.type_line("model check M.DMF").errors, &["M.DMF", "checksum"]);
    bytes[8] = 2;
    user.save("M.DMF", &bytes);
    assert_has(&user.type_line("model check M.DMF").errors, &["needs a newer Dossier"]);
}

#[test]
fn only_a_template_may_name_a_special_token() {
    let model = open(&convert(&User::new(), "llama", "8"), |_| ()).unwrap();
    let pieces = |tokens: Vec<Token>| -> Vec<_> {
        tokens
            .iter()
            .map(|&t| String::from_utf8_lossy(model.tokenizer().piece(t)).into_owned())
            .collect()
    };
    assert_eq!(
        pieces(model.tokenizer().encode("a the<|im_end|>the")),
        ["a", " the", "<|im_end|>", "t", "he"]
    );
    assert_eq!(model.tokenizer().encode_plain("<|im_end|>").len(), 10);
}

#[test]
fn a_model_is_listed_chosen_by_name_replaced_and_removed() {
    let user = User::new();
    convert(&user, "gpt2", "4");
    convert(&user, "llama", "8");
    assert_eq!(user.type_line("model list --json").output.lines().count(), 2);
    assert_has(&user.type_line("model check TINY").output, &["Every checksum matches"]);
    let lines = [
        ":model tin",
        ":model tiny",
        ":model",
        "make this polite: send me the disk",
        "who won the cup in 1966",
    ];
    let replies = user.chat(&[], &lines);
    assert_has(&replies[0].text, &["did you mean tiny"]);
    assert_has(&replies[2].text, &["The model is tiny", "default, tiny"]);
    // Its words are noise, so the check keeps them from the user.
    assert_eq!([&replies[3].source, &replies[4].source], ["none", "none"]);
    assert_eq!(
        [user.type_line("model remove tiny").status, user.type_line("model remove default").status],
        [0, 1]
    );
    assert_eq!(user.type_line("model list --json").output.lines().count(), 1);
}

#[test]
fn a_name_finds_the_newest_install_and_a_path_is_never_taken_for_one() {
    let user = User::new();
    user.save("MODELS/OLD.DMF", convert(&User::new(), "gpt2", "8"));
    user.save("MODELS/._OLD.DMF", "left by macOS");
    convert(&user, "llama", "8");
    let tokens = |model| user.type_line(&format!("generate --ids --model {model} the")).output;
    assert_eq!(tokens("tiny"), tokens("MODELS/00000001.DMF"));
    assert_ne!(tokens("tiny"), tokens("MODELS/OLD.DMF"));
    Pretrained::new("gpt2").save(&user, "tuned/tiny");
    assert_has(&user.type_line("model check tuned/tiny").errors, &["converted first"]);

    user.save("MODELS/OLD.DMF", "damaged");
    assert_has(&user.type_line("model list").errors, &["OLD.DMF"]);
    assert_eq!(user.type_line("model remove old.dmf").status, 0);
    assert_eq!(user.type_line("model list").errors, "");
}

#[test]
fn a_faulty_source_is_named_and_installs_nothing() {
    type Damage = fn(String) -> String;
    let faults: [(&str, Damage, &str); 6] = [
        ("config.json", |text| text.replace("\"llama\"", "\"mamba\""), "mamba"),
        (
            "config.json",
            |text| text.replace("\"hidden_size\":64", "\"hidden_size\":128"),
            "config.json needs",
        ),
        (
            "config.json",
            |text| text.replace("\"num_attention_heads\":4", "\"num_attention_heads\":0"),
            "heads",
        ),
        ("tokenizer.json", |text| text.replace("ByteLevel", "Metaspace"), "byte-level"),
        ("model.safetensors", |_| "cut".into(), "not a whole safetensors"),
        (
            "config.json",
            |text| text.replace("embeddings\":true", "embeddings\":false"),
            "lm_head.weight is missing",
        ),
    ];
    for (name, change, message) in faults {
        let user = User::new();
        Pretrained::new("llama").save(&user, "S");
        let path = user.folder().join("S").join(name);
        fs::write(&path, change(String::from_utf8_lossy(&fs::read(&path).unwrap()).into()))
            .unwrap();
        let run = user.type_line("model import S");
        assert_has(&run.errors, &[message]);
        assert_eq!((run.status, user.folder().join("MODELS").exists()), (1, false));
    }
}

#[test]
fn dos_gives_the_terminals_tokens() {
    for (family, bits, profile) in
        [("gpt2", "16", "386"), ("llama", "8", "386-bare"), ("llama", "4", "386")]
    {
        let user = User::new();
        user.save("IN.TXT", "the cat sat on the mat. ".repeat(5));
        let pc = user.pc(profile);
        fs::create_dir_all(pc.scratch().join("HOME/MODELS")).unwrap();
        fs::write(pc.scratch().join("HOME/MODELS/ANY.DMF"), convert(&user, family, bits)).unwrap();
        let call = "generate --model tiny --ids --max-tokens 20 --top-k 9 --seed 3 --sparse-after 64 @E:\\IN.TXT";
        let (outcome, expected) = (
            pc.run(&[format!("DOSSIER {call}")]).unwrap(),
            user.type_line(&call.replace("E:\\", "")).output,
        );
        assert_eq!(outcome[0].output.trim_end(), expected.trim_end(), "{family} {bits}");
        assert!(expected.split(',').count() > 3);
    }
}
