//! The frontmatter tree while it is being checked.

use std::collections::HashSet;
use std::ops::Range;

use crate::packed::{self, ValueKind};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: ValueKind,
    /// A scalar's text as written, without quotes or escapes.
    pub text: String,
    /// A list's items, or a map's keys and values in turn.
    pub children: Vec<Node>,
    /// Where `text` stands, if it stands in the source just as it reads.
    pub span: Option<Range<usize>>,
}

impl Node {
    pub fn new(kind: ValueKind) -> Self {
        Self { kind, text: String::new(), children: Vec::new(), span: None }
    }

    pub fn as_text(&self) -> Option<&str> {
        (!matches!(self.kind, ValueKind::List | ValueKind::Map)).then_some(&self.text)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Node, &Node)> {
        let pairs = if self.kind == ValueKind::Map { self.children.as_chunks().0 } else { &[] };
        pairs.iter().map(|[key, value]| (key, value))
    }

    /// The node's type, for a message.
    pub fn describe(&self) -> &'static str {
        match self.kind {
            ValueKind::Null => "nothing",
            ValueKind::Bool => "a boolean",
            ValueKind::Integer | ValueKind::Float => "a number",
            ValueKind::String => "text",
            ValueKind::List => "a list",
            ValueKind::Map => "a map",
        }
    }

    /// The [packed](crate::packed) form of the node's text or children.
    pub fn pack(&self) -> String {
        let mut out = self.text.clone();
        for child in &self.children {
            match child.as_text() {
                Some(text) => packed::push(&mut out, child.kind, text),
                None => packed::push(&mut out, child.kind, &child.pack()),
            }
        }
        out
    }

    pub(super) fn move_spans(&mut self, to: &impl Fn(Range<usize>) -> Option<Range<usize>>) {
        self.span = self.span.take().and_then(to);
        for child in &mut self.children {
            child.move_spans(to);
        }
    }

    /// Keeps the last value of each key, as lenient parsers do, and collects the repeats.
    pub(super) fn drop_duplicates(&mut self, repeats: &mut Vec<Node>) {
        let mut seen = HashSet::new();
        let before = repeats.len();
        repeats.extend(
            self.entries().map(|(key, _)| key).filter(|key| !seen.insert(&key.text)).cloned(),
        );
        if repeats.len() > before {
            let pairs = self.children.as_chunks::<2>().0.iter().rev();
            let kept: Vec<_> = pairs.filter(|[key, _]| seen.remove(&key.text)).collect();
            self.children = kept.into_iter().rev().flatten().cloned().collect();
        }
        for child in &mut self.children {
            child.drop_duplicates(repeats);
        }
    }
}
