//! Chooses the findings that a build shows, and words them for rustc.

use std::collections::HashSet;
use std::path::Path;

use skills_core::escape::terminal_line;
use skills_core::path::lexical;
use skills_read::diagnostic::{Diagnostic, Severity, merge_shared_causes};
use skills_read::fs::FileSystem;
use skills_read::load::vendored_dirs;
use skills_read::render::{self, Style};
use skills_read::rules::untracked_dir;

use crate::input::EmbedRequest;

const NO_FEATURE: &str =
    "`compress = true` in Cargo.toml needs the `compress` feature of skills-runtime";

/// What rustc is to print.
#[derive(Default)]
pub(crate) struct BuildMessages {
    pub errors: Vec<String>,
    /// One line each.
    pub warnings: Vec<String>,
}

impl BuildMessages {
    /// Every error in `diagnostics`, and the warnings about the package's own skills.
    pub fn of(diagnostics: Vec<Diagnostic>, fs: &dyn FileSystem, package_dir: &Path) -> Self {
        let (errors, mut warnings): (Vec<_>, Vec<_>) =
            diagnostics.into_iter().partition(|found| found.severity == Severity::Error);
        drop_vendored(&mut warnings, fs, package_dir);
        // `untracked-dir` explains a stale build, so it goes first.
        warnings.sort_by_key(|found| *found.rule != untracked_dir::RULE);
        Self {
            errors: merge_shared_causes(errors).iter().map(message).collect(),
            warnings: merge_shared_causes(warnings).iter().map(line).collect(),
        }
    }

    /// Adds a message if this macro cannot compress, or the runtime cannot unpack.
    pub fn require_compress_feature(&mut self, request: &EmbedRequest) {
        if !cfg!(feature = "compress") {
            self.errors.push(NO_FEATURE.into());
        } else if !request.can_inflate {
            let warning = format!("{NO_FEATURE} under [dependencies], so nothing is compressed");
            self.warnings.push(warning);
        }
    }
}

/// `add` and `update` have shown the warnings of other people's skills, so a build need not.
fn drop_vendored(warnings: &mut Vec<Diagnostic>, fs: &dyn FileSystem, package_dir: &Path) {
    if warnings.is_empty() {
        return;
    }
    let vendored: HashSet<_> = vendored_dirs(fs, package_dir).into_iter().collect();
    warnings.retain(|found| {
        let path = lexical(found.location.path());
        let is_vendored = path.ancestors().any(|dir| vendored.contains(dir));
        !is_vendored || *found.rule == untracked_dir::RULE
    });
}

fn line(found: &Diagnostic) -> String {
    let help = found.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
    let line = format!("{}: [{}] {}{help}", render::place(found), found.rule.id, found.message);
    terminal_line(&line).into_owned()
}

/// The finding without its severity, which rustc puts in front: `error[id]: …` becomes `[id] …`.
fn message(diagnostic: &Diagnostic) -> String {
    let drawn = render::snippet(diagnostic, Style::Plain);
    let severity = diagnostic.severity.to_string();
    drawn.strip_prefix(&severity).unwrap_or(&drawn).replacen("]: ", "] ", 1)
}
