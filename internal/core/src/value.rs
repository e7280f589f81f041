//! A frontmatter tree held in one string.
//!
//! One literal for each skill costs rustc far less than a tree of structs, and lets embedded and
//! loaded skills share a type. A node is a kind letter, its length in bytes, a colon, and then its
//! text or its child nodes. A map's children alternate between keys and values.

use std::fmt::{self, Write};

/// The type of a frontmatter value, by the core schema of YAML 1.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueKind {
    /// Nothing, `~` or `null`.
    Null,
    /// `true` or `false`.
    Bool,
    /// A whole number of any length.
    Integer,
    /// A number with a fraction or an exponent, `.inf` or `.nan`.
    Float,
    /// Any other scalar.
    String,
    /// A sequence of values.
    List,
    /// Keys with values, in the order written.
    Map,
}

impl ValueKind {
    fn letter(self) -> char {
        match self {
            Self::Null => 'n',
            Self::Bool => 'b',
            Self::Integer => 'i',
            Self::Float => 'f',
            Self::String => 's',
            Self::List => 'l',
            Self::Map => 'm',
        }
    }

    fn from_letter(letter: u8) -> Self {
        match letter {
            b'b' => Self::Bool,
            b'i' => Self::Integer,
            b'f' => Self::Float,
            b's' => Self::String,
            b'l' => Self::List,
            b'm' => Self::Map,
            _ => Self::Null,
        }
    }
}

/// Appends a node. `content` is a scalar's text, or the nodes of a list or a map.
pub fn push(out: &mut String, kind: ValueKind, content: &str) {
    out.push(kind.letter());
    let _ = write!(out, "{}:", content.len());
    out.push_str(content);
}

/// Packs strings as a run of nodes.
pub fn strings<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    let mut out = String::new();
    for item in items {
        push(&mut out, ValueKind::String, item);
    }
    out
}

/// Views a run of nodes as the entries of a map.
pub fn map(nodes: &str) -> Value<'_> {
    Value { kind: ValueKind::Map, content: nodes }
}

/// Reads a run of nodes.
pub fn values(mut nodes: &str) -> impl Iterator<Item = Value<'_>> + Clone {
    std::iter::from_fn(move || {
        let kind = ValueKind::from_letter(*nodes.as_bytes().first()?);
        let (length, rest) = nodes.get(1..)?.split_once(':')?;
        let (content, rest) = rest.split_at_checked(length.parse().ok()?)?;
        nodes = rest;
        Some(Value { kind, content })
    })
}

/// Reads a yes or a no in any of the ways that agent clients accept.
pub fn parse_flag(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// A value in a skill's frontmatter. A scalar keeps both its type and its text as written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value<'a> {
    kind: ValueKind,
    content: &'a str,
}

impl<'a> Value<'a> {
    /// The value's YAML type.
    pub fn kind(self) -> ValueKind {
        self.kind
    }

    /// A scalar's text as written, without quotes: `1.10` stays `"1.10"`. `None` for a list or a map.
    pub fn as_str(self) -> Option<&'a str> {
        match self.kind {
            ValueKind::List | ValueKind::Map => None,
            _ => Some(self.content),
        }
    }

    /// Reads `true`, `yes`, `on` or `1`, or their opposites, in any case.
    pub fn as_bool(self) -> Option<bool> {
        parse_flag(self.as_str()?)
    }

    /// The items of a list. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.children_if(ValueKind::List)
    }

    /// The keys and values of a map, in the order written. Any other value has none.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Value<'a>)> + Clone {
        let mut nodes = self.children_if(ValueKind::Map);
        std::iter::from_fn(move || {
            let key = nodes.next()?;
            let value = nodes.next()?;
            Some((key.content, value))
        })
    }

    /// The keys of a map, in the order written, each with its own type: `1:` is an integer, and
    /// `"1":` is a string. Any other value has none.
    pub fn keys(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.children_if(ValueKind::Map).step_by(2)
    }

    /// The value under `key` in a map.
    pub fn get(self, key: &str) -> Option<Value<'a>> {
        let (_, value) = self.entries().find(|(name, _)| *name == key)?;
        Some(value)
    }

    /// The child nodes if the value is of this `kind`, and else none.
    fn children_if(self, kind: ValueKind) -> impl Iterator<Item = Value<'a>> + Clone {
        values(if self.kind == kind { self.content } else { "" })
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            ValueKind::List => f.debug_list().entries(self.items()).finish(),
            ValueKind::Map => f.debug_map().entries(self.entries()).finish(),
            ValueKind::String => self.content.fmt(f),
            _ => f.write_str(self.content),
        }
    }
}
