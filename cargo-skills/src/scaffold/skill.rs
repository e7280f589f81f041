//! Fills in the templates.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use fs_err as fs;
use skills_check::rules::skill::placeholder_text::FILLER_MARK;
use skills_check::syntax::yaml::scalar;
use skills_core::spec::{SKILL_MD, has_shebang};

use super::templates::fill;
use crate::atomic;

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

/// Writes those files to `dir`, which must not exist yet. A failure leaves nothing behind.
pub fn write(dir: &Path, files: &[(&str, String)]) -> Result<()> {
    let is_absent = |dir: &&Path| !dir.as_os_str().is_empty() && dir.symlink_metadata().is_err();
    let first_new = dir.ancestors().take_while(is_absent).last().filter(|new| {
        dir.strip_prefix(new).is_ok_and(|rest| !rest.iter().any(|part| part == ".."))
    });
    let written = files.iter().try_for_each(|(path, text)| write_file(&dir.join(path), text));
    if written.is_err() {
        let _ = fs::remove_dir_all(first_new.unwrap_or(dir));
    }
    written
}

fn write_file(path: &Path, text: &str) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    atomic::create(path, text.as_bytes())?;
    if has_shebang(text.as_bytes()) {
        make_executable(path)?;
    }
    Ok(())
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path)?.permissions().mode();
    // For whoever may read it.
    fs::set_permissions(path, std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}
