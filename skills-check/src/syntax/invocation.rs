//! Who may load a skill, by the flags of its `SKILL.md`, wherever they were typed.

use std::ops::Range;

use skills_core::spec::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};
use skills_core::value::{ValueKind, parse_flag};

use super::fence::Fence;
use super::frontmatter::Frontmatter;
use super::yaml::Node;
use crate::source::{lines, shift};

/// A key, with the value at which it keeps the skill from someone.
#[derive(Clone, Copy)]
pub(crate) struct Restriction {
    pub key: &'static str,
    pub value: bool,
}

pub(crate) const FROM_MODEL: Restriction =
    Restriction { key: DISABLE_MODEL_INVOCATION, value: true };
pub(crate) const FROM_USER: Restriction = Restriction { key: USER_INVOCABLE, value: false };

impl Restriction {
    /// What the key itself says, if it is there. A value that cannot be read is taken to restrict.
    pub fn stated(self, frontmatter: &Frontmatter) -> Option<bool> {
        let field =
            frontmatter.field(self.key).filter(|field| field.value.kind != ValueKind::Null)?;
        Some(parse_flag(&field.value.text) != Some(!self.value))
    }

    /// Whether the author meant it, even if only in a place where clients do not look.
    pub fn applies(self, text: &str, frontmatter: &Frontmatter) -> bool {
        self.stated(frontmatter).unwrap_or_else(|| self.misplaced(text, frontmatter).is_some())
    }

    /// Where it is typed, if that is not as a key of the frontmatter.
    pub fn misplaced(self, text: &str, frontmatter: &Frontmatter) -> Option<Range<usize>> {
        if self.stated(frontmatter).is_some() {
            return None;
        }
        let Fence { body_start, opening, .. } = &frontmatter.fence;
        let body = &text[*body_start..];
        // A second block, with or without an opening line of its own.
        let block = lines(body)
            .skip_while(|(_, line)| matches!(line.trim(), "" | "---"))
            .take_while(|(_, line)| line.contains([':', '=']) || line.starts_with(' '));
        let end = block.last().map_or(0, |(start, line)| start + line.len());
        let typed = lines(&text[..body_start + end])
            .find_map(|(start, line)| Some(shift(self.on_line(line)?, start)));
        let nested = || {
            self.under(frontmatter.field("metadata")?.value)
                .map(|key| key.span.clone().unwrap_or(opening.clone()))
        };
        typed.or_else(nested)
    }

    /// The key on a line that ends in this setting, where it starts the line or a sentence.
    fn on_line(self, line: &str) -> Option<Range<usize>> {
        let (before, value) = line.split(" #").next()?.rsplit_once([':', '='])?;
        let lead = before.trim_end_matches([' ', '"', '\'']).strip_suffix(self.key)?;
        let above = lead.trim_end_matches([' ', '\t', '"', '\'', '-']);
        let is_set = parse_flag(value.trim_matches([' ', '"', '\''])) == Some(self.value);
        (is_set
            && !line.trim_start().starts_with('#')
            && (above.is_empty() || above.ends_with(['.', '。'])))
        .then(|| lead.len()..lead.len() + self.key.len())
    }

    fn under(self, map: &Node) -> Option<&Node> {
        map.entries().find_map(|(key, value)| {
            let is_set = key.text.replace('_', "-") == self.key
                && parse_flag(&value.text) == Some(self.value);
            is_set.then_some(key).or_else(|| self.under(value))
        })
    }
}
