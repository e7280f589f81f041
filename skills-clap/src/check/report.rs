//! What the check found.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::judge::Fault;
use super::markdown::{EXEMPTION, line_start};
use crate::terminal::visible;

/// A word in a skill that the program would refuse. `Display` draws it with its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    skill: String,
    path: String,
    line: usize,
    message: String,
    drawn: String,
}

impl Finding {
    pub(super) fn new(skill: &str, path: &str, text: &str, fault: &Fault) -> Self {
        let Fault { rule, span, message, help } = fault;
        let start = line_start(text, span.start);
        let shown = text[start..].split('\n').next().unwrap_or_default();
        let line = 1 + text[..start].matches('\n').count();
        let [from, to] =
            [span.start, span.end].map(|at| visible(&shown[..shown.len().min(at - start)]).len());
        let excerpt = Snippet::source(visible(shown))
            .line_start(line)
            .path(visible(&format!("{skill}/{path}")));
        let group = (Level::ERROR.primary_title(visible(message)).id(*rule))
            .element(excerpt.annotation(AnnotationKind::Primary.span(from..to)))
            .elements(help.iter().map(|help| Level::HELP.message(visible(help))));
        let drawn = Renderer::plain().render(&[group]);
        Self { skill: skill.into(), path: path.into(), line, message: visible(message), drawn }
    }

    /// The name of the skill.
    #[must_use]
    pub fn skill(&self) -> &str {
        &self.skill
    }

    /// The file's path in the skill, such as `SKILL.md`.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The word's line in that file, counted from 1.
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

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.drawn)
    }
}

/// The result of [`check`](crate::check()). `Display` gives each finding, and a summary.
#[derive(Clone, Debug, Default)]
#[must_use = "call `assert_ok`"]
pub struct Report {
    pub(super) program: String,
    pub(super) checked: usize,
    pub(super) findings: Vec<Finding>,
    pub(super) unmentioned: Vec<String>,
}

impl Report {
    /// How many command lines were checked. The program's name alone is not one.
    #[must_use]
    pub fn checked(&self) -> usize {
        self.checked
    }

    /// Every finding, by skill, file and line.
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
    /// If there is a finding, or if no command line was checked.
    #[track_caller]
    pub fn assert_ok(&self) {
        assert!(
            self.checked > 0,
            "no command was checked: no code in the skills runs `{}`\n\
             help: if users type another name, set it as the `name` of the `Command`",
            self.program
        );
        assert!(
            self.findings.is_empty(),
            "\n{self}\nhelp: to keep a counter-example, put `<!-- {EXEMPTION} -->` above it"
        );
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| write!(f, "{finding}\n\n"))?;
        let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        write!(
            f,
            "Checked {}: {}.",
            count(self.checked, "command"),
            count(self.findings.len(), "error")
        )
    }
}
