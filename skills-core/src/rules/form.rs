//! How a `SKILL.md` was saved.

use crate::diagnostic::{Diagnostic, Source};
use crate::fix::{Change, Edit, Safety};
use crate::frontmatter::{Fence, FenceError};
use crate::report::Report;
use crate::spec::SKILL_MD;
use crate::text::{self, Encoding, Text};

rule! {
    /// A `SKILL.md` is not valid UTF-8, and nothing shows what it is instead.
    ///
    /// A guess could change its words. Save it as UTF-8. The fix assumes Windows-1252, and so is
    /// unsafe. With a waiver, each bad byte reads as U+FFFD.
    INVALID_ENCODING = "invalid-encoding", Deny
}

rule! {
    /// A `SKILL.md` has no frontmatter between two `---` lines.
    ///
    /// Without a description, no agent can tell when to use the skill. Start the file with `---`,
    /// `name` and `description`, and another `---`.
    MISSING_FRONTMATTER = "missing-frontmatter", Deny
}

rule! {
    /// A `SKILL.md` has a byte-order mark or is UTF-16 or UTF-32, or a bundled Markdown file is not
    /// UTF-8.
    ///
    /// The `SKILL.md` reads correctly here, but many clients find no frontmatter in it. A resource
    /// keeps its bytes, so the model is told that it is binary. The fix saves either as plain UTF-8.
    NOT_PLAIN_UTF8 = "not-plain-utf8", Warn
}

rule! {
    /// Blank lines, a comment or a title stand above the opening `---`.
    ///
    /// They are no part of the skill here, and many clients then find no frontmatter. The fix
    /// removes blank lines. It moves other text into the body, which is unsafe since the model
    /// then reads it.
    TEXT_BEFORE_FRONTMATTER = "text-before-frontmatter", Warn
}

rule! {
    /// A skill's file is named `skill.md`, `SKILL.md.txt` or the like.
    ///
    /// It is read here, but most clients look for exactly `SKILL.md`. The fix renames it.
    MISNAMED_FILE = "misnamed-file", Warn
}

/// Checks the file's name and encoding, and finds its frontmatter.
pub(crate) fn check_form(source: Source, text: &Text, report: &mut Report) -> Option<Fence> {
    if let Some(name) = source.path.file_name().filter(|name| *name != SKILL_MD) {
        let message =
            format!("this file is named `{}`, which most clients do not look for", name.display());
        let finding =
            Diagnostic::new(&MISNAMED_FILE, source.path, message).help("rename it to `SKILL.md`");
        report.push(finding.fix(Safety::Safe, Change::Rename(SKILL_MD)));
    }
    let fence = Fence::find(source.text);
    if let Some(offset) = text.damage {
        let is_nul = source.text[offset..].starts_with('\0');
        let (length, message) = match text.encoding {
            _ if is_nul => (1, "this file holds a NUL byte, so it is binary or unmarked UTF-16"),
            Encoding::Utf8 | Encoding::Utf8Bom => (3, "this file is not valid UTF-8"),
            Encoding::Utf16 | Encoding::Utf32 => {
                (3, "this file is not valid in the encoding that it starts in")
            }
        };
        let mut finding = source
            .finding(&INVALID_ENCODING, offset..offset + length, message)
            .help("save it as UTF-8");
        if text::from_windows_1252(text.bytes()).is_some() {
            finding = finding.help("save it as UTF-8; it may be Windows-1252 now");
            finding = finding.fix(Safety::Unsafe, Change::FromWindows1252);
        }
        if fence.is_err() || is_nul {
            report.push(finding.blocking());
            return None;
        }
        report.push(finding);
    } else if text.encoding != Encoding::Utf8 {
        let message = match text.encoding {
            Encoding::Utf16 => "this file is UTF-16",
            Encoding::Utf32 => "this file is UTF-32",
            _ => "this file starts with a byte-order mark",
        };
        let finding = source
            .finding(&NOT_PLAIN_UTF8, 0..0, message)
            .help("save it as UTF-8 without a byte-order mark");
        report.push(finding.fix(Safety::Safe, Change::ToUtf8));
    }
    match fence {
        Ok(fence) => {
            check_preamble(source, &fence, report);
            Some(fence)
        }
        Err(error) => {
            let (span, message, help) = match error {
                FenceError::Unclosed(span) => (
                    span,
                    "the frontmatter is never closed",
                    "end it with a line that holds only `---`",
                ),
                FenceError::Absent => (
                    0..source.text.len(),
                    if source.text.trim().is_empty() {
                        "this file is empty"
                    } else {
                        "this file has no frontmatter"
                    },
                    "start it with a `---` line, then `name:` and `description:`, then another `---`",
                ),
            };
            report.push(source.finding(&MISSING_FRONTMATTER, span, message).help(help).blocking());
            None
        }
    }
}

pub(crate) fn check_resource_encoding(source: Source, text: &Text, report: &mut Report) {
    if text.damage.is_none() && matches!(text.encoding, Encoding::Utf8 | Encoding::Utf8Bom) {
        return;
    }
    let at = text.damage.unwrap_or(0);
    let message = "this file is not UTF-8 text, so the model cannot read it";
    let finding = source.finding(&NOT_PLAIN_UTF8, at..at, message).help("save it as UTF-8");
    report.push(match text.damage {
        None => finding.fix(Safety::Safe, Change::ToUtf8),
        Some(_) if text::from_windows_1252(text.bytes()).is_some() => {
            finding.fix(Safety::Unsafe, Change::FromWindows1252)
        }
        Some(_) => finding,
    });
}

fn check_preamble(source: Source, fence: &Fence, report: &mut Report) {
    let span = 0..fence.opening.start;
    let preamble = &source.text[span.clone()];
    if preamble.is_empty() {
        return;
    }
    let mut edits = vec![Edit::new(span.clone(), "")];
    let (what, safety) = if preamble.trim().is_empty() {
        ("blank space", Safety::Safe)
    } else {
        let line_end = if source.text[..fence.body_start].ends_with('\n') { "" } else { "\n" };
        edits.push(Edit::new(fence.body_start..fence.body_start, format!("{line_end}{preamble}")));
        ("text", Safety::Unsafe)
    };
    let finding = source.finding(
        &TEXT_BEFORE_FRONTMATTER,
        span,
        format!("{what} stands above the frontmatter"),
    );
    report.push(
        finding.help("make `---` the first line of the file").fix(safety, Change::Body(edits)),
    );
}
