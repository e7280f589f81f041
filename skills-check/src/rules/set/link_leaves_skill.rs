use std::collections::HashSet;

use skills_core::text::quoted;

use crate::fs::Kind;
use crate::load::{Destination, Form, Reference};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

rule! {
    /// A link, or a path in backticks, leads to a file that is in no skill and is not `shared`.
    ///
    /// The file is not embedded, so the model cannot read it. Move it into the skill, or list it in
    /// the `shared` setting.
    ///
    /// This is reported:
    ///
    /// ```text
    /// Read [the list of connectors](../../CONNECTORS.md).
    /// ```
    ///
    /// Add this to `Cargo.toml`:
    ///
    /// ```toml
    /// [package.metadata.skills]
    /// shared = ["CONNECTORS.md"]
    /// ```
    "link-leaves-skill", Warn;
    References(check)
}

fn check(references: &[Reference], report: &mut Report) {
    let mut seen = HashSet::new();
    let leaving = references.iter().filter(|reference| match &reference.destination {
        // `cd ../..` names a folder that happens to exist.
        Destination::Outside { kind: Kind::Folder, .. } if reference.path.form != Form::Link => {
            false
        }
        Destination::Outside { path, .. } => seen.insert(path),
        _ => false,
    });
    for Reference { page, path, .. } in leaving.take(MAX_FINDINGS) {
        let what = if path.form == Form::Link { "link to" } else { "path" };
        let message = format!("the {what} {} leads out of the skill", quoted(&path.written));
        report.at(&page.source, path.span.clone(), message).help("move the file into the skill, or list it in `shared`; another skill must be embedded too");
    }
}
