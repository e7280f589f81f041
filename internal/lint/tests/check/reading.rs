//! The values that a `SKILL.md` reads as.

use skills_core::spec::Irregularity;
use skills_core::value::{self, ValueKind};
use skills_read::config::Settings;
use skills_read::load::UsableSkill;

use crate::invariants::read;
use crate::support::{DESCRIPTION, found, messages, skill_md};

#[track_caller]
fn skill(bytes: impl AsRef<[u8]>) -> (UsableSkill, String) {
    let mut checked = read(bytes.as_ref(), &Settings::default());
    assert_eq!(checked.skills.len(), 1, "{}", messages(&checked));
    (checked.skills.remove(0), found(&checked))
}

#[test]
fn every_certain_way_of_saving_reads_as_the_clean_file() {
    let clean = skill_md("notes", "", "# Café 🦀\n\nBe brief.\n");
    let utf16 = |text: &str, write: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(write).collect::<Vec<_>>()
    };
    let marked = format!("\u{feff}{clean}");
    for (bytes, expected) in [
        (clean.replace('\n', "\r\n").into_bytes(), ""),
        (clean.replace('\n', "\r").into(), ""),
        (clean.replace('\n', "\r\r\n").into(), ""),
        (clean.replace("---\n", "--- \t\n").into(), ""),
        (marked.clone().into(), "not-plain-utf8@1"),
        (format!("\u{feff}{marked}").into(), "not-plain-utf8@1"),
        (utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes), "not-plain-utf8@1"),
        (utf16(&marked, u16::to_be_bytes), "not-plain-utf8@1"),
        (format!("\n\n{clean}").into(), "text-before-frontmatter@1"),
        (format!("<!-- owner:\n---\ndocs -->\n\n{clean}").into(), "text-before-frontmatter@1"),
        (format!("# Notes\n{clean}").into(), "text-before-frontmatter@1"),
    ] {
        let (skill, findings) = skill(&bytes);
        assert_eq!(findings, expected, "{bytes:?}");
        assert_eq!(skill.description, DESCRIPTION);
        assert_eq!(&skill.source.text[skill.body_start..], "# Café 🦀\n\nBe brief.\n");
        assert_eq!(skill.source.bytes(), bytes);
    }
}

#[test]
fn an_uncertain_encoding_is_an_error_at_its_line() {
    let (_, findings) =
        skill(b"---\r\nname: notes\r\ndescription: Notes from the caf\xe9 meeting.\r\n---\r\nGo.");
    assert_eq!(findings, "invalid-encoding@3");
    let pasted = [skill_md("notes", "", "\u{fffd}\n\n").as_bytes(), b"\xff"].concat();
    assert_eq!(skill(pasted).1, "invalid-encoding@7");
    let clean = skill_md("notes", "", "Café.\n");
    let marked = format!("\u{feff}{clean}");
    for other in [
        clean.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        clean.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
    ] {
        let checked = read(&other, &Settings::default());
        assert_eq!(found(&checked), "invalid-encoding@1");
        assert!(checked.diagnostics[0].help.as_ref().unwrap().contains("save it as UTF-8"));
    }
    assert_eq!(found(&read(b"\x89PNG\r\n\0\0", &Settings::default())), "invalid-encoding@1");
}

#[test]
fn invalid_yaml_is_recovered_where_the_intent_is_clear() {
    for (typed, meant) in [
        (
            "Reviews notes in two passes: owners first.",
            "Reviews notes in two passes: owners first.",
        ),
        (
            "Reviews notes for the user.\n  Use when: asked.",
            "Reviews notes for the user. Use when: asked.",
        ),
        ("Reviews notes for the user\nwhen they ask.", "Reviews notes for the user when they ask."),
        ("Reviews notes in these cases:", "Reviews notes in these cases:"),
        ("`notes` files become action items.", "`notes` files become action items."),
        ("@team notes become action items.", "@team notes become action items."),
        ("**Notes** become action items.", "**Notes** become action items."),
        ("[Beta] Notes become action items.", "[Beta] Notes become action items."),
        ("!important notes become actions.", "!important notes become actions."),
        (r#""Use when told "take notes" by name.""#, r#"Use when told "take notes" by name."#),
        (r#""Notes" or "minutes" become actions"#, r#""Notes" or "minutes" become actions"#),
        ("'Reads the user's meeting notes.'", "Reads the user's meeting notes."),
        (r#""Reads notes under C:\Users\me.""#, r"Reads notes under C:\Users\me."),
        ("\"Reviews meeting notes.\"\n  Use when asked.", "Reviews meeting notes. Use when asked."),
        ("Posts notes: in the #standup channel.", "Posts notes: in the #standup channel."),
        ("Reviews the notes: owners first.  # shorten", "Reviews the notes: owners first."),
        (">- Reviews the meeting notes.", "Reviews the meeting notes."),
        ("Reviews the meeting notes.\n  user-invocable: true", "Reviews the meeting notes."),
        ("|\nReviews the meeting notes.", "Reviews the meeting notes."),
    ] {
        let (skill, findings) =
            skill(format!("---\nname: notes\ndescription: {typed}\nlicense: MIT\n---\nGo."));
        assert_eq!((&*skill.description, &*findings), (meant, "invalid-yaml@3"));
        assert_eq!(value::map(&skill.frontmatter).get("license").unwrap().as_str(), Some("MIT"));
        assert_eq!(skill.irregularity, Some(Irregularity::RecoveredYaml));
    }
}

#[test]
fn recovery_reaches_any_key_and_keeps_later_positions() {
    let extra = "argument-hint: [a] [b]\nmetadata:\n\tnote: a: b\npaths:\n  - *.rs\nmodel:fast\nlicence: MIT\n";
    let (skill, findings) = skill(skill_md("notes", extra, "Go.\n"));
    assert_eq!(
        findings,
        "invalid-yaml@4 invalid-yaml@6 invalid-yaml@6 invalid-yaml@8 invalid-yaml@9 misspelled-key@10"
    );
    let frontmatter = format!("{:?}", value::map(&skill.frontmatter));
    let expected = r#""argument-hint": "[a] [b]", "metadata": {"note": "a: b"}, "paths": ["*.rs"], "model": "fast""#;
    assert!(frontmatter.contains(expected), "{frontmatter}");
}

#[test]
fn scalars_keep_their_type_and_text() {
    use ValueKind::{Bool, Float, Integer, Null, String};
    let endless = "1".repeat(50);
    for (written, kind) in [
        ("1.10", Float),
        ("1e3", Float),
        ("1e999", Float),
        ("007", Integer),
        ("0x1F", Integer),
        ("123456789012345678901", Integer),
        (&endless, Integer),
        ("True", Bool),
        ("~", Null),
        ("", Null),
        ("yes", String),
        ("0b1", String),
        ("2026-01-05", String),
    ] {
        let (skill, _) = skill(skill_md(
            "notes",
            &format!("metadata:\n  a: [{{b: x}}]\n  v: {written}\n  q: '{written}'\n"),
            "",
        ));
        let metadata = value::map(&skill.frontmatter).get("metadata").unwrap();
        let pair = |key| metadata.get(key).map(|value| (value.kind(), value.as_str().unwrap()));
        assert_eq!((pair("v"), pair("q")), (Some((kind, written)), Some((String, written))));
    }
    assert_eq!(skill(skill_md("1.10", "", "Go.\n")).0.name, "1.10");
}

#[test]
fn every_form_of_allowed_tools() {
    for written in [
        "Bash(git log *, git diff *) Read, Grep",
        "Bash(git log *, git diff *),Read,Grep,",
        "[Bash(git log *, git diff *), Read, \"Grep\"]",
        "\n  - Bash(git log *, git diff *)\n  - Read\n  - Grep",
        ">\n  Bash(git log *, git diff *)\n  Read Grep",
    ] {
        let (skill, findings) = skill(skill_md(
            "notes",
            &format!("allowed-tools: {written}\n").replace("*,", "x,"),
            "Go.",
        ));
        let tools: Vec<_> =
            value::values(&skill.allowed_tools).filter_map(|tool| tool.as_str()).collect();
        assert_eq!(
            (&tools[..], &*findings),
            (&["Bash(git log x, git diff *)", "Read", "Grep"][..], "")
        );
    }
}

#[test]
fn recovery_keeps_keys_and_lists_what_they_are() {
    let (hidden, _) =
        skill(skill_md("notes", "  disable-model-invocation: true\nversion:1.0\n", "Go.\n"));
    assert_eq!((&*hidden.description, hidden.model_invocable), (DESCRIPTION, false));
    for written in [r#""Read", "*""#, "[Read, *]", "[Read, '*'],"] {
        let (skill, findings) =
            skill(skill_md("notes", &format!("allowed-tools: {written}\n"), "Go.\n"));
        assert_eq!(
            (skill.allowed_tools, &*findings),
            (value::strings(["Read", "*"]), "invalid-yaml@4")
        );
    }
}

#[test]
fn other_shapes_of_valid_yaml() {
    let flow = format!("---\n{{name: notes, description: {DESCRIPTION}}}\n---");
    assert_eq!(skill(flow).1, "empty-body@3");
    let (dashes, _) =
        skill("---\nname: notes\ndescription: |\n  Splits at each --- line, like\n  ---\n---\n");
    assert_eq!(dashes.description, "Splits at each --- line, like\n---");
    assert_eq!(
        skill(skill_md("notes", "a: &x 1\nb: *x\n", "Go.\n")).0.irregularity,
        Some(Irregularity::AnchorOrTag)
    );
    assert_eq!(skill(skill_md("notes", "a: this & that !\n", "Go.\n")).0.irregularity, None);
}

#[test]
fn a_switch_that_cannot_be_read_restricts() {
    let (skill, _) = skill(skill_md("notes", "disable-model-invocation: ture\n", "Go.\n"));
    assert!(!skill.model_invocable && skill.user_invocable);
}
