//! No skill or file is lost, or taken in by mistake, without a word.

use skills_read::config::Settings;
use skills_read::diagnostic::{Profile, Safety};

use crate::invariants::{fixed, read};
use crate::support::{DESCRIPTION, Tree, files, found, names, skill_md};

#[test]
fn a_skill_under_another_file_name_is_reported() {
    for path in ["bread.md", "bread/SKILL (2).md", "bread/SKILLL.md", "bread/README.md"] {
        let all = Tree::with_notes().file(path, skill_md("bread", "", "Go.")).load();
        assert_eq!((names(&all), &*found(&all)), (vec!["notes"], "stray-skill-file"), "{path}");
    }
    let unnamed = format!("---\ndescription: {DESCRIPTION}\n---\nGo.");
    assert_eq!(
        found(&Tree::with_notes().file("bread/bread.md", unnamed).load()),
        "stray-skill-file"
    );
    for path in ["agents/bread.md", "plugin/commands/bread.md", "notes/references/bread.md"] {
        let all = Tree::with_notes().file(path, skill_md("bread", "", "Go.")).load();
        assert_eq!(found(&all), "", "{path}");
    }
}

#[test]
fn copies_that_were_put_away_are_not_skills() {
    let tree = Tree::with_notes();
    for folder in [".trash", ".Trash", ".archive/2025", ".backup", "__MACOSX"] {
        tree.skill(&format!("{folder}/notes"));
    }
    let all = tree.skill(".system/agenda").skill(".snapshot-testing/diff").load();
    assert_eq!((names(&all), &*found(&all)), (vec!["agenda", "diff", "notes"], ""));
}

#[test]
fn among_duplicates_the_shallowest_wins() {
    let all = Tree::with_notes().skill("a/b/notes").skill("z/notes").load();
    assert_eq!(all.skills[0].place.category, None);
}

#[test]
fn what_tools_leave_and_secrets_stay_out() {
    let tree = Tree::with_notes();
    for path in
        ["env/pyvenv.cfg", "env/lib/a.py", "target/CACHEDIR.TAG", "target/a", "._a", "a.pyc"]
    {
        tree.file(&format!("notes/{path}"), "x");
    }
    tree.file("notes/SKILL.md.bak", "x").file("notes/evals/evals.json", "{}");
    let secrets = ["credentials.json", "client_secret_1.json", ".envrc", "PROD.ENV"];
    for name in &secrets {
        tree.file(&format!("notes/{name}"), "x");
    }
    let all = tree.file("notes/sample.env", "A=").load();
    assert_eq!(found(&all), ["secret-file"; 4].join(" "));
    assert_eq!(files(&all.skills[0]), ["evals/evals.json", "sample.env"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn every_link_keeps_its_paths() {
    let tree = Tree::new();
    tree.skill("../store/notes").file("../store/notes/references/a.md", "x").file("common/b", "x");
    tree.link("notes/SKILL.md", "../../store/notes/SKILL.md")
        .link("notes/references/a.md", "../../../store/notes/references/a.md");
    let all = tree.link("notes/one", "../common").link("notes/two", "../common").load();
    assert_eq!(found(&all), "");
    assert_eq!(files(&all.skills[0]), ["one/b", "references/a.md", "two/b"]);
}

#[test]
fn a_closing_line_that_is_glued_or_forgotten() {
    for text in [
        format!("---\nname: notes\ndescription: {DESCRIPTION}---\n# Notes\n\n---\nGo.\n"),
        format!("---\nname: notes\ndescription: >\n  {DESCRIPTION}---\n# Notes\n---\nGo.\n"),
        format!("---\nname: notes\ndescription: {DESCRIPTION}\n\nStep one: ask.\n\n---\nGo.\n"),
    ] {
        let findings = found(&read(text.as_bytes(), &Settings::default()));
        assert!(findings.contains("unclosed-frontmatter"), "{text}: {findings}");
    }
}

#[test]
fn quoting_a_hint_leaves_its_comment() {
    let text = skill_md("notes", "argument-hint: [file] # see [docs]\n", "Go.");
    let after = String::from_utf8(fixed(text.as_bytes(), &Settings::default(), Safety::Safe));
    assert_eq!(after.unwrap(), text.replace("[file]", "\"[file]\""));
}

#[test]
fn json_escapes_keep_their_meaning_through_a_fix() {
    let text = "---\nname: notes\ndescription: \"Reads C:\\d at a caf\\u00e9 \\ud83c\\udf31 for you.\"\n---\nGo.";
    let settings = Settings::default();
    for bytes in [text.into(), fixed(text.as_bytes(), &settings, Safety::Unsafe)] {
        assert_eq!(
            read(&bytes, &settings).skills[0].description,
            "Reads C:\\d at a café 🌱 for you."
        );
    }
}

#[test]
fn tools_are_read_however_they_are_listed() {
    let tools = |yaml: &str| {
        let text = skill_md("notes", yaml, "Go.");
        read(text.as_bytes(), &Settings::default()).skills.remove(0).allowed_tools
    };
    for yaml in [
        "allowed-tools: '[\"Read\", \"Bash(git log:*)\"]'\n",
        "allowed-tools: |\n  - Read\n  - Bash(git log:*)\n",
        "base: &base\n  allowed-tools: Read Bash(git log:*)\n<<: *base\n",
    ] {
        assert_eq!(tools(yaml), skills_core::value::strings(["Read", "Bash(git log:*)"]), "{yaml}");
    }
}

#[test]
fn profiles_agree_with_their_validators() {
    let folded = format!("name: notes\ndescription: >\n  {}\n", "word ".repeat(204) + "word");
    for (profile, opening, yaml, rule) in [
        (
            Profile::Anthropic,
            "---",
            format!("name: no\ndescription: {DESCRIPTION}\n"),
            "wrong-type",
        ),
        (
            Profile::Anthropic,
            "---",
            format!("name: 123\ndescription: {DESCRIPTION}\n"),
            "wrong-type",
        ),
        (
            Profile::Anthropic,
            "---",
            format!("description: {DESCRIPTION}\nname: notes\ncompatibility: 3.11\n"),
            "wrong-type",
        ),
        (
            Profile::Anthropic,
            "--- ",
            format!("name: notes\ndescription: {DESCRIPTION}\n"),
            "missing-frontmatter",
        ),
        (Profile::Spec, "---", folded, "description-too-long"),
        (
            Profile::Spec,
            "---",
            format!("name: notes\ndescription: {DESCRIPTION}\ncompatibility: ''\n"),
            "wrong-type",
        ),
    ] {
        let text = format!("{opening}\n{yaml}---\nGo.\n");
        let mut settings = Settings::default();
        assert!(!found(&read(text.as_bytes(), &settings)).contains(rule), "{yaml}");
        settings.levels.profile = profile;
        assert!(found(&read(text.as_bytes(), &settings)).contains(rule), "{yaml}");
    }
}
