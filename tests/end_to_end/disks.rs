//! The release files, and checking an installation where it lies.

use std::{collections::BTreeMap, fs, io::Read, path::Path, sync::LazyLock};

use dossier_dos_build::Image;
use dossier_emu::report;

use crate::support::{DOS_BUILD, PROGRAM, User, assert_has};

/// Each file under `folder`, by its path from there.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match fs::read(entry.path()) {
            Ok(bytes) => drop(all.insert(name, bytes)),
            Err(_) => all
                .extend(files(&entry.path()).into_iter().map(|(p, b)| (format!("{name}/{p}"), b))),
        }
    }
    all
}

fn release() -> BTreeMap<String, Vec<u8>> {
    let user = User::new();
    DOS_BUILD.release(user.folder()).unwrap();
    files(user.folder())
}

static RELEASE: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(release);

/// Puts what the ZIP holds in a new user's folder.
fn unzipped() -> User {
    let user = User::new();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(&RELEASE["DOSSIER.ZIP"])).unwrap();
    for index in 0..zip.len() {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        user.save(file.name(), bytes);
    }
    user
}

#[test]
fn a_release_is_the_same_each_time() {
    let again = release();
    assert_eq!(RELEASE.keys().find(|name| RELEASE[*name] != again[*name]), None);
}

#[test]
fn the_zip_and_the_hard_disk_hold_the_same_dos_files() {
    let (user, expected) = (User::new(), files(unzipped().folder()));
    user.save("DISK", &RELEASE["HARDDISK.IMG"][63 * 512..]);
    fs::create_dir(user.folder().join("OUT")).unwrap();
    Image::open(&user.folder().join("DISK")).take_all(&user.folder().join("OUT")).unwrap();
    assert!(files(&user.folder().join("OUT")) == expected);
    assert!(expected.contains_key("DOSSIER/README.TXT"));
    for (path, bytes) in expected {
        for (stem, extension) in path.split('/').map(|n| n.split_once('.').unwrap_or((n, ""))) {
            assert!(
                stem.len() <= 8 && extension.len() <= 3 && path == path.to_uppercase(),
                "{path}"
            );
        }
        if [".TXT", ".BAT", ".INI"].iter().any(|extension| path.ends_with(extension)) {
            assert!(!String::from_utf8_lossy(&bytes).replace("\r\n", "").contains('\n'), "{path}");
        }
    }
}

/// DOSBox cannot be made to swap floppies, so the whole set is in one drive.
#[test]
fn each_set_of_floppies_installs() {
    for size in ["1440/", "1200/", "720/"] {
        let (user, drive) = (User::new(), User::new());
        for (_, image) in RELEASE.iter().filter(|(name, _)| name.starts_with(size)) {
            user.save("DISK", image);
            Image::open(&user.folder().join("DISK")).take_all(drive.folder()).unwrap();
        }
        let mut pc = user.pc("386");
        pc.mount('A', drive.folder()).unwrap();
        let screen = pc.type_at("A:\nCALL INSTALL E:", &[]).unwrap().remove(0);
        assert_has(&screen, &["Copying disk 4.", "files are sound", "To start it"]);
    }
}

#[test]
fn verify_names_each_damaged_file_on_both_platforms() {
    let user = unzipped();
    assert_has(&user.type_line("verify DOSSIER").output, &["files are sound"]);
    let mut bytes = fs::read(user.folder().join("DOSSIER/PACKS/DEV/DEV.KB2")).unwrap();
    bytes[70_000] ^= 1;
    user.save("DOSSIER/PACKS/DEV/DEV.KB2", bytes);
    user.save("DOSSIER/README.TXT", "cut");
    fs::remove_file(user.folder().join("DOSSIER/MEANING.KBV")).unwrap();
    let faults = ["DEV.KB2: its checksum", "README.TXT: has 3 bytes", "MEANING.KBV: not found"];
    let run = user.type_line("verify DOSSIER");
    let dos = user.pc("386-bare").run(&["E:\\DOSSIER\\DOSSIER verify"]).unwrap().remove(0);
    for (output, status) in [(run.output, run.status), (dos.output, dos.status.into())] {
        assert_has(&output, &faults);
        assert_eq!((output.lines().count(), status), (faults.len(), 1));
    }
}

#[test]
fn verify_notices_that_its_own_list_was_cut_short() {
    let user = unzipped();
    let list = fs::read_to_string(user.folder().join("DOSSIER/CHECKSUM.TXT")).unwrap();
    user.save("DOSSIER/CHECKSUM.TXT", list.split_inclusive('\n').take(4).collect::<String>());
    let run = user.type_line("verify DOSSIER");
    assert_has(&run.errors, &["CHECKSUM.TXT: lists 3 of its"]);
    assert_eq!(run.status, 1);
}

#[test]
fn the_hardware_log_is_checked_and_reported() {
    let pc = User::new().pc("386");
    pc.run_batch("DOSSIER ask my name is Sam\nD:\nCALL HWTEST C:\\HW.LOG\n").unwrap();
    let log = pc.read("HW.LOG").unwrap();
    assert_has(&report(&log, "Emulated", &PROGRAM).unwrap(), &["| Emulated |", "| XMS |"]);
    for (sound, damaged) in [("are sound", "?"), ("XCOPY", "XCOPZ"), ("tokens: ", "tokens: 1")] {
        assert!(report(&log.replace(sound, damaged), "", &PROGRAM).is_err(), "{sound}");
    }
    assert!(report(&log[..log.len() / 2], "", &PROGRAM).is_err());
}

/// A folder with the files of `DOSHELP.IMG`.
pub(crate) fn single_floppy() -> User {
    let (user, floppy) = (User::new(), User::new());
    user.save("DISK", &RELEASE["DOSHELP.IMG"]);
    Image::open(&user.folder().join("DISK")).take_all(floppy.folder()).unwrap();
    floppy
}

#[test]
fn one_floppy_runs_doshelp_by_itself_in_550_kb() {
    let (user, floppy) = (User::new(), single_floppy());
    user.save("CONFIG.SYS", "FILES=3\r\n");
    let mut pc = user.pc("386-bare");
    pc.mount('A', floppy.folder()).unwrap();
    let calls = [
        "LOADFIX -80\nA:\\DOSSIER ask copy a folder with its subfolders",
        "A:\\DOSSIER verify",
        "A:\\DOSSIER doctor E:\\CONFIG.SYS",
        "A:\\DOSSIER ask make this polite: go",
    ];
    let expected = ["Source: DOSHELP copy-tree", "files are sound", "FILES=", "full installation"];
    for (outcome, expected) in pc.run(&calls).unwrap().iter().zip(expected) {
        assert_has(&outcome.output, &[expected]);
    }

    let mut records = fs::read(floppy.folder().join("PACKS/DOSHELP/DOSHELP.KB2")).unwrap();
    records[200_000] ^= 1;
    floppy.save("PACKS/DOSHELP/DOSHELP.KB2", records);
    assert_eq!(pc.run(&["A:\\DOSSIER verify"]).unwrap()[0].status, 1);
}
