//! Compiles the packs into `OUT_DIR`, and lists the files for `src/lib.rs` to embed.

use std::{env, fs, path::PathBuf};

use anyhow::Result;
use dossier_kb::{Builder, Meaning};
use dossier_storage::{Encoding, Host, content_lines};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=packs");
    println!("cargo::rerun-if-changed=MEANING.KBV");
    println!("cargo::rerun-if-changed=TALK.DMF");
    let meaning = Meaning::open(Host::folder(".").open("MEANING.KBV")?)?;
    let mut files = vec![("MEANING.KBV".into(), fs::read("MEANING.KBV")?), for_dos("PACKS.TXT")?];
    files.push(("MODELS/TALK.DMF".into(), fs::read("TALK.DMF")?));
    for (_, id) in content_lines(&fs::read_to_string("packs/PACKS.TXT")?) {
        let mut builder = Builder::new(&meaning);
        let sources = Host::folder("packs").folder(id);
        for record in dossier_packs::read_sources(&sources, Encoding::UTF8)? {
            builder.add(&record)?;
        }
        let compiled = builder.finish();
        for name in ["PACK.INI", "USAGE.TXT", "SPRITE.TXT", "ICON.TXT"] {
            files.push(for_dos(&format!("{id}/{name}"))?);
        }
        files.push((format!("PACKS/{id}/{id}.KB2"), compiled.records));
        files.push((format!("PACKS/{id}/{id}.KBT"), compiled.terms));
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut list = String::new();
    for (number, (path, contents)) in files.iter().enumerate() {
        let stored = out.join(number.to_string());
        fs::write(&stored, contents)?;
        list += &format!("({path:?}, include_bytes!({stored:?})),");
    }
    Ok(fs::write(out.join("files.rs"), format!("&[{list}]"))?)
}

fn for_dos(name: &str) -> Result<(String, Vec<u8>)> {
    let text = fs::read_to_string(format!("packs/{name}"))?;
    Ok((
        format!("PACKS/{name}"),
        Encoding::CP437.encode(&text.lines().flat_map(|line| [line, "\r\n"]).collect::<String>()),
    ))
}
