//! What must hold for any bytes at all. The property tests and the fuzz targets share these.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use skills_core::fix::{Plan, Safety};
use skills_core::render::{self, Style};
use skills_core::settings::Level;
use skills_core::skill::Skill;
use skills_core::text::Text;
use skills_core::{Collection, Options, memory, rules};

const SKILL_MD: &str = "notes/SKILL.md";

/// Reads `bytes` as the `SKILL.md` of a skill with two resources.
pub fn read(bytes: &[u8], options: &Options) -> Collection<Skill> {
    let files = [
        (SKILL_MD, Cow::Owned(bytes.to_vec())),
        ("notes/references/guide.md", Cow::Borrowed(b"Be brief.\n".as_slice())),
        ("notes/scripts/fill.py", Cow::Borrowed(b"print()\n".as_slice())),
    ];
    memory::read_tree(
        files.into_iter().map(|(path, bytes)| (path.into(), bytes)).collect(),
        options,
    )
}

/// `bytes` after every fix up to `safety`.
pub fn fixed(bytes: &[u8], options: &Options, safety: Safety) -> Vec<u8> {
    let check = |options: &Options| {
        let current = options.overlay.get(Path::new(SKILL_MD)).map_or(bytes, Vec::as_slice);
        read(current, options).diagnostics
    };
    let mut plan = Plan::new(options, safety, check, |_| Ok(bytes.to_vec())).unwrap();
    plan.files.remove(Path::new(SKILL_MD)).map_or(bytes.to_vec(), |file| file.after)
}

/// A skill is read whole or reported, and every finding can be shown safely.
pub fn reading_is_sound(bytes: &[u8]) {
    let found = read(bytes, &Options::default());
    let lines = Text::decode(bytes.to_vec()).content.split('\n').count();
    for finding in &found.diagnostics {
        let shown = render::snippet(finding, Style::Plain) + &render::line(finding);
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{shown:?}");
        assert!(finding.line_and_column().is_none_or(|(line, _)| line <= lines), "{shown}");
    }
    match found.skills.first() {
        Some(skill) => {
            assert_eq!(skill.text.bytes(), bytes);
            assert!(skill.text.content.is_char_boundary(skill.body_start));
            assert!(!skill.description.is_empty() && !skill.name.is_empty());
        }
        None => assert!(found.diagnostics.iter().any(|finding| finding.rule.level == Level::Deny)),
    }
}

/// Recovered YAML reads just as it does once its fixes are made, and is then valid.
pub fn recovery_matches_its_fix(bytes: &[u8]) {
    let mut options = Options::default();
    options.settings.levels.flags = rules::ALL.iter().map(|&rule| (rule, Level::Allow)).collect();
    options.settings.levels.flags.push((&rules::INVALID_YAML, Level::Deny));
    let Some(before) = read(bytes, &options).skills.pop() else { return };
    let after = read(&fixed(bytes, &options, Safety::Unsafe), &options);
    assert_eq!(after.skills[0].frontmatter, before.frontmatter);
    if before.text.damage.is_none() {
        assert!(after.diagnostics.is_empty(), "{:?}", after.diagnostics);
    }
}

/// Fixing twice is fixing once, a readable skill stays readable, and no letter or digit is lost.
pub fn fixes_converge_and_lose_nothing(bytes: &[u8]) {
    let mut options = Options::default();
    for safety in [Safety::Safe, Safety::Unsafe] {
        let once = fixed(bytes, &options, safety);
        assert_eq!(fixed(&once, &options, safety), once);
        assert!(read(&once, &options).skills.len() >= read(bytes, &options).skills.len());
    }
    // Correcting a spelling is the one safe fix that is meant to change letters.
    options.settings.levels.flags.push((&rules::MISSPELLED_KEY, Level::Allow));
    let after = letters(&fixed(bytes, &options, Safety::Safe));
    for (letter, count) in letters(bytes) {
        assert!(after.get(&letter).is_some_and(|&kept| kept >= count), "lost {letter:?}");
    }
}

/// How often each letter and digit occurs, outside the percent escapes of links.
fn letters(bytes: &[u8]) -> BTreeMap<char, usize> {
    let text = Text::decode(bytes.to_vec()).content;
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
