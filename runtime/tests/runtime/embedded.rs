//! What the macros give.

use skills_runtime::{Format, Skill, Skills, ValueKind, include_skills};

use crate::support::SKILLS;

/// The fixtures.
#[skills_runtime::skills("tests/fixtures/skills")]
#[derive(Debug)]
enum Builtin {}

#[test]
fn holds_every_field_and_byte() {
    assert_eq!(
        SKILLS.iter().map(Skill::name).collect::<Vec<_>>(),
        ["3d-model", "deploy", "notes", "self"]
    );
    let notes = SKILLS.get("notes").unwrap();
    assert_eq!(notes.skill_md(), include_bytes!("../fixtures/skills/team/notes/SKILL.md"));
    assert!(notes.body().starts_with("\n# Notes\n"));
    assert!(
        notes.skill_md().as_ptr_range().contains(&notes.body().as_ptr()),
        "the body is a slice"
    );
    assert_eq!(
        (notes.license(), notes.compatibility()),
        (Some("MIT"), Some("Needs a POSIX shell."))
    );
    assert_eq!(notes.allowed_tools().collect::<Vec<_>>(), ["Bash(git log *)", "Read"]);
    assert_eq!(
        format!("{:?}", notes.metadata().unwrap()),
        r#"{"version": 1.10, "owners": ["docs", "tools"]}"#
    );
    assert_eq!(notes.frontmatter().get("argument-hint").unwrap().kind(), ValueKind::String);

    let files: Vec<_> = notes.resources().map(|file| (file.path(), file.is_executable())).collect();
    assert_eq!(
        files,
        [("assets/logo.png", false), ("references/guide.md", false), ("scripts/count.sh", true)]
    );
    assert_eq!(*notes.resource("assets/logo.png").unwrap().read().unwrap(), *b"\x89PNG\r\n\0\xff");
    assert!(SKILLS.get("note").is_none() && notes.resource("SKILL.md").is_none());
}

#[test]
fn catalogs_are_constants_that_no_description_can_break() {
    const CATALOGS: [&str; 3] = [
        SKILLS.catalog(Format::Xml),
        SKILLS.catalog(Format::Markdown),
        SKILLS.catalog(Format::List),
    ];
    insta::assert_snapshot!(CATALOGS.join("\n\n"));
}

#[test]
fn one_hidden_skill_is_embedded_but_not_listed() {
    static ONE: Skills = include_skills!("tests/fixtures/skills/team/deploy");
    assert_eq!((ONE.len(), ONE.catalog(Format::Xml), ONE.catalog(Format::Markdown)), (1, "", ""));
}

#[test]
fn variants() {
    assert_eq!(
        Builtin::ALL,
        [Builtin::Skill3dModel, Builtin::Deploy, Builtin::Notes, Builtin::SkillSelf]
    );
    for &variant in Builtin::ALL {
        assert_eq!(variant.to_string().parse(), Ok(variant));
        assert_eq!(variant.skill().body(), SKILLS.get(&variant.to_string()).unwrap().body());
    }
    assert_eq!(
        "ntoes".parse::<Builtin>().unwrap_err().to_string(),
        r#"no skill is called "ntoes"; the nearest is "notes""#
    );
}

#[test]
fn handles_cross_threads() {
    let skill = Builtin::Notes.skill().clone();
    let mut conversation = skills_runtime::Registry::from(&SKILLS).conversation();
    assert!(
        std::thread::spawn(move || conversation.activate(skill.name()).is_ok()).join().unwrap()
    );
}
