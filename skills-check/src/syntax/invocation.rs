//! Who may load a skill, by the flags of its `SKILL.md`, wherever they were typed.

use std::ops::Range;

use skills_core::spec::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};
use skills_core::value::{ValueKind, parse_flag};

use super::fence::Fence;
use super::frontmatter::Frontmatter;
use super::yaml::Node;
use crate::text_file::{lines, shift};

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

    /// Whether the author meant it, even if only in a place or a spelling that clients ignore.
    pub fn applies(self, text: &str, frontmatter: &Frontmatter) -> bool {
        self.stated(frontmatter).unwrap_or_else(|| self.typed(text, frontmatter).is_some())
    }

    /// Where it is typed, if that is not as a key of the frontmatter in any spelling.
    pub fn misplaced(self, text: &str, frontmatter: &Frontmatter) -> Option<Range<usize>> {
        let span = self.typed(text, frontmatter).filter(|_| self.stated(frontmatter).is_none())?;
        frontmatter.field(&text[span.clone()]).is_none().then_some(span)
    }

    fn typed(self, text: &str, frontmatter: &Frontmatter) -> Option<Range<usize>> {
        let Fence { body_start, opening, .. } = &frontmatter.fence;
        let end = body_start + second_block_len(&text[*body_start..]);
        let on_a_line =
            lines(&text[..end]).find_map(|(start, line)| Some(shift(self.on_line(line)?, start)));
        let nested = || {
            self.under(frontmatter.field("metadata")?.value)
                .map(|key| key.span.clone().unwrap_or(opening.clone()))
        };
        on_a_line.or_else(nested)
    }

    /// The key on a line that ends in this setting, unless a sentence only talks about it.
    fn on_line(self, line: &str) -> Option<Range<usize>> {
        const QUOTES: [char; 2] = ['"', '\''];
        let line = line.split(" #").next().filter(|line| !line.trim_start().starts_with('#'))?;
        let (named, value) = line.trim_end().rsplit_once([':', '=', ' ', '\t'])?;
        if parse_flag(value.trim_matches(QUOTES)) != Some(self.value) {
            return None;
        }
        let end = named.trim_end_matches([':', '=', ' ', '\t']).trim_end_matches(QUOTES).len();
        let start = end.checked_sub(self.key.len())?;
        if !self.is_key(line.get(start..end)?) {
            return None;
        }
        let before = line[..start].trim_end_matches([' ', '\t', '"', '\'', '-']);
        let starts_sentence = before.is_empty() || before.ends_with(['.', '!', '?', '。']);
        // `a: text key: true` is not valid YAML, so a line break was lost there.
        let is_glued =
            before.contains(": ") && line[end..].starts_with(": ") && !line.ends_with(QUOTES);
        (starts_sentence || is_glued).then_some(start..end)
    }

    fn is_key(self, typed: &str) -> bool {
        typed.replace('_', "-").eq_ignore_ascii_case(self.key)
    }

    fn under(self, map: &Node) -> Option<&Node> {
        map.entries().find_map(|(key, value)| {
            let is_set = self.is_key(&key.text) && parse_flag(&value.text) == Some(self.value);
            is_set.then_some(key).or_else(|| self.under(value))
        })
    }
}

/// How much of `body` is a second frontmatter, with or without an opening line of its own.
fn second_block_len(body: &str) -> usize {
    let is_setting = |line: &str| line.contains([':', '=']) || line.starts_with(' ');
    let is_yaml = |line: &str| is_setting(line) || line.is_empty() || line.starts_with(['#', '-']);
    let mut block =
        lines(body).skip_while(|(_, line)| matches!(line.trim(), "" | "---")).peekable();
    let mut end = 0;
    while let Some((start, line)) = block.next_if(|(_, line)| is_setting(line)) {
        end = start + line.len();
    }
    if end == 0 && !body.trim_start().starts_with("---") {
        return 0;
    }
    // Comments, blank lines and lists look like Markdown, so they count only above a closing line.
    let closing =
        block.take_while(|(_, line)| is_yaml(line)).find(|(_, line)| line.trim() == "---");
    closing.map_or(end, |(start, _)| start)
}
