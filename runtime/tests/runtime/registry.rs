//! Sources of skills, and changes while running.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use serde_json::json;
use skills_runtime::{Format, Origin, Registry, Skill, Source, Strictness, Trust};
use tempfile::tempdir;

use crate::support::{SKILLS, builder, load, skill, skill_md, write};

#[test]
fn one_embedded_set_uses_its_precomputed_catalog() {
    let registry = Registry::from(&SKILLS);
    let empty = tempdir().unwrap();
    assert!(registry.load(Source::user_in(empty.path())).unwrap().is_empty());
    assert!(
        matches!(registry.catalog(Format::Xml), Cow::Borrowed(text) if std::ptr::eq(text, SKILLS.catalog(Format::Xml)))
    );
    registry.add(builder("hidden").hidden_from_model().build().unwrap());
    for format in [Format::Xml, Format::Markdown, Format::List] {
        assert!(
            matches!(registry.catalog(format), Cow::Owned(text) if text == SKILLS.catalog(format))
        );
    }
}

#[test]
fn project_beats_user_beats_built_in_in_any_order_of_loading() {
    let home = tempdir().unwrap();
    let project = tempdir().unwrap();
    write(home.path(), ".claude/skills/notes/SKILL.md", skill_md("notes", "User."));
    write(project.path(), ".agents/skills/notes/SKILL.md", skill_md("notes", "Project."));
    let registry = Registry::from(&SKILLS);
    let origin = || registry.get("notes").unwrap().origin();

    let report = registry.load(Source::project(project.path(), Trust::Untrusted)).unwrap();
    assert_eq!((report.untrusted().len(), origin()), (1, Origin::BuiltIn));
    let report = registry.load(Source::project(project.path(), Trust::Trusted)).unwrap();
    assert!(report.to_string().ends_with("SKILL.md) shadows another (built-in)"), "{report}");
    let report = registry.load(Source::user_in(home.path())).unwrap();
    assert_eq!((report.shadowed()[0].hidden().origin(), origin()), (Origin::User, Origin::Project));
    let location = registry.get("notes").unwrap().location().unwrap().display().to_string();
    assert_eq!(registry.catalog(Format::Xml).matches("<location>").count(), 1);
    assert!(
        registry
            .catalog(Format::Xml)
            .contains(&format!("</description>\n<location>{location}</location>\n</skill>"))
    );

    registry.replace(skill("notes", "Code."));
    assert_eq!((origin(), registry.shadowed().len()), (Origin::Code, 3));
    registry.remove("notes");
    let _ = registry.load(Source::project(project.path(), Trust::Untrusted)).unwrap();
    assert_eq!(origin(), Origin::User);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn one_folder_under_several_names_is_reported_once() {
    let home = tempdir().unwrap();
    write(home.path(), ".agents/skills/notes/SKILL.md", skill_md("other", "Go.\n"));
    portable::symlink(".agents", home.path().join(".claude")).unwrap();
    let registry = Registry::new();
    assert_eq!(registry.load(Source::user_in(home.path())).unwrap().findings().len(), 1);
    assert!(
        registry.load(Source::project(home.path(), Trust::Trusted)).unwrap().shadowed().is_empty()
    );
}

#[test]
fn a_broken_skill_is_reported_and_spares_the_others() {
    let dir = tempdir().unwrap();
    write(dir.path(), "good/SKILL.md", skill_md("good", "Go.\n"));
    let strict = Registry::new();
    assert!(strict.load(Source::dir(dir.path()).strict()).unwrap().is_empty());

    write(dir.path(), "renamed/SKILL.md", skill_md("other", "Go.\n"));
    write(dir.path(), "broken/SKILL.md", "No frontmatter.");
    let lenient = Registry::new();
    let report = lenient.load(Source::dir(dir.path())).unwrap();
    let found: Vec<_> =
        report.findings().iter().map(|finding| (finding.rule(), finding.line())).collect();
    assert_eq!(
        (found, lenient.len()),
        (vec![("missing-frontmatter", Some(1)), ("name-mismatch", Some(2))], 2)
    );
    assert_eq!((strict.reload().unwrap_err().findings().len(), strict.len()), (2, 1));
    assert_eq!(
        lenient.load(Source::dir(dir.path().join("absent"))).unwrap().findings()[0].rule(),
        "no-skills"
    );
}

#[test]
fn an_open_conversation_sees_each_change() {
    let dir = tempdir().unwrap();
    write(dir.path(), "notes/SKILL.md", skill_md("notes", "First."));
    let registry = Registry::new();
    let mut conversation = registry.conversation();
    assert!(registry.load(Source::dir(dir.path().join("notes"))).unwrap().is_empty());
    assert!(load(&mut conversation, "notes").unwrap().text().contains("First."));

    write(dir.path(), "notes/SKILL.md", skill_md("notes", "Second."));
    registry.disable("notes");
    assert!(registry.reload().unwrap().is_empty() && load(&mut conversation, "notes").is_err());
    registry.enable("notes");
    assert!(load(&mut conversation, "notes").unwrap().text().contains("Second."));
    fs::remove_dir_all(dir.path().join("notes")).unwrap();
    assert!(!registry.reload().unwrap().is_empty() && registry.is_empty());
}

#[test]
fn many_threads_call_while_it_reloads() {
    let dir = tempdir().unwrap();
    let save = |round: usize| {
        for name in ["a", "b"] {
            write(
                dir.path(),
                &format!("{name}/SKILL.md"),
                format!(
                    "---\nname: {name}\ndescription: Notes, as of round {round}.\n---\nBody {round}."
                ),
            );
        }
    };
    save(0);
    let registry = Registry::new();
    assert!(registry.load(Source::dir(dir.path())).unwrap().is_empty());
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let mut conversation = registry.conversation();
                while !done.load(Ordering::Acquire) {
                    load(&mut conversation, "a").unwrap();
                    let hits =
                        conversation.call("search_skills", &json!({"query": "notes"})).unwrap();
                    let skills = hits.data()["skills"].as_array().unwrap();
                    assert_eq!(skills.len(), 2);
                    assert_eq!(
                        skills[0]["description"], skills[1]["description"],
                        "half a reload was seen"
                    );
                    thread::yield_now();
                }
                assert!(conversation.activate("a").unwrap().text().contains("Body 40."));
            });
        }
        let reloads = (1..=40)
            .map(|round| (save(round), registry.reload()).1.is_ok())
            .filter(|&ok| ok)
            .count();
        done.store(true, Ordering::Release);
        assert_eq!(reloads, 40);
    });
}

#[test]
fn include_dir_gives_the_same_skills_as_the_macro() {
    static DIR: include_dir::Dir =
        include_dir::include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/skills");
    static BROKEN: include_dir::Dir =
        include_dir::include_dir!("$CARGO_MANIFEST_DIR/tests/ui/skills/broken");
    let registry = Registry::new();
    assert!(registry.add_include_dir(&BROKEN, Strictness::Strict).is_err());
    assert!(registry.add_include_dir(&DIR, Strictness::Strict).unwrap().is_empty());
    assert_eq!(registry.catalog(Format::Xml), SKILLS.catalog(Format::Xml));
    assert_eq!(
        load(&mut registry.conversation(), "notes"),
        load(&mut Registry::from(&SKILLS).conversation(), "notes")
    );
}

#[test]
fn include_dir_passes_over_an_index_as_the_macro_does() {
    static DIR: include_dir::Dir =
        include_dir::include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/indexed");
    static EMBEDDED: skills_runtime::Skills =
        skills_runtime::include_skills!("tests/fixtures/indexed");
    for dir in [&DIR, DIR.get_dir("notes").unwrap()] {
        let registry = Registry::new();
        assert!(registry.add_include_dir(dir, Strictness::Strict).unwrap().is_empty());
        assert_eq!(
            (registry.len(), &*registry.catalog(Format::Xml)),
            (1, EMBEDDED.catalog(Format::Xml))
        );
    }
}

#[test]
fn a_feature_never_refuses_a_name_that_builds_without_it() {
    for name in ["हिंदी", "cafe\u{301}", "技能"] {
        assert_eq!(builder(name).build().unwrap().name(), name);
    }
}

#[test]
fn a_changed_copy_keeps_the_shape_and_the_types_of_the_other_keys() {
    let text = |team: &str, more: &str| {
        format!(
            "---\nname: a\ndescription: Pages people.\nuser-invocable: false\n\
             metadata: {{owner: '{team}'{more}}}\nhooks: [{{1: [], on: {{}}, run: ['{team}', 2.50, ~]}}]\n---\nGo.\n"
        )
    };
    let parse = |text: &[u8]| Skill::parse(text, Strictness::Lenient).unwrap().0;
    let base = parse(text("{{team}}", "").as_bytes());
    let copy = base.to_builder().metadata("v", "1").var("team", "storage").build().unwrap();
    let expected = parse(text("storage", ", v: '1'").as_bytes());
    assert_eq!(copy.frontmatter(), expected.frontmatter());
    assert_eq!(parse(copy.skill_md()).frontmatter(), expected.frontmatter());
    assert!(Registry::from_iter([copy]).conversation().activate("a").is_err());
}

#[test]
fn a_skill_from_fields_writes_a_file_that_says_the_same() {
    let built = Skill::builder("123", "Says \"it\": \\ #all\non two lines.")
        .license("MIT")
        .compatibility("no");
    let built = built
        .allowed_tool("Bash(a, b)")
        .metadata("v", "1.10")
        .hidden_from_model()
        .body("Go.\n")
        .build()
        .unwrap();
    let (parsed, report) = Skill::parse(built.skill_md(), Strictness::Strict).unwrap();
    assert!(report.is_empty(), "{report}");
    assert_eq!((parsed.frontmatter(), parsed.body()), (built.frontmatter(), "Go.\n"));

    assert!(builder("Bad Name").build().is_err() && Skill::builder("a", " ").build().is_err());
    for path in ["../a", "/a", "a//b", "a\\b", "SKILL.md", "file/inner", ""] {
        assert!(
            builder("a").resource("file", &b""[..]).resource(path, &b""[..]).build().is_err(),
            "{path}"
        );
    }
    assert_eq!(
        Skill::parse("---\ndescription: Has no name at all here.\n---\n", Strictness::Lenient)
            .unwrap_err()
            .findings()[0]
            .rule(),
        "missing-name"
    );
}
