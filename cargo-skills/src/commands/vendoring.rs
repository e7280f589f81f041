//! What `add` and `update` share: their flags, and the report that comes before any write.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};
use similar::TextDiff;
use skills_check::diagnostic::{Diagnostic, Severity};
use skills_core::path;
use skills_core::text::head;

use crate::output::{Output, TextOrJson, diagnostics_json, print_diagnostics, tell};
use crate::project::{Packages, Target, Workspace};
use crate::vendor::lock::file_hash;
use crate::vendor::plan::Destination;
use crate::vendor::step::{Action, Step};
use crate::vendor::upstream::Upstream;

const SHORT_COMMIT: usize = 10;

#[derive(Args)]
pub struct Options {
    /// Overwrite local edits, and a skill of the same name from elsewhere
    #[arg(long)]
    pub force: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    packages: Packages,
}

impl Options {
    pub fn destination(&self) -> Result<Destination> {
        Destination::open(Target::of_package(
            Workspace::open(&self.packages)?.single(&self.packages)?,
        )?)
    }
}

/// What was found and decided. As text it is printed as it comes, and as JSON at the end.
pub struct Report<'a> {
    options: &'a Options,
    out: &'a mut Output,
    diagnostics: Vec<Diagnostic>,
    skills: Vec<Value>,
    pub has_written: bool,
}

impl<'a> Report<'a> {
    pub fn new(options: &'a Options, out: &'a mut Output) -> Self {
        Self { options, out, diagnostics: Vec::new(), skills: Vec::new(), has_written: false }
    }

    /// The steps for the skills in `dirs` and those that they require, unless any has an error.
    pub fn plan(
        &mut self,
        upstream: &Upstream,
        dirs: &[PathBuf],
        destination: &Destination,
    ) -> Result<Option<Vec<Step>>> {
        let dirs = upstream.with_required(dirs);
        let diagnostics = upstream.diagnostics(&dirs);
        let has_errors = diagnostics.iter().any(|found| found.severity == Severity::Error);
        if self.options.format == TextOrJson::Text {
            print_diagnostics(&diagnostics, self.out);
        }
        self.diagnostics.extend(diagnostics);
        if has_errors {
            return Ok(None);
        }
        let candidates = dirs.iter().map(|dir| upstream.candidate(dir)).collect::<Result<_>>()?;
        let steps = destination.plan(upstream, candidates, self.options.force)?;
        steps.iter().for_each(|step| self.show(step));
        self.out.flush();
        Ok(Some(steps))
    }

    pub fn finish(self) {
        if self.options.format == TextOrJson::Json {
            let diagnostics = diagnostics_json(&self.diagnostics);
            self.out.json(&json!({"version": 1, "written": self.has_written, "skills": self.skills, "diagnostics": diagnostics}));
        } else if self.has_written {
            self.out.lines("Recorded in skills.lock. Commit it with the skills.");
        } else {
            self.out.lines("Nothing was changed.");
        }
    }

    fn show(&mut self, step: &Step) {
        let (name, terms, entry) =
            (step.candidate.skill.name(), &step.candidate.terms, &step.entry);
        let (action, reason) = match &step.action {
            Action::Add => ("add", None),
            Action::Update => ("update", None),
            Action::Keep { .. } => ("keep", None),
            Action::Refuse(reason) => ("refuse", Some(reason)),
        };
        let is_written = step.writes_files();
        let changes = if step.action == Action::Update { changes(step) } else { Vec::new() };
        if let Some(reason) = reason {
            tell("error", &format!("`{name}` is left alone: {reason}"));
        } else if is_written && terms.licence.is_none() {
            tell(
                "warning",
                &format!("`{name}` has no licence, so you may have no right to ship it"),
            );
        } else if is_written && terms.is_proprietary {
            tell(
                "warning",
                &format!(
                    "the licence of `{name}` looks proprietary; read it before you ship the skill"
                ),
            );
        }
        for other in step.misplaced.iter().filter(|_| is_written) {
            tell(
                "warning",
                &format!(
                    "`{other}` is not where the links of `{name}` expect it; see `cargo skills check`"
                ),
            );
        }
        if self.options.format == TextOrJson::Json {
            let changed = Value::from_iter(changes.iter().map(|(path, ..)| path.as_str()));
            return self.skills.push(json!({
                "name": name, "action": action, "reason": reason, "dir": entry.dir, "source": entry.source, "commit": entry.commit,
                "license": terms.licence, "proprietary": terms.is_proprietary, "scripts": terms.scripts, "changed": changed,
            }));
        }
        if !is_written {
            let state = match step.action {
                Action::Keep { is_edited: false } => "up to date",
                Action::Keep { is_edited: true } => "up to date, with your edits",
                _ => "left alone",
            };
            return self.out.line(&format!("{name}: {state}"));
        }
        let commit =
            entry.commit.as_ref().map(|commit| format!(" at {}", head(commit, SHORT_COMMIT)));
        self.out.line(&format!(
            "{name}: {action} {} from {}{}",
            entry.dir,
            entry.source,
            commit.unwrap_or_default()
        ));
        self.out.line(&format!("  licence: {}", terms.licence.as_deref().unwrap_or("none")));
        terms.scripts.iter().for_each(|script| self.out.line(&format!("  script: {script}")));
        for (path, old, new) in changes {
            let verb = match (&old, &new) {
                (None, _) => "added",
                (_, None) => "removed",
                _ => "changed",
            };
            self.out.line(&format!("  {verb}: {path}"));
            if let (Ok(old), Some(Ok(new))) =
                (String::from_utf8(old.unwrap_or_default()), new.map(str::from_utf8))
            {
                let (old, new) = (old.replace("\r\n", "\n"), new.replace("\r\n", "\n"));
                let diff = TextDiff::configure()
                    .timeout(std::time::Duration::from_secs(1))
                    .diff_lines(&old, &new)
                    .unified_diff()
                    .to_string();
                diff.lines().for_each(|line| self.out.line(&format!("    {line}")));
            }
        }
    }
}

/// A path, with the bytes that are there and those that will be.
type Change<'a> = (String, Option<Vec<u8>>, Option<&'a [u8]>);

fn changes(step: &Step) -> Vec<Change<'_>> {
    let paths: std::collections::BTreeSet<_> =
        step.recorded.keys().chain(step.entry.files.keys()).collect();
    let all = paths.into_iter().map(|path| {
        let old = Some(path::join(&step.dir, path))
            .filter(|file| file.is_file())
            .and_then(|file| std::fs::read(file).ok());
        (path.clone(), old, step.candidate.contents.0.get(path).map(|file| &*file.bytes))
    });
    all.filter(|(_, old, new)| old.as_deref().map(file_hash) != new.map(file_hash)).collect()
}
