//! Fills in the templates.

use std::path::Path;

use anyhow::{Result, bail};
use clap::Args;
use skills_check::rules::skill::placeholder_text::FILLER_MARK;
use skills_check::syntax::yaml::scalar;
use skills_core::path;
use skills_core::spec::{SKILL_MD, has_shebang};
use skills_write::{Edits, Job, Lock, Record, SourcePaths, Survey, WantedFile, WantedFiles};

use super::templates::fill;

const TRIGGERS: &str = "evals/triggers.json";

#[derive(Args)]
pub struct Extras {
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
}

/// Each path with its text, the `SKILL.md` first.
pub fn files(
    name: &str,
    description: Option<&str>,
    wanted: &Extras,
) -> Vec<(&'static str, String)> {
    let extras = [
        (wanted.scripts, "scripts/run.sh", "Run `scripts/run.sh`, and read what it prints."),
        (
            wanted.references,
            "references/details.md",
            "Read [the details](references/details.md) when these steps are not enough.",
        ),
        (wanted.assets, "assets/template.md", "Start the output from `assets/template.md`."),
    ];
    let extras = extras.into_iter().filter(|&(wanted, ..)| wanted);
    let (description, opening) = match description {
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
    let mut letters = name.chars().map(|c| if c == '-' { ' ' } else { c });
    let title: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    let values = [
        ("name", &*scalar(name)),
        ("description", &scalar(&description)),
        ("title", &title),
        ("instructions", &instructions.join("\n\n")),
    ];
    let query = serde_json::Value::from(description.as_str()).to_string();
    let evals = wanted.evals.then(|| (TRIGGERS, fill(TRIGGERS, &[("query", &query)])));
    [(SKILL_MD, fill("SKILL.md.in", &values))]
        .into_iter()
        .chain(extras.map(|(_, path, _)| (path, fill(path, &[]))))
        .chain(evals)
        .collect()
}

/// Writes those files to `dir`, which may have only what a killed run left. The `SKILL.md` comes
/// last, so such a run has made no skill.
pub fn write(dir: &Path, texts: &[(&str, String)]) -> Result<()> {
    let mut files = WantedFiles::new();
    for (path, text) in texts {
        let is_executable = has_shebang(text.as_bytes());
        files.insert((*path).into(), WantedFile { bytes: text.as_bytes().into(), is_executable });
    }
    let lock = Lock::wait(&std::env::current_dir()?)?;
    let folder = std::path::absolute(dir)?;
    let is_taken =
        folder.is_symlink() || folder.is_file() || folder.join(SKILL_MD).symlink_metadata().is_ok();
    if !is_taken
        && let Ok(change) = Survey::of(&folder, &Record::default(), &files)?
            .into_change(Edits::Keep, &SourcePaths::default())
        && !Record::of(&files).has_additions(&folder)?
    {
        return Ok(Job::new(&lock, [&change]).run(|_| Ok(()))?);
    }
    bail!("{} already exists", path::display(dir))
}
