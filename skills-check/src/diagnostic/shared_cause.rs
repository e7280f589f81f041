//! Turns the findings of many skills that have one cause into one finding.

use std::collections::HashMap;

use skills_core::path;

use super::finding::Diagnostic;

/// How many of the other places a merged finding names.
const MAX_NAMED: usize = 5;

/// Of the `diagnostics` that share a cause, keeps the first, and gives it their number. It is for
/// showing findings: a caller that asks which skills have one must do so before.
pub fn merge_shared_causes(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let key_of = |found: &Diagnostic| Some((found.shared_cause.clone()?, found.severity));
    let mut groups = HashMap::<_, Vec<String>>::new();
    for found in &diagnostics {
        if let Some(key) = key_of(found) {
            groups.entry(key).or_default().push(path::display(&found.path));
        }
    }
    groups.retain(|(cause, _), paths| paths.len() >= cause.min_count);

    let mut merged = Vec::new();
    for mut found in diagnostics {
        if let Some(key) = key_of(&found)
            && let Some(paths) = groups.get_mut(&key)
        {
            let paths = std::mem::take(paths);
            let Some((_, others)) = paths.split_first() else { continue };
            let (cause, _) = key;
            found.message = format!("{} skills {}", paths.len(), cause.statement);
            found.help = Some(format!("{}; this is also in {}", cause.help, listed(others)));
        }
        merged.push(found);
    }
    merged
}

fn listed(paths: &[String]) -> String {
    let named = paths[..paths.len().min(MAX_NAMED)].join(", ");
    match paths.len().saturating_sub(MAX_NAMED) {
        0 => named,
        rest => format!("{named} and {rest} more"),
    }
}
