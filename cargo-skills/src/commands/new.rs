//! `cargo skills new`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use skills_core::spec::{SKILL_MD, has_shebang};
use skills_core::text::quoted;
use skills_core::{name, path};
use skills_lint::Lints;
use skills_lint::rules::placeholder_text::{self, FILLER_MARK};
use skills_read::check::{Checker, InOrder};
use skills_read::config::{DEFAULT_DIR, Root, Settings};
use skills_read::diagnostic::Severity;
use skills_read::fs::Memory;
use skills_read::syntax::yaml::scalar;
use skills_write::{
    Deleted, Edits, Job, Lock, Plan, Record, SkillFolder, SourcePaths, WantedFile, WantedFiles,
};

use super::Verdict;
use crate::output::{Printer, tell};
use crate::project::{Package, Packages, Target, Workspace};

const SCRIPT: &str = include_str!("../../templates/scripts/run.sh");
const REFERENCE: &str = include_str!("../../templates/references/details.md");
const ASSET: &str = include_str!("../../templates/assets/template.md");
const TRIGGERS: &str = include_str!("../../templates/evals/triggers.json");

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
    /// Add scripts/, with a script to start from
    #[arg(long)]
    scripts: bool,
    /// Add references/, for what the model reads only when it needs to
    #[arg(long)]
    references: bool,
    /// Add assets/, for files that go into the output
    #[arg(long)]
    assets: bool,
    /// Add evals/, with requests for `cargo skills test`
    #[arg(long)]
    evals: bool,
    #[command(flatten)]
    packages: Packages,
}

pub fn run(arguments: &NewArguments, out: &mut Printer) -> Result<Verdict> {
    check_name(&arguments.name)?;
    let files = arguments.files();
    let unwritten =
        Memory::from_iter(files.iter().map(|(path, text)| (path, text.clone().into_bytes())));
    let findings = Checker::new(&unwritten, &Settings::default())
        .run_with(&[Root::at("")], &InOrder, &Lints)
        .diagnostics;
    if let Some(error) = findings.iter().find(|finding| finding.severity == Severity::Error) {
        bail!("{}", error.message);
    }

    let dir = arguments.parent()?.join(&arguments.name);
    write(&dir, &files)?;
    for (path, _) in &files {
        out.line(&format!("Created {}", path::display(&dir.join(path))));
    }
    // The user needs no warning that a new skill still has its placeholder text.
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
    /// Each path in the new skill with its text, the `SKILL.md` first.
    fn files(&self) -> Vec<(&'static str, String)> {
        let (description, mut instructions) = match &self.description {
            Some(description) => (description.trim().to_owned(), description.trim().to_owned()),
            None => (
                format!("{FILLER_MARK} say what this skill does. Use when the user asks for that."),
                format!(
                    "{FILLER_MARK} write the steps to follow, as you would for a capable newcomer."
                ),
            ),
        };
        let mut files = Vec::new();
        if self.scripts {
            instructions += "\n\nRun `scripts/run.sh`, and read what it prints.";
            files.push(("scripts/run.sh", SCRIPT.into()));
        }
        if self.references {
            instructions +=
                "\n\nRead [the details](references/details.md) when these steps are not enough.";
            files.push(("references/details.md", REFERENCE.into()));
        }
        if self.assets {
            instructions += "\n\nStart the output from `assets/template.md`.";
            files.push(("assets/template.md", ASSET.into()));
        }
        if self.evals {
            let query = serde_json::Value::from(description.as_str()).to_string();
            files.push(("evals/triggers.json", TRIGGERS.replace("{query}", &query)));
        }
        let skill_md = format!(
            include_str!("../../templates/SKILL.md.in"),
            name = scalar(&self.name),
            description = scalar(&description),
            title = title(&self.name),
            instructions = instructions,
        );
        files.insert(0, (SKILL_MD, skill_md));
        files
    }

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

/// `meeting-notes` becomes `Meeting notes`.
fn title(name: &str) -> String {
    let words = name.replace('-', " ");
    let mut letters = words.chars();
    let Some(first) = letters.next() else { return words };
    format!("{}{}", first.to_uppercase(), letters.as_str())
}

/// Writes `texts` to `dir`, which may have only what a killed run left. The `SKILL.md` comes
/// last, so such a run has made no skill.
fn write(dir: &Path, texts: &[(&str, String)]) -> Result<()> {
    let mut files = WantedFiles::new();
    for (path, text) in texts {
        let is_executable = has_shebang(text.as_bytes());
        files.insert((*path).into(), WantedFile { bytes: text.as_bytes().into(), is_executable });
    }
    let lock = Lock::wait(&std::env::current_dir()?)?;
    let folder = &std::path::absolute(dir)?;
    let has_skill = folder.join(SKILL_MD).symlink_metadata().is_ok();
    let target = SkillFolder {
        path: folder,
        record: Some(&Record::default()),
        edits: Edits::Keep,
        deleted: Deleted::Restore,
        sources: &SourcePaths::default(),
    };
    if !(folder.is_symlink() || folder.is_file() || has_skill)
        && let Plan::Write(change) = target.plan(&files, &files)?
        && !Record::of(&files).has_additions(folder)?
    {
        return Ok(Job::new(&lock, [&change]).run(|_| Ok(()))?);
    }
    bail!("{} already exists", path::display(dir))
}
