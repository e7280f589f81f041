//! What the check found.

use std::fmt;
use std::ops::Range;

use skills_core::text::counted;

use super::markdown::IGNORE_COMMENT;
use super::pages::Page;
use crate::terminal::visible;

/// A longer line is not drawn, since each of its findings would hold a copy of it.
const MAX_DRAWN_BYTES: usize = 2000;
/// The Jaro similarity above which clap, too, suggests a name.
const MIN_SIMILARITY: f64 = 0.7;

/// A place where a page and the program disagree, before it is drawn as a finding.
pub(super) struct Mismatch {
    pub rule: &'static str,
    /// Where it is in the page's text.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Mismatch {
    pub fn new(rule: &'static str, span: Range<usize>, message: String) -> Self {
        Self { rule, span, message, help: None }
    }

    /// Suggests the one of `names` that is nearest to `typed`, if any is near. It is shown after
    /// `dashes`, which neither `typed` nor `names` have.
    pub fn suggest<'a>(&mut self, dashes: &str, typed: &str, names: impl Iterator<Item = &'a str>) {
        let typed = typed.to_lowercase();
        let scored = names.map(|name| (strsim::jaro(&typed, &name.to_lowercase()), name));
        let similar = scored.filter(|(score, _)| *score > MIN_SIMILARITY);
        if let Some((_, name)) = similar.max_by(|a, b| a.0.total_cmp(&b.0)) {
            self.message += &format!("; did you mean `{dashes}{name}`?");
        }
    }
}

/// Something in a skill that the program would refuse. `Display` draws it with its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    path: String,
    line: usize,
    message: String,
    drawn: String,
}

impl Finding {
    pub(super) fn new(page: &Page, mismatch: &Mismatch) -> Self {
        let line = 1 + page.line_breaks.partition_point(|&at| at < mismatch.span.start);
        Self {
            path: page.path.clone(),
            line,
            message: visible(&mismatch.message),
            drawn: visible(&draw(page, mismatch, line)),
        }
    }

    /// The file's path from the package's folder, such as `skills/notes/SKILL.md`. For a skill that was
    /// generated or made in code, it starts at the skill's name.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The line in that file, counted from 1.
    #[must_use]
    pub fn line(&self) -> usize {
        self.line
    }

    /// What is wrong, with the nearest name if there is one.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Draws `mismatch` as rustc would. Only its first line, which has the number `line`, is shown.
fn draw(page: &Page, mismatch: &Mismatch, line: usize) -> String {
    let Mismatch { rule, span, message, help } = mismatch;
    let margin = " ".repeat(line.to_string().len());
    let mut drawn = format!("error[{rule}]: {message}\n{margin}--> {}", page.path);

    let start = if line == 1 { 0 } else { page.line_breaks[line - 2] + 1 };
    let end = page.line_breaks.get(line - 1).copied().unwrap_or(page.text.len());
    let source = &page.text[start..end];
    if source.len() > MAX_DRAWN_BYTES {
        drawn += &format!(":{line}");
    } else if !source.is_empty() {
        let columns_before = |at: usize| source[..source.len().min(at - start)].chars().count();
        let indent = columns_before(span.start);
        let width = columns_before(span.end) - indent;
        drawn += &format!(":{line}:{}", indent + 1);
        drawn += &format!("\n{margin} |");
        drawn += &format!("\n{line} | {}", source.replace('\t', " "));
        drawn += &format!("\n{margin} | {}{}", " ".repeat(indent), "^".repeat(width));
    }
    if let Some(help) = help {
        drawn += &format!("\n{margin} |\n{margin} = help: {help}");
    }
    drawn
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.drawn)
    }
}

/// The result of a [`Check`](crate::Check). `Display` gives each finding, and a summary.
#[derive(Clone, Debug, Default)]
#[must_use = "call `assert_ok`"]
pub struct Report {
    pub(super) program: String,
    pub(super) checked: usize,
    pub(super) checked_blocks: usize,
    pub(super) findings: Vec<Finding>,
    pub(super) unmentioned: Vec<String>,
}

impl Report {
    /// How many command lines were checked. The program's name alone is not one.
    #[must_use]
    pub fn checked(&self) -> usize {
        self.checked
    }

    /// Every finding, by file and line.
    #[must_use]
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The visible subcommands that no skill shows, such as `remote add`. A
    /// [`reference`](crate::reference()) does not count, since it shows them all.
    #[must_use]
    pub fn unmentioned(&self) -> &[String] {
        &self.unmentioned
    }

    /// Fails the test unless the skills match the program.
    ///
    /// # Panics
    ///
    /// If there is a finding, or if no command line and no block was checked.
    #[track_caller]
    pub fn assert_ok(&self) {
        assert!(
            self.findings.is_empty(),
            "\n{self}\nhelp: write `...` for what a command leaves out, or put `<!-- {IGNORE_COMMENT} -->` above a counter-example"
        );
        assert!(
            self.checked + self.checked_blocks > 0,
            "no command was checked: no code in the skills runs `{}`\n\
             help: if users type another name, give it to `Check::with_name`",
            self.program
        );
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for finding in &self.findings {
            write!(f, "{finding}\n\n")?;
        }
        write!(f, "Checked {}", counted(self.checked, "command"))?;
        if self.checked_blocks > 0 {
            write!(f, " and {}", counted(self.checked_blocks, "block"))?;
        }
        write!(f, ": {}.", counted(self.findings.len(), "error"))
    }
}
