//! `skill://<name>/<path>`, in both directions.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub(crate) const SCHEME: &str = "skill://";

/// Only what RFC 3986 keeps out of a path, since clients also build URIs from a skill's links.
const ESCAPED: &AsciiSet = &{
    let mut escaped = NON_ALPHANUMERIC.remove(b'/');
    let mut allowed = b"-._~!$&'()*+,;=:@".as_slice();
    // A constant cannot have a `for` loop.
    while let [byte, rest @ ..] = allowed {
        escaped = escaped.remove(*byte);
        allowed = rest;
    }
    escaped
};

/// The URI of a file or a folder in a skill. The skill's own folder has the empty path.
pub(crate) fn format(name: &str, path: &str) -> String {
    match path {
        "" => format!("{SCHEME}{name}"),
        _ => format!("{SCHEME}{name}/{}", utf8_percent_encode(path, ESCAPED)),
    }
}

/// The name and the path in `uri`, however much of them is escaped.
///
/// The path is only ever compared with a skill's list of files, so `..` finds nothing.
pub(crate) fn parse(uri: &str) -> Option<(String, String)> {
    let rest = uri.strip_prefix(SCHEME)?;
    if rest.contains(['?', '#']) {
        return None;
    }
    let mut segments = Vec::new();
    for escaped in rest.split('/') {
        let segment = percent_decode_str(escaped).decode_utf8().ok()?;
        if segment.is_empty() || segment.contains('/') {
            return None;
        }
        segments.push(segment);
    }
    let (name, path) = segments.split_first()?;
    Some((name.to_string(), path.join("/")))
}
