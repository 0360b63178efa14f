//! Turns records into a `.KB2` file and its `.KBT` index.

use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};

use dossier_storage::Result;

use crate::{
    Analyser, Kind, Meaning, Record,
    format::{
        blocks::Writer,
        hash,
        profile::{Profile, mention},
        records,
        terms::{self, SHARD_BYTES, SKETCHES_PER_BLOCK, SPELLING_BLOCKS, spelling_block},
        wire::{put_bytes, put_count},
    },
    meaning::Sense,
    text::{exact_key, id_key, reference_key},
    vector::{Sketch, Vector},
};

// What a term counts for in each field. The meaning table was fitted with the same values.
const IN_TITLE: u32 = 8;
const IN_PHRASING: u32 = 4;
const IN_BODY: u32 = 1;
/// The count at which a term has half its greatest impact, in a record of the usual size.
const HALF_IMPACT: u32 = 8;
/// The sum of the counts in a record of the usual size.
const USUAL_SIZE: u32 = 1200;
/// Longer examples count toward the terms, but would double the index if kept as lines too.
const LONGEST_KEPT_EXAMPLE: usize = 6;

/// Takes records one at a time, and gives their two files.
pub struct Builder<'a> {
    meaning: &'a Meaning,
    analyser: Analyser,
    records: Writer,
    terms: BTreeMap<u32, Term>,
    spellings: BTreeMap<String, u8>,
    sketches: Vec<Sketch>,
    profiles: Vec<Vec<u8>>,
}

/// The contents of a compiled pack's files.
#[non_exhaustive]
pub struct Compiled {
    /// The `.KB2` file.
    pub records: Vec<u8>,
    /// The `.KBT` file.
    pub terms: Vec<u8>,
}

#[derive(Default)]
struct Term {
    sense: Option<Sense>,
    postings: Vec<u8>,
    last_record: usize,
}

impl<'a> Builder<'a> {
    /// Starts an empty pack, whose vectors will come from `meaning`.
    pub fn new(meaning: &'a Meaning) -> Self {
        Self {
            meaning,
            analyser: Analyser::default(),
            records: Writer::default(),
            terms: BTreeMap::new(),
            spellings: BTreeMap::new(),
            sketches: Vec::new(),
            profiles: Vec::new(),
        }
    }

    /// Adds a record. It fails only if the meaning table cannot be read.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let mut counts: BTreeMap<u32, u32> = BTreeMap::new();
        let mut lines = Vec::new();
        let headings = [(&record.platform, IN_PHRASING), (&record.title, IN_TITLE)];
        let questions = record.phrasings.iter().chain(&record.examples);
        for (text, worth) in headings.into_iter().chain(questions.map(|text| (text, IN_PHRASING))) {
            let mut line = Vec::new();
            for term in self.analyse(text) {
                *counts.entry(term).or_default() += worth;
                line.push(mention(term, self.sense(term)?.weight));
            }
            let is_example = lines.len() >= headings.len() + record.phrasings.len();
            lines.extend((!is_example || line.len() <= LONGEST_KEPT_EXAMPLE).then_some(line));
        }
        // A prepared reply's own words say nothing of when it is wanted.
        if record.kind == Kind::Fact {
            for term in self.analyse(&record.body) {
                *counts.entry(term).or_default() += IN_BODY;
            }
        }

        // BM25, with each field's count summed before it saturates.
        let size: u32 = counts.values().sum();
        let half = 16 * HALF_IMPACT * (USUAL_SIZE + size.min(8 * USUAL_SIZE)) / (2 * USUAL_SIZE);
        let mut vector = Vector::ZERO;
        for (&term, &count) in &counts {
            let (sense, count) = (self.sense(term)?, 16 * count.min(255));
            // With no table the vectors are never compared, and zeros pack well.
            if self.meaning.stamp() != 0 {
                vector.add(&sense.vector, i32::from(sense.weight) * count.isqrt() as i32);
            }
            self.post(term, (255 * count / (count + half)) as u8);
        }
        let prompts = record.phrasings.iter().filter(|_| record.kind == Kind::Golden);
        let keys = record.names.iter().chain(prompts).map(|text| exact_key(text));
        keys.chain([id_key(&record.id), reference_key(&record.reference)])
            .for_each(|key| self.post(hash(&key), u8::MAX));

        let profile = Profile {
            kind: record.kind,
            has_names: !record.names.is_empty(),
            examples: record.examples.len().min(255) as u8,
            vector: vector.pack(),
            platform: &lines[0],
            lines: lines[1..].iter().map(Vec::as_slice).collect(),
        };
        self.profiles.push(profile.encode());
        self.sketches.push(vector.sketch());
        self.records.push(&records::encode(record));
        Ok(())
    }

    /// Gives the files.
    pub fn finish(self) -> Compiled {
        let bytes: usize = self.terms.values().map(|term| 5 + term.postings.len()).sum();
        let shard_count = bytes / SHARD_BYTES + 1;
        let mut shards = vec![Vec::new(); shard_count];
        for (hash, term) in self.terms {
            let shard = &mut shards[hash as usize % shard_count];
            shard.extend(hash.to_le_bytes());
            put_bytes(shard, &term.postings);
        }
        let mut spellings = vec![Vec::new(); SPELLING_BLOCKS];
        for (word, uses) in self.spellings {
            if let Some(block) = spelling_block(word.as_bytes()[0], word.len()) {
                spellings[block].extend(word.bytes().chain([uses]));
            }
        }

        let mut index = Writer::default();
        shards.into_iter().for_each(|shard| index.push(&shard));
        self.sketches.chunks(SKETCHES_PER_BLOCK).for_each(|run| index.push(run.as_flattened()));
        spellings.into_iter().chain(self.profiles).for_each(|block| index.push(&block));
        let values = [shard_count as u32, self.records.stamp, self.meaning.stamp()];
        let terms = index.finish(terms::TAG, values);
        Compiled { records: self.records.finish(records::TAG, [0; 3]), terms }
    }

    /// The hashes of a text's terms. Its spellings are noted on the way.
    fn analyse(&mut self, text: &str) -> Vec<u32> {
        let words = self.analyser.words(text).into_iter().map(|word| {
            if let Some(spelling) = word.spelling {
                let uses = self.spellings.entry(spelling).or_default();
                *uses = uses.saturating_add(1);
            }
            hash(&word.term)
        });
        words.collect()
    }

    fn sense(&mut self, term: u32) -> Result<Sense> {
        let known = &mut self.terms.entry(term).or_default().sense;
        Ok(*known.insert(known.map_or_else(|| self.meaning.sense(term), Ok)?))
    }

    /// Notes that the record being added has `term`.
    fn post(&mut self, term: u32, impact: u8) {
        let (term, record) = (self.terms.entry(term).or_default(), self.profiles.len());
        if term.postings.is_empty() || term.last_record != record {
            put_count(&mut term.postings, record - term.last_record);
            term.postings.push(impact);
            term.last_record = record;
        }
    }
}
