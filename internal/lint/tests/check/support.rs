use std::fs;
use std::path::{Path, PathBuf};

use skills_lint::Lints;
use skills_read::check::{Checked, Checker, InOrder, read_settings};
use skills_read::config::{Root, Settings, SettingsError};
use skills_read::diagnostic::Diagnostic;
use skills_read::fs::{Disk, Memory};
use skills_read::load::UsableSkill;
use skills_read::render;
use tempfile::TempDir;

pub const DESCRIPTION: &str = "Summarises meeting notes. Use when the user shares notes.";

/// A valid `SKILL.md`, with `extra` lines of frontmatter.
pub fn skill_md(name: &str, extra: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: {DESCRIPTION}\n{extra}---\n{body}")
}

/// Each finding as `rule@line`, or as `rule` if it has no position.
pub fn found(checked: &Checked) -> String {
    let name = |finding: &Diagnostic| match finding.location.line_and_column() {
        Some((line, _)) => format!("{}@{line}", finding.rule.id),
        None => finding.rule.id.into(),
    };
    checked.diagnostics.iter().map(name).collect::<Vec<_>>().join(" ")
}

pub fn messages(checked: &Checked) -> String {
    checked.diagnostics.iter().map(|finding| render::line(finding) + "\n").collect()
}

pub fn names(checked: &Checked) -> Vec<&str> {
    checked.skills.iter().map(|skill| skill.name.as_str()).collect()
}

pub fn files(skill: &UsableSkill) -> Vec<&str> {
    skill.files.iter().map(|file| file.path.as_str()).collect()
}

/// The settings in `text`, which is the manifest at `path`.
pub fn parse_settings(path: &Path, text: &str) -> Result<Settings, SettingsError> {
    read_settings(&Memory::from_iter([(path, text.as_bytes().to_vec())]), path)
}

/// A package folder. Paths are relative to its `skills` directory.
pub struct Tree(TempDir);

impl Tree {
    pub fn new() -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        fs::create_dir(tree.path("")).unwrap();
        tree
    }

    /// A tree with the one valid skill `notes`.
    pub fn with_notes() -> Self {
        let tree = Self::new();
        tree.skill("notes");
        tree
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("skills").join(path)
    }

    pub fn file(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    pub fn skill(&self, dir: &str) -> &Self {
        self.file(
            &format!("{dir}/SKILL.md"),
            skill_md(dir.rsplit('/').next().unwrap(), "", "Be brief.\n"),
        )
    }

    pub fn link(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        portable::symlink(target, self.path(path)).unwrap();
        self
    }

    pub fn load(&self) -> Checked {
        self.load_with("")
    }

    /// Loads with `settings` as the text of `[package.metadata.skills]`.
    pub fn load_with(&self, settings: &str) -> Checked {
        self.load_from(&self.path(""), settings)
    }

    pub fn load_from(&self, root: &Path, settings: &str) -> Checked {
        let manifest = format!("[package.metadata.skills]\n{settings}");
        let settings = parse_settings(&self.0.path().join("Cargo.toml"), &manifest).unwrap();
        Checker { base: self.0.path(), ..Checker::new(&Disk, &settings) }.run_with(
            &[Root::at(root)],
            &InOrder,
            &Lints,
        )
    }
}
