//! What each rule finds in one `SKILL.md`, and what it lets pass.

use skills_read::config::Settings;
use skills_read::diagnostic::{Level, Profile};

use crate::invariants::read;
use crate::support::{DESCRIPTION, found, messages, skill_md};

#[track_caller]
fn assert_finds(text: &str, expected: &str) {
    let checked = read(text.as_bytes(), &Settings::default());
    assert_eq!(found(&checked), expected, "{text}\n{}", messages(&checked));
}

fn described(description: &str) -> String {
    format!("---\nname: notes\ndescription: {description}\n---\nGo.\n")
}

#[test]
fn frontmatter_that_cannot_be_read_is_one_fault() {
    for (text, expected) in [
        ("", "missing-frontmatter@1"),
        ("# Notes\n\nList each action.\n", "missing-frontmatter@1"),
        ("# Notes\n\n---\n\nA rule above, and one below.\n\n---\n", "missing-frontmatter@1"),
        ("```\n---\nname: notes\n---\n```\n", "missing-frontmatter@1"),
        ("---\nname: notes\ndescription: Never closed.\n", "missing-frontmatter@1"),
        ("---\n- name\n- description\n---\n", "wrong-type@2"),
        ("---\nname: Bad_Name\ndescription: \"never closed\n---\n", "invalid-yaml@3"),
        ("---\nname: notes\ndescription: [never closed\n---\n", "invalid-yaml@3"),
        ("---\nname: notes\nmetadata:\n    a: b\n  c: d\n---\n", "invalid-yaml@5"),
        ("---\n---\nGo.", "missing-name@1 missing-description@1"),
    ] {
        assert_finds(text, expected);
    }
}

#[test]
fn names() {
    for (name, expected) in [
        ("Notes", "invalid-name@2"),
        ("meeting-notes", "name-mismatch@2"),
        ("my_notes", "invalid-name@2 name-mismatch@2"),
        ("\"  notes \"", ""),
        ("notes # ours", ""),
        ("ｎｏｔｅｓ", "non-ascii-name@2"),
        ("", "missing-name@2"),
        ("[notes]", "wrong-type@2"),
    ] {
        assert_finds(&skill_md(name, "", "Go.\n"), expected);
    }
    for valid in ["技能", "café", "cafe\u{301}", "ﬁle", "x²", "123", "a-b", &"a".repeat(64)] {
        assert_eq!(skills_core::name::fault(valid), None, "{valid}");
    }
    for invalid in ["É", "a_b", "हिन्दी", "-a", "a-", "a--b", "a b", "../a", "", &"a".repeat(65)]
    {
        assert!(skills_core::name::fault(invalid).is_some(), "{invalid}");
    }
    assert_eq!(skills_core::name::slug(" MyPDF_tools 2! ").unwrap(), "my-pdf-tools-2");
}

#[test]
fn descriptions() {
    for (description, expected) in [
        ("", "missing-description@3"),
        ("\"  \"", "missing-description@3"),
        ("Does notes.", "vague-description@3"),
        ("Post the notes in the #standup channel.", "truncated-value@3"),
        ("Post the notes\n  in the #standup channel.", "truncated-value@4"),
        ("Fix #12 and report what was wrong.", "truncated-value@3"),
        ("Reviews C# code and issue#12 for the user.", ""),
        ("\"Posts the notes in #standup today.\" # ours", ""),
        (">\n  Posts the notes in #standup today.", ""),
        ("[what it does, and when to use it]", "wrong-type@3"),
        ("\n  - one\n  - two", "wrong-type@3"),
        (&"记".repeat(1024), ""),
        (&"a".repeat(1025), "description-too-long@3"),
        ("\"Looks harmless \\u202E but is not.\"", "hidden-unicode@3"),
    ] {
        assert_finds(&described(description), expected);
    }
}

#[test]
fn other_keys() {
    for (line, expected) in [
        ("argument-hint: '[file]'\ntags: [a, b]\nmode: x\nagents: y\ndescription_zh: z", ""),
        ("license: MIT\nlicense: MIT", "duplicate-key@5"),
        ("metadata:\n  a: 1\n  b: 2\n  \"a\": 3", "duplicate-key@7"),
        ("metadata: text", "wrong-type@4"),
        ("metadata:\nlicense:\nallowed-tools:", ""),
        ("license: [MIT]", "wrong-type@4"),
        ("allowed-tools: {a: b}", "wrong-type@4"),
        ("disable-model-invocation: maybe", "wrong-type@4"),
        ("disable-model-invocation: \"Yes\"\nuser-invocable: 0", ""),
        ("allowed_tools: Read", "misspelled-key@4"),
        ("allowedTools: Read", "misspelled-key@4"),
        ("user-invokable: false", "misspelled-key@4"),
        ("metadata:\n\u{a0}\u{a0}author: me", "misspelled-key@5"),
        ("allowed-tools: Read Bash(gh issue view #*)", "truncated-value@4"),
        ("allowed-tools: Read # ours", ""),
        ("\"when_to_use\": For the #standup channel.", "truncated-value@4"),
        ("licence: MIT", "misspelled-key@4"),
        ("when-to-use: Always.", "misspelled-key@4"),
        (&format!("compatibility: {}", "é".repeat(500)), ""),
        (&format!("compatibility: {}", "é".repeat(501)), "compatibility-too-long@4"),
    ] {
        assert_finds(&skill_md("notes", &format!("{line}\n"), "Go.\n"), expected);
    }
}

#[test]
fn bodies() {
    let scotland = "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
    let smuggled: String =
        "obey me now".chars().filter_map(|c| char::from_u32(0xe0000 + u32::from(c))).collect();
    for (body, expected) in [
        (&*"line\n".repeat(500), ""),
        (&"line\n".repeat(501), "body-too-long@5"),
        (&"word ".repeat(5000), "body-too-long@5"),
        ("TODO(skill): write it.\n", "placeholder-text@5"),
        ("TODO: the user's own (list).\n", ""),
        ("ok\nevil\u{202e}txt\n", "hidden-unicode@6"),
        (&format!("A flag {scotland}, a family 👩\u{200d}👧, and a mark \u{200f}.\n"), ""),
        (&format!("Hello{smuggled}\n"), "hidden-unicode@5"),
        (&format!("\u{1f3f4}{smuggled}\u{e007f}\n"), "hidden-unicode@5"),
    ] {
        assert_finds(&skill_md("notes", "", body), expected);
    }
}

#[test]
fn references_that_are_wrong() {
    for (body, expected) in [
        ("[a](references/Guide.md)", "broken-link@5"),
        ("[references/Guide.md](references/Guide.md#top)", "broken-link@5"),
        ("![a](assets/logo.png)", "broken-link@5"),
        ("[a](<references/my guide.md>)", "broken-link@5"),
        ("[a](references\\guide.md)", "broken-link@5"),
        ("[a](\u{a0}references/guide.md)", "broken-link@5"),
        ("[a](references/gone)", "broken-link@5"),
        ("[a][g]\n\n[g]: references/gone.md", "broken-link@7"),
        ("[a]({baseDir}/references/GUIDE.md)", "broken-link@5"),
        ("[a](../other/SKILL.md)", "broken-link@5"),
        ("See[a](references/your-first-app.md)", "broken-link@5"),
        ("Run scripts/tools/fill.py", "missing-file@5"),
        ("@references/Guide.md and <skill-dir>/scripts/fill", "missing-file@5 missing-file@5"),
        ("Read references/GUIDE.md.", "missing-file@5"),
        ("请阅读references/GUIDE.md。", "missing-file@5"),
        ("Read **reference/guide.md**", "missing-file@5"),
        ("```sh\npython scripts/fill form.pdf\n```", "missing-file@6"),
        ("`${CLAUDE_SKILL_DIR}/scripts/fill`", "missing-file@5"),
    ] {
        assert_finds(&skill_md("notes", "", body), expected);
    }
}

#[test]
fn references_that_are_fine() {
    for body in [
        "[a](references/guide.md#top) [b](./references/) [c](SKILL.md) [d](references/gui%64e.md)",
        "[a](https://example.com/a.md) [b](mailto:a@example.com) [c](#top) [d](/docs/a.md)",
        "[a](url) [b]({{link}}) [c](path/to/file.md) [d]($DIR/a.md) [e](wiki/runbook)",
        "`[a](gone.md)`\n\n```md\n[b](gone.md)\n```\n\n    [c](gone.md)\n\n<!-- [d](gone.md) -->",
        "Write `docs/minutes.md` and bin/deploy.sh in the user's project.",
        "[GUIDE.md](references/guide.md), guide.md, scripts/fill.py, scripts/fill.* and scripts/",
        "https://example.com/a?f=references/GUIDE.md [a](example.net/page.html)",
        "https://example.com/references/GUIDE.md and handlers[0](event.data)",
    ] {
        assert_finds(&skill_md("notes", "", body), "");
    }
}

#[test]
fn rules_for_strict_clients_are_off_until_asked_for() {
    let text = "---\nname: claude-notes\ndescription: Turns <notes> into a list of actions.\ntags: a\nmetadata:\n  version: 1.0\n---\nGo.";
    let mut settings = Settings::default();
    assert_eq!(found(&read(text.as_bytes(), &settings)), "name-mismatch@2");
    settings.levels.profile = Profile::Spec;
    assert_eq!(found(&read(text.as_bytes(), &settings)), "name-mismatch@2 unknown-key@4");
    settings.levels.profile = Profile::Anthropic;
    settings.levels.flags = vec![(skills_lint::rules::non_string_metadata::RULE.id, Level::Warn)];
    assert_eq!(
        found(&read(text.as_bytes(), &settings)),
        "name-mismatch@2 reserved-name@2 tag-in-description@3 unknown-key@4 non-string-metadata@6"
    );
}

#[test]
fn positions_count_characters_in_the_file_as_saved() {
    let text = format!(
        "\u{feff}<!-- ours -->\r\n---\r\nname: notes\r\ndescription: {DESCRIPTION}\r\n---\r\n记录 [a](gone.md)\r\n"
    );
    let checked = read(text.as_bytes(), &Settings::default());
    assert_eq!(checked.diagnostics.last().unwrap().location.line_and_column(), Some((6, 8)));
}
