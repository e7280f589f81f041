//! The block of names and descriptions that goes in a prompt.

use std::borrow::Cow;

use crate::escape;
use crate::value::{Value, ValueKind};

/// Claude Code cuts a description and its `when_to_use` together at this many characters.
const MAX_SUMMARY: usize = 1536;

/// The layout of a catalog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// An `<available_skills>` element with one `<skill>` for each skill, as Strands writes it.
    #[default]
    Xml,
    /// An `## Available Skills` heading, a line of guidance, then `- name: description` lines.
    Markdown,
    /// Bare `  - name: description` lines.
    List,
}

/// What a catalog says about one skill.
#[derive(Clone, Debug)]
pub struct CatalogEntry<'a> {
    /// The skill's name.
    pub name: &'a str,
    /// The skill's [`summary`].
    pub description: Cow<'a, str>,
    /// The path of its `SKILL.md`, for a skill on disk. Only XML shows it.
    pub location: Option<&'a str>,
}

/// The description, and then as much as fits of the `when_to_use` in `frontmatter`.
pub fn summary<'a>(description: &'a str, frontmatter: Value) -> Cow<'a, str> {
    let when = when_to_use(frontmatter);
    if when.is_empty() {
        return description.into();
    }
    // Two characters are for the space and the ellipsis.
    let room = MAX_SUMMARY.saturating_sub(description.chars().count() + 2);
    match when.char_indices().nth(room) {
        Some((0, _)) => description.into(),
        Some((end, _)) => format!("{description} {}…", &when[..end]).into(),
        None => format!("{description} {when}").trim_start().to_owned().into(),
    }
}

/// The text of `when_to_use`, or its items on one line. It is empty if there is no such key.
fn when_to_use(frontmatter: Value) -> String {
    let Some(value) = frontmatter.get("when_to_use") else { return String::new() };
    match value.kind() {
        ValueKind::Null => String::new(),
        ValueKind::List => {
            let items: Vec<_> = value.items().filter_map(Value::as_str).map(str::trim).collect();
            items.join("; ")
        }
        _ => value.as_str().unwrap_or_default().trim().into(),
    }
}

/// What opens a [`Format::Markdown`] catalog.
pub const MARKDOWN_HEADING: &str = "## Available Skills\n\n\
    When a task matches a description, load that skill with the `load_skill` tool.\n\n";

/// Renders `entries` in the order given, or nothing if there are none.
pub fn render<'a>(format: Format, entries: impl IntoIterator<Item = CatalogEntry<'a>>) -> String {
    let (opening, closing) = match format {
        Format::Xml => ("<available_skills>\n", "\n</available_skills>"),
        Format::Markdown => (MARKDOWN_HEADING, ""),
        Format::List => ("", ""),
    };
    let mut out = String::new();
    for entry in entries {
        out.push_str(if out.is_empty() { opening } else { "\n" });
        entry.write(format, &mut out);
    }
    if !out.is_empty() {
        out.push_str(closing);
    }
    out
}

impl CatalogEntry<'_> {
    /// Appends this entry alone, without the block around it.
    pub fn write(&self, format: Format, out: &mut String) {
        if format == Format::Xml {
            out.push_str("<skill>\n<name>");
            out.push_str(&escape::xml(self.name));
            out.push_str("</name>\n<description>");
            out.push_str(&escape::xml(&self.description));
            out.push_str("</description>\n");
            if let Some(location) = self.location {
                out.push_str("<location>");
                out.push_str(&escape::xml(location));
                out.push_str("</location>\n");
            }
            out.push_str("</skill>");
        } else {
            out.push_str(if format == Format::List { "  - " } else { "- " });
            out.push_str(&escape::one_line(self.name));
            out.push_str(": ");
            out.push_str(&escape::one_line(&self.description));
        }
    }
}
