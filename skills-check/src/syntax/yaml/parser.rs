//! Parses YAML into a tree that keeps each scalar's type, text and place.
//!
//! serde shows a visitor either a scalar's type or its text, never both. So one pass builds the
//! tree, and a second, made only if some scalar is not a string, fills in the text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, VariantAccess, Visitor};
use skills_core::spec::{MAX_DEPTH, MAX_YAML_NODES};
use skills_core::value::ValueKind;

use super::escapes::join_surrogates;
use super::node::Node;

/// The parser is quadratic in open brackets, and reads everything before the visitor sees any of
/// it. Longer and longer prefixes are tried, each with this many more, to refuse deep nesting early.
const BRACKETS_PER_STEP: usize = 1024;
/// Each costs one more parse.
const MAX_SCALARS_WITH_SURROGATES: usize = 64;
/// How many times its own length the text of a document may grow to through aliases.
const MAX_ALIAS_GROWTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum YamlError {
    Syntax { offset: usize, problem: String },
    Limit(String),
}

impl YamlError {
    pub fn shifted(mut self, by: usize) -> Self {
        if let Self::Syntax { offset, .. } = &mut self {
            *offset += by;
        }
        self
    }
}

pub(crate) fn parse(source: &str) -> Result<Node, YamlError> {
    let mut source = Cow::Borrowed(source);
    for _ in 0..MAX_SCALARS_WITH_SURROGATES {
        match parse_strictly(&source) {
            Err(YamlError::Syntax { offset, problem }) if problem.contains("invalid Unicode") => {
                source = join_surrogates(&source, offset)
                    .ok_or(YamlError::Syntax { offset, problem })?
                    .into();
            }
            result => return result,
        }
    }
    parse_strictly(&source)
}

fn parse_strictly(source: &str) -> Result<Node, YamlError> {
    if source.len() > BRACKETS_PER_STEP && (source.contains('[') || source.contains('{')) {
        let mut previous = None;
        for (end, _) in source.match_indices(['[', '{']).step_by(BRACKETS_PER_STEP).skip(1) {
            match shape(&source[..end]) {
                // An error that does not move with the cut is not caused by it.
                Err(error)
                    if matches!(error, YamlError::Limit(_)) || previous == Some(error.clone()) =>
                {
                    return Err(error);
                }
                result => previous = result.err(),
            }
        }
    }
    let (mut root, builder) = shape(source)?;
    if let Some(problem) = builder.unsupported {
        return Err(YamlError::Syntax { offset: builder.unsupported_near, problem });
    }
    if builder.needs_text && root.kind != ValueKind::Null {
        let fill = Fill { node: &mut root, source };
        fill.deserialize(serde_yaml::Deserializer::from_str(source)).map_err(convert)?;
    }
    Ok(root)
}

fn shape(source: &str) -> Result<(Node, Builder<'_>), YamlError> {
    let mut builder = Builder { source, ..Builder::default() };
    match (&mut builder).deserialize(serde_yaml::Deserializer::from_str(source)) {
        Ok(root) => Ok((root, builder)),
        Err(error) => Err(builder.limit.map_or_else(|| convert(error), YamlError::Limit)),
    }
}

fn convert(error: serde_yaml::Error) -> YamlError {
    let message = error.to_string();
    if message.starts_with("repetition limit") {
        return YamlError::Limit(too_many_nodes());
    }
    // The parser counts lines from the start of the YAML, not of the file, so they are cut off.
    let (problem, offset) = match message.split_once(" at position ") {
        Some((problem, offset)) => (problem, offset.parse().ok()),
        None => (
            message.split(" at line ").next().unwrap_or_default(),
            error.location().map(|location| location.index()),
        ),
    };
    YamlError::Syntax { offset: offset.unwrap_or(0), problem: problem.into() }
}

fn too_many_nodes() -> String {
    format!("the frontmatter has more than {MAX_YAML_NODES} YAML nodes, counting aliases")
}

/// Where `part`, which the parser borrowed from `source`, stands in it.
fn span_of(source: &str, part: &str) -> Option<std::ops::Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(source.as_ptr().addr())?;
    (start + part.len() <= source.len()).then_some(start..start + part.len())
}

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    depth: usize,
    nodes: usize,
    text_bytes: usize,
    needs_text: bool,
    limit: Option<String>,
    /// Valid YAML that other loaders refuse. It is only noted, so that limits are still enforced.
    unsupported: Option<String>,
    unsupported_near: usize,
}

impl Builder<'_> {
    fn exceed<T, E: de::Error>(&mut self, limit: String) -> Result<T, E> {
        Err(E::custom(self.limit.insert(limit)))
    }

    fn typed<E>(&mut self, kind: ValueKind) -> Result<Node, E> {
        self.needs_text = true;
        Ok(Node::new(kind))
    }

    fn nested<E: de::Error>(
        &mut self,
        kind: ValueKind,
        mut next: impl FnMut(&mut Self, usize) -> Result<Option<Node>, E>,
    ) -> Result<Node, E> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return self.exceed(format!("the frontmatter nests deeper than {MAX_DEPTH} levels"));
        }
        let mut node = Node::new(kind);
        while let Some(child) = next(self, node.children.len())? {
            node.children.push(child);
        }
        self.depth -= 1;
        Ok(node)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        self.nodes += 1;
        if self.nodes > MAX_YAML_NODES {
            return self.exceed(too_many_nodes());
        }
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_typed {
    ($($method:ident($($value:ty)?) => $kind:ident,)*) => {$(
        fn $method<E>(self $(, _: $value)?) -> Result<Node, E> {
            self.typed(ValueKind::$kind)
        }
    )*};
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a YAML value")
    }

    visit_typed! {
        visit_unit() => Null,
        visit_none() => Null,
        visit_bool(bool) => Bool,
        visit_i64(i64) => Integer,
        visit_u64(u64) => Integer,
        visit_i128(i128) => Integer,
        visit_u128(u128) => Integer,
        visit_f64(f64) => Float,
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.text_bytes += text.len();
        if self.text_bytes > self.source.len() * MAX_ALIAS_GROWTH {
            let limit =
                format!("aliases make the frontmatter over {MAX_ALIAS_GROWTH} times longer");
            return self.exceed(limit);
        }
        let span = span_of(self.source, text);
        let mut kind = ValueKind::String;
        if let Some(span) = &span {
            if self.unsupported.is_none() {
                self.unsupported_near = span.start;
            }
            // The parser takes `007` and `1e999` for strings, where the core schema has numbers.
            let before = &self.source[..span.start];
            let is_plain = || !before.ends_with(['"', '\'']) && !before.ends_with("!!str ");
            kind = number_kind(text).filter(|_| is_plain()).unwrap_or(kind);
        }
        Ok(Node { text: text.into(), span, ..Node::new(kind) })
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        self.nested(ValueKind::List, |builder, _| items.next_element_seed(builder))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        self.nested(ValueKind::Map, |builder, index| {
            if index % 2 == 1 {
                return entries.next_value_seed(builder).map(Some);
            }
            let key = entries.next_key_seed(&mut *builder)?;
            if key.as_ref().is_some_and(|key| key.as_text().is_none()) {
                builder
                    .unsupported
                    .get_or_insert("a list or a map stands where a key should".into());
            }
            Ok(key)
        })
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<Node, A::Error> {
        let (tag, value) = tagged.variant::<String>()?;
        self.unsupported.get_or_insert(format!("`!{tag}` is read as a tag, not as text"));
        value.newtype_variant_seed(self)
    }
}

/// The type of a plain scalar, if the core schema makes it a number in digits.
fn number_kind(text: &str) -> Option<ValueKind> {
    let unsigned = match text.as_bytes() {
        [b'+' | b'-', ..] => &text[1..],
        [b'0'..=b'9' | b'.', ..] => text,
        _ => return None,
    };
    let is_whole =
        |digits: &str, radix| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    let is_prefixed =
        |(prefix, radix)| text.strip_prefix(prefix).is_some_and(|rest| is_whole(rest, radix));
    if is_whole(unsigned, 10) || [("0x", 16), ("0o", 8)].into_iter().any(is_prefixed) {
        return Some(ValueKind::Integer);
    }
    // Rust writes a float as the core schema does, but also takes the words `inf` and `nan`.
    (text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok())
        .then_some(ValueKind::Float)
}

/// The second pass: asks for each scalar of a known tree as a string.
struct Fill<'a> {
    node: &'a mut Node,
    source: &'a str,
}

impl<'de> DeserializeSeed<'de> for Fill<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.node.kind {
            ValueKind::List | ValueKind::Map => deserializer.deserialize_any(self),
            _ => deserializer.deserialize_str(self),
        }
    }
}

impl<'de> Visitor<'de> for Fill<'_> {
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
            items.next_element_seed(Fill { node, source: self.source })?;
        }
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let source = self.source;
        for [key, value] in self.node.children.as_chunks_mut().0 {
            entries.next_entry_seed(Fill { node: key, source }, Fill { node: value, source })?;
        }
        Ok(())
    }
}

/// Reads one of our own JSON records. JSON is YAML, so the macro needs no second parser.
pub(crate) fn parse_record<T: serde::de::DeserializeOwned>(json: &str) -> Option<T> {
    serde_yaml::from_str(json).ok()
}
