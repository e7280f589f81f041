//! The first pass of the parser: builds the tree, with each node's type, and enforces the limits.

use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, Deserializer, VariantAccess, Visitor};
use skills_core::spec::{MAX_DEPTH, MAX_YAML_NODES};
use skills_core::value::ValueKind;

use super::node::YamlNode;
use super::scalars::{number_kind, span_of};

/// How many times its own length the text of a document may grow to through aliases.
const MAX_ALIAS_GROWTH: usize = 64;

#[derive(Default)]
pub(super) struct TreeBuilder<'a> {
    source: &'a str,
    depth: usize,
    nodes: usize,
    text_bytes: usize,
    /// Whether a scalar came without its text, because it is not a string.
    pub needs_second_pass: bool,
    /// The message for the limit that ended the pass, if one did.
    pub exceeded_limit: Option<String>,
    /// The first valid YAML that other loaders refuse. It is only noted, so that the limits are
    /// still enforced.
    pub unsupported: Option<String>,
    /// The offset of the last string before that. serde gives no better place.
    pub unsupported_near: usize,
}

pub(super) fn too_many_nodes() -> String {
    format!("the frontmatter has more than {MAX_YAML_NODES} YAML nodes, counting aliases")
}

impl<'a> TreeBuilder<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, ..Self::default() }
    }

    /// Notes the limit, and gives the error that ends the pass.
    fn limit_error<E: de::Error>(&mut self, message: String) -> E {
        let error = E::custom(&message);
        self.exceeded_limit = Some(message);
        error
    }

    fn note_unsupported(&mut self, problem: String) {
        self.unsupported.get_or_insert(problem);
    }

    fn enter_list_or_map<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("the frontmatter nests deeper than {MAX_DEPTH} levels");
            return Err(self.limit_error(message));
        }
        Ok(())
    }

    /// The parser takes `007` and `1e999` for strings, where the core schema has numbers.
    fn kind_of_string(&self, span: &Range<usize>) -> ValueKind {
        let Some(number) = number_kind(&self.source[span.clone()]) else {
            return ValueKind::String;
        };
        let before = &self.source[..span.start];
        let is_marked_as_string = before.ends_with(['"', '\'']) || before.ends_with("!!str ");
        if is_marked_as_string { ValueKind::String } else { number }
    }
}

impl<'de> DeserializeSeed<'de> for &mut TreeBuilder<'_> {
    type Value = YamlNode;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<YamlNode, D::Error> {
        self.nodes += 1;
        if self.nodes > MAX_YAML_NODES {
            return Err(self.limit_error(too_many_nodes()));
        }
        deserializer.deserialize_any(self)
    }
}

/// Writes a visitor's method for each scalar that comes without its text.
macro_rules! visit_without_text {
    ($($method:ident($($value:ty)?) => $kind:ident,)*) => {$(
        fn $method<E>(self $(, _: $value)?) -> Result<YamlNode, E> {
            self.needs_second_pass = true;
            Ok(YamlNode::new(ValueKind::$kind))
        }
    )*};
}

impl<'de> Visitor<'de> for &mut TreeBuilder<'_> {
    type Value = YamlNode;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a YAML value")
    }

    visit_without_text! {
        visit_unit() => Null,
        visit_none() => Null,
        visit_bool(bool) => Bool,
        visit_i64(i64) => Integer,
        visit_u64(u64) => Integer,
        visit_i128(i128) => Integer,
        visit_u128(u128) => Integer,
        visit_f64(f64) => Float,
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<YamlNode, E> {
        self.text_bytes += text.len();
        if self.text_bytes > self.source.len() * MAX_ALIAS_GROWTH {
            let message =
                format!("aliases make the frontmatter over {MAX_ALIAS_GROWTH} times longer");
            return Err(self.limit_error(message));
        }
        let span = span_of(self.source, text);
        let mut kind = ValueKind::String;
        if let Some(span) = &span {
            kind = self.kind_of_string(span);
            if self.unsupported.is_none() {
                self.unsupported_near = span.start;
            }
        }
        Ok(YamlNode { text: text.into(), span, ..YamlNode::new(kind) })
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<YamlNode, A::Error> {
        self.enter_list_or_map()?;
        let mut list = YamlNode::new(ValueKind::List);
        while let Some(item) = items.next_element_seed(&mut *self)? {
            list.children.push(item);
        }
        self.depth -= 1;
        Ok(list)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<YamlNode, A::Error> {
        self.enter_list_or_map()?;
        let mut map = YamlNode::new(ValueKind::Map);
        while let Some(key) = entries.next_key_seed(&mut *self)? {
            if key.as_text().is_none() {
                self.note_unsupported("a list or a map stands where a key should".into());
            }
            map.children.push(key);
            map.children.push(entries.next_value_seed(&mut *self)?);
        }
        self.depth -= 1;
        Ok(map)
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<YamlNode, A::Error> {
        let (tag, value) = tagged.variant::<String>()?;
        self.note_unsupported(format!("`!{tag}` is read as a tag, not as text"));
        value.newtype_variant_seed(self)
    }
}
