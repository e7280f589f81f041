//! The `description`, and the other keys that hold sentences.

use super::Document;
use crate::diagnostic::quoted;
use crate::fix::{Change, Edit, Safety};
use crate::frontmatter::outline::{Leaf, leaves};
use crate::frontmatter::{Field, requote, shift};
use crate::report::Report;
use crate::spec::{MAX_COMPATIBILITY, MAX_DESCRIPTION};

const MIN_DESCRIPTION: usize = 20;
const WHAT_AND_WHEN: &str = "say what the skill does, and when to use it";

rule! {
    /// The frontmatter gives no `description`, or an empty one.
    ///
    /// It is all that a model knows of a skill before loading it. Say what the skill does, and when
    /// to use it. With a waiver the description is empty.
    MISSING_DESCRIPTION = "missing-description", Deny
}

rule! {
    /// The `description` has more than 1,024 characters.
    ///
    /// Clients refuse the skill or cut the text, and every prompt pays for it. Move detail into
    /// the body.
    DESCRIPTION_TOO_LONG = "description-too-long", Deny
}

rule! {
    /// `compatibility` has more than 500 characters.
    ///
    /// The specification allows no more. Move detail into the body.
    COMPATIBILITY_TOO_LONG = "compatibility-too-long", Deny
}

rule! {
    /// A ` #` cuts an unquoted `description`,
    /// `when_to_use`, `compatibility` or `allowed-tools` short.
    ///
    /// YAML takes the rest of the line for a comment, so the model never sees it. The fix quotes
    /// the whole text. It is unsafe where a space follows the `#`, as that may be a real comment;
    /// to keep one, quote the value before it.
    TRUNCATED_VALUE = "truncated-value", Warn
}

rule! {
    /// The `description` has under 20 characters, or only repeats the name.
    ///
    /// A model cannot tell from it when to load the skill.
    VAGUE_DESCRIPTION = "vague-description", Warn
}

rule! {
    /// The `description` contains `<` or `>`.
    ///
    /// Anthropic's packager and Skills API refuse it. Catalogs made here escape it.
    TAG_IN_DESCRIPTION = "tag-in-description", Allow
}

/// Returns the description, if the skill can be offered with it.
pub(crate) fn check_description(document: Document, report: &mut Report) -> Option<String> {
    let Document { source, frontmatter, .. } = document;
    let is_cut = check_truncation(document, report);
    for (key, rule, max) in [
        ("description", &DESCRIPTION_TOO_LONG, MAX_DESCRIPTION),
        ("compatibility", &COMPATIBILITY_TOO_LONG, MAX_COMPATIBILITY),
    ] {
        let Some(field) = frontmatter.field(key) else { continue };
        let length = field.value.text.trim().chars().count();
        if length > max {
            let message = format!("`{key}` has {length} characters, more than {max}");
            report.push(
                source.finding(rule, field.span(), message).help("move detail into the body"),
            );
        }
    }

    let field = frontmatter.field("description");
    if let Some(field) = field.as_ref().filter(|field| field.value.as_text().is_none()) {
        return recover_text(document, field, report);
    }
    let span = field.as_ref().map_or(frontmatter.fence.opening.clone(), Field::span);
    let finding = |rule, message: &str| source.finding(rule, span.clone(), message);
    let Some(description) = frontmatter.text("description") else {
        let rest = source.text[span.end..].lines().next().unwrap_or_default();
        let help = match rest.trim_start_matches([':', ' ']) {
            lost if lost.starts_with('#') => {
                format!("{} is a comment; put it in quotes", quoted(lost))
            }
            _ => WHAT_AND_WHEN.into(),
        };
        report.push(finding(&MISSING_DESCRIPTION, "the skill has no `description`").help(help));
        let is_waived = report.level(&MISSING_DESCRIPTION) != crate::settings::Level::Deny;
        return is_waived.then(String::new);
    };
    let name = frontmatter.text("name").or(document.folder).unwrap_or_default();
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    if description.len() < name.len() * 2 && letters(description) == letters(name) {
        report.push(
            finding(&VAGUE_DESCRIPTION, "the description only repeats the name")
                .help(WHAT_AND_WHEN),
        );
    } else if description.chars().count() < MIN_DESCRIPTION && !is_cut {
        let message =
            format!("the description {} is too short to choose the skill by", quoted(description));
        report.push(finding(&VAGUE_DESCRIPTION, &message).help(WHAT_AND_WHEN));
    }
    if report.wants(&TAG_IN_DESCRIPTION) && description.contains(['<', '>']) {
        report.push(
            finding(&TAG_IN_DESCRIPTION, "the description contains `<` or `>`")
                .help("say it in words"),
        );
    }
    super::check_escaped_unicode(document, report);
    Some(description.into())
}

/// Reports a description that is a list or a map, and reads it as the text that it was meant as.
fn recover_text(document: Document, field: &Field, report: &mut Report) -> Option<String> {
    let finding = super::wrong_type(document, field, "text");
    // By its place, since the key may be given twice.
    let is_own = |leaf: &Leaf| leaf.key == "description" && leaf.value.start > field.key_span.start;
    let leaf = top_leaves(document).find(is_own);
    let typed = leaf.map(|leaf| (&document.source.text[leaf.value.clone()], leaf.value));
    // A block list is a list by intent.
    let Some((typed, span)) = typed.filter(|(typed, _)| !typed.starts_with("- ")) else {
        report.push(finding.blocking());
        return None;
    };
    let edit = Edit::new(span, requote(typed));
    report.push(finding.fix(Safety::Safe, Change::fields(edit, &["description"])));
    Some(typed.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}

/// The top-level values, with spans into the whole file.
fn top_leaves(document: Document<'_>) -> impl Iterator<Item = Leaf<'_>> {
    let yaml = document.frontmatter.fence.yaml.clone();
    let leaves =
        leaves(&document.source.text[yaml.clone()]).into_iter().filter(|leaf| leaf.is_top_level);
    leaves.map(move |leaf| Leaf { value: shift(leaf.value, yaml.start), ..leaf })
}

/// Returns whether the description is cut.
fn check_truncation(document: Document, report: &mut Report) -> bool {
    let Document { source, frontmatter, .. } = document;
    if !source.text[frontmatter.fence.yaml.clone()].contains('#') {
        return false;
    }
    let is_at_risk = |leaf: &Leaf| leaf.is_prose() || leaf.key == "allowed-tools";
    let mut is_cut = false;
    for leaf in top_leaves(document).filter(is_at_risk).take(super::PROSE_KEYS.len() + 1) {
        let typed = &source.text[leaf.value.clone()];
        let is_recovered =
            frontmatter.repairs.iter().any(|repair| repair.span.start == leaf.value.start);
        let is_plain = !typed.starts_with(['"', '\'', '|', '>', '[', '{', '&', '*', '!', '#']);
        let is_text = frontmatter.text(leaf.key).is_some();
        let mut hashes = typed.match_indices('#').map(|(at, _)| at);
        let cut = hashes.find(|&at| typed[..at].ends_with([' ', '\t']));
        let Some(cut) = cut.filter(|_| is_plain && is_text && !is_recovered) else { continue };
        let lost = &typed[cut..];
        let may_be_comment = lost.trim_start_matches('#').starts_with([' ', '\t']) || lost == "#";
        if may_be_comment && !leaf.is_prose() {
            continue;
        }
        let safety = if may_be_comment { Safety::Unsafe } else { Safety::Safe };
        let message = format!("`{}` is cut at ` #`, and loses {}", leaf.key, quoted(lost));
        let finding =
            source.finding(&TRUNCATED_VALUE, leaf.value.start + cut..leaf.value.end, message);
        let change = Change::fields(Edit::new(leaf.value, requote(typed)), &[leaf.key]);
        report.push(finding.help("put the whole value in quotes").fix(safety, change));
        is_cut |= leaf.key == "description";
    }
    is_cut
}
