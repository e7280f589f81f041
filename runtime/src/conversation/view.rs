//! The registry at one moment, as one conversation sees it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::tokens;

use super::options::{Disclosure, Options};
use super::reply::{ToolError, quoted};
use super::state::{ActiveSkill, State};
use super::substitution::{self, SKILL_DIR};
use super::tool::Tool;
use crate::registry::Snapshot;
use crate::skill::Skill;

pub(super) struct View<'a> {
    /// The skills that pass the conversation's filters.
    pub snapshot: Arc<Snapshot>,
    pub options: &'a Options,
    pub state: &'a State,
    /// It is worked out on first use, since that may render the whole catalog.
    pub defers: OnceCell<bool>,
}

/// Where a skill is on disk, if it has a folder or there is a cache to make one in.
pub(super) type Directory = Option<io::Result<PathBuf>>;

impl View<'_> {
    /// Whether the catalog is left out of the prompt.
    pub fn defers(&self) -> bool {
        *self.defers.get_or_init(|| self.should_defer())
    }

    fn should_defer(&self) -> bool {
        let options = self.options;
        let can_find_skills =
            options.tool(Tool::Search).is_some() || options.tool(Tool::List).is_some();
        if !can_find_skills {
            return false;
        }
        match options.disclosure {
            Disclosure::UpFront | Disclosure::Names => false,
            Disclosure::Deferred => true,
            Disclosure::Auto { percent } => {
                let tokens = tokens::estimate(&self.snapshot.catalog(options.format));
                tokens.saturating_mul(100) >= options.context_window.saturating_mul(percent.into())
            }
        }
    }

    /// Whether the prompt has the descriptions of the pinned skills alone.
    pub fn describes_only_pinned(&self) -> bool {
        self.options.disclosure == Disclosure::Names || self.defers()
    }

    /// Whether the prompt has the description of `skill`, if that is offered.
    pub fn describes(&self, skill: &Skill) -> bool {
        !self.describes_only_pinned() || self.options.pinned.contains(skill.name())
    }

    /// What `tool` is called, if the model is offered it just now.
    pub fn offered(&self, tool: Tool) -> Option<&str> {
        let name = self.options.tool(tool)?;
        let is_offered = if self.options.has_stable_prompt {
            // Any skill may come later, so only a tool that no skill could need is left out.
            let finds_skills = matches!(tool, Tool::List | Tool::Search);
            !finds_skills || self.options.has_chosen_tools || self.describes_only_pinned()
        } else {
            (self.options.has_chosen_tools || self.can_help(tool)) && self.can_answer(tool)
        };
        is_offered.then_some(name)
    }

    /// Whether there is any skill for `tool` to work on.
    pub fn can_answer(&self, tool: Tool) -> bool {
        // A skill that the user activated may be hidden from the model, and still have files to use.
        let uses_files = matches!(tool, Tool::ReadResource | Tool::RunScript);
        self.snapshot.offers_any() || (uses_files && self.has_active())
    }

    /// Whether `tool` is worth offering. A small model calls any tool that it is given.
    fn can_help(&self, tool: Tool) -> bool {
        let mut usable = self.snapshot.skills().filter(|skill| self.is_usable(skill));
        match tool {
            Tool::Load => true,
            Tool::ReadResource => usable.any(|skill| self.has_more_to_read(skill)),
            Tool::List | Tool::Search => {
                self.describes_only_pinned()
                    && self.snapshot.offered().any(|skill| !self.describes(skill))
            }
            Tool::RunScript => usable.any(Skill::has_served_resources),
        }
    }

    /// Whether `skill` has a file, or a body that may be cut. The frame around a body may take half
    /// of a result.
    fn has_more_to_read(&self, skill: &Skill) -> bool {
        // A host's wrapper may escape a byte as six, as in `&quot;`.
        let growth = if self.options.envelope.is_some() { 6 } else { 1 };
        skill.has_served_resources()
            || !skill.shared().is_empty()
            || skill.text().len() * growth > self.options.result_bytes() / 2
    }

    /// The skills that were loaded and can still be used, in the order of loading.
    pub fn active(&self) -> impl Iterator<Item = (&Skill, &ActiveSkill)> {
        self.state
            .active
            .iter()
            .filter_map(|active| Some((self.find_usable(&active.name)?, active)))
    }

    pub fn has_active(&self) -> bool {
        self.active().next().is_some()
    }

    /// Whether the model may use the files of `skill`: it is offered, or the user activated it.
    fn is_usable(&self, skill: &Skill) -> bool {
        skill.is_model_invocable()
            || self.state.get(skill.name()).is_some_and(|active| active.by_user)
    }

    /// The usable skill that is called exactly `name`.
    pub fn find_usable(&self, name: &str) -> Option<&Skill> {
        self.snapshot.get(name).filter(|skill| self.is_usable(skill))
    }

    /// The usable skill that the model means by `name`. The error does not give away a hidden skill.
    pub fn usable(&self, name: &str) -> Result<&Skill, ToolError> {
        let meant = self.snapshot.meant_by(name.trim(), |skill| self.is_usable(skill));
        only_match(name, &meant, self.snapshot.offered())
    }

    /// The `SKILL.md` as the model reads it. With `arguments`, even empty ones, its body is filled in.
    pub fn text<'a>(
        &self,
        skill: &'a Skill,
        arguments: Option<&str>,
        directory: &Directory,
    ) -> Cow<'a, str> {
        let Some(arguments) = arguments else { return skill.text().into() };
        let variables = |name: &str| self.variable(name, directory);
        let body = substitution::fill(skill.body(), skill.frontmatter(), arguments, &variables);
        [skill.text_before_body(), &body].concat().into()
    }

    /// The value of `${name}` in a skill that is in `directory`.
    pub fn variable(&self, name: &str, directory: &Directory) -> Option<String> {
        if let Some(value) = self.options.variables.get(name) {
            return Some(value.clone());
        }
        match directory {
            Some(Ok(dir)) if name == SKILL_DIR => Some(dir.to_string_lossy().into()),
            _ => None,
        }
    }

    /// The folder of `skill`. A skill that has none is first written to the cache, if there is one.
    pub fn directory(&self, skill: &Skill) -> Directory {
        if let Some(dir) = skill.location().and_then(Path::parent) {
            return Some(Ok(dir.into()));
        }
        // Writing it would fetch every file, which the host wants done only on demand.
        #[cfg(feature = "extract")]
        if let Some(cache_dir) = &self.options.cache_dir
            && !skill.resources().any(|file| file.is_fetched())
        {
            return Some(self.extract(skill, cache_dir));
        }
        None
    }

    /// Writes `skill` under `cache_dir`, beside the usable skills that it requires.
    #[cfg(feature = "extract")]
    pub fn extract(&self, skill: &Skill, cache_dir: &Path) -> io::Result<PathBuf> {
        crate::store::cache::extract_with_required(skill, cache_dir, |name| self.find_usable(name))
    }
}

/// The only skill that is `meant` by `name`. Without any, the error offers the nearest of `others`.
pub(super) fn only_match<'a>(
    name: &str,
    meant: &[&'a Skill],
    others: impl Iterator<Item = &'a Skill> + Clone,
) -> Result<&'a Skill, ToolError> {
    match meant {
        [skill] => Ok(skill),
        [] => {
            let statement = format!("There is no skill {}.", quoted(name));
            Err(ToolError::not_found(&statement, name, others.map(Skill::name)))
        }
        several => {
            let statement = format!("More than one skill is called {}.", quoted(name));
            Err(ToolError::not_found(&statement, name, several.iter().map(|skill| skill.name())))
        }
    }
}
