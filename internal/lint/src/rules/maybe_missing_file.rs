use skills_read::rules::define::rule;

rule! {
    /// A path outside a link looks like that of a bundled file, and names nothing that ships.
    ///
    /// This has the paths of which [`missing-file`](#missing-file) is not sure: those in code blocks,
    /// in other pages than the `SKILL.md`, and of data files. Many are examples, or are in the user's
    /// own project.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// Read `references/prices.csv`.
    /// ```
    ///
    /// Add the file, or name another:
    ///
    /// ```markdown
    /// Read `references/guide.md`.
    /// ```
    "maybe-missing-file", Allow;
}
