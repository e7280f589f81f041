//! The files that `init` and `new` start from.

use include_dir::{Dir, include_dir};
use skills_core::rules::watch_statement;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The template at `path`, with each `{{key}}` replaced. A value is never searched for keys.
pub fn fill(path: &str, values: &[(&str, &str)]) -> String {
    let template = TEMPLATES.get_file(path).and_then(|file| file.contents_utf8());
    let mut pieces = template.expect("templates are embedded text").split("{{");
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for (key, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        out.extend(values.iter().filter(|(known, _)| *known == key).map(|&(_, value)| value));
        out.push_str(rest);
    }
    out
}

/// A build script that watches `dirs`.
pub fn build_script(dirs: &[&str]) -> String {
    let statements: Vec<_> =
        dirs.iter().map(|dir| format!("    {}", watch_statement(dir))).collect();
    fill("build.rs.in", &[("statements", &statements.join("\n"))])
}
