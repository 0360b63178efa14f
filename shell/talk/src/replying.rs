//! Small talk by one of Dossier's own models.
//!
//! ```text
//! <chat> the line <read> <bad> <bad/unwell> <bad/unwell/pet> <has-who> <say> the reply <end>
//! ```
//!
//! The model first names the line's tone, its mood and its situation. Where it is unsure of one it
//! is given `<unsure>`, and has learned to say something that suits the wider group.

use alloc::{format, string::String, vec::Vec};

use dossier_storage::crc32;

use crate::{
    Halt, PHRASES, Talk,
    steps::{Sentence, Steps},
    words::split,
};

/// In percent: how likely it may be that a line asks for something.
const MAY_ASK: i32 = 2;
/// A word that the model doubts this much means that it has lost its way.
const LOST: i32 = 15;
/// Openings at least this likely are taken in turn, by the line's checksum.
const FAIR_OPENING: i32 = 20;
/// A reply depends only on the groups, and comes out garbled after more of the line than this.
const LONGEST_PREFACE: usize = 18;
const LONGEST_REPLY: usize = 32;
/// A longer fact is a sentence, and would not fit inside another.
const LONGEST_FACT: usize = 30;

/// In percent: how sure the model must be of the tone, the mood and the situation. Sympathy for a
/// joke is its commonest mistake, and a greeting or a goodbye has no good reply but its own.
fn sureness(tone: &str) -> [i32; 3] {
    match tone {
        "<bad>" => [95, 90, 85],
        "<good>" => [90, 90, 85],
        "<social>" => [72, 50, 80],
        _ => [72, 80, 80],
    }
}

/// Reads the line, and goes on only if the model is sure that it is small talk.
/// Also gives the tone, if that is clear enough to look further.
pub(crate) fn tone<'a, 'b>(
    talk: &'a mut Talk<'b>,
    line: &str,
) -> Result<(Steps<'a, 'b>, Option<String>), Halt> {
    let mut steps = Steps::new(talk);
    steps.push_sign("<chat>")?;
    split(line).iter().try_for_each(|word| steps.push_word(word, false))?;
    steps.push_sign("<read>")?;
    let mut offers = steps.offers()?;
    let asking =
        offers.iter().find(|offer| offer.piece == "<decline>").map_or(0, |offer| offer.percent);
    let best = offers.drain(..).next().filter(|_| asking < MAY_ASK).ok_or(Halt::Unsure)?;
    tracing::info!(best.piece, best.percent, asking);
    let is_clear = best.percent >= sureness(&best.piece)[0];
    match is_clear {
        true => steps.take(&best),
        // An answer in the wrong tone is worse than one in none.
        false => steps.push_sign("<plain>")?,
    }
    Ok((steps, is_clear.then_some(best.piece)))
}

pub(crate) fn reply(talk: &mut Talk, line: &str) -> Result<String, Halt> {
    let mut known: Vec<_> =
        talk.facts.iter().filter(|(_, value)| value.len() <= LONGEST_FACT).cloned().collect();
    known.extend(who(line).map(|who| ("who".into(), who)));
    known.sort_unstable();
    let (mut steps, tone) = tone(talk, line)?;
    let line_end = steps.length() - 2;
    for sure in &sureness(tone.as_deref().unwrap_or_default())[1..] {
        let group = tone.is_some().then(|| steps.best()).transpose()?;
        let group = group.inspect(|group| tracing::info!(group.piece, group.percent));
        let Some(group) = group.filter(|group| group.percent >= *sure) else {
            steps.push_sign("<unsure>")?;
            break;
        };
        steps.take(&group);
    }
    steps.cut(LONGEST_PREFACE.min(line_end)..line_end);
    for (subject, _) in &known {
        // It was taught to use only a few subjects.
        let _ = steps.push_sign(&format!("<has-{subject}>"));
    }
    steps.push_sign("<say>")?;

    let mut sentence = Sentence::default();
    for count in 0..LONGEST_REPLY {
        let mut offers = steps.offers()?;
        let fair =
            offers.iter().filter(|offer| count == 0 && offer.percent >= FAIR_OPENING).count();
        let offer = offers.swap_remove(crc32(0, line.as_bytes()) as usize % fair.max(1));
        if offer.piece == "<end>" {
            return Ok(sentence.text);
        }
        let word =
            offer.piece.strip_prefix(' ').filter(|_| offer.percent >= LOST).ok_or(Halt::Unsure)?;
        match word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(subject) => {
                let (_, value) =
                    known.iter().find(|(key, _)| key == subject).ok_or(Halt::Unsure)?;
                sentence.add_spaced(value, true, subject != "who");
            }
            None => sentence.add(word),
        }
        steps.take(&offer);
    }
    Err(Halt::Unsure)
}

/// "your sister", if she is the only one that the line has "my" before.
fn who(line: &str) -> Option<String> {
    let words = split(line);
    let mut named = words
        .windows(2)
        .filter(|pair| PHRASES.has("mine", &pair[0].key) && PHRASES.has("company", &pair[1].key));
    let only = named.next().filter(|_| named.next().is_none())?;
    Some(PHRASES.say("theirs", &[&only[1].key]))
}
