//! A frontmatter that is being made in code. It is written both as YAML and as a tree, since
//! there may be no parser to make one from the other.

use skills_core::escape::yaml_string;
use skills_core::value::{self, Value, ValueKind};
use skills_core::vars::{self, Vars};

/// A YAML value.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Scalar(ValueKind, String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Scalar(ValueKind::String, text.into())
    }

    pub fn of(value: Value) -> Self {
        match value.as_str() {
            Some(text) => Self::Scalar(value.kind(), text.into()),
            None if value.kind() == ValueKind::List => {
                Self::List(value.items().map(Self::of).collect())
            }
            None => Self::Map(
                value
                    .keys()
                    .zip(value.entries())
                    .map(|(key, (_, value))| (Self::of(key), Self::of(value)))
                    .collect(),
            ),
        }
    }

    /// Gives `key` this value in a map, where it stands or else at the end.
    pub fn set(&mut self, key: &str, value: Self) {
        let Self::Map(entries) = self else { return };
        match entries
            .iter_mut()
            .find(|(own, _)| matches!(own, Self::Scalar(_, text) if text == key))
        {
            Some(entry) => entry.1 = value,
            None => entries.push((Self::text(key), value)),
        }
    }

    pub fn fill(&mut self, vars: &Vars) {
        match self {
            Self::Scalar(_, text) => *text = vars::fill(text, vars).0,
            Self::List(items) => items.iter_mut().for_each(|item| item.fill(vars)),
            Self::Map(entries) => entries.iter_mut().for_each(|(_, value)| value.fill(vars)),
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
            let kind = match child {
                Self::Scalar(kind, _) => *kind,
                Self::List(_) => ValueKind::List,
                Self::Map(_) => ValueKind::Map,
            };
            value::push(&mut out, kind, &child.pack());
        }
        out
    }

    /// The YAML that follows a `:` or a `-`, with its lines at this depth.
    pub fn yaml(&self, depth: usize) -> String {
        let margin = format!("\n{}", "  ".repeat(depth));
        match self {
            Self::Scalar(ValueKind::String, text) => format!(" {}", yaml_string(text)),
            Self::Scalar(_, text) => format!(" {text}"),
            Self::List(items) if items.is_empty() => " []".into(),
            Self::Map(entries) if entries.is_empty() => " {}".into(),
            Self::List(items) => {
                items.iter().map(|item| format!("{margin}-{}", item.yaml(depth + 1))).collect()
            }
            Self::Map(entries) => {
                let line = |(key, value): &(Self, Self)| {
                    let key = match key {
                        Self::Scalar(_, name) if depth == 0 && is_bare_key(name) => name.clone(),
                        key => key.yaml(depth).trim_start().into(),
                    };
                    format!("{margin}{key}:{}", value.yaml(depth + 1))
                };
                entries.iter().map(line).collect()
            }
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
