//! The linter's rules, one file each. To add one, copy `empty_body.rs`, give it a `mod` line here,
//! and list that module in `internal/core/src/lints.rs`. `CONTRIBUTING.md` has the steps for its tests.

// A rule is documented by its `rule!`.
#![allow(missing_docs)]

use skills_read::rules::define::registry;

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

skills_core::with_linter_rules!(registry);
