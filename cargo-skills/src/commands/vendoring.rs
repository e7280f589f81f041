//! What `add`, `update` and `remove` share: their flags, and the report that comes before any write.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use serde_json::{Value, json};
use similar::TextDiff;
use skills_core::text::{head, quoted};
use skills_core::{path, suggest};
use skills_read::diagnostic::Diagnostic;
use skills_read::rules::left_out_file;
use skills_write::{Edits, single};

use crate::findings::{diagnostics_json, has_errors, print_diagnostics};
use crate::output::{Printer, TextOrJson, tell};
use crate::project::{Package, Packages, Target, Workspace};
use crate::vendor::candidate::{self, Candidate};
use crate::vendor::destination::Destination;
use crate::vendor::lock::LockFile;
use crate::vendor::plan::{self, Action, Command, Step};
use crate::vendor::upstream::{self, Upstream};

const SHORT_COMMIT: usize = 10;

#[derive(Args)]
pub struct Options {
    /// Replace a skill that you name, if it would be refused for your edits or as a namesake
    #[arg(long)]
    force: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: TextOrJson,
    #[command(flatten)]
    packages: Packages,
}

impl Options {
    /// The package to change, and its skills.
    pub fn package(&self) -> Result<(Package, Target)> {
        let package = Workspace::open(&self.packages)?.single(&self.packages)?;
        Ok((package.clone(), Target::to_change(package)?))
    }

    pub fn edits(&self) -> Edits {
        if self.force { Edits::Overwrite } else { Edits::Keep }
    }
}

/// Fails unless the lock has some skill, and each of `names`.
pub fn check_locked(names: &[String], lock_file: &LockFile) -> Result<()> {
    let known: Vec<_> = lock_file.skills.keys().map(String::as_str).collect();
    if known.is_empty() {
        bail!("no skill is in skills.lock; `cargo skills add` puts one there");
    }
    if let Some(name) = names.iter().find(|name| !lock_file.skills.contains_key(*name)) {
        bail!("skills.lock has no skill {}; {}", quoted(name), suggest::advice(name, &known));
    }
    Ok(())
}

/// What was found and decided. As text it is printed as it comes, and as JSON at the end.
pub struct Report<'a> {
    options: &'a Options,
    command: Command,
    out: &'a mut Printer,
    diagnostics: Vec<Diagnostic>,
    skills: Vec<Value>,
    has_written: bool,
}

impl<'a> Report<'a> {
    pub fn new(options: &'a Options, command: Command, out: &'a mut Printer) -> Self {
        Self {
            options,
            command,
            out,
            diagnostics: Vec::new(),
            skills: Vec::new(),
            has_written: false,
        }
    }

    /// The skills in `named` and those that they require, unless any has an error.
    pub fn candidates(
        &mut self,
        upstream: &Upstream,
        named: &[PathBuf],
    ) -> Result<Option<Vec<Candidate>>> {
        let dirs = upstream::with_required(upstream, named)?;
        let diagnostics = upstream.diagnostics(&dirs);
        let has_errors = has_errors(&diagnostics);
        self.add_diagnostics(diagnostics);
        if has_errors {
            return Ok(None);
        }
        candidate::read(upstream, &dirs, named).map(Some)
    }

    /// Works out and shows what to do with each of the `candidates`.
    pub fn plan<'c>(
        &mut self,
        destination: &mut Destination,
        upstream: &Upstream,
        candidates: &'c [Candidate],
    ) -> Result<Vec<Step<'c>>> {
        let steps =
            plan::plan(destination, upstream, candidates, self.command, self.options.edits())?;
        for step in &steps {
            warn(step, &destination.lock_file);
            match self.options.format {
                TextOrJson::Json => self.skills.push(document(step)),
                TextOrJson::Text => show(step, self.out),
            }
        }
        self.out.flush();
        let planned: Vec<_> = steps.iter().map(|step| &step.entry).collect();
        let new = destination.lock_file.note_offered(&planned, upstream.skill_paths());
        if self.command == Command::Update && !new.is_empty() {
            let source = planned[0].spelled_source();
            let paths = new.join(", ");
            let advice = "`cargo skills add` with `--skill` takes one";
            tell("note", &format!("new in {source}, and not added: {paths}\n{advice}"));
        }
        Ok(steps)
    }

    /// Carries out `steps`, unless this is a dry run.
    pub fn apply(&mut self, destination: &mut Destination, steps: &[Step]) -> Result<()> {
        if self.options.dry_run {
            return Ok(());
        }
        self.has_written = plan::apply(destination, steps)?;
        let errors = left_out_of_builds(&destination.target, steps);
        if !errors.is_empty() {
            let message =
                "the package will not build until you add the lines that these errors give";
            tell("warning", message);
        }
        self.add_diagnostics(errors);
        Ok(())
    }

    fn add_diagnostics(&mut self, diagnostics: Vec<Diagnostic>) {
        if self.options.format == TextOrJson::Text {
            print_diagnostics(&diagnostics, self.out);
        }
        self.diagnostics.extend(diagnostics);
    }

    pub fn finish(self) {
        if self.options.format == TextOrJson::Json {
            let diagnostics = diagnostics_json(&self.diagnostics);
            self.out.json(&json!({
                "version": 1,
                "written": self.has_written,
                "skills": self.skills,
                "diagnostics": diagnostics,
            }));
        } else if self.has_written {
            self.out.lines("Recorded in skills.lock. Commit it with the skills.");
        } else {
            self.out.lines("Nothing was changed.");
        }
    }
}

/// The errors that a build of `target` now has, because it leaves out a file that `steps` wrote.
fn left_out_of_builds(target: &Target, steps: &[Step]) -> Vec<Diagnostic> {
    let written = steps.iter().filter(|step| step.writes_files());
    let written: HashSet<_> = written.map(|step| step.dir.as_path()).collect();
    if written.is_empty() {
        return Vec::new();
    }
    let mut errors = target.load().diagnostics;
    errors.retain(|found| {
        let is_written = found.location.path().ancestors().any(|dir| written.contains(dir));
        *found.rule == left_out_file::RULE && found.is_fatal && is_written
    });
    errors
}

/// Tells of a refusal, of a lost pin, of a doubtful licence, and of links that will break.
fn warn(step: &Step, lock_file: &LockFile) {
    let name = step.name();
    let terms = &step.candidate.terms;
    if let Action::Refuse(reason) = &step.action {
        tell("error", &format!("`{name}` is left alone: {reason}"));
    }
    let pin = lock_file.skills.get(name).and_then(|old| old.reference.as_deref()).map(quoted);
    if let Some(pin) = pin
        && step.is_recorded()
        && step.entry.reference.is_none()
    {
        let message = format!("`{name}` was pinned to {pin}, and now follows the default branch");
        tell("warning", &message);
    }
    if !step.writes_files() {
        return;
    }
    if terms.licence.is_none() {
        tell("warning", &format!("`{name}` has no licence, so you may have no right to ship it"));
    } else if terms.is_proprietary {
        let message =
            format!("the licence of `{name}` looks proprietary; read it before you ship the skill");
        tell("warning", &message);
    }
    for other in &step.misplaced {
        let message = format!(
            "`{other}` is not where the links of `{name}` expect it; see `cargo skills check`"
        );
        tell("warning", &message);
    }
}

fn document(step: &Step) -> Value {
    let terms = &step.candidate.terms;
    let entry = &step.entry;
    let (action, reason) = match &step.action {
        Action::Add => ("add", None),
        Action::Update => ("update", None),
        Action::Keep(_) | Action::KeepFrom(_) => ("keep", None),
        Action::Refuse(reason) => ("refuse", Some(reason)),
    };
    json!({
        "name": step.name(),
        "action": action,
        "reason": reason,
        "dir": entry.dir,
        "source": entry.source,
        "commit": entry.commit,
        "license": terms.licence,
        "proprietary": terms.is_proprietary,
        "scripts": terms.scripts,
        "changed": updated_paths(step),
    })
}

fn show(step: &Step, out: &mut Printer) {
    out.line(&format!("{}: {}", step.name(), describe(step)));
    if !step.writes_files() {
        return;
    }
    let terms = &step.candidate.terms;
    out.line(&format!("  licence: {}", terms.licence.as_deref().unwrap_or("none")));
    for script in &terms.scripts {
        out.line(&format!("  script: {script}"));
    }
    for path in updated_paths(step) {
        show_updated_file(step, path, out);
    }
}

fn describe(Step { action, entry, .. }: &Step) -> String {
    let mut what = format!("{} from {}", entry.dir, entry.source);
    if let Some(commit) = &entry.commit {
        what += &format!(" at {}", head(commit, SHORT_COMMIT));
    }
    match action {
        Action::Add => format!("add {what}"),
        Action::Update => format!("update {what}"),
        Action::Keep(state) => state.to_string(),
        Action::KeepFrom(source) => format!("required, and kept as it is from {source}"),
        Action::Refuse(_) => "left alone".into(),
    }
}

fn show_updated_file(step: &Step, path: &str, out: &mut Printer) {
    let old = single::read(&path::join(&step.dir, path)).ok().flatten();
    let new = step.candidate.all_files().get(path);
    let verb = match (&old, new) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "changed",
    };
    out.line(&format!("  {verb}: {path}"));
    if let Some(new) = new {
        show_diff(&old.unwrap_or_default(), &new.bytes, out);
    }
}

fn updated_paths<'a>(step: &'a Step) -> Vec<&'a str> {
    match (&step.action, &step.change) {
        (Action::Update, Some(change)) => change.paths().into_iter().collect(),
        _ => Vec::new(),
    }
}

fn show_diff(old: &[u8], new: &[u8], out: &mut Printer) {
    let Ok(old) = str::from_utf8(old) else { return };
    let Ok(new) = str::from_utf8(new) else { return };
    let old = old.replace("\r\n", "\n");
    let new = new.replace("\r\n", "\n");
    if old == new {
        out.line("    only its line ends or its mode");
        return;
    }
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new);
    for line in diff.unified_diff().to_string().lines() {
        out.line(&format!("    {line}"));
    }
}
