//! The frontmatter tree while it is being checked.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use skills_core::spec::ValueShape;
use skills_core::tool_list;
use skills_core::value::{self, ValueKind};

#[derive(Clone, Debug)]
pub struct YamlNode {
    pub kind: ValueKind,
    /// A scalar's text as written, without quotes or escapes.
    pub text: String,
    /// A list's items, or a map's keys and values in turn.
    pub children: Vec<YamlNode>,
    /// Where `text` stands, if it stands in the source just as it reads.
    pub span: Option<Range<usize>>,
}

impl YamlNode {
    pub fn new(kind: ValueKind) -> Self {
        Self { kind, text: String::new(), children: Vec::new(), span: None }
    }

    /// The text of a scalar.
    pub fn as_text(&self) -> Option<&str> {
        match self.kind {
            ValueKind::List | ValueKind::Map => None,
            _ => Some(&self.text),
        }
    }

    /// The keys and values of a map. Any other node has none.
    pub fn entries(&self) -> impl Iterator<Item = (&YamlNode, &YamlNode)> {
        let pairs = if self.kind == ValueKind::Map { self.children.as_chunks().0 } else { &[] };
        pairs.iter().map(|[key, value]| (key, value))
    }

    /// The tools that the node names, if it is text or a list of it.
    pub fn as_tools(&self) -> Option<Vec<String>> {
        match self.kind {
            ValueKind::Null => Some(Vec::new()),
            ValueKind::Map => None,
            ValueKind::List => {
                // Joined and split again, because a flow list cuts `Bash(a, b)` at its comma.
                let items: Option<Vec<_>> = self.children.iter().map(YamlNode::as_text).collect();
                Some(tool_list::from_list(&items?.join(", ")))
            }
            _ => Some(tool_list::from_text(&self.text)),
        }
    }

    /// Whether a key of this `shape` takes the node. Every key may be left empty.
    pub fn fits(&self, shape: ValueShape) -> bool {
        if self.kind == ValueKind::Null {
            return true;
        }
        match shape {
            ValueShape::Text => self.as_text().is_some(),
            ValueShape::Map => self.kind == ValueKind::Map,
            ValueShape::Tools => self.as_tools().is_some(),
            ValueShape::Flag => value::parse_flag(&self.text).is_some(),
            ValueShape::Any => true,
        }
    }

    /// The node's type, for a message.
    pub fn describe(&self) -> &'static str {
        match self.kind {
            ValueKind::Null => "nothing",
            ValueKind::Bool => "a boolean",
            ValueKind::Integer | ValueKind::Float => "a number",
            ValueKind::List => "a list",
            ValueKind::Map => "a map",
            _ => "text",
        }
    }

    /// The [packed](skills_core::value) form of the node's text or children.
    pub fn pack(&self) -> String {
        let mut out = self.text.clone();
        for child in &self.children {
            value::push(&mut out, child.kind, &child.pack());
        }
        out
    }

    /// Replaces each span in the tree with what `to` gives for it.
    pub fn move_spans(&mut self, to: &impl Fn(Range<usize>) -> Option<Range<usize>>) {
        self.span = self.span.take().and_then(to);
        for child in &mut self.children {
            child.move_spans(to);
        }
    }

    /// Replaces each `<<` key with those entries of its maps that are not given already. Returns
    /// whether there was one.
    pub fn apply_merges(&mut self) -> bool {
        let mut has_any = false;
        for child in &mut self.children {
            has_any |= child.apply_merges();
        }
        let is_merge =
            |(key, value): (&YamlNode, &YamlNode)| key.text == "<<" && value.is_mergeable();
        let Some(index) = self.entries().position(is_merge) else { return has_any };
        let merged = self.children.remove(2 * index + 1);
        self.children.remove(2 * index);
        let maps = if merged.kind == ValueKind::List { merged.children } else { vec![merged] };

        let mut given: HashSet<_> = self.entries().map(|(key, _)| key.text.clone()).collect();
        for (key, value) in maps.iter().flat_map(Self::entries) {
            if given.insert(key.text.clone()) {
                self.children.extend([key.clone(), value.clone()]);
            }
        }
        true
    }

    /// Whether it is a map, or a list of maps.
    fn is_mergeable(&self) -> bool {
        match self.kind {
            ValueKind::Map => true,
            ValueKind::List => self.children.iter().all(|item| item.kind == ValueKind::Map),
            _ => false,
        }
    }

    /// Keeps the last value of each key, as lenient parsers do, and collects the repeats.
    pub fn drop_duplicates(&mut self, repeats: &mut Vec<YamlNode>) {
        let mut last_index_of_key = HashMap::new();
        let repeats_before = repeats.len();
        for (index, (key, _)) in self.entries().enumerate() {
            if last_index_of_key.insert(&key.text, index).is_some() {
                repeats.push(key.clone());
            }
        }
        if repeats.len() > repeats_before {
            let mut kept = Vec::new();
            for (index, (key, value)) in self.entries().enumerate() {
                if last_index_of_key[&key.text] == index {
                    kept.extend([key.clone(), value.clone()]);
                }
            }
            self.children = kept;
        }
        for child in &mut self.children {
            child.drop_duplicates(repeats);
        }
    }
}
