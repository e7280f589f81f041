//! Reads the settings from a `Cargo.toml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glob::{Pattern, PatternError};
use serde::Deserialize;
use skills_core::text::quoted;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::error::{SettingsError, reworded};
use super::globs::Globs;
use super::levels::RuleLevels;
use super::limits::Limits;
use super::settings::{Budget, Settings};
use crate::diagnostic::{Level, Location, Profile, find_rule};
use crate::text_file::TextFile;

/// One key of the table. Each is read alone, so that one mistake does not hide the next.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ManifestSetting {
    Dirs(Spanned<Vec<String>>),
    Exclude(Vec<Spanned<String>>),
    Include(Vec<Spanned<String>>),
    Compress(bool),
    CatalogBudget(Spanned<usize>),
    Lints(WrittenLevels),
    Overrides(BTreeMap<String, WrittenLevels>),
    Limits(Limits),
    Vars(BTreeMap<String, String>),
    Shared(Vec<String>),
    Alternatives(Vec<String>),
    External(Vec<Spanned<String>>),
    Profile(Profile),
    Workspace(bool),
}

type WrittenLevels = BTreeMap<Spanned<String>, Spanned<String>>;

/// A `Cargo.toml`.
pub(crate) struct Manifest(pub Arc<TextFile>);

impl Manifest {
    /// Whether it has a value that `keys` lead to.
    pub fn has(&self, keys: &[&str]) -> bool {
        self.span_of(keys).is_some()
    }

    pub fn span_of(&self, keys: &[&str]) -> Option<Range<usize>> {
        Some(find(&DeTable::parse(&self.0.text).ok()?, keys)?.span())
    }

    /// Whether `keys` lead to `false`.
    pub fn is_false(&self, keys: &[&str]) -> bool {
        self.span_of(keys).is_some_and(|span| &self.0.text[span] == "false")
    }

    /// The text, or the texts of the list, under `key` in `section`.
    pub fn texts(&self, section: &str, key: &str) -> Vec<String> {
        let Ok(document) = DeTable::parse(&self.0.text) else { return Vec::new() };
        let Some(value) = find(&document, &[section, key]) else { return Vec::new() };
        let items = match value.get_ref().as_array() {
            Some(items) => &items[..],
            None => std::slice::from_ref(value),
        };
        items.iter().filter_map(|item| item.get_ref().as_str()).map(String::from).collect()
    }

    /// Lays the `metadata.skills` of `section` over `settings`. Levels may name any of `rules`.
    pub fn apply(
        &self,
        section: &str,
        settings: &mut Settings,
        rules: &[&'static str],
    ) -> Result<(), SettingsError> {
        let mut reader =
            SettingsReader { settings, manifest: &self.0, rules, mistakes: Vec::new() };
        if let Err(error) = reader.read(section) {
            reader.toml_mistake(&error);
        }
        let SettingsReader { mut mistakes, .. } = reader;
        mistakes.sort_by_key(|(location, _)| location.offset());
        if !mistakes.is_empty() {
            return Err(SettingsError { path: self.0.path.clone(), mistakes });
        }
        Ok(())
    }
}

/// The value that `keys` lead to, each in the table of the one before.
fn find<'a, 'i>(
    document: &'a Spanned<DeTable<'i>>,
    keys: &[&str],
) -> Option<&'a Spanned<DeValue<'i>>> {
    let (first, rest) = keys.split_first()?;
    rest.iter().try_fold(document.get_ref().get(*first)?, |table, key| table.get_ref().get(*key))
}

/// Applies the keys of one table to the settings, and collects the mistakes in them.
struct SettingsReader<'a> {
    settings: &'a mut Settings,
    manifest: &'a Arc<TextFile>,
    rules: &'a [&'static str],
    mistakes: Vec<(Location, String)>,
}

impl SettingsReader<'_> {
    fn read(&mut self, section: &str) -> Result<(), toml::de::Error> {
        let document = DeTable::parse(&self.manifest.text)?;
        let Some(table) = find(&document, &[section, "metadata", "skills"]) else { return Ok(()) };
        let Some(entries) = table.get_ref().as_table() else {
            self.mistake(table.span(), "`skills` must be a table".into());
            return Ok(());
        };
        for (key, value) in entries {
            let alone =
                Spanned::new(key.span(), DeTable::from_iter([(key.clone(), value.clone())]));
            match ManifestSetting::deserialize(Deserializer::from(alone)) {
                Ok(setting) => self.apply(setting),
                Err(error) => self.toml_mistake(&error),
            }
        }
        Ok(())
    }

    /// A table is merged with that of the workspace, and any other value replaces it.
    fn apply(&mut self, setting: ManifestSetting) {
        match setting {
            ManifestSetting::Dirs(dirs) if dirs.get_ref().is_empty() => {
                self.mistake(dirs.span(), "`dirs` must name at least one folder".into());
            }
            ManifestSetting::Dirs(dirs) => self.settings.dirs = Some(dirs.into_inner()),
            ManifestSetting::Exclude(globs) => self.settings.exclude = self.globs(globs),
            ManifestSetting::Include(globs) => self.settings.include = self.globs(globs),
            ManifestSetting::Compress(compress) => self.settings.compress = compress,
            ManifestSetting::CatalogBudget(tokens) => {
                let location = Location::span(self.manifest, tokens.span());
                self.settings.catalog_budget =
                    Some(Budget { tokens: tokens.into_inner(), location });
            }
            ManifestSetting::Lints(lints) => {
                let levels = self.levels(lints);
                self.settings.levels.lints.extend(levels);
            }
            ManifestSetting::Overrides(overrides) => {
                for (folder, lints) in overrides {
                    let levels = self.levels(lints);
                    self.settings.levels.overrides.entry(folder).or_default().extend(levels);
                }
            }
            ManifestSetting::Limits(limits) => self.settings.limits.extend(limits),
            ManifestSetting::Vars(vars) => self.settings.written_vars.extend(vars),
            ManifestSetting::Shared(files) => self.settings.shared = files,
            ManifestSetting::Alternatives(dirs) => self.settings.alternatives = dirs,
            ManifestSetting::External(names) => self.settings.external = self.external(names),
            ManifestSetting::Workspace(inherits) => self.settings.declares_inheritance = inherits,
            ManifestSetting::Profile(profile) => self.settings.levels.profile = profile,
        }
    }

    fn globs(&mut self, written: Vec<Spanned<String>>) -> Globs {
        let mut globs = Globs::default();
        for glob in written {
            if let Err(error) = globs.add(glob.get_ref()) {
                self.glob_mistake(&glob, &error);
            }
        }
        globs
    }

    fn external(&mut self, written: Vec<Spanned<String>>) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for name in written {
            match Pattern::new(name.get_ref()) {
                Ok(pattern) => patterns.push(pattern),
                Err(error) => self.glob_mistake(&name, &error),
            }
        }
        patterns
    }

    fn glob_mistake(&mut self, glob: &Spanned<String>, error: &PatternError) {
        self.mistake(glob.span(), format!("{} is no glob: {}", quoted(glob.get_ref()), error.msg));
    }

    fn levels(&mut self, lints: WrittenLevels) -> RuleLevels {
        let mut levels = RuleLevels::new();
        for (id, word) in lints {
            let level = self.level(&word);
            let rule = self.rule(&id);
            if let (Some(rule), Some(level)) = (rule, level) {
                levels.push((rule, level));
            }
        }
        levels
    }

    fn level(&mut self, word: &Spanned<String>) -> Option<Level> {
        for level in [Level::Allow, Level::Warn, Level::Deny] {
            if level.as_str() == word.get_ref() {
                return Some(level);
            }
        }
        let found = quoted(word.get_ref());
        self.mistake(word.span(), format!("expected `allow`, `warn` or `deny`, found {found}"));
        None
    }

    fn rule(&mut self, id: &Spanned<String>) -> Option<&'static str> {
        match find_rule(id.get_ref(), self.rules) {
            Ok(rule) => Some(rule),
            Err(message) => {
                self.mistake(id.span(), message);
                None
            }
        }
    }

    fn toml_mistake(&mut self, error: &toml::de::Error) {
        self.mistake(error.span().unwrap_or_default(), reworded(error.message()));
    }

    fn mistake(&mut self, span: Range<usize>, message: String) {
        self.mistakes.push((Location::span(self.manifest, span), message));
    }
}
