//! Parses YAML into a tree that keeps each scalar's type, text and place.
//!
//! serde shows a visitor either a scalar's type or its text, never both. So one pass builds the
//! tree, and a second, made only if some scalar is not a string, fills in the text.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, Deserializer, VariantAccess, Visitor};
use skills_core::spec::{MAX_DEPTH, MAX_YAML_NODES};
use skills_core::value::ValueKind;

use super::escapes::join_surrogates;
use super::node::YamlNode;

/// How many more open brackets each prefix has that [`check_prefixes`] tries.
const BRACKETS_PER_STEP: usize = 1024;
/// Each costs one more parse.
const MAX_SCALARS_WITH_SURROGATES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum YamlError {
    Syntax { offset: usize, problem: String },
    Limit(String),
}

impl YamlError {
    /// The same error, in a text that has `by` more bytes before the YAML.
    pub fn shifted(mut self, by: usize) -> Self {
        if let Self::Syntax { offset, .. } = &mut self {
            *offset += by;
        }
        self
    }
}

/// Parses `source`. A character may be written as a surrogate pair, as it is in JSON.
pub fn parse(source: &str) -> Result<YamlNode, YamlError> {
    let mut source = Cow::Borrowed(source);
    for _ in 0..MAX_SCALARS_WITH_SURROGATES {
        let result = parse_strictly(&source);
        if let Err(YamlError::Syntax { offset, problem }) = &result
            && problem.contains("invalid Unicode")
            && let Some(joined) = join_surrogates(&source, *offset)
        {
            source = joined.into();
        } else {
            return result;
        }
    }
    parse_strictly(&source)
}

fn parse_strictly(source: &str) -> Result<YamlNode, YamlError> {
    check_prefixes(source)?;
    let (mut root, builder) = build_tree(source)?;
    if let Some(problem) = builder.unsupported {
        return Err(YamlError::Syntax { offset: builder.unsupported_near, problem });
    }
    if builder.needs_second_pass && root.kind != ValueKind::Null {
        let filler = TextFiller { node: &mut root, source };
        filler.deserialize(serde_yaml::Deserializer::from_str(source)).map_err(convert_error)?;
    }
    Ok(root)
}

/// Refuses deep nesting early, by parsing longer and longer prefixes. The parser is quadratic in
/// open brackets, and reads everything before a visitor sees any of it.
fn check_prefixes(source: &str) -> Result<(), YamlError> {
    let may_have_many_brackets =
        source.len() > BRACKETS_PER_STEP && (source.contains('[') || source.contains('{'));
    if !may_have_many_brackets {
        return Ok(());
    }
    let mut previous_error = None;
    for (end, _) in source.match_indices(['[', '{']).step_by(BRACKETS_PER_STEP).skip(1) {
        let Err(error) = build_tree(&source[..end]) else {
            previous_error = None;
            continue;
        };
        // An error that does not move with the cut is not caused by it.
        let is_repeated = previous_error.as_ref() == Some(&error);
        if is_repeated || matches!(error, YamlError::Limit(_)) {
            return Err(error);
        }
        previous_error = Some(error);
    }
    Ok(())
}

/// The first pass. The builder comes back with what it noted on the way.
fn build_tree(source: &str) -> Result<(YamlNode, TreeBuilder<'_>), YamlError> {
    let mut builder = TreeBuilder { source, ..TreeBuilder::default() };
    match (&mut builder).deserialize(serde_yaml::Deserializer::from_str(source)) {
        Ok(root) => Ok((root, builder)),
        Err(error) => match builder.exceeded_limit {
            Some(message) => Err(YamlError::Limit(message)),
            None => Err(convert_error(error)),
        },
    }
}

/// The parser's own position is cut from its message, because that counts from the start of the
/// YAML and not of the file.
fn convert_error(error: serde_yaml::Error) -> YamlError {
    let message = error.to_string();
    if message.starts_with("repetition limit") {
        return YamlError::Limit(too_many_nodes());
    }
    if let Some((problem, offset)) = message.split_once(" at position ") {
        return YamlError::Syntax { offset: offset.parse().unwrap_or(0), problem: problem.into() };
    }
    let problem = message.split(" at line ").next().unwrap_or_default();
    let offset = error.location().map_or(0, |location| location.index());
    YamlError::Syntax { offset, problem: problem.into() }
}

/// Reads one of our own JSON records. JSON is YAML, so the macro needs no second parser.
pub(crate) fn parse_record<T: serde::de::DeserializeOwned>(json: &str) -> Option<T> {
    serde_yaml::from_str(json).ok()
}

/// How many times its own length the text of a document may grow to through aliases.
const MAX_ALIAS_GROWTH: usize = 64;

/// The first pass: builds the tree, with each node's type, and enforces the limits.
#[derive(Default)]
struct TreeBuilder<'a> {
    source: &'a str,
    depth: usize,
    nodes: usize,
    text_bytes: usize,
    /// Whether a scalar came without its text, because it is not a string.
    needs_second_pass: bool,
    /// The message for the limit that ended the pass, if one did.
    exceeded_limit: Option<String>,
    /// The first valid YAML that other loaders refuse. It is only noted, so that the limits are
    /// still enforced.
    unsupported: Option<String>,
    /// The offset of the last string before that. serde gives no better place.
    unsupported_near: usize,
}

fn too_many_nodes() -> String {
    format!("the frontmatter has more than {MAX_YAML_NODES} YAML nodes, counting aliases")
}

impl TreeBuilder<'_> {
    /// Notes the limit, and gives the error that ends the pass.
    fn limit_error<E: de::Error>(&mut self, message: String) -> E {
        let error = E::custom(&message);
        self.exceeded_limit = Some(message);
        error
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
                self.unsupported.get_or_insert("a list or a map stands where a key should".into());
            }
            map.children.push(key);
            map.children.push(entries.next_value_seed(&mut *self)?);
        }
        self.depth -= 1;
        Ok(map)
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<YamlNode, A::Error> {
        let (tag, value) = tagged.variant::<String>()?;
        self.unsupported.get_or_insert(format!("`!{tag}` is read as a tag, not as text"));
        value.newtype_variant_seed(self)
    }
}

/// The second pass: walks the document beside the tree, and asks for each scalar as a string.
struct TextFiller<'a> {
    node: &'a mut YamlNode,
    source: &'a str,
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

/// Where `part` stands in `source`, if the parser borrowed it from there.
fn span_of(source: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(source.as_ptr().addr())?;
    let end = start + part.len();
    (end <= source.len()).then_some(start..end)
}

/// The type of a plain scalar, if the core schema makes it a number in digits.
fn number_kind(text: &str) -> Option<ValueKind> {
    let unsigned = match text.as_bytes() {
        [b'+' | b'-', ..] => &text[1..],
        [b'0'..=b'9' | b'.', ..] => text,
        _ => return None,
    };
    let is_hexadecimal = text.strip_prefix("0x").is_some_and(|rest| is_digits(rest, 16));
    let is_octal = text.strip_prefix("0o").is_some_and(|rest| is_digits(rest, 8));
    if is_digits(unsigned, 10) || is_hexadecimal || is_octal {
        return Some(ValueKind::Integer);
    }
    // Rust writes a float as the core schema does, but also takes the words `inf` and `nan`.
    let is_float = text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    is_float.then_some(ValueKind::Float)
}

fn is_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_digit(radix))
}
