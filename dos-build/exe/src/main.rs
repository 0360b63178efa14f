//! `DOSSIER.EXE`: input, output and start-up on DOS. The assistant is `dossier_core`.

#![no_std]
#![no_main]

extern crate alloc;

mod bios;
mod console;
mod disk;
mod handle;
mod keyboard;
#[cfg(feature = "floppy")]
mod packed;
mod runtime;
mod survey;
mod video;

use alloc::rc::Rc;

use dossier_core::{Machine, run_command_tail};
use dossier_storage::{Encoding, Folder};

use runtime::{
    call::{Registers, dos},
    extended, process,
};

/// Indexing takes several times the text's size. Each batch of notes becomes a file that every
/// question has to read, so batches are as large as memory allows.
fn batch_bytes() -> usize {
    (extended::free_kilobytes() as usize / 16).clamp(48, 1024) * 1024
}

fn main() -> u8 {
    let active_page = dos(Registers::new(0x6601)).ok().and_then(|r| Encoding::code_page(r.bx));
    let encoding = active_page.unwrap_or(Encoding::CP437);
    let decode = |bytes: &[u8]| encoding.decode(bytes).unwrap_or_default();

    let disk = Rc::new(disk::Disk::new(encoding));
    let program = decode(&process::program_path());
    let own = &program[..program.rfind(['\\', '/', ':']).map_or(0, |at| at + 1)];
    let named = decode(&process::variable(b"DOSSIER_HOME="));
    let home = Some(named.trim_ascii()).filter(|path| !path.is_empty()).unwrap_or(own);
    let [current, built_in, home] = ["", own, home].map(|path| Folder::new(disk.clone(), path));
    let mut machine = Machine::new(current, built_in, home);
    machine.dos = Some(survey::survey);
    machine.batch_bytes = batch_bytes();
    let tail = decode(&process::command_tail());
    run_command_tail(&tail, &machine, &mut console::DosConsole::new(encoding))
}
