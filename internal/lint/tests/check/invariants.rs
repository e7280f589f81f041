//! What must hold for any bytes at all. The property tests and the fuzz targets share these.

use std::collections::BTreeMap;
use std::path::Path;

use skills_core::escape::is_unprintable;
use skills_lint::Lints;
use skills_lint::fix::FixPlan;
use skills_read::check::{Checked, Checker, InOrder};
use skills_read::config::{Root, Settings};
use skills_read::diagnostic::{Level, Safety, Severity};
use skills_read::fs::{FileSystem, Memory};
use skills_read::render::{self, Style};
use skills_read::rules;
use skills_read::text_file::TextFile;

const SKILL_MD: &str = "notes/SKILL.md";

/// A skill with `bytes` as its `SKILL.md`, and two resources.
fn files(bytes: &[u8]) -> Memory {
    Memory::from_iter([
        (SKILL_MD, bytes.to_vec()),
        ("notes/references/guide.md", b"Be brief.\n".to_vec()),
        ("notes/scripts/fill.py", b"print()\n".to_vec()),
    ])
}

fn check(fs: &dyn FileSystem, settings: &Settings) -> Checked {
    Checker::new(fs, settings).run_with(&[Root::at("")], &InOrder, &Lints)
}

/// Reads `bytes` as the `SKILL.md` of that skill.
pub fn read(bytes: &[u8], settings: &Settings) -> Checked {
    check(&files(bytes), settings)
}

/// `bytes` after every fix up to `safety`.
pub fn fixed(bytes: &[u8], settings: &Settings, safety: Safety) -> Vec<u8> {
    let findings = |fs: &dyn FileSystem| check(fs, settings).diagnostics;
    let mut plan =
        FixPlan::new(&files(bytes), settings, safety, findings(&files(bytes)), findings).unwrap();
    plan.files.remove(Path::new(SKILL_MD)).map_or(bytes.to_vec(), |file| file.after)
}

fn allowing_all() -> Settings {
    let mut settings = Settings::default();
    settings.levels.flags = rules::all_ids().into_iter().map(|id| (id, Level::Allow)).collect();
    settings
}

/// A skill is read whole or reported, and every finding can be shown safely.
pub fn reading_is_sound(bytes: &[u8]) {
    let found = read(bytes, &Settings::default());
    let lines = TextFile::decode("", bytes).text.split('\n').count();
    for finding in &found.diagnostics {
        let shown = render::snippet(finding, Style::Plain) + &render::line(finding);
        assert!(!shown.contains(|c: char| is_unprintable(c) && c != '\n'), "{shown:?}");
        assert!(
            finding.location.line_and_column().is_none_or(|(line, _)| line <= lines),
            "{shown}"
        );
    }
    // With every rule allowed, a skill that is lost is still an error.
    let lenient = read(bytes, &allowing_all());
    assert!(
        !lenient.skills.is_empty()
            || lenient.diagnostics.iter().any(|found| found.severity == Severity::Error)
    );
    match found.skills.first() {
        Some(skill) => {
            assert_eq!(skill.source.bytes(), bytes);
            assert!(skill.source.text.is_char_boundary(skill.body_start));
            assert!(!skill.description.is_empty() && !skill.name.is_empty());
        }
        None => {
            assert!(found.diagnostics.iter().any(|finding| finding.severity == Severity::Error))
        }
    }
}

/// Recovered YAML reads just as it does once its fixes are made, and is then valid.
pub fn recovery_matches_its_fix(bytes: &[u8]) {
    let mut settings = allowing_all();
    settings.levels.flags.push((rules::invalid_yaml::RULE.id, Level::Deny));
    let Some(before) = read(bytes, &settings).skills.pop() else { return };
    let after = read(&fixed(bytes, &settings, Safety::Unsafe), &settings);
    assert_eq!(after.skills[0].frontmatter, before.frontmatter);
    // No repair is offered that would turn a flag which hides the skill into plain text.
    if before.source.is_editable() && before.model_invocable && before.user_invocable {
        assert!(after.diagnostics.is_empty(), "{:?}", after.diagnostics);
    }
}

/// Fixing twice is fixing once. A readable skill stays readable, a hidden one stays hidden, and no
/// letter or digit is lost.
pub fn fixes_converge_and_lose_nothing(bytes: &[u8]) {
    let mut settings = Settings::default();
    for safety in [Safety::Safe, Safety::Unsafe] {
        let once = fixed(bytes, &settings, safety);
        assert_eq!(fixed(&once, &settings, safety), once);
        assert!(read(&once, &settings).skills.len() >= read(bytes, &settings).skills.len());
        let is_offered =
            |bytes| read(bytes, &allowing_all()).skills.pop().map(|skill| skill.model_invocable);
        assert_ne!((is_offered(bytes), is_offered(&once)), (Some(false), Some(true)));
    }
    // These two safe fixes are meant to change letters.
    settings.levels.flags.push((rules::misspelled_key::RULE.id, Level::Allow));
    settings.levels.flags.push((skills_lint::rules::hard_coded_path::RULE.id, Level::Allow));
    let after = letters(&fixed(bytes, &settings, Safety::Safe));
    for (letter, count) in letters(bytes) {
        assert!(after.get(&letter).is_some_and(|&kept| kept >= count), "lost {letter:?}");
    }
}

/// How often each letter and digit occurs, outside the percent escapes of links.
fn letters(bytes: &[u8]) -> BTreeMap<char, usize> {
    let text = TextFile::decode("", bytes).text;
    let mut parts = text.split('%');
    let first = parts.next().unwrap_or_default().chars();
    let mut counts = BTreeMap::new();
    for c in
        first.chain(parts.flat_map(|part| part.chars().skip(2))).filter(char::is_ascii_alphanumeric)
    {
        *counts.entry(c.to_ascii_lowercase()).or_default() += 1;
    }
    counts
}
