use super::define::{Report, Set, rule};

rule! {
    /// A package takes `dirs`, `exclude`, `include`, `shared` or `vars` from its workspace, and does
    /// not say so.
    ///
    /// Cargo drops `[workspace.metadata.skills]` when it packages or vendors a crate, which would
    /// then embed other files. With the line below, such a build fails instead. A package with
    /// `publish = false` and no library needs no line.
    ///
    /// Add this to the package's `Cargo.toml`, or repeat the settings there:
    ///
    /// ```toml
    /// [package.metadata.skills]
    /// workspace = true
    /// ```
    "workspace-settings", Deny;
    Set(check)
}

fn check(_: &Set, report: &mut Report) {
    let settings = report.settings;
    if let Some(manifest) = settings.manifests.first()
        && !settings.inherited.is_empty()
        && !settings.declares_inheritance
    {
        let keys = settings.inherited.join("`, `");
        report
            .at_path(
                manifest,
                format!("this package takes `{keys}` from its workspace, and does not say so"),
            )
            .help("add `workspace = true` under `[package.metadata.skills]`");
    }
}
