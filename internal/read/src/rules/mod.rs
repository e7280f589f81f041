//! The rules: one file each, and the one list of them.

// A rule is documented by its `rule!`.
#![allow(missing_docs)]

pub(crate) mod define;
pub(crate) mod report;

/// Rules about one skill.
pub mod skill {
    pub mod accidental_command;
    pub mod accidental_placeholder;
    pub mod body_too_long;
    pub mod broken_link;
    pub mod compatibility_too_long;
    pub mod conflict_marker;
    pub mod crlf_script;
    pub mod dead_anchor;
    pub mod description_too_long;
    pub mod duplicate_key;
    pub mod empty_body;
    pub mod empty_submodule;
    pub mod forged_tag;
    pub mod git_mismatch;
    pub mod hard_coded_path;
    pub mod hidden_unicode;
    pub mod invalid_encoding;
    pub mod invalid_name;
    pub mod invalid_yaml;
    pub mod invisible_text;
    pub mod invocation_mismatch;
    pub mod left_out_file;
    pub mod lfs_pointer;
    pub mod limit_exceeded;
    pub mod link_stub;
    pub mod list_for_text;
    pub mod maybe_missing_file;
    pub mod misnamed_file;
    pub mod misplaced_key;
    pub mod missing_description;
    pub mod missing_file;
    pub mod missing_frontmatter;
    pub mod missing_name;
    pub mod misspelled_key;
    pub mod name_mismatch;
    pub mod nested_skill;
    pub mod non_ascii_name;
    pub mod non_string_metadata;
    pub mod not_plain_utf8;
    pub mod placeholder_text;
    pub mod reserved_name;
    pub mod retired_skill;
    pub mod secret_file;
    pub mod stray_skill_file;
    pub mod symlink_escape;
    pub mod tag_in_description;
    pub mod text_before_frontmatter;
    pub mod truncated_value;
    pub mod unclosed_fence;
    pub mod unclosed_frontmatter;
    pub mod unknown_key;
    pub mod unknown_rule;
    pub mod unportable_path;
    pub mod unreadable;
    pub mod unused_file;
    pub mod upload_limit;
    pub mod vague_description;
    pub mod wrong_type;

    /// What several of these rules share.
    mod support {
        pub mod left_out;
        pub mod length;
        pub mod naming;
        pub mod paths;
    }
}

/// Rules about the skills together.
pub mod set {
    pub mod catalog_over_budget;
    pub mod duplicate_name;
    pub mod link_leaves_skill;
    pub mod link_to_hidden_skill;
    pub mod missing_requirement;
    pub mod no_skills;
    pub mod rename_conflict;
    pub mod similar_description;
    pub mod unknown_skill;
}

/// Rules about the cargo package that embeds them.
pub mod package {
    pub mod not_packaged;
    pub mod untracked_dir;
    pub mod workspace_settings;
}

use crate::diagnostic::Rule;

macro_rules! registry {
    ($($group:ident::$rule:ident,)+) => {
        /// Every rule, in the order of the documentation.
        pub static ALL: &[&Rule] = &[$(&$group::$rule::RULE),+];
        pub(crate) static CHECKS: &[(&Rule, &[define::RuleCheck])] =
            &[$((&$group::$rule::RULE, $group::$rule::CHECKS)),+];
    };
}

registry! {
    set::no_skills,
    skill::unreadable,
    skill::limit_exceeded,
    skill::symlink_escape,
    skill::invalid_encoding,
    skill::missing_frontmatter,
    skill::invalid_yaml,
    skill::duplicate_key,
    skill::wrong_type,
    skill::missing_name,
    skill::invalid_name,
    skill::name_mismatch,
    set::duplicate_name,
    set::rename_conflict,
    set::missing_requirement,
    skill::missing_description,
    skill::description_too_long,
    skill::compatibility_too_long,
    skill::hidden_unicode,
    set::catalog_over_budget,
    skill::git_mismatch,
    package::workspace_settings,
    skill::not_plain_utf8,
    skill::text_before_frontmatter,
    skill::misnamed_file,
    skill::truncated_value,
    skill::misspelled_key,
    skill::non_ascii_name,
    skill::nested_skill,
    skill::broken_link,
    set::link_leaves_skill,
    set::link_to_hidden_skill,
    set::unknown_skill,
    skill::missing_file,
    skill::maybe_missing_file,
    skill::body_too_long,
    skill::vague_description,
    set::similar_description,
    skill::placeholder_text,
    skill::crlf_script,
    skill::secret_file,
    skill::left_out_file,
    package::untracked_dir,
    package::not_packaged,
    skill::unclosed_frontmatter,
    skill::stray_skill_file,
    skill::link_stub,
    skill::empty_submodule,
    skill::lfs_pointer,
    skill::misplaced_key,
    skill::invocation_mismatch,
    skill::hard_coded_path,
    skill::conflict_marker,
    skill::unclosed_fence,
    skill::empty_body,
    skill::unportable_path,
    skill::invisible_text,
    skill::accidental_command,
    skill::accidental_placeholder,
    skill::retired_skill,
    skill::list_for_text,
    skill::forged_tag,
    skill::unknown_rule,
    skill::unknown_key,
    skill::non_string_metadata,
    skill::tag_in_description,
    skill::reserved_name,
    skill::unused_file,
    skill::dead_anchor,
    skill::upload_limit,
}
