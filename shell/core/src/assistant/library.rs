//! Every pack and note, searched as one. A file that fails is reported once and then left out.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};

use dossier_kb::{Base, Findings, Meaning, Preference, Record, Searcher};
use dossier_notes::Notes;
use dossier_packs::{Installation, Origin, Pack};
use dossier_storage::{Error, Folder, Result};
use dossier_wording::nearest;

use super::Found;
use crate::{IS_FLOPPY, wording::say};

const NOTES_FOLDER: &str = "NOTEDATA";

pub(crate) struct Library {
    pub(crate) installation: Installation,
    pub(crate) notes: Notes,
    pub(crate) active: usize,
    /// What has gone wrong since the user was last told.
    pub(crate) faults: Vec<String>,
    pub(crate) searcher: Searcher,
    /// The paths of the shelves that have failed.
    broken: Vec<String>,
}

/// Holds only until the next [`Library::refresh`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Shelf { pack: usize, shelf: usize },
    Segment(usize),
}

/// Which records a search looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    RecordsAndNotes,
    Notes,
    GoldenFiles,
}

/// Findings, and the place of each base that their hits refer to.
pub(super) struct Search {
    pub(super) findings: Findings,
    places: Vec<Place>,
}

impl Library {
    /// Opens the packs at `root` and what is in `home`, with the meaning table in `built_in`.
    pub(crate) fn open(
        root: Folder,
        built_in: &Folder,
        home: &Folder,
        faults: &mut Vec<String>,
    ) -> Result<Self> {
        let _span = tracing::info_span!("open_packs").entered();
        let meaning =
            built_in.open("MEANING.KBV").and_then(Meaning::open).unwrap_or_else(|error| {
                faults.extend((!IS_FLOPPY).then(|| say("words-only", &[&error])));
                Meaning::default()
            });
        let warn = &mut |error: Error| faults.push(error.to_string());
        let installation = Installation::open(root, Some(home.clone()), &meaning, warn)?;
        let mut notes = Notes::new(home.folder(NOTES_FOLDER));
        notes.refresh(&meaning, warn);
        let searcher = Searcher::new(meaning);
        Ok(Self {
            installation,
            notes,
            active: 0,
            faults: Vec::new(),
            searcher,
            broken: Vec::new(),
        })
    }

    /// Takes in files that have changed, and says whether there were any.
    pub(super) fn refresh(&mut self) -> bool {
        let (active, meaning) = (self.packs()[self.active].id.clone(), self.searcher.meaning());
        let warn = &mut |error: Error| self.faults.push(error.to_string());
        let has_new_notes = self.notes.refresh(meaning, warn);
        let has_new_packs = self.installation.refresh(meaning, warn);
        if has_new_packs {
            (self.active, self.broken) = (self.find_pack(&active).unwrap_or(0), Vec::new());
        }
        has_new_notes || has_new_packs
    }

    pub(crate) fn packs(&self) -> &[Pack] {
        &self.installation.packs
    }

    /// The place of the pack called `id`, or what to tell the user.
    pub(crate) fn find_pack(&self, id: &str) -> Result<usize, String> {
        let ids: Vec<&str> = self.packs().iter().map(|pack| pack.id.as_str()).collect();
        ids.iter().position(|known| known.eq_ignore_ascii_case(id)).ok_or_else(|| {
            match nearest(id, &mut ids.iter().copied()) {
                Some(near) => say("near-pack", &[&id, &near]),
                None => say("no-pack", &[&id, &ids.join(", ")]),
            }
        })
    }

    /// The record that `line` is a name or a golden prompt of. The active pack comes first.
    pub(super) fn by_name(&mut self, line: &str) -> Option<Found> {
        self.first(self.active, &|base| base.by_name(line))
    }

    /// The record or note called `id`, from `pack` if it has one.
    pub(crate) fn by_id(&mut self, pack: &str, id: &str) -> Option<Found> {
        let pack = self.packs().iter().position(|known| known.id.eq_ignore_ascii_case(pack));
        let found = self.first(pack.unwrap_or(self.active), &|base| base.by_id(id));
        found.or_else(|| self.notes.by_id(id).map(Found::imported))
    }

    /// The record behind the hit at `rank`.
    pub(super) fn hit(&mut self, search: &Search, rank: usize) -> Option<Found> {
        let hit = search.findings.hits.get(rank)?;
        self.read(search.places[hit.base], &|base| base.record(hit.record).map(Some))
    }

    pub(super) fn search(&mut self, text: &str, scope: Scope) -> Search {
        loop {
            let mut places = self.shelves(0);
            places.extend((0..self.notes.segments().len()).map(Place::Segment));
            places.retain(|&place| match self.origin(place) {
                Origin::Golden => scope == Scope::GoldenFiles,
                Origin::Notes => scope != Scope::GoldenFiles,
                _ => scope == Scope::RecordsAndNotes,
            });
            let preference = |place| match place {
                _ if self.origin(place) == Origin::Notes => Preference::Own,
                Place::Shelf { pack, .. } if pack == self.active => Preference::Favoured,
                _ => Preference::None,
            };
            let bases: Vec<_> = places
                .iter()
                .filter_map(|&place| Some((self.base(place)?, preference(place))))
                .collect();
            let is_hidden = |base: usize, record| match places[base] {
                Place::Segment(at) => {
                    bases[base].0.record(record).is_ok_and(|note| !self.notes.is_live(at, &note))
                }
                Place::Shelf { .. } => false,
            };
            match self.searcher.search(text, &bases, &is_hidden) {
                Ok(findings) => return Search { findings, places },
                Err(fault) => match fault.base {
                    Some(base) => self.give_up_on(places[base], &fault.error),
                    None => {
                        self.faults.push(say("words-only", &[&fault.error]));
                        self.searcher = Searcher::new(Meaning::default());
                    }
                },
            }
        }
    }

    fn origin(&self, place: Place) -> Origin {
        match place {
            Place::Shelf { pack, shelf } => self.packs()[pack].shelves[shelf].origin,
            Place::Segment(_) => Origin::Notes,
        }
    }

    fn base(&self, place: Place) -> Option<&Base> {
        Some(match place {
            Place::Shelf { pack, shelf } => &self.packs().get(pack)?.shelves.get(shelf)?.base,
            Place::Segment(at) => &self.notes.segments().get(at)?.base,
        })
    }

    fn first(&mut self, pack: usize, look_up: &LookUp) -> Option<Found> {
        self.shelves(pack).into_iter().find_map(|place| self.read(place, look_up))
    }

    fn read(&mut self, place: Place, look_up: &LookUp) -> Option<Found> {
        let record = look_up(self.base(place)?).map_err(|e| self.give_up_on(place, &e)).ok()??;
        let Place::Shelf { pack, shelf } = place else { return Some(Found::imported(record)) };
        Some(Found::shelved(&self.packs()[pack], shelf, record))
    }

    fn shelves(&self, first_pack: usize) -> Vec<Place> {
        let others = (0..self.packs().len()).filter(|&pack| pack != first_pack);
        let shelves = |pack: usize| {
            let shelves = self.packs()[pack].shelves.iter().enumerate();
            let sound = shelves.filter(|(_, shelf)| !self.broken.contains(&shelf.path));
            sound.map(move |(shelf, _)| Place::Shelf { pack, shelf })
        };
        [first_pack].into_iter().chain(others).flat_map(shelves).collect()
    }

    fn give_up_on(&mut self, place: Place, error: &Error) {
        match place {
            Place::Segment(at) => self.notes.repair(at, self.searcher.meaning()),
            Place::Shelf { pack, shelf } => match &self.packs()[pack].shelves[shelf].path {
                path if self.broken.contains(path) => return,
                path => self.broken.push(path.clone()),
            },
        }
        self.faults.push(error.to_string());
    }
}

type LookUp<'a> = dyn Fn(&Base) -> Result<Option<Record>> + 'a;
