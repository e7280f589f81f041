//! The text around a loaded skill's body.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::path::PathBuf;

use skills_core::escape::{one_line, xml, xml_attribute};
use skills_core::spec::SKILL_MD;
use skills_core::text::{head, shorten};

use crate::skill::Skill;

/// Only a name that breaks the specification is longer, and a result must have room for its body.
const MAX_NAME: usize = 64;
/// Kept free for the tags around a skill's details.
const DETAILS_TAG_BYTES: usize = 50;
const CUT_NOTE: &str = "\n... (cut to fit; the frontmatter is in SKILL.md)";

/// How `load_skill` presents a skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The body inside `<skill name="…">`, then its origin, folder, allowed tools, compatibility
    /// and resources.
    #[default]
    Tagged,
    /// `Loaded skill "name" (origin, source: path).`, a blank line, and the body.
    Provenance,
    /// As Strands does it: the trimmed body, a `---` line with details under it, and the files in
    /// `scripts`, `references` and `assets`.
    Strands,
}

/// All that goes into the result of loading a skill.
pub(super) struct Presentation<'a> {
    pub skill: &'a Skill,
    /// Its `SKILL.md`, with any arguments filled in.
    pub text: &'a str,
    pub directory: Option<Result<&'a PathBuf, &'a io::Error>>,
    pub listed_resources: usize,
    pub read_tool: Option<&'a str>,
}

/// What a layout puts around a body.
pub(super) struct Frame {
    pub before: String,
    /// Where the text to show is in the `SKILL.md`.
    pub body: Range<usize>,
    pub after: String,
}

impl Layout {
    /// The frame for a skill, which takes about `room` bytes at most.
    pub(super) fn frame(self, presentation: &Presentation, room: usize) -> Frame {
        match self {
            Self::Tagged => presentation.tagged_frame(room),
            Self::Provenance => presentation.provenance_frame(room),
            Self::Strands => presentation.strands_frame(room),
        }
    }
}

impl Presentation<'_> {
    /// Where the body is in `text`.
    pub fn body(&self) -> Range<usize> {
        self.skill.text_before_body().len()..self.text.len()
    }

    fn tagged_frame(&self, room: usize) -> Frame {
        let before = format!("<skill name=\"{}\">\n", xml_attribute(&self.name()));
        let details = xml(&self.tagged_details()).into_owned();
        let details = cut(details, room.saturating_sub(before.len() + DETAILS_TAG_BYTES));
        let line_end = if self.text[self.body()].ends_with('\n') { "" } else { "\n" };
        let after = format!("{line_end}\n<skill_details>\n{details}\n</skill_details>\n</skill>");
        Frame { before, body: self.body(), after }
    }

    fn provenance_frame(&self, room: usize) -> Frame {
        let name = self.name();
        let source = self.location().unwrap_or_else(|| format!("{name}/{SKILL_MD}"));
        let header =
            format!("Loaded skill \"{name}\" ({}, source: {source}).", self.skill.origin());
        let mut before = one_line(&header).into_owned();
        if let Some(failure) = self.failure() {
            before += &format!("\n{failure}");
        }
        Frame { before: cut(before, room) + "\n\n", body: self.body(), after: String::new() }
    }

    fn strands_frame(&self, room: usize) -> Frame {
        let body = &self.text[self.body()];
        let end = self.text.len();
        if body.trim().is_empty() {
            let name = self.name();
            let before =
                format!("Skill '{}' activated (no instructions available).", one_line(&name));
            return Frame { before, body: end..end, after: String::new() };
        }
        let start = end - body.trim_start().len();
        let trimmed_body = start..start + body.trim().len();
        Frame {
            before: String::new(),
            body: trimmed_body,
            after: cut(self.strands_details(), room),
        }
    }

    fn name(&self) -> Cow<'_, str> {
        shorten(self.skill.name(), MAX_NAME)
    }

    /// The path of the `SKILL.md`, where it was loaded from or in the cache.
    fn location(&self) -> Option<String> {
        if let Some(path) = self.skill.location() {
            return Some(path.display().to_string());
        }
        let Some(Ok(dir)) = self.directory else { return None };
        Some(dir.join(SKILL_MD).display().to_string())
    }

    /// The line that says why the skill could not be written to the cache.
    fn failure(&self) -> Option<String> {
        let Some(Err(error)) = self.directory else { return None };
        let text =
            format!("Its scripts cannot run, because it could not be written to disk: {error}");
        Some(one_line(&text).into_owned())
    }

    fn requirements(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let tools = self.skill.allowed_tools().collect::<Vec<_>>().join(", ");
        if !tools.is_empty() {
            lines.push(line("Allowed tools", &tools));
        }
        if let Some(compatibility) = self.skill.compatibility() {
            lines.push(line("Compatibility", compatibility));
        }
        lines
    }

    fn tagged_details(&self) -> String {
        let mut lines = vec![format!("Origin: {}", self.skill.origin())];
        if let Some(Ok(dir)) = self.directory {
            lines.push(line("Directory", &dir.to_string_lossy()));
        }
        if let Some(failure) = self.failure() {
            lines.push(failure);
        }
        lines.extend(self.requirements());
        lines.extend(self.tagged_resources());
        lines.join("\n")
    }

    fn tagged_resources(&self) -> Vec<String> {
        let count = self.skill.served_resources().count();
        if count == 0 {
            return Vec::new();
        }
        let heading = match self.read_tool {
            Some(tool) => format!("Resources, to read with {tool}:"),
            None => "Resources:".into(),
        };
        let mut lines = vec![heading];
        for file in self.skill.served_resources().take(self.listed_resources) {
            lines.push(format!("- {}", one_line(file.path())));
        }
        if count > self.listed_resources {
            let how = if self.read_tool.is_some() {
                ". To list them, read \".\" or a folder"
            } else {
                ""
            };
            lines.push(format!("... and {} more{how}", count - self.listed_resources));
        }
        lines
    }

    fn strands_details(&self) -> String {
        let mut lines = self.requirements();
        if let Some(path) = self.location() {
            lines.push(line("Location", &path));
        }
        if let Some(failure) = self.failure() {
            lines.push(failure);
        }
        let mut out = String::new();
        if !lines.is_empty() {
            out += &format!("\n\n---\n{}", lines.join("\n"));
        }
        let listed = self.strands_resources();
        if !listed.is_empty() {
            out += &format!("\n\nAvailable resources:\n  {}", listed.join("\n  "));
            // Strands says this at exactly the limit too.
            if listed.len() == self.listed_resources {
                out += &format!("\n  ... (truncated at {} files)", listed.len());
            }
        }
        out
    }

    /// Strands lists only the files of three folders, in this order.
    fn strands_resources(&self) -> Vec<Cow<'_, str>> {
        let mut listed = Vec::new();
        for dir in ["scripts/", "references/", "assets/"] {
            let in_dir = self.skill.served_resources().filter(|file| file.path().starts_with(dir));
            for file in in_dir.take(self.listed_resources - listed.len()) {
                listed.push(one_line(file.path()));
            }
        }
        listed
    }
}

fn line(label: &str, text: &str) -> String {
    format!("{label}: {}", one_line(text))
}

/// `text` in at most `room` bytes, cut after a whole line where there is one.
fn cut(mut text: String, room: usize) -> String {
    if text.len() > room {
        text.truncate(head(&text, room.saturating_sub(CUT_NOTE.len())).len());
        text.truncate(text.rfind('\n').unwrap_or(text.len()));
        text += CUT_NOTE;
    }
    text
}
