//! The build's rules: one file each, and the one list of them. A rule that gives advice, or that
//! guesses, belongs in `internal/lint/src/rules` instead.

pub mod define;
pub mod support;

pub mod broken_link;
pub mod catalog_over_budget;
pub mod compatibility_too_long;
pub mod crlf_script;
pub mod description_too_long;
pub mod duplicate_key;
pub mod duplicate_name;
pub mod empty_submodule;
pub mod git_mismatch;
pub mod hidden_unicode;
pub mod invalid_encoding;
pub mod invalid_name;
pub mod invalid_yaml;
pub mod left_out_file;
pub mod lfs_pointer;
pub mod limit_exceeded;
pub mod link_leaves_skill;
pub mod link_stub;
pub mod misplaced_key;
pub mod missing_description;
pub mod missing_frontmatter;
pub mod missing_name;
pub mod missing_requirement;
pub mod misspelled_key;
pub mod name_mismatch;
pub mod no_skills;
pub mod not_plain_utf8;
pub mod rename_conflict;
pub mod secret_file;
pub mod stray_skill_file;
pub mod symlink_escape;
pub mod truncated_value;
pub mod unclosed_frontmatter;
pub mod unreadable;
pub mod untracked_dir;
pub mod workspace_settings;
pub mod wrong_type;

define::registry! {
    no_skills,
    unreadable,
    limit_exceeded,
    symlink_escape,
    invalid_encoding,
    missing_frontmatter,
    invalid_yaml,
    duplicate_key,
    wrong_type,
    missing_name,
    invalid_name,
    name_mismatch,
    duplicate_name,
    rename_conflict,
    missing_requirement,
    missing_description,
    description_too_long,
    compatibility_too_long,
    hidden_unicode,
    catalog_over_budget,
    git_mismatch,
    workspace_settings,
    not_plain_utf8,
    truncated_value,
    misspelled_key,
    broken_link,
    link_leaves_skill,
    crlf_script,
    secret_file,
    left_out_file,
    untracked_dir,
    unclosed_frontmatter,
    stray_skill_file,
    link_stub,
    empty_submodule,
    lfs_pointer,
    misplaced_key,
}

/// The names of these rules, and of the linter's.
pub fn all_ids() -> Vec<&'static str> {
    let linters = skills_core::lints::LINTER_RULES.iter().map(String::as_str);
    TABLE.iter().map(|(rule, _)| rule.id).chain(linters).collect()
}
