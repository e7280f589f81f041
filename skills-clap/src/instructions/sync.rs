//! Keeps each block in step with the skills that its readers have.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use skills_core::escape::one_line;
use skills_core::path::is_markdown;
use skills_runtime::__private::is_source;
use skills_runtime::install::{Conflict, Outcome, Status};
use skills_runtime::{Client, Skill};
use skills_write::{Lock, real_path, remove_partials, single};

use super::block::{Block, append};
use crate::program::Program;
use crate::scope::Scope;

/// A file whose block was asked for or had to change, and what came of that.
pub(crate) type FileResult = (PathBuf, io::Result<Outcome>);

/// The files of instructions, as one command treats them.
pub(crate) struct InstructionFiles<'a> {
    pub program: &'a Program,
    pub skills: &'a [&'static Skill],
    /// The agents whose files get a block if they have none.
    pub adding_for: &'a [(Scope, Client)],
    /// The real skills directories that changed. A block for others stays, even if they are empty:
    /// a project may commit the block, and have git ignore the skills.
    pub changed_dirs: &'a BTreeSet<PathBuf>,
    pub is_uninstall: bool,
    pub force: bool,
    /// In a dry run, which writes nothing: whether each folder of a skill would then be there.
    pub would_be_there: Option<&'a BTreeMap<PathBuf, bool>>,
    pub lock: fn(&Path) -> io::Result<Option<Lock>>,
}

/// One file, and the agents that read it.
struct InstructionFile {
    path: PathBuf,
    skills_dirs: BTreeSet<PathBuf>,
    is_asked_for: bool,
}

impl InstructionFiles<'_> {
    pub fn sync(&self) -> Vec<FileResult> {
        let mut results = Vec::new();
        for file in self.files() {
            let is_concerned = !file.skills_dirs.is_disjoint(self.changed_dirs);
            if file.is_asked_for || (is_concerned && self.has_block(&file.path)) {
                let result = self.sync_one(&file);
                if file.is_asked_for || !matches!(result, Ok(Outcome::Unchanged)) {
                    results.push((file.path, result));
                }
            }
        }
        results
    }

    /// People link `CLAUDE.md` to `AGENTS.md`, and that is one file.
    fn files(&self) -> impl Iterator<Item = InstructionFile> {
        let mut files = BTreeMap::new();
        for scope in Scope::BOTH {
            for (client, places) in scope.places() {
                let Some(path) = places.instructions else { continue };
                let new =
                    InstructionFile { path, skills_dirs: BTreeSet::new(), is_asked_for: false };
                let file = files.entry(real_path(&new.path)).or_insert(new);
                file.skills_dirs.extend(places.skills.as_deref().map(real_path));
                file.is_asked_for |= self.adding_for.contains(&(scope, client));
            }
        }
        files.into_values()
    }

    fn has_block(&self, path: &Path) -> bool {
        let Ok(Some(bytes)) = single::read(path) else { return false };
        !matches!(Block::find(&bytes, &self.program.name), Ok(None))
    }

    fn sync_one(&self, file: &InstructionFile) -> io::Result<Outcome> {
        let real = real_path(&file.path);
        let folder = real.parent().unwrap_or(&real);
        // A cloned project may have a link to any file of the user's.
        if !is_markdown(&real.to_string_lossy()) {
            return Err(io::Error::other("this is a link to a file that is not Markdown"));
        } else if is_source(&self.program.installer(folder), self.skills, &real) {
            return Ok(Outcome::Refused(Conflict::Source));
        }
        let is_dry_run = self.would_be_there.is_some();
        let mut _lock = None;
        if !is_dry_run && folder.is_dir() {
            let Some(lock) = (self.lock)(folder)? else { return Ok(Outcome::Unchanged) };
            remove_partials(folder)?;
            _lock = Some(lock);
        }
        let before = single::read(&real)?;
        let (after, outcome) = self.plan(file, before.as_deref())?;
        match (&before, &after) {
            _ if is_dry_run || before == after => {}
            (Some(before), None) => single::remove(&real, before)?,
            (_, after) => {
                single::replace(&real, before.as_deref(), after.as_deref().unwrap_or_default())?
            }
        }
        Ok(outcome)
    }

    /// What the file should contain, or `None` if it should not exist.
    fn plan(
        &self,
        file: &InstructionFile,
        now: Option<&[u8]>,
    ) -> io::Result<(Option<Vec<u8>>, Outcome)> {
        let tool = &self.program.name;
        let bytes = now.unwrap_or_default();
        let keep = |outcome| Ok((now.map(Vec::from), outcome));
        if bytes.contains(&0) {
            return Err(io::Error::other("this file is UTF-16 or binary; save it as UTF-8"));
        }
        let block = Block::find(bytes, tool)
            .map_err(|(line, cause)| io::Error::other(format!("line {line}: {cause}")))?;
        let wanted = self.text(file, block.as_ref());
        let Some(block) = block else {
            return match wanted {
                Some(text) => Ok((Some(append(now, tool, &text)), Outcome::Installed)),
                None => keep(Outcome::Unchanged),
            };
        };
        let is_current = wanted.as_ref().is_some_and(|text| block.was_written_as(text));
        let is_forced =
            self.force && (file.is_asked_for || (self.is_uninstall && wanted.is_none()));
        if is_current && !(block.is_edited() && file.is_asked_for) {
            return keep(Outcome::Unchanged);
        } else if block.is_edited() && !is_forced {
            return keep(Outcome::Refused(Conflict::Edited(vec![format!("the block of {tool}")])));
        }
        if let Some(text) = wanted {
            return Ok((Some(block.replaced(bytes, tool, &text)), Outcome::Updated));
        }
        let rest = block.removed(bytes);
        let is_gone = rest.is_empty() && block.is_in_new_file;
        Ok((if is_gone { None } else { Some(rest) }, Outcome::Removed))
    }

    /// It has no description: that is in the agent's prompt already, and an `@` in one would import a file.
    fn text(&self, file: &InstructionFile, block: Option<&Block>) -> Option<String> {
        let mut names = BTreeSet::new();
        for dir in &file.skills_dirs {
            let for_models = self.skills.iter().filter(|skill| skill.is_model_invocable());
            let there = for_models.filter(|skill| self.is_there(dir, skill));
            names.extend(there.map(|skill| format!("`{}`", one_line(skill.name()))));
            // Another version has put these in the block.
            for name in self.program.installer(dir).installed().unwrap_or_default() {
                let is_listed =
                    block.is_some_and(|block| block.text.contains(&format!("- `{name}`")));
                let is_unknown = self.skills.iter().all(|skill| skill.name() != name);
                if is_listed && is_unknown && self.after_dry_run(dir, &name) != Some(false) {
                    names.insert(format!("`{name}`"));
                }
            }
        }
        if names.is_empty() {
            return None;
        }
        let list: String = names.iter().map(|name| format!("\n- {name}")).collect();
        let tool = &self.program.name;
        Some(format!(
            "These skills come with `{tool}`. Before you use `{tool}`, or start a task that one of them\n\
             describes, load that skill if you have it, and follow it.\n{list}\n"
        ))
    }

    fn is_there(&self, dir: &Path, skill: &Skill) -> bool {
        self.after_dry_run(dir, skill.name()).unwrap_or_else(|| {
            // An identical copy that the user made counts, but must not keep a block after `uninstall`.
            let installer = self.program.installer(dir);
            installer.has_record(skill.name())
                || (!self.is_uninstall && matches!(installer.status(skill), Ok(Status::Current)))
        })
    }

    fn after_dry_run(&self, dir: &Path, name: &str) -> Option<bool> {
        self.would_be_there?.get(&dir.join(name)).copied()
    }
}
