//! The floppy that runs by itself: a smaller EXE, and DOSHELP with its two large files packed.

use std::{fs, io::Write, path::Path};

use anyhow::Result;
use dossier_kb::{Builder, Meaning};
use dossier_storage::{Encoding, Host};
use flate2::{Compression, write::DeflateEncoder};

use crate::{
    DosFile, Image, checksums, compile, dos_text, license, lock_programs, mz, release::fill,
    workspace,
};

const PACK: &str = "DOSHELP";
/// Records pack much better in large pieces. An index does not, and is read in many small ones.
const PIECES: [(&str, usize); 2] = [(".KB2", 16 * 1024), (".KBT", 4096)];

/// Writes it as a 1.44 MB image.
pub(crate) fn write(path: &Path) -> Result<()> {
    let target = workspace().join("target/dos/build");
    let _lock = lock_programs()?;
    let programs = compile::cargo(&["build", "--bin", "dossier", "--features", "floppy"], &target)?;
    let sources = workspace().join("assets/packs").join(PACK);
    let meaning = Meaning::default();
    let mut builder = Builder::new(&meaning);
    for mut record in dossier_packs::read_sources(&Host::folder(&sources), Encoding::UTF8)? {
        // As examples they shape the index, and are not stored.
        record.examples.append(&mut record.phrasings);
        builder.add(&record)?;
    }
    let compiled = builder.finish();

    let in_pack = |name: &str| format!("PACKS/{PACK}/{name}");
    let mut files: Vec<DosFile> = vec![
        ("DOSSIER.EXE".into(), mz::from_elf(&fs::read(programs.join("dossier"))?)?),
        ("README.TXT".into(), dos_text(include_str!("../disk/FLOPPY.TXT"))),
        license()?,
        ("PACKS/PACKS.TXT".into(), dos_text(PACK)),
        (in_pack(&format!("{PACK}.KB2")), compiled.records),
        (in_pack(&format!("{PACK}.KBT")), compiled.terms),
    ];
    for name in ["PACK.INI", "USAGE.TXT"] {
        files.push((in_pack(name), dos_text(&fs::read_to_string(sources.join(name))?)));
    }
    // `verify` sees a packed file as it reads.
    files.push(checksums(&files));
    for (path, contents) in &mut files {
        if let Some((_, size)) = PIECES.iter().find(|(ending, _)| path.ends_with(ending)) {
            *contents = pack(contents, *size)?;
        }
    }
    fill(&Image::floppy(path, 1440)?, &files, "/")
}

/// `exe/src/packed.rs` has the layout.
fn pack(contents: &[u8], size: usize) -> Result<Vec<u8>> {
    let first = 16 + 4 * (contents.len().div_ceil(size) + 1);
    let (mut numbers, mut pieces) = (vec![contents.len(), size, first], Vec::new());
    for piece in contents.chunks(size) {
        let mut encoder = DeflateEncoder::new(&mut pieces, Compression::best());
        encoder.write_all(piece)?;
        encoder.finish()?;
        numbers.push(first + pieces.len());
    }
    let numbers = numbers.into_iter().flat_map(|number| (number as u32).to_le_bytes());
    Ok(b"DOSSPAK\x1a".iter().copied().chain(numbers).chain(pieces).collect())
}
