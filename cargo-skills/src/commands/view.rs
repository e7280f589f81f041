//! What `list`, `show`, `prompt` and `search` share: skills as the runtime would hold them.

use anyhow::Result;
use skills_check::check::Checked;
use skills_check::diagnostic::Severity;
use skills_check::render;
use skills_runtime::__private::as_embedded;
use skills_runtime::Registry;

use super::verdict::Verdict;
use crate::output::{counted, tell};
use crate::project::Selection;

/// A registry of every selected skill that can be read.
pub fn registry(selection: &Selection) -> Result<(Registry, Verdict)> {
    let (registry, mut verdict) = (Registry::new(), Verdict::Clean);
    for target in selection.targets()? {
        let checked = target.load();
        verdict = verdict.max(mention_errors(&checked));
        for replaced in
            checked.skills.into_iter().filter_map(|skill| registry.add(as_embedded(skill)))
        {
            tell(
                "warning",
                &format!(
                    "two packages have a skill `{}`, and the later one is used",
                    replaced.name()
                ),
            );
        }
    }
    Ok((registry, verdict))
}

/// Says that there are errors. They fail the command only if its result lacks a skill.
pub fn mention_errors(checked: &Checked) -> Verdict {
    let errors = checked.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    if checked.found == 0
        || checked.skills.len() + checked.duplicates.len() < checked.found
        || errors.clone().any(|error| error.is_fatal)
    {
        let lines: Vec<_> = errors.map(render::line).collect();
        if !lines.is_empty() {
            tell("error", &format!("the result is not complete:\n{}", lines.join("\n")));
            return Verdict::Errors;
        }
    } else if let count @ 1.. = errors.count() {
        tell(
            "warning",
            &format!("these skills have {}; see `cargo skills check`", counted(count, "error")),
        );
    }
    Verdict::Clean
}
