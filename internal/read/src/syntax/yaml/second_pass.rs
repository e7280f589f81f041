//! The second pass of the parser: fills in the text of the scalars that are not strings.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use skills_core::value::ValueKind;

use super::node::YamlNode;
use super::scalars::{number_kind, span_of};

/// Walks the document beside the tree of the first pass, and asks for each scalar as a string.
pub(super) struct TextFiller<'a> {
    pub node: &'a mut YamlNode,
    pub source: &'a str,
}

impl<'de> DeserializeSeed<'de> for TextFiller<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.node.kind {
            ValueKind::List | ValueKind::Map => deserializer.deserialize_any(self),
            _ => deserializer.deserialize_str(self),
        }
    }
}

impl<'de> Visitor<'de> for TextFiller<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the value read before")
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        // The parser takes endless digits for a float, and `0b1` or `-0x1` for an integer.
        self.node.kind = match self.node.kind {
            ValueKind::Float => number_kind(text).unwrap_or(ValueKind::Float),
            ValueKind::Integer => number_kind(text).unwrap_or(ValueKind::String),
            kind => kind,
        };
        self.node.text = text.into();
        self.node.span = span_of(self.source, text);
        Ok(())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for node in &mut self.node.children {
            items.next_element_seed(TextFiller { node, source: self.source })?;
        }
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let source = self.source;
        for [key, value] in self.node.children.as_chunks_mut().0 {
            entries.next_entry_seed(
                TextFiller { node: key, source },
                TextFiller { node: value, source },
            )?;
        }
        Ok(())
    }
}
