//! The files that `new` starts from.

use include_dir::{Dir, include_dir};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The template at `path`, with each `{{key}}` replaced. A value is never searched for keys.
pub fn fill(path: &str, values: &[(&str, &str)]) -> String {
    let template = TEMPLATES.get_file(path).and_then(|file| file.contents_utf8());
    let mut pieces = template.expect("templates are embedded text").split("{{");
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for (key, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        if let Some((_, value)) = values.iter().find(|(known, _)| *known == key) {
            out.push_str(value);
        }
        out.push_str(rest);
    }
    out
}
