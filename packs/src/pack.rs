use alloc::{format, string::String, vec::Vec};

use dossier_kb::{
    Base, Meaning, Record,
    legacy::{Rows, read_golden},
};
use dossier_notes::Reader;
use dossier_storage::{Cause, Encoding, Folder, Result};

use crate::{
    Warn, builds,
    manifest::{Manifest, Watch},
};

/// A `USER.TXT` is indexed in memory at each start. More notes belong in an import.
const LARGEST_NOTES: usize = 4 * 1024 * 1024;
pub(crate) const LARGEST_USAGE: usize = 64 * 1024;
/// Where GPT2-BASIC looks for a model unless told otherwise.
const STOCK_MODEL: &str = "MODEL";
/// A home-made pack's own model file.
pub(crate) const OWN_MODEL: &str = "MODEL.DMF";
const STOCK_ACTIONS: &str = "explain,more,cancel";

/// An open pack.
#[non_exhaustive]
pub struct Pack {
    /// Its folder's name, in capitals.
    pub id: String,
    /// What it covers, in a few words.
    pub title: String,
    /// The folder of its language model, if it has one.
    pub model: Option<Folder>,
    /// Whether it is in GPT2-BASIC's formats.
    pub is_legacy: bool,
    /// The labels that GPT2-BASIC shows under a reply.
    pub actions: String,
    /// Its knowledge.
    pub shelves: Vec<Shelf>,
    pub(crate) root: Folder,
    usage: Option<String>,
    /// The paths of its sprite and its icon.
    pub(crate) slots: [Option<String>; 2],
    pub(crate) encoding: Encoding,
}

/// Records that came from one place.
#[non_exhaustive]
pub struct Shelf {
    /// What sort of place.
    pub origin: Origin,
    /// The file.
    pub path: String,
    /// The records.
    pub base: Base,
}

/// Where a [`Shelf`] came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The pack's own records.
    Records,
    /// The same, made from a folder of notes.
    HomeMade,
    /// Its `GOLDEN.TXT`.
    Golden,
    /// The owner's `USER.TXT`.
    Notes,
}

impl Pack {
    /// Opens the pack in `parent/id` under `root`. Its notes may also lie in `PACKS/id` under `home`.
    pub(crate) fn open(
        root: &Folder,
        parent: &str,
        id: &str,
        home: Option<&Folder>,
        meaning: &Meaning,
        watch: &mut Watch,
        warn: Warn,
    ) -> Result<Self> {
        let folder = format!("{parent}/{id}");
        watch.add(root, &format!("{folder}/PACK.INI"));
        let manifest = Manifest::read(root, &folder)?;
        for key in ["RECORDS", "GOLDEN", "KDBBIN", "KDB", "HELP", "KNOW"] {
            manifest.path(key, None)?.inspect(|path| watch.add(root, path));
        }
        let compiled = manifest.path("RECORDS", None)?;
        let is_legacy = compiled.is_none();
        let is_home_made = compiled.as_ref().is_some_and(|path| !path.contains('.'));
        let has_own_model = is_home_made && root.folder(&folder).stamp(OWN_MODEL).is_some();
        let stock_model = (is_legacy && has_stock_model(root)).then_some(STOCK_MODEL);
        let stock_model = stock_model.or(has_own_model.then_some(&folder));
        let mut pack = Self {
            title: manifest.get("TITLE").unwrap_or(id).into(),
            id: id.into(),
            model: manifest.path("MODEL", stock_model)?.map(|path| root.folder(&path)),
            root: root.clone(),
            is_legacy,
            actions: manifest.get("ACTIONS").unwrap_or(STOCK_ACTIONS).into(),
            shelves: Vec::new(),
            usage: manifest.path("USAGE", Some("USAGE.TXT"))?,
            // A pack is worth having without its picture.
            slots: ["SPRITE", "ICONS"].map(|key| manifest.path(key, None).ok().flatten()),
            encoding: manifest.encoding,
        };

        let own = manifest.path("USER", Some("USER.TXT"))?.unwrap_or_default();
        let at_home = home.map(|home| (home, format!("PACKS/{id}/USER.TXT"), home.encoding()));
        let at_home = at_home.filter(|(home, path, _)| home.resolve(path) != root.resolve(&own));
        // An added pack's own files are UTF-8, but its notes are typed on this machine.
        let encoding = if manifest.get("FROM").is_some() { root.encoding() } else { pack.encoding };
        for (folder, path, encoding) in [(root, own, encoding)].into_iter().chain(at_home) {
            watch.add(folder, &path);
            if let Ok(notes) = read_notes(folder, &path, encoding, warn).map_err(&mut *warn) {
                pack.shelve(Origin::Notes, folder.folder(&path).path().into(), &notes, meaning)?;
            }
        }
        if let Some(path) = compiled {
            let shelf = match path.rsplit_once('.') {
                Some((stem, _)) => {
                    let index = format!("{stem}.KBT");
                    watch.add(root, &index);
                    Shelf {
                        origin: Origin::Records,
                        base: Base::open(root.open(&path)?, root.open(&index)?)?,
                        path,
                    }
                }
                None => builds::latest(&root.folder(&path), warn)?,
            };
            pack.shelves.push(shelf);
        } else if let Some((path, rows)) = legacy_rows(root, &manifest, warn)? {
            pack.shelve(Origin::Records, path, &rows.into_records(), meaning)?;
        }
        if let Some(path) = manifest.path("GOLDEN", None)?
            && let Some(file) = root.find(&path)?
            && let Ok(golden) = read_golden(&file, pack.encoding, warn).map_err(warn)
        {
            pack.shelve(Origin::Golden, path, &golden, meaning)?;
        }
        Ok(pack)
    }

    /// The pack that GPT2-BASIC makes up for an installation that has only a model.
    pub(crate) fn of_bare_model(root: &Folder) -> Option<Self> {
        has_stock_model(root).then(|| Self {
            id: "DEFAULT".into(),
            title: STOCK_MODEL.into(),
            model: Some(root.folder(STOCK_MODEL)),
            root: root.clone(),
            is_legacy: true,
            actions: "explain,chat,cancel".into(),
            shelves: Vec::new(),
            usage: None,
            slots: [None, None],
            encoding: root.encoding(),
        })
    }

    /// Its `USAGE.TXT`, if it has one.
    pub fn usage(&self) -> Result<Option<String>> {
        let file = self.usage.as_ref().map(|path| self.root.find(path)).transpose()?.flatten();
        file.map(|file| file.read_text(LARGEST_USAGE, self.encoding, "set ENCODING= in PACK.INI"))
            .transpose()
    }

    fn shelve(
        &mut self,
        origin: Origin,
        path: String,
        records: &[Record],
        meaning: &Meaning,
    ) -> Result<()> {
        if !records.is_empty() {
            self.shelves.push(Shelf { origin, path, base: Base::from_records(records, meaning)? });
        }
        Ok(())
    }
}

fn read_notes(folder: &Folder, path: &str, encoding: Encoding, warn: Warn) -> Result<Vec<Record>> {
    let (Some(file), mut notes) = (folder.find(path)?, Vec::new()) else { return Ok(Vec::new()) };
    let text = file.read_text(LARGEST_NOTES, encoding, &format!("save it as {encoding}"))?;
    Reader::rows(file.path(), &text, warn, &mut |note| {
        notes.push(note);
        Ok(())
    })?;
    Ok(notes)
}

fn has_stock_model(root: &Folder) -> bool {
    root.folder(STOCK_MODEL).list().is_ok()
}

/// The same rows lie in up to three forms. The first that is sound is used, as GPT2-BASIC does.
fn legacy_rows(root: &Folder, manifest: &Manifest, warn: Warn) -> Result<Option<(String, Rows)>> {
    type Read = fn(&mut Rows, &Folder, &str, Warn);
    let forms: [(&str, Option<&str>, Read); 4] = [
        ("KDBBIN", None, Rows::read_binary),
        ("KDB", None, Rows::read_text),
        ("HELP", Some("HELP.TXT"), Rows::read_notes),
        ("KNOW", None, Rows::read_notes),
    ];
    let (mut rows, mut used, mut missing) = (Rows::new(manifest.encoding), None, None);
    for (key, default, read) in forms {
        let Some(path) = manifest.path(key, default)? else { continue };
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        read(&mut rows, &root.folder(folder), name, warn);
        if manifest.get(key).is_some() && missing.is_none() {
            missing = root.open(&path).err().filter(|error| *error.cause() == Cause::NotFound);
        }
        if !rows.is_empty() {
            used.get_or_insert(path);
            // HELP and KNOW are two halves of one form.
            if key != "HELP" {
                break;
            }
        }
    }
    // Older packs lack some forms, so a missing file matters only if nothing stood in for it.
    missing.filter(|_| used.is_none()).map(warn);
    Ok(used.map(|path| (path, rows)))
}
