//! `cargo skills new`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use skills_core::diagnostic::{Severity, display_path, quoted};
use skills_core::frontmatter::scalar;
use skills_core::rules::FILLER_MARK;
use skills_core::spec::{SKILL_MD, has_shebang};
use skills_core::{Options, memory, name};

use super::Verdict;
use crate::atomic;
use crate::output::{Output, tell};
use crate::package::{Packages, Workspace};
use crate::target::Target;
use crate::templates::fill;

#[derive(Args)]
pub struct Arguments {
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
    #[command(flatten)]
    packages: Packages,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Verdict> {
    if let Some(fault) = name::fault(&arguments.name) {
        let advice = name::slug(&arguments.name)
            .map_or("use lowercase letters, digits and hyphens".into(), |slug| {
                format!("try `{slug}`")
            });
        bail!("the name {} {fault}; {advice}", quoted(&arguments.name));
    }
    let files = arguments.files();
    let (_, findings) = memory::read_text(files[0].1.clone().into(), &Options::default());
    if let Some(error) = findings.iter().find(|finding| finding.severity == Severity::Error) {
        bail!("{}", error.message);
    }

    let dir = arguments.parent()?.join(&arguments.name);
    if dir.symlink_metadata().is_ok() {
        bail!("{} already exists", display_path(&dir));
    }
    for (path, text) in &files {
        let path = dir.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&dir))
            .with_context(|| format!("cannot create {}", display_path(&dir)))?;
        atomic::create(&path, text.as_bytes())?;
        if has_shebang(text.as_bytes()) {
            make_executable(&path)?;
        }
        out.line(&format!("Created {}", display_path(&path)));
    }
    // Its links were checked without its files, and the filler is plain to see.
    let about_input = |id: &str| matches!(id, "vague-description" | "non-ascii-name");
    findings
        .iter()
        .filter(|finding| about_input(finding.rule.id))
        .for_each(|finding| tell("warning", &finding.message));
    out.lines("\nNext, write its instructions, and run `cargo skills check`.");
    Ok(Verdict::Clean)
}

impl Arguments {
    fn parent(&self) -> Result<PathBuf> {
        if let Some(parent) = &self.parent {
            return Ok(parent.clone());
        }
        let target = Target::of_package(Workspace::open(&self.packages)?.single(&self.packages)?)?;
        let existing = target.load(&target.options, |skill| (skill.name, skill.place.dir)).skills;
        if let Some((name, dir)) =
            existing.iter().find(|(name, _)| name::normalize(name) == name::normalize(&self.name))
        {
            bail!("a skill called `{name}` already exists, in {}", target.shown(dir));
        }
        let root = target.roots.first().context("`dirs` in Cargo.toml is empty")?;
        if root.join(SKILL_MD).exists() {
            bail!("{} is itself a skill, so another cannot go in it", target.shown(root));
        }
        Ok(target.options.shown(root).into())
    }

    /// Each path with its text, the `SKILL.md` first.
    fn files(&self) -> Vec<(&'static str, String)> {
        let extras = [
            (self.scripts, "scripts/run.sh", "Run `scripts/run.sh`, and read what it prints."),
            (
                self.references,
                "references/details.md",
                "Read [the details](references/details.md) when these steps are not enough.",
            ),
            (self.assets, "assets/template.md", "Start the output from `assets/template.md`."),
        ];
        let extras = extras.into_iter().filter(|&(wanted, ..)| wanted);
        let (description, opening) = match &self.description {
            Some(description) => (description.trim().to_owned(), description.trim().to_owned()),
            None => (
                format!("{FILLER_MARK} say what this skill does. Use when the user asks for that."),
                format!(
                    "{FILLER_MARK} write the steps to follow, as you would for a capable newcomer."
                ),
            ),
        };
        let instructions: Vec<_> =
            [opening.as_str()].into_iter().chain(extras.clone().map(|(.., step)| step)).collect();
        let mut letters = self.name.chars().map(|c| if c == '-' { ' ' } else { c });
        let title: String =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let values = [
            ("name", &*scalar(&self.name)),
            ("description", &scalar(&description)),
            ("title", &title),
            ("instructions", &instructions.join("\n\n")),
        ];
        [(SKILL_MD, fill("SKILL.md.in", &values))]
            .into_iter()
            .chain(extras.map(|(_, path, _)| (path, fill(path, &[]))))
            .collect()
    }
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path)?.permissions().mode();
    // For whoever may read it.
    fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}
