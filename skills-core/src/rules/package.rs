//! The cargo package that embeds the skills.

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::report::Report;

rule! {
    /// The XML catalog takes more estimated tokens than `catalog-budget` allows.
    ///
    /// Every prompt pays for the catalog. Shorten descriptions, take skills out of it with
    /// `disable-model-invocation: true`, or raise the budget. Without a budget nothing is checked.
    CATALOG_OVER_BUDGET = "catalog-over-budget", Deny
}

rule! {
    /// No build script watches the skills directory.
    ///
    /// Cargo notices edited and removed files by itself, but not added ones, so a new skill would
    /// be missing from the next build. The macro finds a missing script, and the fix writes one.
    /// `cargo skills check` also finds a script that watches only other things, and never edits it.
    UNTRACKED_DIR = "untracked-dir", Warn
}

rule! {
    /// `cargo package` would drop an embedded file. Only `cargo skills check` looks for this.
    ///
    /// The published crate would build with part of a skill missing. Cargo drops ignored files,
    /// those outside `include` or the package, and any folder that holds a `Cargo.toml`. Allow
    /// this rule in a package that is never published.
    NOT_PACKAGED = "not-packaged", Warn
}

pub(crate) fn check_budget(tokens: usize, report: &mut Report) {
    let settings = &report.options.settings;
    let Some((budget, position)) =
        settings.catalog_budget.clone().filter(|(budget, _)| tokens > *budget)
    else {
        return;
    };
    let message = format!("the catalog takes about {tokens} tokens, over the budget of {budget}");
    let finding = Diagnostic::new(&CATALOG_OVER_BUDGET, &settings.manifest, message).help(
        "shorten some descriptions, or raise the budget; `cargo skills list` shows what each costs",
    );
    report.push(Diagnostic { position: Some(position), ..finding });
}

/// The statement by which a build script watches `dir`.
pub fn watch_statement(dir: &str) -> String {
    let line = format!("cargo::rerun-if-changed={dir}").replace('{', "{{").replace('}', "}}");
    format!("println!({line:?});")
}

/// The finding for a package that has no build script to watch `dirs`.
pub fn no_build_script(package_dir: &Path, dirs: &[&str]) -> Diagnostic {
    let statements: Vec<_> = dirs.iter().map(|dir| watch_statement(dir)).collect();
    let path = crate::settings::join(package_dir, dirs.first().copied().unwrap_or_default());
    let help = format!(
        "run `cargo skills init`, or add this build.rs: fn main() {{ {} }}",
        statements.join(" ")
    );
    let message = "no build script watches this folder, so adding a file does not rebuild";
    Diagnostic::new(&UNTRACKED_DIR, &path, message).help(help)
}
