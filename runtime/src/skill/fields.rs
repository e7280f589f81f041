//! A frontmatter that is being made in code. It is written both as YAML and as a tree, since
//! there may be no parser to make one from the other.

use skills_core::escape::yaml_string;
use skills_core::value::{self, Value, ValueKind};
use skills_core::vars::{self, Vars};

/// A YAML value.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum FrontmatterNode {
    Scalar(ValueKind, String),
    List(Vec<FrontmatterNode>),
    Map(Vec<(FrontmatterNode, FrontmatterNode)>),
}

impl FrontmatterNode {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Scalar(ValueKind::String, text.into())
    }

    pub fn flag(value: bool) -> Self {
        Self::Scalar(ValueKind::Bool, value.to_string())
    }

    pub fn of(value: Value) -> Self {
        if let Some(text) = value.as_str() {
            return Self::Scalar(value.kind(), text.into());
        }
        if value.kind() == ValueKind::List {
            return Self::List(value.items().map(Self::of).collect());
        }
        // `entries` gives each key as text, and `keys` gives it with its type.
        let keys = value.keys().map(Self::of);
        let values = value.entries().map(|(_, value)| Self::of(value));
        Self::Map(keys.zip(values).collect())
    }

    pub fn map_or_empty(map: Option<Value>) -> Self {
        map.map_or(Self::Map(Vec::new()), Self::of)
    }

    /// Gives `key` this value in a map. A new key goes at the end.
    pub fn set(&mut self, key: &str, value: Self) {
        let Self::Map(entries) = self else { return };
        for (own_key, own_value) in entries.iter_mut() {
            if matches!(own_key, Self::Scalar(_, text) if text == key) {
                *own_value = value;
                return;
            }
        }
        entries.push((Self::text(key), value));
    }

    /// Fills `vars` into each value, but into no key.
    pub fn fill(&mut self, vars: &Vars) {
        match self {
            Self::Scalar(_, text) => {
                let (filled, _) = vars::fill(text, vars);
                *text = filled;
            }
            Self::List(items) => {
                for item in items {
                    item.fill(vars);
                }
            }
            Self::Map(entries) => {
                for (_, value) in entries {
                    value.fill(vars);
                }
            }
        }
    }

    /// The [packed](skills_core::value) form of its text or children.
    pub fn pack(&self) -> String {
        let children: Vec<_> = match self {
            Self::Scalar(_, text) => return text.clone(),
            Self::List(items) => items.iter().collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
        };
        let mut out = String::new();
        for child in children {
            value::push(&mut out, child.kind(), &child.pack());
        }
        out
    }

    fn kind(&self) -> ValueKind {
        match self {
            Self::Scalar(kind, _) => *kind,
            Self::List(_) => ValueKind::List,
            Self::Map(_) => ValueKind::Map,
        }
    }

    /// The YAML that follows a `:` or a `-`, with its lines at this depth.
    pub fn yaml(&self, depth: usize) -> String {
        let new_line = format!("\n{}", "  ".repeat(depth));
        match self {
            Self::Scalar(ValueKind::String, text) => format!(" {}", yaml_string(text)),
            Self::Scalar(_, text) => format!(" {text}"),
            Self::List(items) if items.is_empty() => " []".into(),
            Self::Map(entries) if entries.is_empty() => " {}".into(),
            Self::List(items) => {
                items.iter().map(|item| format!("{new_line}-{}", item.yaml(depth + 1))).collect()
            }
            Self::Map(entries) => {
                let mut out = String::new();
                for (key, value) in entries {
                    out += &format!("{new_line}{}:{}", key.yaml_key(depth), value.yaml(depth + 1));
                }
                out
            }
        }
    }

    /// The YAML that comes before a `:`.
    fn yaml_key(&self, depth: usize) -> String {
        match self {
            Self::Scalar(_, name) if depth == 0 && is_bare_key(name) => name.clone(),
            _ => self.yaml(depth).trim_start().into(),
        }
    }
}

/// Whether every parser reads `name` as text without quotes.
fn is_bare_key(name: &str) -> bool {
    name.len() > 1
        && name.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '-' | '_'))
        && !name.starts_with('-')
        && name != "null"
        && value::parse_flag(name).is_none()
}
