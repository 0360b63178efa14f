//! GPT2-BASIC's `ASSIST_REPLY` line, with its keys in its order, for scripts that read it.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};

use dossier_wording::find;

use crate::{
    assistant::{Assistant, canonical},
    reply::{Reply, Source},
    wording::PHRASES,
};

pub(super) fn line(reply: &Reply, question: &str, assistant: &Assistant) -> String {
    let (source, recall) = match reply.source {
        Source::Command => ("command", "none"),
        Source::Tool => ("tool", "none"),
        Source::Memory => ("memory", "none"),
        Source::Golden => ("golden", "none"),
        Source::Note => ("retrieval", "user"),
        Source::Record => ("retrieval", "kb2_term"),
        Source::Model => ("model", "none"),
        Source::None => ("fallback", "none"),
    };
    let separator = if reply.title.is_empty() { "" } else { ": " };
    let answer = [&reply.title, separator, &reply.body].concat();
    let answer_if = |stage| if source == stage { &answer } else { "" };
    let (intent, actions) = intent(question).unwrap_or(("general_chat", &assistant.pack().actions));
    let spent = assistant.spent;
    let [retrieve, golden, model, total] =
        [spent.search, spent.exact, spent.model, spent.total].map(|time| (time / 1000).to_string());
    let score = if recall == "none" { 0 } else { assistant.confidence() };
    let fields = [
        ("pack", &*reply.pack),
        ("intent", intent),
        ("ui", "text"),
        ("query", question),
        ("canonical", canonical(question)),
        ("source", source),
        ("recall", recall),
        ("recall_score", &score.to_string()),
        ("t_retrieve_ms", &retrieve),
        ("t_golden_ms", &golden),
        ("t_memory_ms", "0"),
        ("t_model_ms", &model),
        ("t_total_ms", &total),
        ("actions", actions),
        ("retrieval", answer_if("retrieval")),
        ("golden", answer_if("golden")),
        ("memory", answer_if("memory")),
        ("generated", answer_if("model")),
        ("answer", &answer),
    ];
    record_line("ASSIST_REPLY", &fields)
}

/// A value with an empty key stands alone.
pub(crate) fn record_line(tag: &str, fields: &[(&str, &str)]) -> String {
    let mut line = String::from(tag);
    for (key, value) in fields {
        line.extend(["|", key, if key.is_empty() { "" } else { "=" }]);
        line.extend(value.chars().map(|c| match c {
            '|' => '/',
            '\t' | '\r' | '\n' => ' ',
            ' '..='~' => c,
            _ => '.',
        }));
    }
    line + "\n"
}

fn intent(question: &str) -> Option<(&'static str, &'static str)> {
    PHRASES.phrases("intents").find_map(|row| {
        let [name, triggers, actions] = row.split(';').collect::<Vec<_>>().try_into().ok()?;
        triggers
            .split(' ')
            .any(|trigger| find(question, trigger).is_some())
            .then_some((name, actions))
    })
}
