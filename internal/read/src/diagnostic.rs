//! What a rule is, what it finds, and the change that fixes a finding.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use skills_core::text::quoted;
use skills_core::vars::FilledVar;
use skills_core::{path, suggest};

use crate::text_file::TextFile;

pub use skills_core::severity::Severity;

/// What a finding of a rule does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Nothing.
    Allow,
    /// It is shown.
    Warn,
    /// It fails the build.
    Deny,
}

impl Level {
    /// The level as it is written in the settings.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Deny => "deny",
        }
    }
}

/// A set of default levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Each rule's own level.
    #[default]
    Default,
    /// Also warns of guesses and matters of taste, which are the rules at `allow`.
    Pedantic,
    /// Denies what the reference validator, skills-ref, refuses.
    Spec,
    /// Denies what an upload to Anthropic's Skills API refuses.
    Anthropic,
}

/// A kind of problem.
pub struct Rule {
    /// Its name in settings and in output.
    pub id: &'static str,
    pub default_level: Level,
    /// The profiles in which it has another level.
    pub profiles: &'static [(Profile, Level)],
    pub doc: &'static str,
}

impl Rule {
    /// Its level before any setting.
    pub fn level(&self, profile: Profile) -> Level {
        if profile == Profile::Pedantic {
            return self.default_level.max(Level::Warn);
        }
        let own = self.profiles.iter().find(|(named, _)| *named == profile);
        own.map_or(self.default_level, |&(_, level)| level)
    }

    /// What the rule finds, why that matters, and an example, in Markdown.
    pub fn explanation(&self) -> String {
        let lines = self.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The first paragraph of the explanation, on one line.
    pub fn summary(&self) -> String {
        let lines = self.doc.lines().map(str::trim).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id)
    }
}

/// `id` as it is among `ids`, or a message that suggests another.
pub fn find_rule(id: &str, ids: &[&'static str]) -> Result<&'static str, String> {
    let found = ids.iter().copied().find(|known| *known == id);
    found.ok_or_else(|| format!("unknown rule {}; {}", quoted(id), suggest::advice(id, ids)))
}

/// What a finding is about.
#[derive(Clone, Debug)]
pub enum Location {
    /// A file or a folder as a whole.
    Path(PathBuf),
    /// Some bytes of a file's text.
    Span(Arc<TextFile>, Range<usize>),
}

impl Location {
    pub fn span(source: &Arc<TextFile>, span: Range<usize>) -> Self {
        Self::Span(source.clone(), span)
    }

    /// The file or folder.
    pub fn path(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Span(source, _) => &source.path,
        }
    }

    /// The line and the column in characters, both from 1.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        match self {
            Self::Path(_) => None,
            Self::Span(source, span) => Some(source.line_and_column(span.start)),
        }
    }

    pub fn offset(&self) -> Option<usize> {
        match self {
            Self::Path(_) => None,
            Self::Span(_, span) => Some(span.start),
        }
    }
}

/// One thing wrong with a skill or a package.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The rule that found it.
    pub rule: &'static Rule,
    /// Whether it is an error.
    pub severity: Severity,
    /// Where it is.
    pub location: Location,
    /// The path of `location` as the user is shown it.
    pub path: PathBuf,
    /// What is wrong.
    pub message: String,
    /// How to fix it.
    pub help: Option<String>,
    /// The change that fixes it.
    pub fix: Option<Fix>,
    /// Whether a skill, or a part of one, is lost to it. It is then an error at every level.
    pub is_fatal: bool,
    /// Its cause, if other skills may have the same.
    pub shared_cause: Option<SharedCause>,
    /// The other rules that report the same mistake.
    pub overlaps: Vec<Overlap>,
    /// For a rule about the set, the folder of the skill whose overrides apply.
    pub folder: Option<String>,
}

/// Another rule that reports the same mistake. One mistake should give one finding.
#[derive(Clone, Debug)]
pub enum Overlap {
    /// Drop this finding unless that rule is allowed.
    Any(&'static Rule),
    /// Drop this finding unless that rule is less severe.
    AsSevere(&'static Rule),
}

impl Diagnostic {
    /// An error, until `check` applies the level of `rule`.
    pub fn new(rule: &'static Rule, location: Location, message: String) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            path: location.path().into(),
            location,
            message,
            help: None,
            fix: None,
            is_fatal: false,
            shared_cause: None,
            overlaps: Vec::new(),
            folder: None,
        }
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(&mut self, safety: Safety, change: FixAction) -> &mut Self {
        self.fix = Some(Fix { safety, change });
        self
    }

    /// Makes it an error at every level, because allowing it would lose content in silence.
    pub fn fatal_if(&mut self, is_fatal: bool) -> &mut Self {
        self.is_fatal = is_fatal;
        self
    }
}

/// A cause that other skills may have too. Each finding that has it counts as one of `counted`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SharedCause {
    /// Such as "skills".
    counted: &'static str,
    /// What is true of them all. It follows their number, as in "12 skills …".
    statement: String,
    /// What ends it for them all.
    pub help: String,
    /// Fewer findings than this are clearer one by one.
    min_count: usize,
}

impl SharedCause {
    /// Two or more skills have one file, or one folder above them, in common.
    pub fn of_skills(statement: String, help: String) -> Self {
        Self { counted: "skills", statement, help, min_count: 2 }
    }

    /// The same for links, of which one skill may have several.
    pub(crate) fn of_links(statement: String, help: String) -> Self {
        Self { counted: "links", statement, help, min_count: 2 }
    }

    /// The skills in one folder have the same mistake. It takes three, since two may be chance.
    pub(crate) fn of_folder(statement: String, help: String) -> Self {
        Self { counted: "skills", statement, help, min_count: 3 }
    }
}

/// How many of the other places a merged finding names.
const MAX_NAMED: usize = 5;

/// Keeps only the first of the `diagnostics` that share a cause, and gives it their number. It is
/// for showing findings: a caller that asks which skills have one must do so before.
pub fn merge_shared_causes(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    // An error is never merged with a warning.
    let mut groups = HashMap::<_, Vec<usize>>::new();
    for (index, found) in diagnostics.iter().enumerate() {
        if let Some(cause) = &found.shared_cause {
            groups.entry((cause.clone(), found.severity)).or_default().push(index);
        }
    }
    groups.retain(|(cause, _), group| group.len() >= cause.min_count);

    let mut merged = HashSet::<&usize>::new();
    for ((cause, _), group) in &groups {
        let others = &group[1..];
        let paths: Vec<_> = others.iter().map(|&at| path::display(&diagnostics[at].path)).collect();
        let first = &mut diagnostics[group[0]];
        first.message = format!("{} {} {}", group.len(), cause.counted, cause.statement);
        first.help(format!("{}; this is also in {}", cause.help, listed(&paths)));
        merged.extend(others);
    }
    let kept = diagnostics.into_iter().enumerate().filter(|(index, _)| !merged.contains(index));
    kept.map(|(_, found)| found).collect()
}

fn listed(paths: &[String]) -> String {
    let named = paths[..paths.len().min(MAX_NAMED)].join(", ");
    match paths.len().saturating_sub(MAX_NAMED) {
        0 => named,
        rest => format!("{named} and {rest} more"),
    }
}

/// Whether a fix keeps what the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It does.
    Safe,
    /// It is a guess, or changes something that others may rely on.
    Unsafe,
}

impl Safety {
    pub(crate) fn unsafe_if(is_guess: bool) -> Self {
        if is_guess { Self::Unsafe } else { Self::Safe }
    }
}

/// A change that fixes a finding.
#[derive(Clone, Debug)]
pub struct Fix {
    /// Whether it needs `--unsafe-fixes`.
    pub safety: Safety,
    /// What it does.
    pub change: FixAction,
}

/// What a fix does to the file of its finding.
#[derive(Clone, Debug)]
pub enum FixAction {
    /// Makes the YAML valid. No value may read differently afterwards.
    Repair(Edit),
    /// Edits the frontmatter. Only the values of `keys` may read differently afterwards.
    Fields {
        /// The edit.
        edit: Edit,
        /// The keys that it is about.
        keys: Vec<String>,
    },
    /// Edits text outside the frontmatter. The edits are in order.
    Body(Vec<Edit>),
    /// Saves the same characters as plain UTF-8.
    ToUtf8,
    /// Gives the file this name.
    Rename(&'static str),
    /// Writes a new file, never over an existing one.
    Create {
        /// The file.
        path: PathBuf,
        /// Its text.
        text: String,
    },
}

impl FixAction {
    pub fn fields(edit: Edit, keys: &[&str]) -> Self {
        Self::Fields { edit, keys: keys.iter().map(|&key| key.into()).collect() }
    }

    /// The change, which was worked out on the text of `source`, for the file as it is saved.
    pub(crate) fn for_file(self, source: &TextFile) -> Option<Self> {
        match self {
            Self::Repair(edit) => Some(Self::Repair(edit.for_file(source)?)),
            Self::Fields { edit, keys } => {
                Some(Self::Fields { edit: edit.for_file(source)?, keys })
            }
            Self::Body(edits) => {
                let edits: Option<_> =
                    edits.into_iter().map(|edit| edit.for_file(source)).collect();
                Some(Self::Body(edits?))
            }
            Self::ToUtf8 | Self::Rename(_) | Self::Create { .. } => Some(self),
        }
    }
}

/// A replacement in the text of a [`TextFile`].
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// Puts back the placeholder of each value that was filled in, so that none is written out.
    /// It is `None` if that cannot be done for certain, or the file cannot be edited.
    fn for_file(self, source: &TextFile) -> Option<Self> {
        if !source.is_editable() {
            return None;
        }
        let mut before = Vec::new();
        let mut replaced = Vec::new();
        for var in source.filled_vars.iter().take_while(|var| var.span.start < self.span.end) {
            if var.span.end <= self.span.start {
                before.push(var);
            } else if self.span.start <= var.span.start && var.span.end <= self.span.end {
                replaced.push(var);
            } else {
                // The edit starts or ends in the middle of a value.
                return None;
            }
        }
        let start = as_saved(self.span.start, &before);
        let length = as_saved(self.span.len(), &replaced);
        let text = with_placeholders(&self.text, &replaced, source)?;
        Some(Self { span: start..start + length, text })
    }
}

/// How long a text of `length` is in the file, where each of its `vars` is still a placeholder.
fn as_saved(length: usize, vars: &[&FilledVar]) -> usize {
    let placeholders: usize = vars.iter().map(|var| var.placeholder.len()).sum();
    let values: usize = vars.iter().map(|var| var.span.len()).sum();
    length + placeholders - values
}

/// `text`, with the value that each of `vars` has in `source` turned back into its placeholder.
fn with_placeholders(text: &str, vars: &[&FilledVar], source: &TextFile) -> Option<String> {
    let mut restored = String::new();
    let mut rest = text;
    for FilledVar { span, placeholder } in vars {
        // Only a value that occurs once can be told from the author's own words.
        let value = &source.text[span.clone()];
        if rest.matches(value).count() != 1 {
            return None;
        }
        let (before, after) = rest.split_once(value)?;
        restored += before;
        restored += placeholder;
        rest = after;
    }
    Some(restored + rest)
}
