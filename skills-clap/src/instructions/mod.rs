//! Keeps a block that names the tool's skills in each agent's file of instructions, for `--agents-md`.
//! Without it, agents often leave an installed skill unread.

mod block;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use skills_core::escape::one_line;
use skills_core::path::{self, is_markdown};
use skills_runtime::__private::Places;
use skills_runtime::install::{Conflict, Outcome, Status};
use skills_runtime::{Client, Skill};
use skills_write::{Lock, real_path, single};

use self::block::{Block, append, without_blocks};
use crate::program::Program;
use crate::scope::Scope;

/// Each file whose block was asked for or had to change, and what came of that.
pub(crate) type FileResults = BTreeMap<PathBuf, io::Result<Outcome>>;

/// The files of instructions, as one command treats them.
pub(crate) struct InstructionFiles<'a> {
    program: &'a Program,
    /// Sorted by name.
    skills: &'a [&'a Skill],
    /// The agents whose files get a block if they have none.
    pub adding_for: Vec<(Scope, Client)>,
    /// The real skills directories that have the tool's skills, or had. A block for others stays,
    /// even if they are empty: a project may commit the block, and have git ignore the skills.
    dirs: BTreeSet<PathBuf>,
    /// Whether each folder of a skill that the command writes or removes is there afterwards.
    changes: BTreeMap<PathBuf, bool>,
    pub is_uninstall: bool,
    pub force: bool,
    pub is_dry_run: bool,
    /// Locks a folder. It gives `None` if the folder is busy.
    pub lock: fn(&Path) -> io::Result<Option<Lock>>,
}

#[derive(Default)]
struct InstructionFile {
    path: PathBuf,
    /// The real skills directories of the agents that read this file.
    skills_dirs: BTreeSet<PathBuf>,
    /// Whether `--agents-md` asks for a block in this file.
    is_asked_for: bool,
    /// Whether a block in it may be about one of the command's `dirs`.
    is_concerned: bool,
    /// The user's files that some agent passes over because this one is there.
    hides: BTreeSet<PathBuf>,
}

/// What to do with a file.
enum Edit {
    Keep,
    Write(Vec<u8>),
    Remove,
}

impl<'a> InstructionFiles<'a> {
    /// For work that the user did not ask for. It adds no block, keeps edits, and never waits.
    pub fn new(program: &'a Program, skills: &'a [&'a Skill]) -> Self {
        Self {
            program,
            skills,
            adding_for: Vec::new(),
            dirs: BTreeSet::new(),
            changes: BTreeMap::new(),
            is_uninstall: false,
            force: false,
            is_dry_run: false,
            lock: Lock::if_free,
        }
    }

    /// Adds a skills directory, with what became of each skill in it.
    pub fn add_folder<T>(
        &mut self,
        path: &Path,
        results: &[(String, io::Result<T>)],
        outcome_of: fn(&T) -> Option<&Outcome>,
    ) {
        let dir = real_path(path);
        for (name, result) in results {
            let is_there = match result.as_ref().ok().and_then(outcome_of) {
                Some(Outcome::Installed | Outcome::Updated) => true,
                Some(Outcome::Removed | Outcome::RemovedExceptAdditions) => false,
                _ => continue,
            };
            self.changes.insert(dir.join(name), is_there);
        }
        self.dirs.insert(dir);
    }

    pub fn sync(&self) -> FileResults {
        let mut results = FileResults::new();
        for file in self.files() {
            if file.is_asked_for || (file.is_concerned && self.has_block(&file.path)) {
                let result = self.sync_one(&file);
                if file.is_asked_for || !matches!(result, Ok(Outcome::Unchanged)) {
                    results.insert(file.path, result);
                }
            }
        }
        results
    }

    /// Every file that some agent may read.
    fn files(&self) -> impl Iterator<Item = InstructionFile> {
        let mut files = BTreeMap::new();
        for scope in Scope::BOTH {
            for (client, places) in scope.places() {
                let (Some(usual), Some(dir)) = (&places.instructions, &places.skills) else {
                    continue;
                };
                let dir = real_path(dir);
                let is_asked_for = self.adding_for.contains(&(scope, client));
                let is_chosen = || {
                    is_asked_for
                        || self.program.installer(&dir).installed_agents().contains(&client)
                };
                let in_force = file_in_force(&places);
                for path in places.instruction_groups.iter().flatten().chain([usual]) {
                    // People link `CLAUDE.md` to `AGENTS.md`, and that is one file.
                    let real = real_path(path);
                    let new = InstructionFile { path: path.clone(), ..InstructionFile::default() };
                    let file = files.entry(real.clone()).or_insert(new);
                    let hidden = hidden_by(path, &places).into_iter();
                    file.hides.extend(hidden.filter(|other| real_path(other) != real).cloned());

                    let is_in_force = in_force == Some(path);
                    file.is_asked_for |= is_asked_for && is_in_force;
                    // opencode may read `CLAUDE.md` and `.agents/skills`. Unless it was chosen, that
                    // must not make Claude Code's block name what was installed there for Codex.
                    let is_read = path == usual || (is_in_force && is_chosen());
                    if is_read {
                        file.skills_dirs.insert(dir.clone());
                    }
                    // The agent may have read this file when its block was written.
                    let loses_skills = self.is_uninstall
                        && self.changes.keys().any(|skill| skill.starts_with(&dir));
                    file.is_concerned |= loses_skills || (is_read && self.dirs.contains(&dir));
                }
            }
        }
        files.into_values()
    }

    /// A broken block counts too, so that it is reported.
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
        }
        if self.program.installer(folder).sources(self.skills).contain(&real) {
            return Ok(Outcome::Refused(Conflict::Source));
        }
        let _lock = if !self.is_dry_run && folder.is_dir() {
            let lock = (self.lock)(folder)?.ok_or(io::ErrorKind::WouldBlock)?;
            lock.clean(folder)?;
            Some(lock)
        } else {
            None
        };
        let before = single::read(&real)?;
        let (edit, outcome) = self.plan(file, before.as_deref())?;
        match edit {
            _ if self.is_dry_run => {}
            Edit::Keep => {}
            Edit::Write(after) => single::replace(&real, before.as_deref(), &after)?,
            Edit::Remove => single::remove(&real, &before.unwrap_or_default())?,
        }
        Ok(outcome)
    }

    /// Decides what to do with `file`, whose `contents` are `None` if it does not exist.
    fn plan(&self, file: &InstructionFile, contents: Option<&[u8]>) -> io::Result<(Edit, Outcome)> {
        let tool = &self.program.name;
        let bytes = contents.unwrap_or_default();
        if bytes.contains(&0) {
            return Err(io::Error::other("this file is UTF-16 or binary; save it as UTF-8"));
        }
        if let Some(block) = Block::find(bytes, tool).map_err(io::Error::other)? {
            return Ok(self.plan_for_block(file, bytes, &block));
        }
        match self.wanted_text(file, bytes, None) {
            Some(text) => Ok((Edit::Write(append(contents, tool, &text)), Outcome::Installed)),
            None => Ok((Edit::Keep, Outcome::Unchanged)),
        }
    }

    /// Decides what to do with a `file` whose `bytes` already have the tool's `block`.
    fn plan_for_block(
        &self,
        file: &InstructionFile,
        bytes: &[u8],
        block: &Block,
    ) -> (Edit, Outcome) {
        let tool = &self.program.name;
        let wanted = self.wanted_text(file, bytes, Some(block));
        let has_nothing_new = wanted.as_ref().is_some_and(|text| block.was_written_as(text));
        // With nothing new to say, the user's edit matters only if they ask for the block again.
        let asks_to_undo_edit = block.is_edited() && file.is_asked_for;
        if has_nothing_new && !asks_to_undo_edit {
            return (Edit::Keep, Outcome::Unchanged);
        }
        // `--force` reaches a block only if the user asks for it again, or uninstalls its last skill.
        let is_uninstalled = self.is_uninstall && wanted.is_none();
        let may_discard_edit = self.force && (file.is_asked_for || is_uninstalled);
        if block.is_edited() && !may_discard_edit {
            let conflict = Conflict::Edited(vec![format!("the block of {tool}")]);
            return (Edit::Keep, Outcome::Refused(conflict));
        }
        if let Some(text) = wanted {
            return (Edit::Write(block.replaced(bytes, tool, &text)), Outcome::Updated);
        }
        let rest = block.removed(bytes);
        if rest.is_empty() && block.is_in_new_file {
            return (Edit::Remove, Outcome::Removed);
        }
        (Edit::Write(rest), Outcome::Removed)
    }

    /// What the block should say, or `None` if it has no skill to name.
    ///
    /// It gives no descriptions: the agent's prompt has them, and an `@` in one would import a file.
    fn wanted_text(
        &self,
        file: &InstructionFile,
        bytes: &[u8],
        block: Option<&Block>,
    ) -> Option<String> {
        let mut lines = BTreeSet::new();
        for dir in &file.skills_dirs {
            for skill in self.skills {
                if skill.is_model_invocable() && self.is_there(dir, skill) {
                    lines.insert(list_item(&one_line(skill.name())));
                }
            }
            // Another version of the tool may have listed skills that this one does not know.
            for name in self.unknown_skills_in(dir) {
                let line = list_item(&name);
                if block.is_some_and(|block| block.text.contains(&line)) {
                    lines.insert(line);
                }
            }
        }
        if lines.is_empty() {
            return None;
        }
        let list = Vec::from_iter(lines).join("\n");
        let tool = &self.program.name;
        let mut text = format!(
            "These skills come with `{tool}`. Before you use `{tool}`, or start a task that one of them\n\
             describes, load that skill if you have it, and follow it.\n\n{list}\n"
        );
        // If the user made this file, they chose to hide the others.
        if !has_own_text(bytes) || block.is_some_and(|block| block.is_in_new_file) {
            for hidden in &file.hides {
                let folder = file.path.parent().unwrap_or(&file.path);
                let hidden = path::display(hidden.strip_prefix(folder).unwrap_or(hidden));
                text += &format!(
                    "\nRead this file first, unless you have it already, and follow it too:\n\n@{hidden}\n"
                );
            }
        }
        Some(text)
    }

    /// The skills that the tool has installed in `dir`, and that this version does not have.
    fn unknown_skills_in(&self, dir: &Path) -> Vec<String> {
        let mut names = self.program.installer(dir).installed().unwrap_or_default();
        names.retain(|name| {
            let is_known =
                self.skills.binary_search_by_key(&name.as_str(), |skill| skill.name()).is_ok();
            !is_known && self.changes.get(&dir.join(name)) != Some(&false)
        });
        names
    }

    fn is_there(&self, dir: &Path, skill: &Skill) -> bool {
        if let Some(&is_there) = self.changes.get(&dir.join(skill.name())) {
            return is_there;
        }
        let installer = self.program.installer(dir);
        if installer.has_record(skill.name()) {
            return true;
        }
        // An identical copy that the user made counts, but must not keep a block after `uninstall`.
        !self.is_uninstall && matches!(installer.status(skill), Ok(Status::Current))
    }
}

fn list_item(name: &str) -> String {
    format!("- `{name}`")
}

/// The file that the agent with these `places` reads now. If that is not there, making it hides
/// nothing from this agent.
///
/// Claude Code reads `AGENTS.md` only if there is no `CLAUDE.md`. So a new `CLAUDE.md` would take the
/// project's rules from it. opencode does the same the other way round.
fn file_in_force(places: &Places) -> Option<&PathBuf> {
    for group in &places.instruction_groups {
        if let Some(file) = group.iter().find(|file| has_text(file)) {
            return Some(file);
        }
        let name = group[0].file_name()?;
        if places.other_folders.iter().any(|folder| has_text(&folder.join(name))) {
            return Some(&group[0]);
        }
    }
    places.instructions.as_ref()
}

/// The files with text of the user's that this agent passes over while `file` is there.
fn hidden_by<'a>(file: &Path, places: &'a Places) -> Vec<&'a PathBuf> {
    let groups = places.instruction_groups.iter();
    let later_groups = groups.skip_while(|group| !group.iter().any(|own| own == file)).skip(1);
    later_groups.flatten().filter(|other| has_own_text(&contents(other))).collect()
}

/// Whether a file with these `bytes` has more than the blocks of tools.
fn has_own_text(bytes: &[u8]) -> bool {
    !without_blocks(bytes).trim_ascii().is_empty()
}

/// An agent takes an empty file for none.
fn has_text(file: &Path) -> bool {
    !contents(file).trim_ascii().is_empty()
}

fn contents(file: &Path) -> Vec<u8> {
    single::read(file).ok().flatten().unwrap_or_default()
}
