//! What each fix writes.

use skills_read::config::Settings;
use skills_read::diagnostic::Level;
use skills_read::diagnostic::Safety::{self, Safe, Unsafe};
use skills_read::rules::not_plain_utf8;

use crate::invariants::{fixed, read};
use crate::support::{DESCRIPTION, found, skill_md};

/// Checks that `safety` is enough for the fix and no less is, with each kind of line end.
#[track_caller]
fn assert_fix(before: &str, safety: Safety, after: &str) {
    for line_end in ["\n", "\r\n"] {
        let before = before.replace('\n', line_end);
        let fix = |safety| {
            String::from_utf8(fixed(before.as_bytes(), &Settings::default(), safety)).unwrap()
        };
        assert_eq!(fix(safety), after.replace('\n', line_end));
        assert!(safety == Safe || fix(Safe) == before);
    }
    assert_eq!(found(&read(after.as_bytes(), &Settings::default())), "");
}

#[test]
fn quoting_keeps_comments_and_layout() {
    let file = |value: &str| {
        format!(
            "---\n# ours\nname: notes # kept\ndescription:  {value}\n\nlicense: MIT\n---\nBody: text\n"
        )
    };
    for (before, safety, after) in [
        ("Reviews notes: owners first.", Safe, "\"Reviews notes: owners first.\""),
        (
            "Reviews \"notes\": owners\n  come first.",
            Safe,
            "'Reviews \"notes\": owners\n  come first.'",
        ),
        ("It's for \"notes\": C:\\ too.", Safe, r#""It's for \"notes\": C:\\ too.""#),
        ("Reviews the notes: all. # ours", Safe, "\"Reviews the notes: all.\" # ours"),
        ("Posts the notes in #standup today.", Safe, "\"Posts the notes in #standup today.\""),
        (
            "Reviews the meeting notes. # shorten",
            Unsafe,
            "\"Reviews the meeting notes. # shorten\"",
        ),
    ] {
        assert_fix(&file(before), safety, &file(after));
    }
}

#[test]
fn keys_and_names() {
    assert_fix(
        &skill_md("notes", "allowed_tools: Read # ours\n", "Go.\n"),
        Unsafe,
        &skill_md("notes", "allowed-tools: Read # ours\n", "Go.\n"),
    );
    assert_fix(
        &format!("---\ndescription: {DESCRIPTION}\n---\nGo.\n"),
        Safe,
        &skill_md("notes", "", "Go.\n"),
    );
    assert_fix(
        &format!("---\nName: notes\ndescripton: {DESCRIPTION}\n---\nGo.\n"),
        Safe,
        &skill_md("notes", "", "Go.\n"),
    );
    assert_fix(
        &skill_md("'Notes' # ours", "", "Go.\n"),
        Unsafe,
        &skill_md("'notes' # ours", "", "Go.\n"),
    );
    let list = skill_md("notes", "licenses: [MIT, Zlib]\n", "Go.\n");
    assert_eq!(fixed(list.as_bytes(), &Settings::default(), Unsafe), list.as_bytes());
    let both = skill_md("notes", "allowed-tools: Read\nallowed_tools: Grep\n", "Go.\n");
    assert_eq!(fixed(both.as_bytes(), &Settings::default(), Unsafe), both.as_bytes());
}

#[test]
fn references() {
    let file = |body| skill_md("notes", "", body);
    assert_fix(
        &file("[a](./References/Guide.md#top \"t\")\n`scripts/FILL.py`\n"),
        Safe,
        &file("[a](./references/guide.md#top \"t\")\n`scripts/fill.py`\n"),
    );
}

#[test]
fn text_above_the_frontmatter_is_moved_not_lost() {
    let clean = skill_md("notes", "", "Body.\n");
    assert_fix(&format!("\n \n{clean}"), Safe, &clean);
    assert_fix(&format!("# Notes\n{clean}"), Unsafe, &skill_md("notes", "", "# Notes\nBody.\n"));
}

#[test]
fn encodings() {
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let file =
        |key: &str| skill_md("notes", &format!("{key}: MIT\n"), "“Café”\n").replace('\n', "\r\n");
    let mut settings = Settings::default();
    assert_eq!(fixed(&utf16(&file("licence")), &settings, Safe), file("license").as_bytes());

    // An edit would have to write the other bytes back, so these wait until they are UTF-8.
    let legacy: Vec<_> = file("licence").chars().map(|c| c as u8).collect();
    assert_eq!(fixed(&legacy, &settings, Unsafe), legacy);
    settings.levels.flags.push((not_plain_utf8::RULE.id, Level::Allow));
    assert_eq!(fixed(&utf16(&file("licence")), &settings, Safe), utf16(&file("licence")));

    let marked = |key| format!("\u{feff}{}", file(key)).into_bytes();
    assert_eq!(fixed(&marked("licence"), &settings, Safe), marked("license"));
}

#[test]
fn a_renamed_requirement_is_fixed_in_its_place_below_a_variable() {
    let file = |required: &str| {
        let metadata = format!("  requires-skills: {required}\n  renamed-from: minutes\n");
        skill_md("notes", &format!("license: See {{{{tool}}}}.\nmetadata:\n{metadata}"), "Go.\n")
    };
    let mut settings = Settings::default();
    settings.vars.insert("tool".into(), "a-tool".into());
    let after = fixed(file("minutes").as_bytes(), &settings, Unsafe);
    assert_eq!(String::from_utf8(after).unwrap(), file("notes"));
}
