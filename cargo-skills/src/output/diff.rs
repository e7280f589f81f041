//! Shows a plan of fixes.

use std::path::Path;

use similar::TextDiff;
use skills_core::escape::terminal_line;
use skills_lint::fix::{FileChange, FixPlan};
use skills_read::text_file::TextFile;

use super::terminal::Printer;

pub fn print(plan: &FixPlan, shown: impl Fn(&Path) -> String, out: &mut Printer) {
    let shown = |path: &Path| terminal_line(&shown(path)).into_owned();
    for (path, FileChange { before, after, rename, .. }) in &plan.files {
        let old_name = if before.is_some() { shown(path) } else { "/dev/null".into() };
        let new_name = match rename {
            Some(name) => shown(&path.with_file_name(name)),
            None => shown(path),
        };
        if rename.is_some() {
            out.lines(&format!("rename {old_name} to {new_name}"));
        }
        let old = TextFile::decode(path, before.as_deref().unwrap_or_default());
        let new = TextFile::decode(path, after);
        if old.encoding != new.encoding {
            out.lines(&format!("save {new_name} as plain UTF-8"));
        }
        // With its own line ends, so that `patch` takes the diff.
        let old = old.as_typed();
        let new = new.as_typed();
        let diff = TextDiff::from_lines(&old, &new)
            .unified_diff()
            .header(&old_name, &new_name)
            .to_string();
        if let Some(diff) = diff.strip_suffix('\n') {
            out.document(diff);
        }
    }
}
