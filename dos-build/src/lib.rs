//! Builds `DOSSIER.EXE`, and lays it out as a folder, a ZIP and disk images.

mod compile;
mod floppies;
mod image;
mod mz;
mod release;
mod single;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use dossier_storage::{Host, Lock, crc32};

pub use image::Image;

/// What `HWTEST.BAT` asks.
pub const PARITY_QUESTIONS: &str = include_str!("../disk/PARITY.TXT");
const README: &str = include_str!("../disk/README.TXT");

/// A path with `/` between its parts, and the contents.
type DosFile = (String, Vec<u8>);

/// Where a build left things.
pub struct Build {
    /// The folder to copy to a DOS disk.
    pub folder: PathBuf,
    /// The program before it became an EXE, with its symbols.
    pub elf: PathBuf,
    /// The resident program that types for tests.
    pub typist: PathBuf,
    files: Vec<DosFile>,
}

/// Builds the program and its folder under `target/dos`.
pub fn build() -> Result<Build> {
    let target = workspace().join("target/dos");
    let _lock = lock_programs()?;
    let programs = compile::cargo(&["build"], &target.join("build"))?;
    let (folder, elf, typist) =
        (target.join("DOSSIER"), target.join("DOSSIER.ELF"), target.join("TYPIST.EXE"));
    write(&typist, &mz::from_elf(&fs::read(programs.join("typist"))?)?)?;
    write(&elf, &fs::read(programs.join("dossier"))?)?;
    let files = installation(mz::from_elf(&fs::read(&elf)?)?)?;
    write_all(&folder, &files)?;
    Ok(Build { folder, elf, typist, files })
}

/// The floppy edition is linked under the same name, so one build must not read another's.
fn lock_programs() -> Result<Lock> {
    Ok(Host::folder(workspace().join("target/dos")).lock()?)
}

fn installation(exe: Vec<u8>) -> Result<Vec<DosFile>> {
    let texts = [
        ("README.TXT", README),
        ("HWTEST.BAT", include_str!("../disk/HWTEST.BAT")),
        ("PARITY.TXT", PARITY_QUESTIONS),
    ];
    let mut files = vec![("DOSSIER.EXE".to_owned(), exe), license()?];
    files.extend(texts.map(|(name, text)| (name.into(), dos_text(text))));
    files.extend(dossier_assets::FILES.iter().map(|&(path, bytes)| (path.into(), bytes.into())));
    files.push(checksums(&files));
    Ok(files)
}

fn license() -> Result<DosFile> {
    Ok(("LICENSE.TXT".into(), dos_text(&fs::read_to_string(workspace().join("LICENSE"))?)))
}

fn checksums(files: &[DosFile]) -> DosFile {
    let row = |(path, bytes): &DosFile| {
        format!("{:08X} {:8} {}\n", crc32(0, bytes), bytes.len(), path.replace('/', "\\"))
    };
    let rows: String = files.iter().map(row).collect();
    ("CHECKSUM.TXT".into(), dos_text(&format!("# {} files\n{rows}", files.len())))
}

fn dos_text(text: &str) -> Vec<u8> {
    text.lines().flat_map(|line| [line, "\r\n"]).collect::<String>().into()
}

/// Runs clippy on the DOS program for its own target, with warnings denied.
pub fn lint() -> Result<()> {
    let target = workspace().join("target/dos/lint");
    compile::cargo(&["clippy", "--all-features", "--", "-D", "warnings"], &target).map(drop)
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies in the workspace")
}

fn write_all(folder: &Path, files: &[DosFile]) -> Result<()> {
    files.iter().try_for_each(|(path, contents)| write(&folder.join(path), contents))
}

/// Leaves an unchanged file alone, because an emulator may be reading it.
fn write(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(path, contents)?)
}
