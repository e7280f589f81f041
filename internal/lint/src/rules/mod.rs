//! The linter's rules: one file each, and the one list of them.

// A rule is documented by its `rule!`.
#![allow(missing_docs)]

pub mod accidental_command;
pub mod accidental_placeholder;
pub mod body_too_long;
pub mod conflict_marker;
pub mod dead_anchor;
pub mod empty_body;
pub mod forged_tag;
pub mod hard_coded_path;
pub mod invisible_text;
pub mod invocation_mismatch;
pub mod link_to_hidden_skill;
pub mod list_for_text;
pub mod maybe_missing_file;
pub mod misnamed_file;
pub mod missing_file;
pub mod nested_skill;
pub mod non_ascii_name;
pub mod non_string_metadata;
pub mod not_packaged;
pub mod placeholder_text;
pub mod reserved_name;
pub mod retired_skill;
pub mod similar_description;
pub mod tag_in_description;
pub mod text_before_frontmatter;
pub mod unclosed_fence;
pub mod unknown_key;
pub mod unknown_rule;
pub mod unknown_skill;
pub mod unportable_path;
pub mod unused_file;
pub mod upload_limit;
pub mod vague_description;

skills_read::rules::define::registry! {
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
