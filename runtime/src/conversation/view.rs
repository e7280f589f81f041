//! The registry at one moment, as one conversation sees it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use super::disclosure::Disclosure;
use super::options::ConversationOptions;
use super::reply::{ToolError, quoted};
use super::state::State;
use super::substitution::{self, SKILL_DIR};
use super::tool::Tool;
use crate::registry::{Registry, Snapshot};
use crate::skill::{Skill, estimate_tokens};
#[cfg(feature = "extract")]
use crate::store::bundle::Bundle;

pub(crate) struct View<'a> {
    pub snapshot: Arc<Snapshot>,
    pub options: &'a ConversationOptions,
    /// Working it out may render the whole catalog.
    defers: OnceCell<bool>,
}

/// What a stable prompt was made from.
#[derive(Clone)]
pub(super) struct FirstPrompt {
    snapshot: Arc<Snapshot>,
    defers: bool,
}

impl FirstPrompt {
    pub fn of(view: &View) -> Self {
        Self { snapshot: view.snapshot.clone(), defers: view.defers() }
    }
}

impl fmt::Debug for FirstPrompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FirstPrompt").finish_non_exhaustive()
    }
}

/// Where a skill is on disk, if it has a folder or there is a cache to make one in.
pub(super) type Directory = Option<io::Result<PathBuf>>;

impl<'o> View<'o> {
    /// The skills of now. With a `first` prompt, the model still has the tools that went with that.
    pub(super) fn new(
        registry: &Registry,
        options: &'o ConversationOptions,
        first: Option<&FirstPrompt>,
    ) -> Self {
        let mut snapshot = registry.snapshot();
        if !options.filters.is_empty() {
            snapshot = Arc::new(snapshot.filtered(|skill| options.passes_filters(skill)));
        }
        let defers = first.map_or_else(OnceCell::new, |first| first.defers.into());
        Self { snapshot, options, defers }
    }

    pub(super) fn of_prompt(first: &FirstPrompt, options: &'o ConversationOptions) -> Self {
        Self { snapshot: first.snapshot.clone(), options, defers: first.defers.into() }
    }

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
                let tokens = estimate_tokens(&self.snapshot.catalog(options.format));
                tokens.saturating_mul(100) >= options.context_window.saturating_mul(percent.into())
            }
        }
    }

    /// Whether the prompt has the descriptions of the pinned skills alone.
    pub fn describes_only_pinned(&self) -> bool {
        self.options.disclosure == Disclosure::Names || self.defers()
    }

    /// The offered skills whose descriptions are not in the prompt.
    pub fn undescribed(&self) -> Vec<&Skill> {
        if !self.describes_only_pinned() {
            return Vec::new();
        }
        self.unpinned().collect()
    }

    pub fn has_undescribed(&self) -> bool {
        self.describes_only_pinned() && self.unpinned().next().is_some()
    }

    fn unpinned(&self) -> impl Iterator<Item = &Skill> {
        self.snapshot.offered().filter(|skill| !self.options.pinned.contains(skill.name()))
    }

    /// The skills that were loaded and can still be used, in the order of loading.
    pub fn active<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Skill> {
        state.active.iter().filter_map(|active| {
            let skill = self.snapshot.get(&active.name)?;
            (active.by_user || skill.is_model_invocable()).then_some(skill)
        })
    }

    pub fn has_active(&self, state: &State) -> bool {
        self.active(state).next().is_some()
    }

    /// The skills whose files the model may use.
    pub fn usable_skills<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Skill> {
        self.snapshot.skills().filter(|skill| is_usable(state, skill))
    }

    /// The usable skill that is called exactly `name`.
    pub fn find_usable(&self, state: &State, name: &str) -> Option<&Skill> {
        self.snapshot.get(name).filter(|skill| is_usable(state, skill))
    }

    /// The usable skill that the model means by `name`. The error does not give away a hidden skill.
    pub fn usable(&self, state: &State, name: &str) -> Result<&Skill, ToolError> {
        let meant = self.snapshot.meant_by(name.trim(), |skill| is_usable(state, skill));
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
    #[cfg_attr(not(feature = "extract"), allow(unused_variables))]
    pub fn directory(&self, state: &State, skill: &Skill) -> Directory {
        if let Some(dir) = skill.location().and_then(Path::parent) {
            return Some(Ok(dir.into()));
        }
        // Writing it would fetch every file, which the host wants done only on demand.
        #[cfg(feature = "extract")]
        if let Some(cache_dir) = &self.options.cache_dir
            && !skill.resources().any(|file| file.is_fetched())
        {
            return Some(self.extract(state, skill, cache_dir));
        }
        None
    }

    /// Writes `skill` under `cache_dir`, beside the usable skills that it requires.
    #[cfg(feature = "extract")]
    pub fn extract(&self, state: &State, skill: &Skill, cache_dir: &Path) -> io::Result<PathBuf> {
        let bundle = Bundle::new(skill, |name| self.find_usable(state, name))?;
        bundle.extract(cache_dir)
    }
}

fn is_usable(state: &State, skill: &Skill) -> bool {
    skill.is_model_invocable() || state.get(skill.name()).is_some_and(|active| active.by_user)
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
