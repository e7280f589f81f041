//! `skill://<name>/<path>`, in both directions.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub(crate) const SCHEME: &str = "skill://";

/// Only what RFC 3986 keeps out of a path, since clients also build URIs from a skill's links.
const ESCAPED: &AsciiSet = &{
    let (mut set, mut allowed) = (NON_ALPHANUMERIC.remove(b'/'), b"-._~!$&'()*+,;=:@".as_slice());
    while let [byte, rest @ ..] = allowed {
        (set, allowed) = (set.remove(*byte), rest);
    }
    set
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
    let rest = uri.strip_prefix(SCHEME).filter(|rest| !rest.contains(['?', '#']))?;
    let mut segments = rest.split('/').map(|segment| {
        let decoded = percent_decode_str(segment).decode_utf8().ok()?;
        (!decoded.is_empty() && !decoded.contains('/')).then_some(decoded)
    });
    let name = segments.next()??.into_owned();
    Some((name, segments.collect::<Option<Vec<_>>>()?.join("/")))
}
