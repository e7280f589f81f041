//! Turns the findings of many skills that have one cause into one finding.

use std::collections::{HashMap, HashSet};

use skills_core::path;

use skills_core::severity::Severity;

use super::finding::{Diagnostic, SharedCause};

/// How many of the other places a merged finding names.
const MAX_NAMED: usize = 5;

/// Findings are merged only if both their cause and their severity are the same.
type GroupKey = (SharedCause, Severity);

/// Keeps only the first of the `diagnostics` that share a cause, and gives it their number. It is
/// for showing findings: a caller that asks which skills have one must do so before.
pub fn merge_shared_causes(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let groups = paths_by_group(&diagnostics);
    let mut shown_groups = HashSet::new();
    let mut merged = Vec::new();
    for mut found in diagnostics {
        if let Some(key) = group_key(&found)
            && let Some(paths) = groups.get(&key)
        {
            if shown_groups.contains(&key) {
                continue;
            }
            let (cause, _) = &key;
            found.message = format!("{} {} {}", paths.len(), cause.counted, cause.statement);
            found.help = Some(format!("{}; this is also in {}", cause.help, listed(&paths[1..])));
            shown_groups.insert(key);
        }
        merged.push(found);
    }
    merged
}

/// The paths of the findings in each group that is large enough to be merged.
fn paths_by_group(diagnostics: &[Diagnostic]) -> HashMap<GroupKey, Vec<String>> {
    let mut groups = HashMap::<GroupKey, Vec<String>>::new();
    for found in diagnostics {
        if let Some(key) = group_key(found) {
            groups.entry(key).or_default().push(path::display(&found.path));
        }
    }
    groups.retain(|(cause, _), paths| paths.len() >= cause.min_count);
    groups
}

fn group_key(found: &Diagnostic) -> Option<GroupKey> {
    Some((found.shared_cause.clone()?, found.severity))
}

fn listed(paths: &[String]) -> String {
    let named = paths[..paths.len().min(MAX_NAMED)].join(", ");
    match paths.len().saturating_sub(MAX_NAMED) {
        0 => named,
        rest => format!("{named} and {rest} more"),
    }
}
