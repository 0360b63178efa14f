//! Finds models by path or by name, and installs them. An installed model is a numbered file in
//! `MODELS`, so that its name need not be 8.3; a `.DMF` file of any name that is put there counts too.

use alloc::{string::String, vec::Vec};

use dossier_engine::Manifest;
use dossier_storage::{Error, File, Folder, Result, numbered};
use dossier_wording::{nearest, strip_end};

use crate::{Machine, machine::name_start, wording::say};

const FOLDER: &str = "MODELS";
const EXTENSION: &str = "DMF";
const DEFAULT_FILE: &str = "TALK.DMF";
/// Every model folder of GPT2-BASIC's has it.
const BASIC_FILE: &str = "GPT2CFG.TXT";

/// Where a model is.
#[derive(Clone)]
pub(crate) enum Place {
    /// GPT2-BASIC's files.
    Folder(Folder),
    File(Folder, String),
}

pub(crate) struct Installed {
    pub(crate) place: Place,
    pub(crate) manifest: Manifest,
    pub(crate) bytes: u64,
    pub(crate) is_built_in: bool,
}

impl Place {
    /// The model that came with Dossier.
    pub(crate) fn of_default(machine: &Machine) -> Self {
        Self::File(machine.built_in.folder(FOLDER), DEFAULT_FILE.into())
    }

    /// The model file in `folder`, or else the folder as GPT2-BASIC's.
    pub(crate) fn in_folder(folder: Folder) -> Self {
        match model_files(&folder).into_iter().next() {
            Some(name) => Self::File(folder, name),
            None => Self::Folder(folder),
        }
    }

    /// A file, a folder, or the name of an installed model.
    pub(crate) fn find(text: &str, machine: &Machine) -> Result<Self, String> {
        if machine.current.stamp(text).is_some() {
            return Ok(Self::File(machine.current.clone(), text.into()));
        }
        let (bare, folder) = (text.trim_end_matches(['/', '\\']), machine.current.folder(text));
        let (before, name) = bare.split_at(name_start(bare));
        // A repository has its owner before the name, and the settings put the data folder there.
        let is_named = !bare.starts_with('/') && before.matches(['/', '\\']).count() < 2
            || machine.exists(before);
        let all = installed(machine, &mut drop);
        let named =
            all.iter().rfind(|model| is_named && model.manifest.name.eq_ignore_ascii_case(name));
        let is_unconverted = folder.stamp("config.json").is_some();
        // A folder that happens to have a model's bare name does not hide it.
        let is_meant =
            machine.exists(text) && (!before.is_empty() || folder.stamp(BASIC_FILE).is_some());
        match (Self::in_folder(folder), named) {
            (Self::Folder(_), Some(model)) if !is_meant => Ok(model.place.clone()),
            (Self::Folder(_), _) if is_unconverted => Err(say("not-imported", &[&text])),
            (place, _) if machine.exists(text) => Ok(place),
            _ => Err(match nearest(name, &mut all.iter().map(|model| &*model.manifest.name)) {
                Some(near) => say("near-model", &[&text, &near]),
                None => say("unknown-model", &[&text]),
            }),
        }
    }

    pub(crate) fn path(&self) -> String {
        match self {
            Self::Folder(folder) => folder.path().into(),
            Self::File(folder, name) => folder.folder(name).path().into(),
        }
    }

    pub(crate) fn file(&self) -> Option<Result<File>> {
        if let Self::File(folder, name) = self { Some(folder.open(name)) } else { None }
    }

    /// The same place by way of another folder.
    pub(crate) fn through(&self, change: &dyn Fn(Folder) -> Folder) -> Self {
        match self.clone() {
            Self::Folder(folder) => Self::Folder(change(folder)),
            Self::File(folder, name) => Self::File(change(folder), name),
        }
    }
}

fn model_files(folder: &Folder) -> Vec<String> {
    let mut names = folder.list().unwrap_or_default();
    names.retain(|name| strip_end(name, EXTENSION).is_some_and(|stem| stem.ends_with('.')));
    // macOS leaves "._" files beside what it copies.
    names.retain(|name| !name.starts_with('.'));
    names
}

/// The user's files. Of two with one name the later is used, so installed ones follow copied ones.
fn added_files(machine: &Machine) -> Vec<String> {
    let [own, home] = [&machine.built_in, &machine.home].map(|folder| folder.folder(FOLDER));
    let mut names = model_files(&home);
    // On DOS the two are usually one folder.
    names.retain(|name| home.resolve(name) != own.resolve(DEFAULT_FILE));
    let (mut copied, numbered): (Vec<_>, Vec<_>) =
        names.into_iter().partition(|name| !name.starts_with('0'));
    copied.extend(numbered);
    copied
}

/// The built-in model, and then the user's.
pub(crate) fn installed(machine: &Machine, warn: &mut dyn FnMut(Error)) -> Vec<Installed> {
    let [own, home] = [&machine.built_in, &machine.home].map(|folder| folder.folder(FOLDER));
    let added = added_files(machine).into_iter().map(|name| (home.clone(), name));
    let files = [(own, DEFAULT_FILE.into())].into_iter().chain(added);
    let read = |(index, (folder, name)): (usize, (Folder, String))| {
        let file = folder.open(&name)?;
        let (bytes, manifest) = (file.size(), Manifest::read(file)?);
        Ok(Installed { place: Place::File(folder, name), manifest, bytes, is_built_in: index == 0 })
    };
    files.enumerate().filter_map(|file| read(file).map_err(&mut *warn).ok()).collect()
}

/// Writes a model whole or not at all. Says whether it replaced one that was installed under its name.
pub(crate) fn install(name: &str, contents: &[u8], machine: &Machine) -> Result<(Place, bool)> {
    let folder = machine.home.folder(FOLDER);
    let _lock = folder.lock()?;
    let earlier: Vec<String> = folder
        .generations(EXTENSION)?
        .into_iter()
        .map(|number| numbered(number, EXTENSION))
        .collect();
    let (mut older, file) =
        (installed(machine, &mut drop), numbered(folder.next_generation(), EXTENSION));
    // A file that the user copied in is left alone.
    older.retain(|model| matches!(&model.place, Place::File(_, file) if earlier.contains(file)));
    folder.publish(&file, contents)?;
    Ok((Place::File(folder, file), remove_among(older, name)?))
}

/// Says whether the user had a model of that name. A damaged one has only its file's.
pub(crate) fn remove(name: &str, machine: &Machine) -> Result<bool> {
    match added_files(machine).iter().find(|file| file.eq_ignore_ascii_case(name)) {
        Some(file) => machine.home.folder(FOLDER).remove(file).map(|()| true),
        None => remove_among(installed(machine, &mut drop), name),
    }
}

fn remove_among(mut models: Vec<Installed>, name: &str) -> Result<bool> {
    models.retain(|model| !model.is_built_in && model.manifest.name.eq_ignore_ascii_case(name));
    for model in &models {
        if let Place::File(folder, file) = &model.place {
            folder.remove(file)?;
        }
    }
    Ok(!models.is_empty())
}
