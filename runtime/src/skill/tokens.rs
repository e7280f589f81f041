//! What skills cost in a prompt.

use skills_core::catalog::Format;

use super::handle::Skill;
use super::resource::as_text;

/// Estimates the tokens in `text`, without a tokenizer. Real counts differ from model to model.
#[must_use]
pub fn estimate_tokens(text: &str) -> usize {
    skills_core::tokens::estimate(text)
}

/// Estimated tokens at each of the three levels at which a model sees skills.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TokenEstimate {
    pub(crate) catalog: usize,
    pub(crate) body: usize,
    pub(crate) resources: usize,
}

impl TokenEstimate {
    /// Paid in every prompt: the XML catalog, or one skill's entry in it.
    #[must_use]
    pub fn catalog(self) -> usize {
        self.catalog
    }

    /// Paid when a skill is loaded.
    #[must_use]
    pub fn body(self) -> usize {
        self.body
    }

    /// Paid only if every text resource is read.
    #[must_use]
    pub fn resources(self) -> usize {
        self.resources
    }
}

impl Skill {
    /// Estimates what this skill costs. It reads every resource; one that is binary, unreadable or
    /// in `evals/` costs nothing, since the model is never sent it.
    #[must_use]
    pub fn token_estimate(&self) -> TokenEstimate {
        let mut entry = String::new();
        if self.is_model_invocable() {
            self.catalog_entry().write(Format::Xml, &mut entry);
        }
        let contents = self.served_resources().filter_map(|resource| resource.read().ok());
        TokenEstimate {
            catalog: estimate_tokens(&entry),
            body: estimate_tokens(self.body()),
            resources: contents.map(|bytes| as_text(&bytes).map_or(0, estimate_tokens)).sum(),
        }
    }
}
