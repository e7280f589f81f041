//! The one list of the linter's rules. It is here, and not in `skills-lint`, because a build
//! without the linter still checks the settings that name them.

use std::sync::LazyLock;

/// Calls the macro `$then` with each module of `skills_lint::rules`, in the order of the manual.
#[macro_export]
macro_rules! with_linter_rules {
    ($then:ident) => {
        $then! {
            text_before_frontmatter,
            misnamed_file,
            non_ascii_name,
            nested_skill,
            link_to_hidden_skill,
            unknown_skill,
            missing_file,
            maybe_missing_file,
            body_too_long,
            vague_description,
            similar_description,
            placeholder_text,
            not_packaged,
            invocation_mismatch,
            hard_coded_path,
            conflict_marker,
            unclosed_fence,
            empty_body,
            unportable_path,
            invisible_text,
            accidental_command,
            accidental_placeholder,
            retired_skill,
            list_for_text,
            forged_tag,
            unknown_rule,
            unknown_key,
            non_string_metadata,
            tag_in_description,
            reserved_name,
            unused_file,
            dead_anchor,
            upload_limit,
        }
    };
}

macro_rules! rule_names {
    ($($module:ident,)+) => { vec![$(stringify!($module).replace('_', "-")),+] };
}

/// Their names. The module `empty_body` has the rule `empty-body`.
pub static LINTER_RULES: LazyLock<Vec<String>> = LazyLock::new(|| with_linter_rules!(rule_names));

/// Whether a build runs the rule `id` only with the feature `lint`. Two are for the command alone:
/// one asks cargo, and the other compares skills in pairs.
pub fn needs_lint_feature(id: &str) -> bool {
    LINTER_RULES.iter().any(|name| name == id)
        && !matches!(id, "not-packaged" | "similar-description")
}
