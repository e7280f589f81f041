//! The registry at one moment, as one conversation sees it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disclosure::Disclosure;
use super::options::Options;
use super::reply::{ToolError, quoted};
use super::state::State;
use crate::registry::Snapshot;
use crate::skill::{Skill, estimate_tokens};

pub(crate) struct View<'a> {
    pub snapshot: Arc<Snapshot>,
    pub options: &'a Options,
}

impl View<'_> {
    /// Whether the catalog is left out of the prompt.
    pub fn defers(&self) -> bool {
        match self.options.disclosure {
            Disclosure::UpFront => false,
            Disclosure::Deferred => true,
            Disclosure::Auto { percent } => {
                let tokens = estimate_tokens(&self.snapshot.catalog(self.options.format));
                tokens.saturating_mul(100)
                    >= self.options.context_window.saturating_mul(percent.into())
            }
        }
    }

    /// The skills that were loaded and can still be used, in the order of loading.
    pub fn active<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Skill> {
        state.active.iter().filter_map(|active| {
            self.snapshot
                .get(&active.name)
                .filter(|skill| active.by_user || skill.is_model_invocable())
        })
    }

    /// The skill called `name`, if the model may use its files.
    pub fn find_usable(&self, state: &State, name: &str) -> Option<&Skill> {
        let is_activated =
            || state.active.iter().any(|active| active.by_user && active.name == name);
        self.snapshot.get(name).filter(|skill| skill.is_model_invocable() || is_activated())
    }

    /// The same, with an error that does not give away a hidden skill.
    pub fn usable(&self, state: &State, name: &str) -> Result<&Skill, ToolError> {
        self.find_usable(state, name.trim())
            .ok_or_else(|| no_such_skill(name, self.snapshot.offered()))
    }

    /// The skill's real folder, if it has one or there is a cache to make one in.
    #[cfg_attr(not(feature = "extract"), allow(unused_variables))]
    pub fn directory(&self, state: &State, skill: &Skill) -> Option<io::Result<PathBuf>> {
        let own = skill.location().and_then(Path::parent).map(|dir| Ok(dir.into()));
        #[cfg(feature = "extract")]
        let own = own.or_else(|| {
            let cache_dir = self.options.cache_dir.as_ref()?;
            let bundle =
                crate::store::bundle::Bundle::new(skill, |name| self.find_usable(state, name));
            Some(bundle.and_then(|bundle| bundle.extract(cache_dir)))
        });
        own
    }
}

pub(super) fn no_such_skill<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a Skill> + Clone,
) -> ToolError {
    ToolError::not_found(
        &format!("There is no skill {}.", quoted(name)),
        name,
        candidates.map(Skill::name),
    )
}
