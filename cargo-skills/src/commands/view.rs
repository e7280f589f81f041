//! What `list`, `show`, `prompt` and `search` share: skills as the runtime would hold them.

use anyhow::Result;
use skills_read::check::Checked;
use skills_read::diagnostic::Severity;
use skills_read::render;
use skills_runtime::__private::as_embedded;
use skills_runtime::Registry;

use super::verdict::Verdict;
use crate::output::{counted, tell};
use crate::project::Selection;

/// A registry of every selected skill that can be read.
pub fn registry(selection: &Selection) -> Result<(Registry, Verdict)> {
    let registry = Registry::new();
    let mut verdict = Verdict::Clean;
    for target in selection.targets()? {
        let checked = target.load();
        verdict = verdict.max(mention_errors(&checked));
        for skill in checked.skills {
            if let Some(replaced) = registry.add(as_embedded(skill)) {
                let name = replaced.name();
                let warning =
                    format!("two packages have a skill `{name}`, and the later one is used");
                tell("warning", &warning);
            }
        }
    }
    Ok((registry, verdict))
}

/// Says that there are errors. They fail the command only if its result lacks a skill.
pub fn mention_errors(checked: &Checked) -> Verdict {
    let errors: Vec<_> =
        checked.diagnostics.iter().filter(|found| found.severity == Severity::Error).collect();
    if errors.is_empty() {
        return Verdict::Clean;
    }
    let usable = checked.skills.len() + checked.duplicates.len();
    let lacks_skill = checked.found == 0 || usable < checked.found;
    if lacks_skill || errors.iter().any(|error| error.is_fatal) {
        let lines: Vec<_> = errors.into_iter().map(render::line).collect();
        tell("error", &format!("the result is not complete:\n{}", lines.join("\n")));
        return Verdict::Errors;
    }
    let errors = counted(errors.len(), "error");
    tell("warning", &format!("these skills have {errors}; see `cargo skills check`"));
    Verdict::Clean
}
