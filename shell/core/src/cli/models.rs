//! `model list`, `pull`, `import`, `remove` and `check`.

use alloc::{format, string::String};

use dossier_engine::{Bits, Config, Manifest, Model, check_vectors};
use dossier_storage::Folder;

use super::Call;
use crate::{
    Importer, Style,
    catalog::{self, Installed, Place},
    failure::{Failure, Result, warn},
    machine::name_start,
    output::{Format, json_object, quote},
    wording::say,
};

const DOWNLOADS: &str = "DOWNLOAD";
const LONGEST_NAME: usize = 64;

pub(super) fn list(call: &mut Call, _: &[String]) -> Result {
    for model in catalog::installed(call.machine, &mut |fault| warn(call.console, &fault)) {
        let Installed { place, manifest: Manifest { name, config, .. }, bytes, is_built_in } =
            model;
        let path = if is_built_in { say("built-in", &[]) } else { place.path() };
        if call.arguments.format == Format::Json {
            let path = if is_built_in { "null".into() } else { quote(&path) };
            let fields = [("name", quote(&name)), ("bytes", format!("{bytes}")), ("path", path)];
            call.console.write(&json_object(&fields), Style::Plain)?;
        } else {
            call.print(&say(
                "model-row",
                &[&name, &bytes.div_ceil(1024), &describe(config), &path],
            ))?;
        }
    }
    Ok(())
}

pub(super) fn pull(call: &mut Call, words: &[String]) -> Result {
    let importer = call.importer()?;
    let repository = words[0].trim_start_matches("https://huggingface.co/").trim_end_matches('/');
    if repository.split('/').count() > 2 || !repository.split('/').all(is_name) {
        return Err(Failure::usage("bad-repository", &[&words[0]]));
    }
    let name = call.new_name(repository)?;
    let downloads = call.machine.home.folder(DOWNLOADS);
    let (_lock, folder) = (downloads.lock()?, downloads.folder(&repository.replace('/', "--")));
    importer.download(repository, &folder)?;
    call.install(importer, &folder, &name)?;
    importer.discard(&folder);
    Ok(())
}

pub(super) fn import(call: &mut Call, words: &[String]) -> Result {
    let (importer, folder) = (call.importer()?, call.machine.current.folder(&words[0]));
    let typed = words[0].trim_end_matches(['/', '\\']);
    let path =
        if typed.ends_with('.') { call.machine.current.resolve(typed) } else { typed.into() };
    // Hugging Face's cache has a model in models--OWNER--NAME/snapshots/HASH.
    let cached = path.split(['/', '\\']).rfind(|part| part.starts_with("models--"));
    let name = call.new_name(cached.and_then(|part| part.rsplit("--").next()).unwrap_or(&path))?;
    call.install(importer, &folder, &name)
}

pub(super) fn remove(call: &mut Call, words: &[String]) -> Result {
    call.may_save()?;
    match catalog::remove(&words[0], call.machine)? {
        true => call.print(&say("model-removed", &[&words[0]])),
        false => Err(Failure::failed("model-not-added", &[&words[0]])),
    }
}

pub(super) fn check(call: &mut Call, words: &[String]) -> Result {
    let named = words.first().map(|name| Place::find(name, call.machine).map_err(Failure::Failed));
    let place = named.unwrap_or_else(|| call.required_model())?;
    place.file().map(|file| Manifest::verify(file?)).transpose()?;
    let mut model = call.open_model(&place)?;
    call.print(&describe(model.config()))?;
    call.print(&match &place {
        Place::File(..) => say("checksums-match", &[]),
        Place::Folder(folder) => match check_vectors(&mut model, folder)? {
            Some(count) => say("vectors-match", &[&count]),
            None => say("vectors-absent", &[]),
        },
    })?;
    if model.warnings().is_empty() { Ok(()) } else { Err(Failure::Status(1)) }
}

pub(crate) fn describe(config: Config) -> String {
    let Config { layers, width, heads, context, vocabulary, .. } = config;
    say("model-shape", &[&layers, &width, &heads, &context, &vocabulary])
}

fn is_name(text: &str) -> bool {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    is_plain && (1..=LONGEST_NAME).contains(&text.len()) && !text.starts_with(['.', '-'])
}

impl Call<'_> {
    pub(super) fn open_model(&mut self, place: &Place) -> Result<Model> {
        let model = self.loader().open(place, self.console)?;
        model.warnings().iter().for_each(|fault| warn(self.console, fault));
        Ok(model)
    }

    /// The one that `--model` or the settings name.
    pub(super) fn chosen_model(&self) -> Result<Option<Place>> {
        let name = self.arguments.model.as_ref().or(self.machine.model.as_ref());
        name.map(|name| Place::find(name, self.machine).map_err(Failure::Failed)).transpose()
    }

    pub(super) fn required_model(&self) -> Result<Place> {
        self.chosen_model()?.ok_or_else(|| Failure::usage("no-model", &[]))
    }

    fn importer(&self) -> Result<&'static dyn Importer> {
        self.may_save()?;
        self.machine.importer.ok_or_else(|| Failure::failed("no-importer", &[]))
    }

    /// What `--name` says, or else the last part of `path`.
    fn new_name(&self, path: &str) -> Result<String> {
        let name = self.arguments.name.as_deref().unwrap_or(&path[name_start(path)..]);
        if is_name(name) {
            Ok(name.into())
        } else {
            Err(Failure::usage("bad-model-name", &[&name]))
        }
    }

    fn install(&mut self, importer: &dyn Importer, folder: &Folder, name: &str) -> Result {
        let (bits, sparse_after) =
            (self.arguments.bits.unwrap_or(Bits::Eight), self.arguments.loader.limits.sparse_after);
        let contents = importer.convert(folder, name, bits, sparse_after)?;
        let (place, has_replaced) = catalog::install(name, &contents, self.machine)?;
        if has_replaced {
            self.print(&say("model-replaced", &[&name]))?;
        }
        self.print(&say("model-installed", &[&name, &contents.len().div_ceil(1024), &place.path()]))
    }
}
