//! Written by hand because a serialiser would cost the DOS program more than these lines do.

use alloc::{format, string::String, vec::Vec};

use dossier_tools::doctor::Finding;

use crate::reply::Reply;

pub(super) fn line(reply: &Reply) -> String {
    let related: Vec<String> = reply.topics.iter().map(|topic| quote(&topic.id)).collect();
    format!(
        "{{\"text\":{},\"source\":\"{}\",\"pack\":{},\"id\":{},\"related\":[{}]}}\n",
        quote(&reply.text()),
        reply.source.name(),
        quote(&reply.pack),
        reply.id.as_deref().map_or("null".into(), quote),
        related.join(","),
    )
}

pub(crate) fn finding_line(finding: &Finding) -> String {
    let Finding { file, line, severity, message, fix, record, .. } = finding;
    let [file, severity, message, fix, record] =
        [file, severity.name(), message, fix, record].map(quote);
    format!(
        "{{\"file\":{file},\"line\":{line},\"severity\":{severity},\"message\":{message},\"fix\":{fix},\"record\":{record}}}\n"
    )
}

/// A line of JSON, from each key and its value's JSON.
pub(crate) fn json_object(fields: &[(&str, String)]) -> String {
    let fields: Vec<String> =
        fields.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
    format!("{{{}}}\n", fields.join(","))
}

/// ASCII only, so that no code page can change it.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => quoted.extend(['\\', byte.into()]),
            Ok(b'\n') => quoted.push_str("\\n"),
            Ok(byte @ b' '..=b'~') => quoted.push(byte.into()),
            _ => quoted += &format!("\\u{unit:04x}"),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn any_text_comes_back_from_a_json_parser(text in "(?s).{0,40}") {
            let quoted = super::quote(&text);
            assert!(quoted.bytes().all(|byte| (b' '..=b'~').contains(&byte)));
            assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), text);
        }
    }
}
