//! What `add`, `update` and `remove` share: their flags, and the report that comes before any write.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use serde_json::{Value, json};
use skills_core::suggest;
use skills_core::text::quoted;
use skills_read::diagnostic::Diagnostic;
use skills_write::Edits;

use super::step_report;
use crate::output::{Printer, TextOrJson, diagnostics_json, has_errors, print_diagnostics, tell};
use crate::project::{Package, Packages, Target, Workspace};
use crate::vendor::candidate::{self, Candidate};
use crate::vendor::choice;
use crate::vendor::destination::Destination;
use crate::vendor::lock::LockFile;
use crate::vendor::plan::{VendorCommand, VendorRequest, plan};
use crate::vendor::step::Step;
use crate::vendor::upstream::Upstream;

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
pub struct VendorReport<'a> {
    options: &'a Options,
    command: VendorCommand,
    out: &'a mut Printer,
    diagnostics: Vec<Diagnostic>,
    skills: Vec<Value>,
    has_written: bool,
}

impl<'a> VendorReport<'a> {
    pub fn new(options: &'a Options, command: VendorCommand, out: &'a mut Printer) -> Self {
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
        let dirs = choice::with_required(upstream, named)?;
        let diagnostics = upstream.diagnostics(&dirs);
        let has_errors = has_errors(&diagnostics);
        if self.options.format == TextOrJson::Text {
            print_diagnostics(&diagnostics, self.out);
        }
        self.diagnostics.extend(diagnostics);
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
        let request = VendorRequest { command: self.command, edits: self.options.edits() };
        let steps = plan(destination, upstream, candidates, request)?;
        for step in &steps {
            step_report::warn(step);
            step_report::mention_lost_pin(step, &destination.lock_file);
            match self.options.format {
                TextOrJson::Json => self.skills.push(step_report::document(step)),
                TextOrJson::Text => step_report::show(step, self.out),
            }
        }
        self.out.flush();
        let planned: Vec<_> = steps.iter().map(|step| &step.entry).collect();
        let new = destination.lock_file.note_offered(&planned, upstream.skill_paths());
        if self.command == VendorCommand::Update && !new.is_empty() {
            let source = planned[0].spelled_source();
            tell(
                "note",
                &format!(
                    "new in {source}, and not added: {}\n`cargo skills add` with `--skill` takes one",
                    new.join(", ")
                ),
            );
        }
        Ok(steps)
    }

    /// Carries out `steps`, unless this is a dry run.
    pub fn apply(&mut self, destination: &mut Destination, steps: &[Step]) -> Result<()> {
        if !self.options.dry_run {
            self.has_written = destination.apply(steps)?;
            let errors = destination.left_out_of_builds(steps);
            if !errors.is_empty() {
                tell(
                    "warning",
                    "the package will not build until you add the lines that these errors give",
                );
            }
            if self.options.format == TextOrJson::Text {
                print_diagnostics(&errors, self.out);
            }
            self.diagnostics.extend(errors);
        }
        Ok(())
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
