//! Reads the YAML at the top of a `SKILL.md`.

use std::ops::Range;

use skills_core::delimiters::Delimiters;
use skills_core::value::ValueKind;

use super::yaml::{self, Leaf, Repair, YamlError, YamlNode, leaves};
use crate::text_file::shift;

/// A frontmatter that could be read. Every span is an offset into the whole file.
#[derive(Clone, Debug)]
pub struct Frontmatter {
    pub delimiters: Delimiters,
    pub root: YamlNode,
    /// What had to be repaired before the YAML parsed.
    pub repairs: Vec<Repair>,
    /// Each key that repeats an earlier one. The later value is the one kept.
    pub duplicates: Vec<YamlNode>,
    has_merges: bool,
}

impl Frontmatter {
    /// Parses the YAML inside `delimiters`, recovering it if its intent is clear.
    pub fn read(text: &str, delimiters: Delimiters) -> Result<Self, YamlError> {
        let source = &text[delimiters.yaml.clone()];
        let start = delimiters.yaml.start;
        let (mut root, mut repairs) = match yaml::parse(source) {
            Ok(root) => (root, Vec::new()),
            Err(error) => yaml::recover(source, error).map_err(|error| error.shifted(start))?,
        };
        // So far the spans count from the start of the YAML, and those of the tree are in its
        // repaired text.
        root.move_spans(&|span| {
            let before_repairs = yaml::original_span(&repairs, span)?;
            Some(shift(before_repairs, start))
        });
        for repair in &mut repairs {
            repair.span = shift(repair.span.clone(), start);
        }
        if root.kind == ValueKind::Null {
            root = YamlNode::new(ValueKind::Map);
        }
        let mut duplicates = Vec::new();
        root.drop_duplicates(&mut duplicates);
        let has_merges = root.apply_merges();
        Ok(Self { delimiters, root, repairs, duplicates, has_merges })
    }

    /// The top-level entry under `key`.
    pub fn field(&self, key: &str) -> Option<Field<'_>> {
        self.fields().find(|field| field.key.text == key)
    }

    /// Every top-level entry.
    pub fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        let fallback = self.delimiters.opening.clone();
        self.root.entries().map(move |(key, value)| Field {
            key_span: key.span.clone().unwrap_or(fallback.clone()),
            key,
            value,
        })
    }

    /// The trimmed text under `key`, unless there is none.
    pub fn text(&self, key: &str) -> Option<&str> {
        let text = self.field(key)?.value.as_text()?.trim();
        if text.is_empty() { None } else { Some(text) }
    }

    /// The value under `key`, or the opening `---` if there is none.
    pub(crate) fn span_of(&self, key: &str) -> Range<usize> {
        self.field(key).map_or(self.delimiters.opening.clone(), |field| field.span())
    }

    /// The top-level values as they were typed in `text`, which is the whole file.
    pub(crate) fn typed_values<'a>(
        &self,
        text: &'a str,
    ) -> impl Iterator<Item = Leaf<'a>> + use<'a> {
        let yaml = self.delimiters.yaml.clone();
        let top = leaves(&text[yaml.clone()]).into_iter().filter(|leaf| leaf.is_top_level);
        top.map(move |leaf| Leaf { value: shift(leaf.value, yaml.start), ..leaf })
    }

    /// Whether the YAML has an anchor, an alias, a merge key or a tag.
    pub(crate) fn uses_anchors_or_tags(&self, text: &str) -> bool {
        if self.has_merges {
            return true;
        }
        let source = &text[self.delimiters.yaml.clone()];
        if !has_word_starting_with(source, '&') && !has_word_starting_with(source, '!') {
            return false;
        }
        // The parser resolves anchors and tags without a trace. But `@` is legal inside text, and
        // illegal at the start of a node, so swapping it in shows where the marks stood.
        yaml::parse(&source.replace(['&', '!'], "@")).is_err()
    }
}

fn has_word_starting_with(source: &str, mark: char) -> bool {
    let starts_word =
        |at: usize| at == 0 || source[..at].ends_with([' ', '\t', '\n', '[', '{', ',']);
    source.match_indices(mark).any(|(at, _)| starts_word(at))
}

/// A key with its value.
pub struct Field<'a> {
    pub key: &'a YamlNode,
    pub key_span: Range<usize>,
    pub value: &'a YamlNode,
}

impl Field<'_> {
    /// The value if it stands on one line as it reads, or else the key.
    pub fn span(&self) -> Range<usize> {
        match &self.value.span {
            Some(span) if !span.is_empty() => span.clone(),
            _ => self.key_span.clone(),
        }
    }
}
