use skills_core::catalog::{self, CatalogEntry, Format};
use skills_core::tokens;

use super::define::{Report, Set, rule};

rule! {
    /// The XML catalog takes more estimated tokens than `catalog-budget` allows.
    ///
    /// Every prompt pays for the catalog. Shorten descriptions, take skills out of it with
    /// `disable-model-invocation: true`, or raise the budget. Without a budget nothing is checked.
    /// The budget counts names and descriptions, and not the `when_to_use` that follows them.
    ///
    /// This is reported for twenty skills of about 60 tokens each:
    ///
    /// ```toml
    /// [package.metadata.skills]
    /// catalog-budget = 500
    /// ```
    "catalog-over-budget", Deny;
    Set(check)
}

fn check(set: &Set, report: &mut Report) {
    let Some(budget) = &report.settings.catalog_budget else { return };
    let offered = set.unique.iter().filter(|(_, skill)| skill.is_model_invocable);
    let entries = offered.map(|(_, skill)| CatalogEntry {
        name: &skill.name,
        description: skill.description.as_str().into(),
        location: None,
    });
    let tokens = tokens::estimate(&catalog::render(Format::Xml, entries));
    if tokens > budget.tokens {
        let message = format!(
            "the catalog takes about {tokens} tokens, over the budget of {}",
            budget.tokens
        );
        report.add(budget.location.clone(), message).help("shorten some descriptions, or raise the budget; `cargo skills list` shows what each costs");
    }
}
