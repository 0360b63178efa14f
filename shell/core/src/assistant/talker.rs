//! The model stage: small talk, rewrites and summaries. A model is opened when it is first needed.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};

use dossier_engine::{Chat, Footprint, Model};
use dossier_storage::Result;
use dossier_talk::{Outcome, Talk, Tone, may_be_small_talk};

use super::{Assistant, reports::Reasons, tell};
use crate::{
    Console, IS_FLOPPY,
    catalog::{Place, installed},
    failure::{self, Failure},
    loader::Loader,
    reply::{Reply, Source},
    wording::say,
};

const KEPT_TURNS: usize = 64;
/// With less free than this, Dossier's own model is closed after each use. It opens quickly.
const AMPLE_MEMORY: usize = 256 * 1024;

#[derive(Default)]
pub(super) struct Talker {
    /// It stands in for every pack's own.
    pub(super) chosen: Option<Place>,
    /// The default model, and the last other one.
    held: [Option<Held>; 2],
    footprint: Option<Footprint>,
    /// The small talk so far. Facts from records are kept from the model, or it would repeat them.
    pub(super) turns: Vec<[String; 2]>,
}

type Open = fn(Loader, &Place, &dyn Console) -> Result<Model>;

/// A model by its path. One that failed is not tried again.
struct Held(String, Option<Model>);

impl Talker {
    pub(super) fn new(chosen: Option<Place>) -> Self {
        Self { chosen, ..Self::default() }
    }

    /// That of the model that was opened last.
    pub(super) fn footprint(&self) -> Option<Footprint> {
        self.footprint
    }
}

impl Assistant {
    /// The model that the user or the pack has put in place of the default.
    pub(super) fn own_model(&self) -> Option<Place> {
        self.talker.chosen.clone().or_else(|| self.pack().model.clone().map(Place::in_folder))
    }

    /// The model for rewrites. GPT2-BASIC's cannot make them.
    fn model_file(&self) -> Place {
        let own = self.own_model().filter(|place| matches!(place, Place::File(..)));
        own.unwrap_or_else(|| Place::of_default(&self.machine))
    }

    /// Does `work` with the model at `place`. A fault is reported, and gives nothing.
    pub(crate) fn with_model<T>(
        &mut self,
        place: &Place,
        console: &mut dyn Console,
        work: impl FnOnce(&mut Model, &mut dyn Console) -> Result<T>,
    ) -> Option<T> {
        self.with_model_opened_by(Loader::open_briefly, place, console, work)
    }

    /// The same, with `open_default` as the way to open the default model.
    fn with_model_opened_by<T>(
        &mut self,
        open_default: Open,
        place: &Place,
        console: &mut dyn Console,
        work: impl FnOnce(&mut Model, &mut dyn Console) -> Result<T>,
    ) -> Option<T> {
        if IS_FLOPPY {
            return None;
        }
        let (_span, start) = (tracing::info_span!("model").entered(), console.microseconds());
        let slot = self.hold(place, console, open_default);
        let model = self.talker.held[slot].as_mut()?.1.as_mut()?;
        let done =
            work(model, console).map_err(|error| self.library.faults.push(error.to_string()));
        let is_quick_to_open =
            model.manifest().is_some_and(|manifest| manifest.chat == Chat::Words);
        if is_quick_to_open && console.resources().free.is_some_and(|free| free < AMPLE_MEMORY) {
            self.talker.held[slot] = None;
        }
        self.spent.model += console.microseconds() - start;
        done.ok()
    }

    fn hold(&mut self, place: &Place, console: &dyn Console, open_default: Open) -> usize {
        let path = place.path();
        let slot = usize::from(path != Place::of_default(&self.machine).path());
        if self.talker.held[slot].as_ref().is_none_or(|held| held.0 != path) {
            // The old one goes first, because two may not fit. Where memory is short, both go.
            self.talker.held[slot] = None;
            if console.resources().free.is_some_and(|free| free < AMPLE_MEMORY) {
                self.talker.held = [None, None];
            }
            let open = if slot == 0 { open_default } else { Loader::open };
            let opened = open(self.loader, place, console);
            let faults = opened.as_ref().map_or_else(core::slice::from_ref, Model::warnings);
            self.library.faults.extend(faults.iter().map(ToString::to_string));
            self.talker.footprint = opened.as_ref().ok().map(Model::footprint);
            self.talker.held[slot] = Some(Held(path, opened.ok()));
        }
        slot
    }

    /// Asks a model file. Also gives the line that names it, and how many turns it had no room for.
    fn ask_model(
        &mut self,
        place: &Place,
        console: &mut dyn Console,
        ask: &dyn Fn(&mut Talk) -> Result<Outcome>,
    ) -> Option<(Outcome, String, usize)> {
        let facts: Vec<_> =
            self.facts.all().into_iter().map(|fact| (fact.key, fact.value)).collect();
        let turns = core::mem::take(&mut self.talker.turns);
        let open = Loader::open_for_a_reply;
        let answer = self.with_model_opened_by(open, place, console, |model, console| {
            let name =
                model.manifest().map(|manifest| say("source-named-model", &[&manifest.name]));
            let should_stop = &mut || console.interrupted();
            let mut talk = Talk::new(model, should_stop);
            (talk.facts, talk.turns) = (&facts, &turns);
            Ok((ask(&mut talk)?, name.unwrap_or_default(), talk.forgotten))
        });
        self.talker.turns = turns;
        answer
    }

    /// A reply, if `line` is small talk and the model has a sound one.
    pub(super) fn small_talk(&mut self, line: &str, console: &mut dyn Console) -> Option<Reply> {
        let place = may_be_small_talk(line).then(|| self.model_file())?;
        let default = Place::of_default(&self.machine);
        // A pretrained model would answer anything, so the default one says what is small talk.
        if place.path() != default.path()
            && !self.with_model(&place, console, |model, _| {
                Ok(Talk::new(model, &mut || false).is_own())
            })?
        {
            let recognise = |model: &mut Model, _: &mut dyn Console| {
                Talk::new(model, &mut || false).recognises(line)
            };
            self.with_model(&default, console, recognise)?.then_some(())?;
        }
        let (text, mut credit, forgotten) =
            match self.ask_model(&place, console, &|talk| talk.reply(line))? {
                (Outcome::Said(text), credit, forgotten) => (text, credit, forgotten),
                (Outcome::Stopped, ..) => return Some(stopped()),
                _ => return None,
            };
        let turns = &mut self.talker.turns;
        if forgotten > 0 || turns.len() == KEPT_TURNS {
            // What is kept has to be read again, so half goes at once.
            let dropped = turns.drain(..forgotten.max(turns.len() / 2)).len();
            credit.extend((forgotten > 0).then(|| say("turns-dropped", &[&dropped])));
        }
        turns.push([line.into(), text.clone()]);
        self.note_model_spoke();
        Some(Reply { credit, is_small_talk: true, ..Reply::new(Source::Model, text) })
    }

    pub(super) fn rewrite(&mut self, tone: Tone, text: &str, console: &mut dyn Console) -> Reply {
        (self.topics, self.thread) = (Vec::new(), None);
        self.reasons = Reasons::Told(say("why-rewrite", &[]));
        if IS_FLOPPY {
            return Reply::new(Source::None, say("not-on-floppy", &[]));
        } else if text.is_empty() {
            return Reply::new(Source::None, say("rewrite-what", &[&tone.name()]));
        }
        match self.ask_model(&self.model_file(), console, &|talk| talk.rewrite(tone, text)) {
            Some((Outcome::Said(text), credit, _)) => {
                Reply { credit, ..Reply::new(Source::Model, text) }
            }
            Some((Outcome::Stopped, ..)) => stopped(),
            Some((Outcome::TooLong, ..)) => Reply::new(Source::None, say("rewrite-too-long", &[])),
            Some(_) => Reply::new(Source::None, say("rewrite-declined", &[&tone.name()])),
            None => Reply::new(Source::None, say("rewrite-no-model", &[])),
        }
    }

    /// A summary, if the user has chosen a model that can make one and it passes the check.
    pub(super) fn model_summary(&mut self, text: &str, console: &mut dyn Console) -> Option<Reply> {
        let place = self.own_model().filter(|place| matches!(place, Place::File(..)))?;
        match self.ask_model(&place, console, &|talk| talk.summarise(text))? {
            (Outcome::Said(text), credit, _) => {
                Some(Reply { credit, ..Reply::new(Source::Model, text) })
            }
            (Outcome::Stopped, ..) => Some(stopped()),
            _ => None,
        }
    }

    pub(super) fn note_model_spoke(&mut self) {
        if let Reasons::Searched { went_to_model, .. } = &mut self.reasons {
            *went_to_model = true;
        }
    }

    /// The model that would be asked now.
    pub(crate) fn current_model(&self) -> Place {
        self.own_model().unwrap_or_else(|| Place::of_default(&self.machine))
    }

    pub(super) fn switch_model(
        &mut self,
        name: &str,
        console: &mut dyn Console,
    ) -> failure::Result<Reply> {
        if name.is_empty() {
            let all =
                installed(&self.machine, &mut |error| self.library.faults.push(error.to_string()));
            let (path, names): (_, Vec<_>) = (
                self.current_model().path(),
                all.iter().map(|model| &*model.manifest.name).collect(),
            );
            let current = all.iter().find(|model| model.place.path() == path);
            return tell(
                "models-known",
                &[current.map_or(&path, |model| &model.manifest.name), &names.join(", ")],
            );
        }
        let place =
            Place::find(&self.machine.path(name), &self.machine).map_err(Failure::Failed)?;
        // It may have been mended, or installed anew, since it was last tried.
        self.talker.held = [None, None];
        let named = |model: &mut Model, _: &mut dyn Console| {
            Ok(model.manifest().map_or(place.path(), |own| own.name.clone()))
        };
        let Some(name) = self.with_model(&place, console, named) else {
            return tell("model-unchanged", &[&self.library.faults.pop().unwrap_or_default()]);
        };
        self.talker.chosen = Some(place);
        tell("model-active", &[&name])
    }
}

pub(super) fn stopped() -> Reply {
    Reply::new(Source::None, say("stopped", &[]))
}
