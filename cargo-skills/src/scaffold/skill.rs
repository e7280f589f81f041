//! Fills in the templates.

use std::path::Path;

use anyhow::{Result, bail};
use clap::Args;
use skills_core::path;
use skills_core::spec::{SKILL_MD, has_shebang};
use skills_lint::rules::placeholder_text::FILLER_MARK;
use skills_read::syntax::yaml::scalar;
use skills_write::{
    Change, Deleted, Edits, Job, Lock, Plan, Record, SkillFolder, SourcePaths, WantedFile,
    WantedFiles,
};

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

/// A file to start from, and the step of the instructions that uses it.
struct StarterFile {
    path: &'static str,
    step: &'static str,
}

impl Extras {
    fn starter_files(&self) -> Vec<StarterFile> {
        let mut files = Vec::new();
        if self.scripts {
            let step = "Run `scripts/run.sh`, and read what it prints.";
            files.push(StarterFile { path: "scripts/run.sh", step });
        }
        if self.references {
            let step = "Read [the details](references/details.md) when these steps are not enough.";
            files.push(StarterFile { path: "references/details.md", step });
        }
        if self.assets {
            let step = "Start the output from `assets/template.md`.";
            files.push(StarterFile { path: "assets/template.md", step });
        }
        files
    }
}

/// Each path with its text, the `SKILL.md` first.
pub fn files(
    name: &str,
    description: Option<&str>,
    extras: &Extras,
) -> Vec<(&'static str, String)> {
    let starters = extras.starter_files();
    let instructions = instructions(description, &starters);
    let description = match description {
        Some(description) => description.trim().to_owned(),
        None => format!("{FILLER_MARK} say what this skill does. Use when the user asks for that."),
    };
    let values = [
        ("name", &*scalar(name)),
        ("description", &scalar(&description)),
        ("title", &title(name)),
        ("instructions", &instructions),
    ];
    let mut files = vec![(SKILL_MD, fill("SKILL.md.in", &values))];
    for starter in starters {
        files.push((starter.path, fill(starter.path, &[])));
    }
    if extras.evals {
        let query = serde_json::Value::from(description.as_str()).to_string();
        files.push((TRIGGERS, fill(TRIGGERS, &[("query", &query)])));
    }
    files
}

fn instructions(description: Option<&str>, starters: &[StarterFile]) -> String {
    let mut text = match description {
        Some(description) => description.trim().to_owned(),
        None => {
            format!("{FILLER_MARK} write the steps to follow, as you would for a capable newcomer.")
        }
    };
    for starter in starters {
        text += "\n\n";
        text += starter.step;
    }
    text
}

/// `meeting-notes` becomes `Meeting notes`.
fn title(name: &str) -> String {
    let words = name.replace('-', " ");
    let mut letters = words.chars();
    let Some(first) = letters.next() else { return words };
    format!("{}{}", first.to_uppercase(), letters.as_str())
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
    let Some(change) = change_if_free(&std::path::absolute(dir)?, &files)? else {
        bail!("{} already exists", path::display(dir));
    };
    Ok(Job::new(&lock, [&change]).run(|_| Ok(()))?)
}

/// The change that writes `files`, unless something else is at `folder` or in it.
fn change_if_free<'a>(folder: &Path, files: &'a WantedFiles) -> Result<Option<Change<'a>>> {
    let has_skill = folder.join(SKILL_MD).symlink_metadata().is_ok();
    if folder.is_symlink() || folder.is_file() || has_skill {
        return Ok(None);
    }
    let target = SkillFolder {
        path: folder,
        record: Some(&Record::default()),
        edits: Edits::Keep,
        deleted: Deleted::Restore,
        sources: &SourcePaths::default(),
    };
    let Plan::Write(change) = target.plan(files, files)? else { return Ok(None) };
    if Record::of(files).has_additions(folder)? {
        return Ok(None);
    }
    Ok(Some(change))
}
