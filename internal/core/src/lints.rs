//! The names of the linter's rules. A build without the linter still checks the settings that name them.

/// In the order of the documentation.
pub const LINTER_RULES: &[&str] = &[
    "text-before-frontmatter",
    "misnamed-file",
    "non-ascii-name",
    "nested-skill",
    "link-to-hidden-skill",
    "unknown-skill",
    "missing-file",
    "maybe-missing-file",
    "body-too-long",
    "vague-description",
    "similar-description",
    "placeholder-text",
    "not-packaged",
    "invocation-mismatch",
    "hard-coded-path",
    "conflict-marker",
    "unclosed-fence",
    "empty-body",
    "unportable-path",
    "invisible-text",
    "accidental-command",
    "accidental-placeholder",
    "retired-skill",
    "list-for-text",
    "forged-tag",
    "unknown-rule",
    "unknown-key",
    "non-string-metadata",
    "tag-in-description",
    "reserved-name",
    "unused-file",
    "dead-anchor",
    "upload-limit",
];

/// Whether a build runs the rule `id` only with the feature `lint`. Two are for the command alone:
/// one asks cargo, and the other compares skills in pairs.
pub fn needs_lint_feature(id: &str) -> bool {
    LINTER_RULES.contains(&id) && !matches!(id, "not-packaged" | "similar-description")
}
