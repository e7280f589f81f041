//! `cargo skills new`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use skills_core::text::quoted;
use skills_core::{name, path};
use skills_lint::Lints;
use skills_lint::rules::placeholder_text;
use skills_read::check::{Checker, InOrder};
use skills_read::config::{DEFAULT_DIR, Root, Settings};
use skills_read::diagnostic::Severity;
use skills_read::fs::Memory;

use super::verdict::Verdict;
use crate::output::{Printer, tell};
use crate::project::{Package, Packages, Target, Workspace};
use crate::scaffold::{self, Extras};

#[derive(Args)]
pub struct NewArguments {
    /// Lowercase letters, digits and hyphens
    name: String,
    /// The folder to create it in [default: the package's skills directory]
    #[arg(value_name = "PATH", conflicts_with_all = ["package", "manifest_path"])]
    parent: Option<PathBuf>,
    /// What the skill does, and when to use it
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
    #[command(flatten)]
    extras: Extras,
    #[command(flatten)]
    packages: Packages,
}

pub fn run(arguments: &NewArguments, out: &mut Printer) -> Result<Verdict> {
    check_name(&arguments.name)?;
    let files =
        scaffold::files(&arguments.name, arguments.description.as_deref(), &arguments.extras);
    let unwritten =
        Memory::from_iter(files.iter().map(|(path, text)| (path, text.clone().into_bytes())));
    let findings = Checker::new(&unwritten, &Settings::default())
        .run_with(&[Root::at("")], &InOrder, &Lints)
        .diagnostics;
    if let Some(error) = findings.iter().find(|finding| finding.severity == Severity::Error) {
        bail!("{}", error.message);
    }

    let dir = arguments.parent()?.join(&arguments.name);
    scaffold::write(&dir, &files)?;
    for (path, _) in &files {
        out.line(&format!("Created {}", path::display(&dir.join(path))));
    }
    // The filler is plain to see.
    for finding in findings.iter().filter(|finding| *finding.rule != placeholder_text::RULE) {
        tell("warning", &finding.message);
    }
    out.lines("\nNext, write its instructions, and run `cargo skills check`.");
    Ok(Verdict::Clean)
}

fn check_name(name: &str) -> Result<()> {
    if cfg!(windows) && name::fault(name).is_none() && path::is_special_on_windows(name) {
        bail!("Windows cannot have a folder called {}; choose another name", quoted(name));
    }
    let Some(problem) = name::fault(name) else { return Ok(()) };
    let advice = match name::slug(name) {
        Some(slug) => format!("try `{slug}`"),
        None => "use lowercase letters, digits and hyphens".into(),
    };
    bail!("the name {} {problem}; {advice}", quoted(name))
}

impl NewArguments {
    /// The folder to create the skill in. In a package, it fails if the name is taken.
    fn parent(&self) -> Result<PathBuf> {
        if let Some(parent) = &self.parent {
            return Ok(parent.clone());
        }
        let workspace = Workspace::open(&self.packages)?;
        let package = match workspace.single(&self.packages) {
            Err(error) if self.packages.package.is_empty() => {
                only_member_with_skills(&workspace).ok_or(error)?
            }
            chosen => chosen?,
        };
        let target = Target::to_change(package)?;
        let existing = target.load().skills;
        let wanted = name::normalize(&self.name);
        if let Some(skill) = existing.iter().find(|skill| name::normalize(&skill.name) == wanted) {
            bail!(
                "a skill called `{}` already exists, in {}",
                skill.name,
                target.shown(&skill.place.dir)
            );
        }
        Ok(target.relative(&target.writable_root()?).into())
    }
}

fn only_member_with_skills(workspace: &Workspace) -> Option<Package> {
    let has_skills =
        |member: &Package| member.runtime().is_some() || member.dir().join(DEFAULT_DIR).is_dir();
    let mut members = workspace.members().filter(has_skills);
    let only = members.next()?;
    if members.next().is_none() { Some(only) } else { None }
}
