//! Reads the settings from a `Cargo.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glob::{Pattern, PatternError};
use serde::Deserialize;
use skills_core::text::quoted;
use skills_core::{escape, path, suggest};
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::globs::Globs;
use super::levels::Table;
use super::limits::Limits;
use super::settings::{Budget, Settings};
use crate::diagnostic::{Level, Location, Profile, Rule, find_rule};
use crate::text_file::TextFile;

/// One key of the table. Each is read alone, so that one mistake does not hide the next.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Setting {
    Dirs(Spanned<Vec<String>>),
    Exclude(Vec<Spanned<String>>),
    Include(Vec<Spanned<String>>),
    Compress(bool),
    CatalogBudget(Spanned<usize>),
    Lints(Lints),
    Overrides(BTreeMap<String, Lints>),
    Limits(Limits),
    Vars(BTreeMap<String, String>),
    Shared(Vec<String>),
    Alternatives(Vec<String>),
    External(Vec<Spanned<String>>),
    Profile(Profile),
}

type Lints = BTreeMap<Spanned<String>, Spanned<String>>;

/// What serde and bytesize say that they expect, in the words of the manual.
const PLAIN_WORDS: [(&str, &str); 5] = [
    ("usize", "a whole number, 0 or more"),
    ("expected a sequence", "expected a list"),
    ("expected a map", "expected a table"),
    ("integer overflow", r#"bytes, or a size such as "128 MiB""#),
    ("parsable string", r#"bytes, or a size such as "128 MiB""#),
];

/// Everything that is wrong with a package's settings. It displays as a line for each mistake.
#[derive(Clone, Debug)]
pub struct SettingsError {
    /// The manifest, as it is shown.
    pub path: PathBuf,
    pub(crate) mistakes: Vec<(Location, String)>,
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (location, message)) in self.mistakes.iter().enumerate() {
            write!(f, "{}{}", if index > 0 { "\n" } else { "" }, path::display(&self.path))?;
            if let Some((line, column)) = location.line_and_column() {
                write!(f, ":{line}:{column}")?;
            }
            write!(f, ": {}", escape::terminal_line(message))?;
        }
        Ok(())
    }
}

impl std::error::Error for SettingsError {}

/// A `Cargo.toml`.
pub(crate) struct Manifest(pub Arc<TextFile>);

impl Manifest {
    /// Whether it has a table called `section`.
    pub fn has(&self, section: &str) -> bool {
        DeTable::parse(&self.0.text).is_ok_and(|document| document.get_ref().contains_key(section))
    }

    /// Whether `section` has `key = false`.
    #[cfg(feature = "build-script")]
    pub fn is_false(&self, section: &str, key: &str) -> bool {
        let Ok(document) = DeTable::parse(&self.0.text) else { return false };
        let value = document.get_ref().get(section).and_then(|table| table.get_ref().get(key));
        value.and_then(|value| value.get_ref().as_bool()) == Some(false)
    }

    /// The text, or the texts of the list, under `key` in `section`.
    pub fn texts(&self, section: &str, key: &str) -> Vec<String> {
        let Ok(document) = DeTable::parse(&self.0.text) else { return Vec::new() };
        let Some(value) =
            document.get_ref().get(section).and_then(|table| table.get_ref().get(key))
        else {
            return Vec::new();
        };
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items);
        items.iter().filter_map(|item| item.get_ref().as_str()).map(String::from).collect()
    }

    /// Lays the `metadata.skills` of `section` over `settings`, and returns its keys. Levels may
    /// name any of `rules`.
    pub fn apply(
        &self,
        section: &str,
        settings: &mut Settings,
        rules: &[&'static Rule],
    ) -> Result<BTreeSet<String>, SettingsError> {
        let mut reader = Reader {
            settings,
            manifest: &self.0,
            rules,
            keys: BTreeSet::new(),
            mistakes: Vec::new(),
        };
        if let Err(error) = reader.read(section) {
            reader.refuse(&error);
        }
        let Reader { keys, mut mistakes, .. } = reader;
        mistakes.sort_by_key(|(location, _)| location.offset());
        match mistakes.is_empty() {
            true => Ok(keys),
            false => Err(SettingsError { path: self.0.path.clone(), mistakes }),
        }
    }
}

struct Reader<'a> {
    settings: &'a mut Settings,
    manifest: &'a Arc<TextFile>,
    rules: &'a [&'static Rule],
    keys: BTreeSet<String>,
    mistakes: Vec<(Location, String)>,
}

impl Reader<'_> {
    fn read(&mut self, section: &str) -> Result<(), toml::de::Error> {
        let document = DeTable::parse(&self.manifest.text)?;
        let section = document.get_ref().get(section);
        let table =
            section.and_then(|section| section.get_ref().get("metadata")?.get_ref().get("skills"));
        let Some(table) = table else { return Ok(()) };
        let Some(entries) = table.get_ref().as_table() else {
            self.mistake(table.span(), "`skills` must be a table".into());
            return Ok(());
        };
        for (key, value) in entries {
            self.keys.insert(key.get_ref().to_string());
            let alone =
                Spanned::new(key.span(), DeTable::from_iter([(key.clone(), value.clone())]));
            match Setting::deserialize(Deserializer::from(alone)) {
                Ok(setting) => self.apply(setting),
                Err(error) => self.refuse(&error),
            }
        }
        Ok(())
    }

    /// A table is merged with that of the workspace, and any other value replaces it.
    fn apply(&mut self, setting: Setting) {
        match setting {
            Setting::Dirs(dirs) if dirs.get_ref().is_empty() => {
                self.mistake(dirs.span(), "`dirs` must name at least one folder".into());
            }
            Setting::Dirs(dirs) => self.settings.dirs = Some(dirs.into_inner()),
            Setting::Exclude(globs) => self.settings.exclude = self.globs(globs),
            Setting::Include(globs) => self.settings.include = self.globs(globs),
            Setting::Compress(compress) => self.settings.compress = compress,
            Setting::CatalogBudget(tokens) => {
                let location = Location::span(self.manifest, tokens.span());
                self.settings.catalog_budget =
                    Some(Budget { tokens: tokens.into_inner(), location });
            }
            Setting::Lints(lints) => {
                let levels = self.levels(lints);
                self.settings.levels.lints.extend(levels);
            }
            Setting::Overrides(overrides) => {
                for (folder, lints) in overrides {
                    let levels = self.levels(lints);
                    self.settings.levels.overrides.entry(folder).or_default().extend(levels);
                }
            }
            Setting::Limits(limits) => self.settings.limits.extend(limits),
            Setting::Vars(vars) => self.settings.written_vars.extend(vars),
            Setting::Shared(files) => self.settings.shared = files,
            Setting::Alternatives(dirs) => self.settings.alternatives = dirs,
            Setting::External(names) => self.settings.external = self.external(names),
            Setting::Profile(profile) => self.settings.levels.profile = profile,
        }
    }

    fn globs(&mut self, written: Vec<Spanned<String>>) -> Globs {
        let mut globs = Globs::default();
        for glob in written {
            if let Err(error) = globs.add(glob.get_ref()) {
                self.refuse_glob(&glob, &error);
            }
        }
        globs
    }

    fn external(&mut self, written: Vec<Spanned<String>>) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for name in written {
            match Pattern::new(name.get_ref()) {
                Ok(pattern) => patterns.push(pattern),
                Err(error) => self.refuse_glob(&name, &error),
            }
        }
        patterns
    }

    fn refuse_glob(&mut self, glob: &Spanned<String>, error: &PatternError) {
        self.mistake(glob.span(), format!("{} is no glob: {}", quoted(glob.get_ref()), error.msg));
    }

    fn levels(&mut self, lints: Lints) -> Table {
        let mut table = Table::new();
        for (id, word) in lints {
            let mut levels = [Level::Allow, Level::Warn, Level::Deny].into_iter();
            let level = levels.find(|level| level.as_str() == word.get_ref());
            if level.is_none() {
                let found = quoted(word.get_ref());
                self.mistake(
                    word.span(),
                    format!("expected `allow`, `warn` or `deny`, found {found}"),
                );
            }
            match find_rule(id.get_ref(), self.rules) {
                Ok(rule) => table.extend(level.map(|level| (rule, level))),
                Err(message) => self.mistake(id.span(), message),
            }
        }
        table
    }

    fn refuse(&mut self, error: &toml::de::Error) {
        // serde says "unknown variant `typed`, expected one of `a`, `b`" of an unknown key.
        let names: Vec<_> = error.message().split('`').skip(1).step_by(2).collect();
        let message = match &names[..] {
            [typed, known @ ..] if error.message().starts_with("unknown variant") => {
                let what = if known.contains(&"pedantic") { "profile" } else { "setting" };
                format!("unknown {what} {}; {}", quoted(typed), suggest::advice(typed, known))
            }
            _ => PLAIN_WORDS
                .iter()
                .fold(error.message().into(), |text: String, (from, to)| text.replace(from, to)),
        };
        self.mistake(error.span().unwrap_or_default(), message);
    }

    fn mistake(&mut self, span: Range<usize>, message: String) {
        self.mistakes.push((Location::span(self.manifest, span), message));
    }
}
