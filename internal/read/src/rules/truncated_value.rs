use std::ops::Range;

use skills_core::text::quoted;

use super::define::{MAX_FINDINGS, Report, rule};
use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::Fields;
use crate::syntax::yaml::requote;

rule! {
    /// A ` #` cuts an unquoted `description`, `when_to_use`, `compatibility` or `allowed-tools`
    /// short.
    ///
    /// YAML takes the rest of the line for a comment, so the model never sees it. The fix quotes
    /// the whole text. It is unsafe where a space follows the `#`, because that may be a real
    /// comment. To keep a comment, quote the value before it.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// description: Posts the meeting notes in #standup.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// description: "Posts the meeting notes in #standup."
    /// ```
    "truncated-value", Warn;
    Fields(check)
}

/// A value that a comment ends early.
pub struct Cut<'a> {
    pub key: &'a str,
    value: Range<usize>,
    /// Where the `#` is.
    at: usize,
    may_be_comment: bool,
}

fn check(fields: &Fields, report: &mut Report) {
    for Cut { key, value, at, may_be_comment } in cuts(fields) {
        let text = &fields.file.text;
        let message = format!("`{key}` is cut at ` #`, and loses {}", quoted(&text[at..value.end]));
        let edit = Edit::new(value.clone(), requote(&text[value.clone()]));
        report.at(&fields.file, at..value.end, message).help("put the whole value in quotes").fix(
            Safety::unsafe_if(may_be_comment || key == "allowed-tools"),
            FixAction::fields(edit, &[key]),
        );
    }
}

pub fn cuts(fields: &Fields) -> Vec<Cut<'_>> {
    let text = &fields.file.text;
    let frontmatter = &fields.frontmatter;
    if !text[frontmatter.delimiters.yaml.clone()].contains('#') {
        return Vec::new();
    }
    let at_risk = frontmatter
        .typed_values(text)
        .filter(|leaf| leaf.is_prose() || leaf.key == "allowed-tools");
    let mut cuts = Vec::new();
    for leaf in at_risk.take(MAX_FINDINGS) {
        let typed = &text[leaf.value.clone()];
        let Some(hash) = comment_start(typed) else { continue };
        let lost = &typed[hash..];
        let may_be_comment = lost == "#" || lost.trim_start_matches('#').starts_with([' ', '\t']);
        let is_plain_text = !typed.starts_with(['"', '\'', '|', '>', '[', '{', '&', '*', '!', '#'])
            && frontmatter.text(leaf.key).is_some();
        let is_repaired =
            frontmatter.repairs.iter().any(|repair| repair.span.start == leaf.value.start);
        // After a list of tools, what looks like a comment is one.
        let is_comment = may_be_comment && !leaf.is_prose();
        if is_plain_text && !is_repaired && !is_comment {
            let at = leaf.value.start + hash;
            cuts.push(Cut { key: leaf.key, value: leaf.value, at, may_be_comment });
        }
    }
    cuts
}

/// Where the first `#` after a space or a tab is.
fn comment_start(typed: &str) -> Option<usize> {
    let mut hashes = typed.match_indices('#').map(|(at, _)| at);
    hashes.find(|&at| typed[..at].ends_with([' ', '\t']))
}
