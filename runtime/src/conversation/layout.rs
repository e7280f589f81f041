//! The text around a loaded skill's body.

use std::io;
use std::ops::Range;
use std::path::PathBuf;

use skills_core::escape::{one_line, xml, xml_attribute};
use skills_core::spec::SKILL_MD;
use skills_core::text::{head, shorten};

use crate::skill::Skill;

/// Only a name that breaks the specification is longer, and a result must have room for its body.
const MAX_NAME: usize = 64;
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

pub(super) struct Presentation<'a> {
    pub skill: &'a Skill,
    /// Its `SKILL.md`, with any arguments filled in.
    pub text: &'a str,
    pub directory: Option<Result<&'a PathBuf, &'a io::Error>>,
    pub listed_resources: usize,
    pub read_tool: Option<&'a str>,
}

pub(super) struct Frame {
    pub before: String,
    /// Where the text to show is in the `SKILL.md`.
    pub body: Range<usize>,
    pub after: String,
}

impl Layout {
    /// The frame for a skill, which takes about `room` bytes at most.
    pub(super) fn frame(self, presentation: &Presentation, room: usize) -> Frame {
        let skill = presentation.skill;
        let name = shorten(skill.name(), MAX_NAME);
        let end = presentation.text.len();
        let body = skill.text().len() - skill.body().len()..end;
        let text = &presentation.text[body.clone()];
        match self {
            Self::Tagged => {
                let before = format!("<skill name=\"{}\">\n", xml_attribute(&name));
                let line_end = if text.ends_with('\n') { "" } else { "\n" };
                let details = cut(
                    xml(&presentation.tagged_details()).into_owned(),
                    room.saturating_sub(before.len() + 50),
                );
                Frame {
                    before,
                    body,
                    after: format!(
                        "{line_end}\n<skill_details>\n{details}\n</skill_details>\n</skill>"
                    ),
                }
            }
            Self::Provenance => {
                let source =
                    presentation.location().unwrap_or_else(|| format!("{name}/{SKILL_MD}"));
                let header =
                    format!("Loaded skill \"{name}\" ({}, source: {source}).", skill.origin());
                let before = cut(
                    [one_line(&header).into_owned()]
                        .into_iter()
                        .chain(presentation.failure())
                        .collect::<Vec<_>>()
                        .join("\n"),
                    room,
                );
                Frame { before: before + "\n\n", body, after: String::new() }
            }
            Self::Strands if text.trim().is_empty() => {
                let before =
                    format!("Skill '{}' activated (no instructions available).", one_line(&name));
                Frame { before, body: end..end, after: String::new() }
            }
            Self::Strands => {
                let start = end - text.trim_start().len();
                let body = start..start + text.trim().len();
                Frame {
                    before: String::new(),
                    body,
                    after: cut(presentation.strands_details(), room),
                }
            }
        }
    }
}

impl Presentation<'_> {
    fn location(&self) -> Option<String> {
        let extracted = || Some(self.directory?.ok()?.join(SKILL_MD));
        Some(self.skill.location().map(PathBuf::from).or_else(extracted)?.display().to_string())
    }

    fn failure(&self) -> Option<String> {
        let error = self.directory?.err()?;
        Some(
            one_line(&format!(
                "Its scripts cannot run, because it could not be written to disk: {error}"
            ))
            .into_owned(),
        )
    }

    fn requirements(&self) -> impl Iterator<Item = String> {
        let tools = self.skill.allowed_tools().collect::<Vec<_>>().join(", ");
        let tools = (!tools.is_empty()).then(|| line("Allowed tools", &tools));
        tools.into_iter().chain(self.skill.compatibility().map(|text| line("Compatibility", text)))
    }

    fn tagged_details(&self) -> String {
        let mut lines = vec![format!("Origin: {}", self.skill.origin())];
        if let Some(Ok(dir)) = self.directory {
            lines.push(line("Directory", &dir.to_string_lossy()));
        }
        lines.extend(self.failure().into_iter().chain(self.requirements()));
        let resources = self.skill.served_resources();
        if let count @ 1.. = resources.clone().count() {
            lines
                .push(self.read_tool.map_or("Resources:".into(), |tool| {
                    format!("Resources, to read with {tool}:")
                }));
            let more = count.saturating_sub(self.listed_resources);
            lines.extend(
                resources
                    .take(self.listed_resources)
                    .map(|file| format!("- {}", one_line(file.path()))),
            );
            lines.extend((more > 0).then(|| format!("... and {more} more")));
        }
        lines.join("\n")
    }

    fn strands_details(&self) -> String {
        let location = self.location().map(|path| line("Location", &path));
        let lines: Vec<_> = self.requirements().chain(location).chain(self.failure()).collect();
        let mut out =
            if lines.is_empty() { String::new() } else { format!("\n\n---\n{}", lines.join("\n")) };
        let paths = || self.skill.served_resources().map(|file| file.path());
        let in_order = ["scripts/", "references/", "assets/"]
            .into_iter()
            .flat_map(|dir| paths().filter(move |path| path.starts_with(dir)));
        let listed: Vec<_> = in_order.take(self.listed_resources).map(one_line).collect();
        if !listed.is_empty() {
            out += &format!("\n\nAvailable resources:\n  {}", listed.join("\n  "));
            // Strands says this at exactly the limit too.
            if listed.len() == self.listed_resources {
                out += &format!("\n  ... (truncated at {} files)", listed.len());
            }
        }
        out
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
