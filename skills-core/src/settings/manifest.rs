//! Reads the settings from a `Cargo.toml`.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::levels::Table;
use super::limits::parse_size;
use super::{Level, Limits, Settings};
use crate::diagnostic::{Position, display_path, quoted};
use crate::{escape, rules, suggest};

type Key<'a> = Spanned<DeString<'a>>;
type Value<'a> = Spanned<DeValue<'a>>;

/// Everything that is wrong with a package's settings.
#[derive(Clone, Debug)]
pub struct SettingsError {
    /// The manifest.
    pub path: PathBuf,
    faults: Vec<(Option<Position>, String)>,
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (position, message)) in self.faults.iter().enumerate() {
            write!(f, "{}{}", if index > 0 { "\n" } else { "" }, display_path(&self.path))?;
            if let Some(Position { line, column, .. }) = position {
                write!(f, ":{line}:{column}")?;
            }
            write!(f, ": {}", escape::terminal_line(message))?;
        }
        Ok(())
    }
}

impl std::error::Error for SettingsError {}

impl Settings {
    /// Reads the settings in the manifest at `path`. One without the table gives the defaults.
    pub fn read(path: &Path) -> Result<Self, SettingsError> {
        match std::fs::read_to_string(path) {
            Ok(text) => Self::parse(path, &text),
            Err(error) => {
                Err(SettingsError { path: path.into(), faults: vec![(None, error.to_string())] })
            }
        }
    }

    /// Reads the settings in `text`, which is the manifest at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self, SettingsError> {
        let mut settings = Self { manifest: path.into(), ..Self::default() };
        let mut reader = Reader { text, faults: Vec::new() };
        match DeTable::parse(text) {
            Ok(manifest) => {
                let package = manifest.get_ref().get("package");
                let metadata = package.and_then(|package| package.get_ref().get("metadata"));
                if let Some(table) = metadata.and_then(|metadata| metadata.get_ref().get("skills"))
                {
                    reader.settings(table, &mut settings);
                }
            }
            Err(error) => reader.fault(error.span().unwrap_or(0..0), error.message().into()),
        }
        let mut faults = reader.faults;
        let place = |position: &Option<Position>| position.as_ref().map(|at| (at.line, at.column));
        crate::sort::by(&mut faults, |a, b| place(&a.0).cmp(&place(&b.0)));
        if faults.is_empty() {
            Ok(settings)
        } else {
            Err(SettingsError { path: path.into(), faults })
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    faults: Vec<(Option<Position>, String)>,
}

impl Reader<'_> {
    fn settings(&mut self, table: &Value, settings: &mut Settings) {
        for (key, value) in self.entries(table) {
            match &**key.get_ref() {
                "dirs" if value.get_ref().as_array().is_some_and(|dirs| dirs.is_empty()) => {
                    self.fault(value.span(), "`dirs` must name at least one folder".into());
                }
                "dirs" => {
                    let dirs = self.strings(value).into_iter();
                    settings.dirs = Some(dirs.map(|(dir, _)| dir.to_owned()).collect());
                }
                "exclude" => {
                    for (glob, span) in self.strings(value) {
                        if let Err(error) = settings.exclude.add(glob) {
                            self.fault(span, format!("{} is no glob: {}", quoted(glob), error.msg));
                        }
                    }
                }
                "compress" => {
                    let compress = self.expect(value, "`true` or `false`", DeValue::as_bool);
                    settings.compress = compress.unwrap_or_default();
                }
                "catalog-budget" => {
                    let read = |value: &DeValue| usize::try_from(whole_number(value)?).ok();
                    let budget = self.expect(value, "a number of tokens", read);
                    let position = Position::new(self.text, value.span());
                    settings.catalog_budget = budget.map(|tokens| (tokens, position));
                }
                "lints" => settings.levels.lints = self.levels(value),
                "overrides" => {
                    for (folder, table) in self.entries(value) {
                        let levels = self.levels(table);
                        settings.levels.overrides.insert(folder.get_ref().to_string(), levels);
                    }
                }
                "limits" => self.limits(value, &mut settings.limits),
                _ => {
                    let known = [
                        "dirs",
                        "exclude",
                        "compress",
                        "catalog-budget",
                        "lints",
                        "overrides",
                        "limits",
                    ];
                    self.unknown("setting", key, &known);
                }
            }
        }
    }

    fn levels(&mut self, table: &Value) -> Table {
        let mut levels = Table::new();
        for (key, value) in self.entries(table) {
            let level = self.expect(value, r#""allow", "warn" or "deny""#, |value| {
                let all = [Level::Allow, Level::Warn, Level::Deny];
                all.into_iter().find(|level| Some(level.as_str()) == value.as_str())
            });
            match rules::find(key.get_ref()) {
                Ok(rule) => levels.extend(level.map(|level| (rule, level))),
                Err(message) => self.fault(key.span(), message),
            }
        }
        levels
    }

    fn limits(&mut self, table: &Value, limits: &mut Limits) {
        let Limits { skill_md, frontmatter, file, skill } = limits;
        let mut limits = [skill_md, frontmatter, file, skill];
        let known: Vec<_> = limits.iter().map(|limit| limit.key).collect();
        for (key, value) in self.entries(table) {
            let Some(limit) = limits.iter_mut().find(|limit| limit.key == *key.get_ref()) else {
                self.unknown("limit", key, &known);
                continue;
            };
            let read =
                |value: &DeValue| whole_number(value).or_else(|| parse_size(value.as_str()?));
            let size = self.expect(value, r#"bytes, or a size such as "128 MiB""#, read);
            limit.bytes = size.unwrap_or(limit.bytes);
        }
    }

    fn entries<'v, 'i>(&mut self, value: &'v Value<'i>) -> Vec<(&'v Key<'i>, &'v Value<'i>)> {
        self.expect(value, "a table", DeValue::as_table).into_iter().flatten().collect()
    }

    fn strings<'v>(&mut self, value: &'v Value) -> Vec<(&'v str, Range<usize>)> {
        let items = self.expect(value, "a list of strings", DeValue::as_array);
        let read =
            |item: &'v Value| Some((self.expect(item, "a string", DeValue::as_str)?, item.span()));
        items.into_iter().flatten().filter_map(read).collect()
    }

    fn expect<'v, 'i, T>(
        &mut self,
        value: &'v Value<'i>,
        expected: &str,
        read: impl FnOnce(&'v DeValue<'i>) -> Option<T>,
    ) -> Option<T> {
        let result = read(value.get_ref());
        if result.is_none() {
            let found = quoted(self.text.get(value.span()).unwrap_or_default());
            self.fault(value.span(), format!("expected {expected}, found {found}"));
        }
        result
    }

    fn unknown(&mut self, what: &str, key: &Key, known: &[&str]) {
        let advice = suggest::advice(key.get_ref(), known);
        self.fault(key.span(), format!("unknown {what} {}; {advice}", quoted(key.get_ref())));
    }

    fn fault(&mut self, span: Range<usize>, message: String) {
        self.faults.push((Some(Position::new(self.text, span)), message));
    }
}

fn whole_number(value: &DeValue) -> Option<u64> {
    let integer = value.as_integer()?;
    u64::from_str_radix(integer.as_str(), integer.radix()).ok()
}
