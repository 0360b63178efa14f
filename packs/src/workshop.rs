//! Home-made packs: from a folder of notes to an installed pack.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use dossier_kb::{Builder, Compiled, Meaning, Record, legacy::read_golden};
use dossier_notes::Reader;
use dossier_storage::{Cause, Encoding, Error, Folder, Result};

use crate::{
    Warn,
    builds::{BUILT, publish},
    installation::{ADDED, ID_RULE, valid_id},
    manifest::{Manifest, PATH_KEYS},
    pack::{LARGEST_USAGE, OWN_MODEL},
    read_sources,
};

const REMEDY: &str = "set ENCODING= in PACK.INI";
const NOT_NOTES: [&str; 9] =
    ["PACK.INI", OWN_MODEL, "USAGE.TXT", "GOLDEN.TXT", "LOCK", ".REC", ".ASK", ".BAK", "~"];
/// The keys of the emblem's files, and what those are called in an added pack.
const SLOTS: [(&str, &str); 2] = [("SPRITE", "SPRITE.TXT"), ("ICONS", "ICON.TXT")];
const STARTERS: [(&str, &str); 3] = [
    ("NOTES.MD", include_str!("../data/NOTES.MD")),
    ("GOLDEN.TXT", include_str!("../data/GOLDEN.TXT")),
    ("USAGE.TXT", include_str!("../data/USAGE.TXT")),
];

/// A pack's source folder, read.
#[non_exhaustive]
pub struct Draft {
    /// From its `PACK.INI`, or else its folder's name.
    pub id: String,
    /// Its notes, records and golden replies.
    pub records: Vec<Record>,
    pub(crate) folder: Folder,
    pub(crate) encoding: Encoding,
    title: String,
    usage: String,
    /// The text for each of [`SLOTS`] that it fills.
    slots: [Option<String>; 2],
    actions: Option<String>,
}

impl Draft {
    /// Gives `folder` a `PACK.INI`, and examples too if it is new or empty.
    pub fn start(folder: &Folder) -> Result<String> {
        let is_empty = folder.list().unwrap_or_default().is_empty();
        let id = id_of(folder)?;
        folder.make()?;
        let encoding = folder.encoding();
        folder.create("PACK.INI", &manifest(&id, &id, encoding, ""))?;
        for (name, text) in STARTERS.iter().filter(|_| is_empty) {
            folder.create(name, &encoding.encode(&text.replace('\n', "\r\n")))?;
        }
        Ok(id)
    }

    /// Reads the sources. Each file or line that has to be left out goes to `skip`.
    pub fn read(folder: &Folder, html: Option<dossier_notes::Html>, skip: Warn) -> Result<Self> {
        let manifest = Manifest::read(folder, "")?;
        let id = match manifest.get("ID") {
            Some(id) => valid_id(id)
                .ok_or_else(|| manifest.fault("ID", &format!("is not valid: {ID_RULE}")))?,
            None => id_of(folder)?,
        };
        let encoding = manifest.encoding;
        PATH_KEYS.iter().filter_map(|key| manifest.path(key, None).err()).for_each(&mut *skip);
        let mut records = read_sources(folder, encoding)?;
        let reader = Reader { encoding, remedy: REMEDY, html };
        // The rest of a GPT2-BASIC pack's files only repeat these, or train its model.
        let named: Vec<_> = ["HELP", "KNOW"].iter().filter_map(|key| manifest.get(key)).collect();
        let is_named = |path: &str| {
            let mut names = named.iter().filter_map(|name| name.rsplit(['/', '\\']).next());
            names.any(|name| name.eq_ignore_ascii_case(path))
        };
        let is_note = |path: &String| {
            let path = path.to_ascii_uppercase();
            let is_own =
                |name: &&str| path == *name || name.starts_with(['.', '~']) && path.ends_with(name);
            (named.is_empty() || is_named(&path) || path == "USER.TXT")
                && !path.starts_with("BUILT/")
                && !SLOTS.iter().any(|(key, _)| {
                    manifest.get(key).is_some_and(|own| own.eq_ignore_ascii_case(&path))
                })
                && !NOT_NOTES.iter().any(is_own)
        };
        let mut ids: BTreeSet<String> = records.iter().map(|record| record.id.clone()).collect();
        for path in Reader::files(folder, "", skip).into_iter().filter(is_note) {
            let Ok(text) = reader.text(folder, &path).map_err(&mut *skip) else { continue };
            let read = if is_named(&path) { Reader::rows } else { Reader::notes };
            read(folder.folder(&path).path(), &text, skip, &mut |mut record| {
                record.reference = path.clone();
                records.extend(ids.insert(record.id.clone()).then_some(record));
                Ok(())
            })?;
        }
        if let Some(file) = folder.find("GOLDEN.TXT")? {
            records.extend(read_golden(&file, encoding, skip)?);
        }
        if records.is_empty() {
            return Err(Error::new(
                folder.path(),
                Cause::Invalid("holds no notes to make a pack of".into()),
            ));
        }
        let title = manifest.get("TITLE").unwrap_or(&id).into();
        let usage =
            folder.find("USAGE.TXT")?.map(|file| file.read_text(LARGEST_USAGE, encoding, REMEDY));
        let usage = usage.transpose()?.unwrap_or_default();
        let slots = SLOTS.map(|(key, _)| {
            let file = folder.open(&manifest.path(key, None).ok()??).ok()?;
            file.read_text(LARGEST_USAGE, encoding, REMEDY).map_err(&mut *skip).ok()
        });
        let actions = manifest.get("ACTIONS").map(String::from);
        Ok(Self { id, records, folder: folder.clone(), encoding, title, usage, slots, actions })
    }

    /// Compiles it into its own folder. Says whether there was an installed copy that came from
    /// there, which is then brought up to date.
    pub fn build(&self, home: Option<&Folder>, meaning: &Meaning) -> Result<bool> {
        publish(&self.folder, &self.compile(true, meaning)?)?;
        let is_installed = |home: &&Folder| {
            let installed = Manifest::read(home, &format!("{ADDED}/{}", self.id));
            installed.is_ok_and(|manifest| manifest.get("FROM") == Some(&self.folder.resolve("")))
        };
        home.filter(is_installed)
            .map_or(Ok(false), |home| self.install(home, meaning).map(|()| true))
    }

    /// Compiles it into the user's folder, where every running Dossier will find it.
    pub fn install(&self, home: &Folder, meaning: &Meaning) -> Result<()> {
        let (target, from) = (home.folder(ADDED).folder(&self.id), self.folder.resolve(""));
        let _lock = target.lock()?;
        let is_in_place = target.resolve("") == from;
        if let Ok(other) = Manifest::read(&target, "")
            && !is_in_place
            && other.get("FROM") != Some(&from)
        {
            let problem = format!(
                "{} was added from {}; remove that pack, or set another ID=",
                self.id,
                other.get("FROM").unwrap_or(target.path())
            );
            return Err(Error::new(self.folder.folder("PACK.INI").path(), Cause::Invalid(problem)));
        }
        publish(&target, &self.compile(is_in_place, meaning)?)?;
        if !is_in_place {
            let (mut more, mut files) = (format!("FROM={from}\r\n"), Vec::new());
            more.extend(self.actions.iter().map(|actions| format!("ACTIONS={actions}\r\n")));
            for ((key, name), text) in SLOTS.into_iter().zip(&self.slots) {
                more.extend(text.iter().map(|_| format!("{key}={name}\r\n")));
                files.extend(text.iter().map(|text| (name, text.as_bytes())));
            }
            let model =
                self.folder.find(OWN_MODEL)?.map(|file| file.read_all(usize::MAX)).transpose()?;
            match &model {
                Some(model) => files.push((OWN_MODEL, model)),
                None => target.remove(OWN_MODEL)?,
            }
            let ini = manifest(&self.id, &self.title, Encoding::UTF8, &more);
            // The manifest is last, because a folder without it is not taken for a pack.
            for (name, contents) in
                files.into_iter().chain([("USAGE.TXT", self.usage.as_bytes()), ("PACK.INI", &ini)])
            {
                // DOS replaces a file in two steps, so one that is the same is left alone.
                let old = target.open(name).and_then(|file| file.read_all(contents.len()));
                if old.as_deref() != Ok(contents) {
                    target.publish(name, contents)?;
                }
            }
        }
        Ok(())
    }

    /// A pack that is opened beside its sources reads `USER.TXT` live, so that is not built in.
    fn compile(&self, is_in_place: bool, meaning: &Meaning) -> Result<Compiled> {
        let mut builder = Builder::new(meaning);
        for record in &self.records {
            if !(is_in_place && record.reference.eq_ignore_ascii_case("USER.TXT")) {
                builder.add(record)?;
            }
        }
        Ok(builder.finish())
    }
}

/// Takes out a pack that [`Draft::install`] put in. Its sources and any `USER.TXT` stay.
pub fn uninstall(home: &Folder, id: &str) -> Result<()> {
    let folder = home.folder(ADDED).folder(&valid_id(id).unwrap_or_default());
    if !Manifest::read(&folder, "").is_ok_and(|manifest| manifest.get("FROM").is_some()) {
        return Err(Error::new(
            id,
            Cause::Invalid("is not a pack that was added with pack add".into()),
        ));
    }
    let (_lock, built) = (folder.lock()?, folder.folder(BUILT));
    ["PACK.INI", "USAGE.TXT", OWN_MODEL, SLOTS[0].1, SLOTS[1].1]
        .iter()
        .try_for_each(|name| folder.remove(name))?;
    built.list()?.iter().try_for_each(|name| built.remove(name))
}

fn manifest(id: &str, title: &str, encoding: Encoding, more: &str) -> Vec<u8> {
    encoding.encode(&format!(
        "ID={id}\r\nTITLE={title}\r\nRECORDS={BUILT}\r\nENCODING={encoding}\r\n{more}"
    ))
}

fn id_of(folder: &Folder) -> Result<String> {
    let path = folder.resolve("");
    let name =
        path.trim_end_matches(['/', '\\']).rsplit(['/', '\\', ':']).next().unwrap_or_default();
    // A folder with a longer name gives its first letters.
    let short: String = name.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
    valid_id(name)
        .or_else(|| valid_id(&short))
        .ok_or_else(|| Error::new(folder.folder("PACK.INI").path(), Cause::Invalid(ID_RULE.into())))
}
