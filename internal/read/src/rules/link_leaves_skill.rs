use std::collections::HashSet;

use skills_core::path::lexical;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;

use super::define::{MAX_FINDINGS, Report, UNDER_TABLE, list_line, rule};
use crate::diagnostic::SharedCause;
use crate::fs::EntryKind;
use crate::load::{Destination, PathForm, Reference};

rule! {
    /// A link, a path in backticks, or a path under `${CLAUDE_PLUGIN_ROOT}` leads to a file that is in
    /// no skill and is not `shared`.
    ///
    /// The file is not embedded, so the model cannot read it. Move it into the skill, or list it in
    /// the `shared` setting. A file that several skills need is reported once.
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
    for reference in references {
        let Reference { path, destination } = reference;
        let Destination::Outside { path: target, kind } = destination else { continue };
        // `cd ../..` names a folder that happens to exist.
        let is_in_passing = *kind == EntryKind::Folder && path.form != PathForm::Link;
        if is_in_passing || seen.contains(&lexical(target)) {
            continue;
        }
        if report.findings.len() == MAX_FINDINGS {
            return;
        }
        if !reference.has_allow_comment() {
            seen.insert(lexical(target));
        }
        let what = if path.form == PathForm::Link { "link to" } else { "path" };
        let message = format!("the {what} {} leads out of the skill", quoted(&path.written));
        let shown = quoted(&report.shown(&lexical(target)));
        let statement = format!("refer to {shown}, which is outside them and is not embedded");
        let help = if *kind == EntryKind::Folder {
            "link to a file in it, and list that file in `shared`".into()
        } else if target.ends_with(SKILL_MD) {
            "embed that skill too".into()
        } else {
            let line = list_line("shared", &report.settings.shared, &report.in_settings(target));
            format!("move the file into a skill, or add {line} {UNDER_TABLE}")
        };
        let finding = report.at(&path.file, path.span.clone(), message).help(&help);
        finding.shared_cause = Some(SharedCause::of_skills(statement, help));
    }
}
